package hwmodel

import "math/bits"

// This file is the twin of rtl/nscc_window.sv: the arithmetic of an NSCC sender.

// WindowUnit is a flit in a window, a tick in an average delay, and 1 in a gain.
const WindowUnit = 256

// The constants of NSCC.
const (
	delayGain     = 13  // in 1024, of the average delay: 0.0127
	decreaseGain  = 205 // in 256: 0.8
	deepestCut    = 128 // in 256
	fastShift     = 2   // a fast increase adds a quarter of what is acknowledged
	adaptDelay    = 4   // targets, past which a delay calls for a quick adapt
	adaptShift    = 3   // which happens if under an eighth of the largest window was delivered
	adjustPackets = 8   // after which the increases are applied
)

// WindowRules holds the parameters of an NSCC sender. Times are in ticks.
type WindowRules struct {
	TickShift int // a tick is 2 to this power cycles
	TickBits  int // at which times wrap
	Packet    int // flits of the largest, and of the least window
	AckFlits  int // that a destination lets come before it acknowledges them

	RoundTrip int // of the longest route, without queues
	Target    int // for the delay, which is what queues add to a round trip
	FastDelay int // below which a path counts as empty

	// What a window gains in a round trip, in WindowUnit.
	Proportional int // for each tick that the delay is below the target
	Fair         int // at a greater delay
	Steady       int // besides, at any delay
}

// LargestWindow returns the flits of a new flow's.
func (rules *WindowRules) LargestWindow() int { return int(rules.largest(uint32(rules.RoundTrip))) }

// AckBits returns the width of the flits of one acknowledgement.
func (rules *WindowRules) AckBits() int { return bits.Len(uint(rules.AckFlits + rules.Packet - 1)) }

// LeastTickBits returns the width of a time that holds the round trip of a quick adapt, twice over.
func (rules *WindowRules) LeastTickBits() int {
	return bits.Len(uint(rules.RoundTrip+adaptDelay*rules.Target)) + 1
}

// Feedback is what an acknowledgement tells a sender.
type Feedback struct {
	Now       uint32 // in ticks
	RoundTrip uint32 // of the packet that caused it
	Flits     uint32 // that are newly acknowledged
	Marked    bool
	InFlight  uint32 // flits that are still unacknowledged
}

// Window is an NSCC sender's state for one flow. It moves only with an acknowledgement.
type Window struct {
	Size    uint32 // in WindowUnit
	Average uint32 // of the delay, in WindowUnit

	base     uint32 // the shortest round trip so far
	begun    bool   // the times below are set
	fast     bool   // it is in a fast increase
	calm     uint32 // flits in a row that found an empty path, until they fill a window
	pending  uint64 // increases, times the size
	received uint32 // flits, since those were applied
	achieved uint32 // flits, in this period of quick adapt
	ignoring uint32 // flits, until marks count again

	periodStart, lastAdjust, lastDecrease uint32
}

// NewWindow returns that of a new flow, which starts at its largest.
func (rules *WindowRules) NewWindow() Window {
	return Window{Size: uint32(rules.LargestWindow()) * WindowUnit, base: uint32(rules.RoundTrip)}
}

// largest returns the flits of one and a half round trips or, on short links, as many as keep a link busy.
func (rules *WindowRules) largest(base uint32) uint32 {
	trip := base << rules.TickShift
	return trip + max(trip/2, uint32(rules.AckFlits+2*rules.Packet))
}

// since returns the ticks from an earlier time.
func (rules *WindowRules) since(earlier, now uint32) uint32 {
	return (now - earlier) & uint32(Mask(rules.TickBits))
}

// Acknowledge moves a flow's window.
func (rules *WindowRules) Acknowledge(w *Window, ack Feedback) {
	target := uint32(rules.Target)
	if !w.begun {
		w.begun = true
		w.periodStart = ack.Now
		w.lastAdjust = ack.Now
		w.lastDecrease = ack.Now - w.base - 1 // so that one may follow at once
	}

	// Measure.
	w.base = min(w.base, ack.RoundTrip)
	delay := ack.RoundTrip - w.base
	sample := delay
	if !ack.Marked && delay > target { // the queue that delayed it has gone
		sample = w.base / 4
	}
	w.Average = uint32((uint64(w.Average)*(1024-delayGain) + uint64(sample)*WindowUnit*delayGain) / 1024)
	w.received += ack.Flits
	w.achieved = min(w.achieved+ack.Flits, rules.largest(w.base))
	w.ignoring -= min(w.ignoring, ack.Flits)

	// Decide.
	if rules.adaptQuickly(w, ack, delay) {
		w.pending, w.received = 0, 0
		return
	}
	switch {
	case !ack.Marked && delay < target:
		rules.increase(w, ack.Flits, delay)
	case !ack.Marked:
		w.pending += uint64(ack.Flits) * uint64(rules.Fair)
	case delay >= target:
		rules.decrease(w, ack.Now)
	}
	rules.resize(w, uint64(w.Size))

	// Apply the increases, now and then.
	size := uint64(w.Size)
	tripPassed := rules.since(w.lastAdjust, ack.Now) > uint32(rules.RoundTrip)
	if tripPassed || w.received > uint32(adjustPackets*rules.Packet) {
		size += quotient(w.pending*WindowUnit, w.Size)
		w.pending, w.received = 0, 0
	}
	if tripPassed {
		size += uint64(rules.Steady)
		w.lastAdjust = ack.Now
	}
	rules.resize(w, size)
}

// resize keeps a window from one packet to its largest.
func (rules *WindowRules) resize(w *Window, size uint64) {
	least, largest := uint64(rules.Packet), uint64(rules.largest(w.base))
	w.Size = uint32(min(max(size, least*WindowUnit), largest*WindowUnit))
}

// adaptQuickly shrinks the window to what got through in a period, if that was little and the delay is great. It
// tells whether it has, or is ignoring the marks of what was then in flight.
func (rules *WindowRules) adaptQuickly(w *Window, ack Feedback, delay uint32) bool {
	if ack.Marked && w.ignoring > 0 {
		return true
	}
	if rules.since(w.periodStart, ack.Now) <= w.base+uint32(rules.Target) {
		return false
	}
	achieved := w.achieved
	w.achieved = 0
	w.periodStart = ack.Now
	if delay <= uint32(adaptDelay*rules.Target) || achieved >= rules.largest(w.base)>>adaptShift {
		return false
	}
	w.Size = max(achieved, uint32(rules.Packet)) * WindowUnit
	w.ignoring = ack.InFlight
	return true
}

// increase grows the window fast once a whole one has found the path empty, and else by how far off the target is.
func (rules *WindowRules) increase(w *Window, flits, delay uint32) {
	empty := delay < uint32(rules.FastDelay)
	switch {
	case !empty:
		w.calm = 0
	case !w.fast:
		w.calm += flits
	}
	w.fast = empty && (w.fast || w.calm > w.Size/WindowUnit)
	if w.fast {
		w.Size += flits * WindowUnit >> fastShift
		return
	}
	w.pending += uint64(flits) * uint64(uint32(rules.Target)-delay) * uint64(rules.Proportional)
}

// decrease cuts the window by how far the average delay is past the target, once in a round trip.
func (rules *WindowRules) decrease(w *Window, now uint32) {
	w.fast, w.calm = false, 0
	target := uint32(rules.Target) * WindowUnit
	if w.Average <= target || rules.since(w.lastDecrease, now) <= w.base {
		return
	}
	cut := min(quotient(uint64(w.Average-target)*decreaseGain, w.Average), deepestCut)
	w.Size -= uint32(uint64(w.Size) * cut / 256)
	w.lastDecrease = now
}
