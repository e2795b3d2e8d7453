// Package link carries requests to a board's firmware and brings back its replies,
// each once and in order, over a line that may lose or damage bytes. It is the
// other end of firmware/responder.sv. Its errors are of the kind fault.Unchecked.
package link

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Patience is how long a board may go without a sound answer.
const Patience = 6 * time.Second

// The statuses of a reply.
const (
	greeted = 0x80 + iota
	done
	early
	ungreeted
)

// Link is an open line. It is for one goroutine at a time.
type Link struct {
	Baud    int
	Repeats int // requests that had to be sent again

	open     Opener
	bauds    []int // that the board may have
	pump     *pump
	incoming chan []byte
	unread   []byte
	decoder  decoder
	heard    int           // bytes since the last sound frame
	pace     time.Duration // the longest recent wait for an answer
	broken   error         // once set, all calls return it

	tag, sequence byte
}

// New returns a link that its first Greet opens, at whichever of the rates the board answers.
func New(open Opener, bauds ...int) *Link {
	return &Link{open: open, bauds: slices.Clone(bauds), incoming: make(chan []byte, 1024)}
}

// Close releases the transport.
func (l *Link) Close() {
	if l.pump != nil {
		l.pump.close()
		l.pump = nil
	}
}

func (l *Link) fail(format string, args ...any) error {
	l.broken = cmp.Or(l.broken, fmt.Errorf(format, args...))
	return l.broken
}

// Greet makes the board forget earlier requests, and returns its hello.
func (l *Link) Greet(ctx context.Context) (hello []byte, err error) {
	// A random sequence number and tag tell the answer from any that an earlier program left unread.
	// The tag also differs by baud rate, so a late answer still shows which rate was right.
	var drawn [2]byte
	rand.Read(drawn[:])
	bauds := slices.Clone(l.bauds)
	for _, sixteenths := range []time.Duration{1, 1, 2, 4, 8} {
		for i, baud := range bauds {
			if l.broken != nil || !slices.Contains(l.bauds, baud) || !l.use(baud) {
				continue
			}
			wanted := func(reply []byte) bool { return int(reply[0]-drawn[0]) < len(bauds) && reply[1] == drawn[1] }
			wait := Patience * sixteenths / 16 / time.Duration(len(l.bauds))
			reply, err := l.greet(ctx, []byte{drawn[0] + byte(i), drawn[1], 0}, wanted, wait)
			if err != nil {
				return nil, err
			} else if reply != nil && l.use(bauds[reply[0]-drawn[0]]) {
				l.bauds, l.sequence = []int{l.Baud}, 0
				return reply[headerBytes:], nil
			}
		}
	}
	rates := strings.Trim(strings.ReplaceAll(fmt.Sprint(l.bauds), " ", " or "), "[]")
	if l.heard > 0 {
		const text = "at %s baud bytes come, but none of hwsim's: the board holds another design, or the line is too noisy"
		return nil, l.fail(text, rates)
	}
	return nil, l.fail("the board is silent at %s baud: it has no power, is not programmed, is on another port, "+
		"or was built for another rate (name it with --baud; above 4000000 use --port usb)", rates)
}

// use opens the transport at a rate. If that fails, it takes the rate off the list to try.
func (l *Link) use(baud int) bool {
	if l.pump != nil && l.Baud == baud {
		return true
	}
	l.Close()
	transport, err := l.open(baud)
	if err == nil {
		l.pump, l.Baud = startPump(transport, l.incoming), baud
		return true
	}
	l.bauds = slices.DeleteFunc(l.bauds, func(b int) bool { return b == baud })
	if len(l.bauds) == 0 || !errors.Is(err, errBaud) {
		_ = l.fail("%w", err) // Greet returns it
	}
	return false
}

// errBaud is for a rate that a transport lacks.
var errBaud = errors.New("it cannot run at that baud rate")

// greet returns no reply and no error if none comes in time.
func (l *Link) greet(
	ctx context.Context, request []byte, wanted func([]byte) bool, wait time.Duration,
) ([]byte, error) {
	line, timeout := append([]byte{flag}, encode(request)...), time.After(wait) // the flag ends any noise before it
	l.pump.send(line)
	for tries := 1; ; {
		reply, err := l.await(ctx, timeout)
		switch {
		case errors.Is(err, errTimeout):
			return nil, nil
		case err != nil:
			return nil, err
		case reply == nil && tries < 4:
			tries++
			l.pump.send(line)
		case bytes.Equal(reply, request):
			return nil, l.fail("the port echoes what it is sent: the board holds another design than hwsim's firmware")
		case reply != nil && reply[2] == greeted && wanted(reply):
			return reply, nil
		}
	}
}

var errTimeout = errors.New("timeout")

// await returns the next frame's content, or nil for a damaged frame.
func (l *Link) await(ctx context.Context, timeout <-chan time.Time) ([]byte, error) {
	for {
		for len(l.unread) > 0 {
			content, ends := l.decoder.add(l.unread[0])
			l.unread = l.unread[1:]
			l.heard++
			if content != nil {
				l.heard = 0
			}
			if ends {
				return content, nil
			}
		}
		select {
		case l.unread = <-l.incoming:
		case err := <-l.pump.failed:
			return nil, l.fail("the board was unplugged, or its port closed: %w", err)
		case <-timeout:
			return nil, errTimeout
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}
