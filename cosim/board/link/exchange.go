package link

import (
	"context"
	"errors"
	"slices"
	"time"
)

// MaxWindow is the most requests that may await their replies.
const MaxWindow = 32

const (
	// The link probes after this much silence, and then after twice as much each time.
	// For a slow board it waits longer, since a probe takes a slot.
	firstProbe = 30 * time.Millisecond
	lastProbe  = time.Second
	maxTries   = 100 // of one request
)

// Request is a command for the firmware, and the length of its result.
type Request struct {
	Body        []byte
	ResultBytes int
}

// call is a request in the window.
type call struct {
	Request
	sequence         byte
	tries            int
	flying, answered bool
	result           []byte
}

// flight is one frame on its way, for a call or as a probe.
type flight struct {
	tag  byte
	call *call
}

// exchange is a run of requests. The board answers every frame that reaches it, in order.
// So an answer also shows that all earlier frames without one were lost, or their answers were.
// After a silence the link sends a probe to get such an answer. It never repeats a request on a guess.
type exchange struct {
	*Link
	window  []*call
	flights []flight
}

// Exchange sends that many requests, up to window of them ahead of their replies,
// and delivers the results in order. After an error the link needs a Greet.
func (l *Link) Exchange(
	ctx context.Context, window int, count int64, request func(int64) Request, deliver func(int64, []byte) error,
) error {
	e := exchange{Link: l}
	for delivered := int64(0); delivered < count && l.broken == nil; {
		for next := delivered + int64(len(e.window)); next < count && len(e.window) < window; next++ {
			e.window = append(e.window, &call{Request: request(next), sequence: l.sequence})
			l.sequence++
		}
		if err := e.transmit(); err != nil {
			return err
		} else if err := e.listen(ctx); err != nil {
			return err
		}
		for ; len(e.window) > 0 && e.window[0].answered; delivered++ {
			if err := deliver(delivered, e.window[0].result); err != nil {
				return err
			}
			e.window = e.window[1:]
		}
	}
	return l.broken
}

// transmit sends the calls that are neither answered nor on their way.
func (e *exchange) transmit() error {
	for _, c := range e.window {
		if c.flying || c.answered {
			continue
		}
		c.tries++
		if c.tries > maxTries {
			const text = "the line is too noisy: a request was lost %d times; check the cable, or build with a lower --baud"
			return e.fail(text, maxTries)
		}
		if c.tries > 1 {
			e.Repeats++
		}
		e.launch(c)
	}
	return nil
}

func (e *exchange) launch(c *call) {
	e.tag++
	c.flying = true
	e.flights = append(e.flights, flight{e.tag, c})
	e.pump.send(encode(append([]byte{e.tag, c.sequence}, c.Body...)))
}

// listen waits for the answer to a flight.
func (e *exchange) listen(ctx context.Context) error {
	start, wait := time.Now(), min(max(firstProbe, 4*e.pace), lastProbe)
	for timeout := time.After(wait); ; {
		reply, err := e.await(ctx, timeout)
		switch {
		case reply != nil:
			answered := func(f flight) bool { return f.tag == reply[0] && f.call.sequence == reply[1] }
			if i := slices.IndexFunc(e.flights, answered); i >= 0 && reply[2] > greeted {
				e.pace -= e.pace / 8
				if e.flights[i].call.tries == 1 {
					e.pace = max(e.pace, time.Since(start))
				}
				return e.land(i, reply[2], reply[headerBytes:])
			}
		case err != nil && !errors.Is(err, errTimeout):
			return err
		case time.Since(start) > Patience && e.heard > maxDamaged:
			const text = "for %v only damaged bytes have come: the line is too noisy, or the board was given another design"
			return e.fail(text, Patience)
		case time.Since(start) > Patience:
			return e.fail("the board has gone silent: no answer for %v", Patience)
		case err != nil:
			wait = min(2*wait, lastProbe)
			timeout = time.After(wait)
			e.launch(&call{Request: Request{Body: []byte{1}}, sequence: e.sequence + MaxWindow}) // too early to be executed
		}
	}
}

// maxDamaged is the most bytes that can be left of one cut-off reply. More than that means noise.
const maxDamaged = 256

// land takes the answer to a flight.
func (e *exchange) land(i int, status byte, result []byte) error {
	c := e.flights[i].call
	for _, f := range e.flights[:i+1] {
		f.call.flying = false
	}
	e.flights = e.flights[i+1:]
	switch {
	case status == ungreeted:
		return e.fail("the board was reset, or programmed anew, during the check")
	case status == done && len(result) == c.ResultBytes:
		c.answered, c.result = true, result
	case status != early:
		const text = "the firmware answered with status %#x and %d bytes, where %d were due"
		return e.fail(text, status, len(result), c.ResultBytes)
	}
	return nil
}
