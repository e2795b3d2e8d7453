package axis

import (
	"fmt"
	"slices"

	"hwsim/cosim/pins"
)

// stuck explains why nothing moves, though every output is ready. The violation is dated when
// the design hung, and has no waveform yet.
func (b *scoreboard) stuck() *finding {
	b.settleAll()
	if f := b.creditsKept(); f != nil {
		return f
	}
	inside := b.oldestOfEach()
	var refused []*packet
	for port := range members(b.refused) {
		refused = append(refused, b.inputs[port].pushed[0])
	}
	var f *finding
	if p := oldest(refused); p != nil {
		const text = "input %d does not take beat %d of %v, not even after %d cycles with every output ready"
		f = b.violation(stall, p, text, p.from, b.inputs[p.from].beat, p, b.Timeout)
	} else {
		f = b.unfinished()
	}
	if f == nil {
		f = b.lost(oldest(inside))
	}
	first := oldest(slices.Concat(refused, inside))
	if f.rule == stall && first != f.packet {
		f.Message += fmt.Sprintf("; the first to be stuck is %v", first)
	}
	f.Cycle, f.Frames = b.hungAt(first), pins.Frames{}
	return f
}

func (b *scoreboard) lost(p *packet) *finding {
	f := b.violation(loss, p, "%v never leaves", p)
	if b.outputs[p.to].ended == 0 && b.RouteBits() > 0 {
		f.Message += fmt.Sprintf("; nor does any other for that output, so check that its tdest is %d", p.tdest)
	}
	return f
}

// unfinished describes beats that have left an output without a last one, or returns nil.
func (b *scoreboard) unfinished() *finding {
	for port := range b.outputs {
		if got := b.outputs[port].current.transfers(); len(got) > 0 {
			nearest := b.findNearest(port, got, b.cycle)
			return b.violation(corruption, nearest.packet, "%s", b.describeCorrupt(port, got, nearest))
		}
	}
	return nil
}

// hungAt returns the cycle from which a packet was stuck: when it last moved or, if few
// others have passed it, when its output fell idle.
func (b *scoreboard) hungAt(p *packet) int64 {
	if p.to == Dropped {
		return p.moved
	}
	out := &b.outputs[p.to]
	if out.ended-p.waitsFrom < int64(b.In.Ports) {
		return max(p.moved, out.idleFrom)
	}
	return p.moved
}
