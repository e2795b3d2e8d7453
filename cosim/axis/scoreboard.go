package axis

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/hwmodel/fabric"
)

// The kinds of violation.
const (
	loss        = "loss"
	duplication = "duplication"
	corruption  = "corruption"
	order       = "order"
	misrouting  = "misrouting"
	starvation  = "starvation"
	handshake   = "handshake"
	stall       = "stall"
)

const (
	remembered  = 1024    // delivered packets of an input, by which a duplicate is known
	mostWaiting = 1 << 22 // packets; a design that takes more is losing them
	traced      = 256     // cycles before a violation
)

// scoreboard follows every packet from the bench's outputs alone.
type scoreboard struct {
	*Switch
	*format
	bus                            pins.Bus
	sValid, sReady, mValid, mReady int        // words of a frame
	outputPins                     []pins.Pin // that go with a beat
	last, id                       *pins.Pin  // of the outputs, or nil
	longest                        int        // packet, in beats

	books
	cycle, lastMove int64
	history         pins.Frames // a ring
	suspect         *suspect

	measureFrom, measureTo int64
	latency                fabric.Histogram
	accepted               int64 // beats of the packets that end in the measured cycles
	packets, bits          int64
}

// books holds what a reset clears.
type books struct {
	inputs  []inputBook
	outputs []outputBook
	waiting int    // packets that were pushed and not delivered
	queued  int    // beats that were pushed and not taken
	held    uint64 // outputs whose beat was not taken in the last cycle
}

type inputBook struct {
	pushed    []*packet // not yet taken whole
	beat      int       // of the first of those
	offering  bool      // that packet has begun
	queued    int       // beats
	offered   []*packet // from the oldest that is not delivered
	flows     [][]*packet
	delivered []*packet // the latest

	oldest *packet // when last looked at
	since  int64   // its output's count of deliveries, from which they overtake it
}

type outputBook struct {
	offered, delivered int64 // packets
	streams            []stream
}

// stream holds the beats of a packet so far. Packets whose tid differs may interleave.
type stream struct {
	id    uint64
	beats []uint64
}

// suspect is a packet that should have left by now. It was lost, unless it still comes.
type suspect struct {
	*packet
	ifLate *cosim.Violation
}

func newScoreboard(s *Switch, f *format, spec *pins.Spec, longest int) *scoreboard {
	bus := spec.Outputs
	b := &scoreboard{
		Switch: s, format: f, bus: bus, longest: longest, history: bus.Frames(traced), last: bus.Find("m_tlast"), id: bus.Find("m_tid"),
		sValid: bus.Find("s_tvalid").Word, sReady: bus.Find("s_tready").Word, mValid: bus.Find("m_tvalid").Word, mReady: bus.Find("m_tready").Word,
	}
	for _, p := range bus {
		if p.When == "m_tvalid" {
			b.outputPins = append(b.outputPins, p)
		}
	}
	return b
}

func (b *scoreboard) clear() {
	b.books = books{inputs: make([]inputBook, b.In.Ports), outputs: make([]outputBook, b.Out.Ports)}
	for i := range b.inputs {
		b.inputs[i].flows = make([][]*packet, b.Out.Ports)
	}
}

func members(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for mask != 0 && yield(bits.TrailingZeros64(mask)) {
			mask &= mask - 1
		}
	}
}

// violation returns one in the cycle that was last observed.
func (b *scoreboard) violation(kind, format string, args ...any) *cosim.Violation {
	v := &cosim.Violation{Kind: kind, Cycle: b.cycle - 1, Message: fmt.Sprintf(format, args...), Bus: b.bus, Frames: b.bus.Frames(0)}
	for cycle := max(b.cycle-traced, 0); cycle < b.cycle; cycle++ {
		v.Frames.Words = append(v.Frames.Words, b.history.At(int(cycle%traced))...)
	}
	return v
}

// observe takes the next cycle.
func (b *scoreboard) observe(out pins.Frame, inReset bool) *cosim.Violation {
	before := b.history.At(int((b.cycle + traced - 1) % traced))
	copy(b.history.At(int(b.cycle%traced)), out)
	b.cycle++
	valid, ready := out[b.mValid], out[b.mReady]
	if inReset && valid != 0 {
		return b.violation(handshake, "output %d has tvalid high in reset", bits.TrailingZeros64(valid))
	}
	for port := range members(b.held) {
		if valid>>port&1 == 0 {
			return b.violation(handshake, "output %d drops tvalid before its beat is taken", port)
		} else if p := b.changed(before, out, port); p != nil {
			return b.violation(handshake, "output %d changes %s from %s to %s before its beat is taken", port, p.Name[len("m_"):], p.Hex(before, port), p.Hex(out, port))
		}
	}
	b.held = valid &^ ready
	if valid&ready|out[b.sValid]&out[b.sReady] != 0 {
		b.lastMove = b.cycle
	}
	for port := range members(out[b.sValid]) {
		b.offer(&b.inputs[port], out[b.sReady]>>port&1 != 0)
	}
	for port := range members(valid & ready) {
		if v := b.take(out, port); v != nil {
			return v
		}
	}
	return nil
}

// changed returns a pin of an output that differs between two cycles, or nil.
func (b *scoreboard) changed(before, now pins.Frame, port int) *pins.Pin {
	for i := range b.outputPins {
		p := &b.outputPins[i]
		for at, left := p.At(port), p.Bits; left > 0; at, left = at+64, left-64 {
			if before.Get(at, min(left, 64)) != now.Get(at, min(left, 64)) {
				return p
			}
		}
	}
	return nil
}

func (b *scoreboard) offer(in *inputBook, taken bool) {
	p := in.pushed[0]
	if !in.offering {
		in.offering, p.offered, p.rank = true, b.cycle-1, b.outputs[p.to].offered
		b.outputs[p.to].offered++
		in.offered, in.flows[p.to] = append(in.offered, p), append(in.flows[p.to], p)
	}
	if !taken {
		return
	}
	in.queued--
	b.queued--
	if in.beat++; in.beat == p.beats {
		in.pushed, in.beat, in.offering = in.pushed[1:], 0, false
	}
}

// take adds an output's beat to its packet.
func (b *scoreboard) take(out pins.Frame, port int) *cosim.Violation {
	var id uint64
	if b.id != nil {
		id = out.Get(b.id.At(port), min(b.id.Bits, 64))
	}
	streams := &b.outputs[port].streams
	i := slices.IndexFunc(*streams, func(s stream) bool { return s.id == id })
	if i < 0 {
		if i = slices.IndexFunc(*streams, func(s stream) bool { return len(s.beats) == 0 }); i < 0 {
			i, *streams = len(*streams), append(*streams, stream{})
		}
	}
	s := &(*streams)[i]
	s.id, s.beats = id, b.sample(s.beats, out, port)
	if len(*streams) > b.In.Ports || len(s.beats) > b.longest*b.words {
		return b.corrupt(port, s.beats)
	} else if b.carries("tlast") && b.last.Get(out, port) == 0 {
		return nil
	}
	got := s.beats
	s.beats = got[:0]
	return b.identify(port, got)
}

// identify settles which packet has left an output.
func (b *scoreboard) identify(port int, got []uint64) *cosim.Violation {
	from := b.source(got)
	if from >= len(b.inputs) {
		return b.corrupt(port, got)
	}
	in, same := &b.inputs[from], func(p *packet) bool { return b.matches(p, got) }
	flow := in.flows[port]
	if i := slices.IndexFunc(flow, same); i == 0 {
		in.flows[port] = flow[1:]
		return b.deliver(in, flow[0])
	} else if p := flow[max(i, 0):]; i > 0 {
		b.accuse(flow[0], order, "%v leaves before %v", p[0], flow[0])
		v := b.deliver(in, p[0])
		in.flows[port] = slices.Delete(flow, i, i+1)
		return v
	}
	for _, p := range slices.Backward(in.delivered) {
		if p.to == port && same(p) {
			return b.violation(duplication, "%v leaves a second time", p)
		}
	}
	for _, p := range slices.Concat(in.offered, in.delivered) {
		if same(p) && p.delivered {
			return b.violation(duplication, "%v leaves output %d too", p, port)
		} else if same(p) {
			return b.violation(misrouting, "%v, with tdest %d, leaves output %d", p, b.routes[p.to], port)
		}
	}
	return b.corrupt(port, got)
}

// corrupt describes beats that are no packet's, beside the nearest one that is due.
func (b *scoreboard) corrupt(port int, got []uint64) *cosim.Violation {
	var due []*packet
	for i := range b.inputs {
		flow := b.inputs[i].flows[port]
		due = append(due, flow[:min(len(flow), 1)]...)
	}
	if due == nil {
		return b.violation(corruption, "output %d gives %s, though no packet is on its way there", port, beats(len(got)/b.words))
	}
	first := got[:b.words]
	p := slices.MinFunc(due, func(p, q *packet) int { return b.compare(p, first).bits - b.compare(q, first).bits })
	return b.violation(corruption, "output %d gives what was never sent; it is nearest to %v, but %s", port, p, b.describe(p, got))
}

func (b *scoreboard) deliver(in *inputBook, p *packet) *cosim.Violation {
	if b.suspect != nil && b.suspect.packet == p {
		return b.suspect.ifLate
	}
	p.delivered = true
	for len(in.offered) > 0 && in.offered[0].delivered {
		in.offered = in.offered[1:]
	}
	in.delivered = append(in.delivered[max(len(in.delivered)+1-remembered, 0):], p)
	b.outputs[p.to].delivered++
	b.waiting--
	b.packets++
	b.bits += int64(p.beats * b.signals[0].compared)
	if now := b.cycle - 1; b.measureFrom <= now && now < b.measureTo {
		if b.accepted += int64(p.beats); p.created >= 0 {
			b.latency.Add(now - p.created)
		}
	}
	return nil
}

// accuse notes the first packet that is overdue.
func (b *scoreboard) accuse(p *packet, kind, format string, args ...any) {
	if b.suspect == nil {
		b.suspect = &suspect{p, b.violation(kind, format, args...)}
	}
}

// checkStarvation looks at each input's oldest packet, which no other of that input can be blocking.
func (b *scoreboard) checkStarvation() {
	for i := range b.inputs {
		in := &b.inputs[i]
		if len(in.offered) == 0 {
			continue
		}
		p := in.offered[0]
		if b.waiting > mostWaiting {
			b.accuse(p, starvation, "%v is one of over %d inside the design", p, mostWaiting)
		}
		delivered := b.outputs[p.to].delivered
		if in.oldest != p {
			in.oldest, in.since = p, max(delivered, p.rank)
		} else if b.Patience > 0 && delivered-in.since > b.Patience {
			b.accuse(p, starvation, "%v waits while %d later packets leave that output, past the `patience` of %d", p, delivered-in.since, b.Patience)
		}
	}
}

// unfinished describes beats that have left an output without a last one, or returns nil.
func (b *scoreboard) unfinished() *cosim.Violation {
	for port := range b.outputs {
		for _, s := range b.outputs[port].streams {
			if len(s.beats) > 0 {
				return b.corrupt(port, s.beats)
			}
		}
	}
	return nil
}

// stuck explains why nothing moves, though every output is ready.
func (b *scoreboard) stuck() *cosim.Violation {
	for i := range b.inputs {
		if in := &b.inputs[i]; len(in.pushed) > 0 && b.suspect == nil {
			return b.violation(stall, "input %d does not take beat %d of %v; nothing has moved for %d cycles, with every output ready", i, in.beat, in.pushed[0], b.cycle-b.lastMove)
		}
	}
	if v := b.unfinished(); v != nil && b.suspect == nil {
		return v
	}
	for i := range b.inputs {
		if in := &b.inputs[i]; len(in.offered) > 0 {
			b.accuse(in.offered[0], loss, "")
		}
	}
	v := b.suspect.ifLate
	v.Kind, v.Message = loss, fmt.Sprintf("%v never leaves", b.suspect.packet)
	if to := b.suspect.to; b.outputs[to].delivered == 0 {
		v.Message += fmt.Sprintf("; nor does any other for that output, so check that its tdest is %d", b.routes[to])
	}
	return v
}
