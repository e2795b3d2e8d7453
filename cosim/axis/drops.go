package axis

import (
	"cmp"
	"math/bits"
	"slices"
)

// A design that drops packets when it is full may drop those that entered while it held more than it
// states. What it holds is known only as a bound, since a packet counts until it is sure to be gone.

// hold counts a beat of a packet that the design has taken.
func (b *scoreboard) hold(p *packet) {
	b.holding++
	if b.holding > b.Drop.WhenHolding {
		p.mayDrop = true
	}
}

// dropPassed gives up the packets that a later one of their flow has passed, after one that did so before.
// Those that look like others stay, as they may have been taken for them.
func (b *scoreboard) dropPassed(earlier, later *packet) {
	flow := b.outputs[later.to].due[later.from]
	bySerial := func(p *packet, serial int64) int { return cmp.Compare(p.serial, serial) }
	end, _ := slices.BinarySearchFunc(flow, later.serial, bySerial)
	first := 0
	if earlier != nil {
		first, _ = slices.BinarySearchFunc(flow, earlier.serial, bySerial)
	}
	for _, p := range slices.Clone(flow[first:end]) {
		if p.mayDrop && !p.gone && !p.alike {
			b.drop(p)
		}
	}
}

// dropLeftovers gives up every packet that the design was allowed to drop, once nothing moves.
func (b *scoreboard) dropLeftovers() {
	for i := range b.inputs {
		in := &b.inputs[i]
		for _, p := range slices.Clone(in.inside) {
			entering := b.offering>>i&1 != 0 && p == in.pushed[0]
			if p.mayDrop && !p.gone && !entering {
				b.drop(p)
			}
		}
	}
}

func (b *scoreboard) drop(p *packet) {
	b.index.remove(p)
	p.gone = true
	b.strikeOff(p)
	p.to, p.traits = Dropped, 0
	p.traits.add(overflowed)
	b.retire(departure{p, b.cycle - 1})
}

// sendMarked brings packets that must be dropped for their mark.
func (r *run) sendMarked() {
	if r.Drop.Mark.Count > 0 {
		r.introduce(marked)
	}
}

// sendOversize brings packets that must be dropped for their length.
func (r *run) sendOversize() {
	if r.Drop.LongerThan == 0 {
		return
	}
	r.introduce(oversize)
	if r.workload.Stimulus.Lengths {
		r.wrapLengthCounters()
	}
}

// wrapLengthCounters has each input send a packet that a counter of up to 12 bits takes for a short one.
// For a high limit, the counter may have one more bit than that needs.
func (r *run) wrapLengthCounters() {
	wrap := 1 << max(12, bits.Len(uint(r.Drop.LongerThan))+1)
	s := make(script, r.In.Ports)
	for input := range members(r.activeInputs()) {
		outputs := r.reach[input]
		output, excess := outputs[input%len(outputs)], 1+r.draws.Below(r.Drop.LongerThan)
		s.add(input, func() *packet { return r.stimulus.tooLong(r.stimulus.address(input, output), wrap+excess) })
	}
	r.perform(s, calm)
}
