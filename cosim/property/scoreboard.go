package property

import (
	"fmt"
	"slices"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// pairs holds a set of outputs for each input.
type pairs []hwmodel.Set

func (p pairs) any() bool { return slices.Max(p) != 0 }

func (p pairs) read(pin *pins.Pin, f pins.Frame) {
	for input := range p {
		p[input] = hwmodel.Set(pin.Get(f, input))
	}
}

// decision is a cycle's requests, with the grants that answer them Latency cycles later.
type decision struct {
	request, grant pairs
	steady         bool // the requests are those of the cycle before
	staying        bool // none has been withdrawn, since the bench keeps them up

	// Some designs take advance with the request, and others with the grant.
	taken   bool // it was high from the one to the other
	refused bool // it was low throughout
}

// tracedCycles is the length of a failure's waveform. It is more than any latency.
const tracedCycles = 256

// scoreboard judges the bench's pins, cycle by cycle.
type scoreboard struct {
	*Arbiter
	bus                                    pins.Bus
	rst, request, advance, grant, misnamed *pins.Pin
	stay                                   *pins.Pin // among the inputs

	cycle    int64
	history  pins.Frames // the last outputs, by their cycles
	running  int         // cycles since the reset
	advances uint64      // the last values of advance, the newest in bit 0
	now      decision
	last     pairs // the requests of the decision before
	standing pairs // its grants, if they were not taken as they were shown

	shows, hides bool  // it has answered a request with a grant, or with none, while advance was low
	unanswered   int64 // cycles for which steady requests have had no grant
	waits        waits
	shares       shares

	grants, contests, refusals, resets int64
}

func newScoreboard(a *Arbiter, spec *pins.Spec) *scoreboard {
	bus, blank := spec.Outputs, func() pairs { return make(pairs, a.Inputs) }
	return &scoreboard{
		Arbiter: a, bus: bus, history: bus.Frames(tracedCycles), stay: spec.Inputs.Find("stay"),
		rst: bus.Find("rst"), request: bus.Find("request"), advance: bus.Find("advance"),
		grant: bus.Find("grant"), misnamed: bus.Find("misnamed"),
		now: decision{request: blank(), grant: blank()}, last: blank(), standing: blank(),
		waits: newWaits(a), shares: shares{Arbiter: a},
	}
}

// breach is a rule that a decision breaks.
type breach struct{ rule, message string }

// broken returns one, or nil if the rule is waived.
func (a *Arbiter) broken(rule, format string, args ...any) *breach {
	if a.Waives(rule) {
		return nil
	}
	return &breach{rule, fmt.Sprintf(format, args...)}
}

// observe takes the next cycle.
func (b *scoreboard) observe(in, out pins.Frame) *breach {
	copy(b.history.At(int(b.cycle%tracedCycles)), out)
	b.cycle++
	if out[b.rst.Word] != 0 {
		b.reset()
		return nil
	}
	b.running++
	b.advances = b.advances<<1 | out[b.advance.Word]
	if b.running <= b.Latency {
		return nil
	}
	d, throughout := &b.now, hwmodel.Mask(b.Latency+1)
	d.request, b.last = b.last, d.request
	d.request.read(b.request, b.history.At(int((b.cycle-1-int64(b.Latency))%tracedCycles)))
	d.grant.read(b.grant, out)
	d.steady = slices.Equal(d.request, b.last)
	d.staying = b.Latency == 0 && (in[b.stay.Word] != 0 || slices.Contains(b.Waived, Withdrawals))
	d.taken, d.refused = b.advances&throughout == throughout, b.advances&throughout == 0
	found := b.judge(d, out[b.misnamed.Word] != 0)
	clear(b.standing)
	if out[b.advance.Word] == 0 && b.Waives(Withdrawals) {
		copy(b.standing, d.grant)
	}
	return found
}

func (b *scoreboard) reset() {
	if b.running > 0 {
		b.resets++
	}
	b.running, b.unanswered = 0, 0
	clear(b.now.request)
	clear(b.standing)
	b.waits.forget()
}

func (b *scoreboard) judge(d *decision, misnamed bool) *breach {
	if found := b.judgeGrants(d); found != nil {
		return found
	}
	if misnamed && d.taken && !b.Waives(Index) {
		return b.broken(Index, "its index or valid names no requester, or is at odds with the grant")
	}
	if found := b.judgeIdleness(d); found != nil {
		return found
	}
	if found := b.waits.add(d); found != nil {
		return found
	}
	return b.shares.add(d)
}

// judgeGrants makes sure that each was requested, and that no port has two.
func (b *scoreboard) judgeGrants(d *decision) (found *breach) {
	var outputs hwmodel.Set
	for input, granted := range d.grant {
		unrequested := granted &^ d.request[input] &^ b.standing[input]
		switch {
		case unrequested != 0 && !b.Waives(Unrequested):
			return b.broken(Unrequested, "%s is granted, though it is low", b.name(input, unrequested.First()))
		case granted.Rest() != 0:
			first, second := b.name(input, granted.First()), b.name(input, granted.Rest().First())
			found = b.broken(Conflict, "%s and %s are both granted", first, second)
		case granted&outputs != 0:
			found = b.broken(Conflict, "output %d is granted to several inputs", granted.First())
		}
		if found != nil {
			return found
		}
		outputs |= granted
		if d.taken && granted != 0 {
			b.grants++
		}
	}
	return nil
}

// longestSilence is how many cycles even a design that may idle has to grant one of some steady requests.
const longestSilence = 1000

func (b *scoreboard) judgeIdleness(d *decision) *breach {
	if !d.request.any() {
		return nil
	}
	var outputs, served, leftOver hwmodel.Set // granted; granted on request; and requested by an input with no grant
	for input, granted := range d.grant {
		outputs |= granted
		served |= granted & d.request[input]
		if granted == 0 {
			leftOver |= d.request[input]
		}
	}
	b.unanswered++
	if served != 0 || !d.steady || !d.taken {
		b.unanswered = 0
	}
	if d.refused {
		b.refusals++
		b.shows, b.hides = b.shows || outputs != 0, b.hides || outputs == 0
	}
	if d.taken && served != 0 && (leftOver != 0 || d.request[0] != d.grant[0]) {
		b.contests++
	}
	switch {
	case b.unanswered > longestSilence:
		const text = "steady requests get no grant in %d cycles, and no waiver allows that"
		return &breach{message: fmt.Sprintf(text, longestSilence)}
	case d.taken && outputs == 0:
		return b.broken(Idle, "nothing is granted, though there is a request")
	case b.shows && b.hides:
		return b.broken(Idle, "while advance is low, requests are granted at some times and not at others")
	case d.taken && leftOver&^outputs != 0 && !b.Waives(NotMaximal):
		return b.broken(NotMaximal, "output %d is free, and so is an input that asks for it", (leftOver &^ outputs).First())
	}
	return nil
}

// violation returns one in the cycle that was last observed.
func (b *scoreboard) violation(kind, message string) *cosim.Violation {
	v := &cosim.Violation{
		Kind: kind, Cycle: b.cycle - 1, Message: message,
		Bus: b.bus, First: max(b.cycle-tracedCycles, 0), Frames: b.bus.Frames(0),
	}
	for cycle := v.First; cycle < b.cycle; cycle++ {
		v.Frames.Words = append(v.Frames.Words, b.history.At(int(cycle%tracedCycles))...)
	}
	return v
}

// describe gives the last decision.
func (b *scoreboard) describe() string {
	show := func(p pairs) (text string) {
		for _, outputs := range p {
			text += fmt.Sprintf(" %0*b", b.Outputs, uint64(outputs))
		}
		return text
	}
	if b.Inputs*b.Outputs > 64 {
		return "" // the waveform shows it better
	}
	return fmt.Sprintf(" (request%s, grant%s)", show(b.now.request), show(b.now.grant))
}
