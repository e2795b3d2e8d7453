package axis

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/fault"
)

const (
	remembered   = 1024 // packets of an input that are gone, at least, by which a duplicate is known
	mostNullRun  = 256  // beats in a row that count as movement though they carry nothing
	tracedCycles = 256  // in a waveform
)

// scoreboard follows every packet from the design's ports alone.
type scoreboard struct {
	*Switch
	*format
	bus                            pins.Bus
	sValid, sReady, mValid, mReady int         // words of a frame
	sCredit, mCredit, mFirst       int         // or 0 without such a pin
	mEdge                          int         // or 0 unless risesAtEdges
	outputPins                     [][]heldPin // by port
	holdsBeats                     bool        // an output must keep a beat until it is taken
	onDelivery                     func(departure)

	packetState
	cycle    int64       // the next to be observed
	lastMove int64       // the cycle after the last in which anything moved
	history  pins.Frames // a ring
	seen     transfer    // the latest
	beatsOut int64
	lastOut  int64 // the cycle after the last in which a beat left

	// The scoreboard stops judging at the first of these.
	verdict  *finding
	mismatch *mismatch // whose verdict depends on what the output gives next
	gaveUp   error

	starved *finding // a verdict once the packet has left; until then it may be lost
}

// packetState holds what a reset clears.
type packetState struct {
	inputs   []inputState
	outputs  []outputState
	index    lookup // nil where each output is a merge of its flows
	inside   int    // packets that were offered, must leave, and have not
	holding  int    // with Drop.WhenHolding: beats that were taken, of packets that are not gone
	owed     int    // credits that the inputs have yet to return
	offering uint64 // inputs that have offered part of a packet, and not had all of it taken
	refused  uint64 // inputs whose beat was not taken in the last cycle
	busy     uint64 // outputs whose idleFrom is -1
	held     uint64 // outputs whose beat was not taken in the last cycle
}

type inputState struct {
	pushed []*packet // into its source, and not yet taken whole
	beat   int       // of the first of those, the next to be taken
	queued int       // beats in its source

	inside []*packet // from the oldest that is not gone
	recent []*packet // the latest that are gone

	offered, delivered int64 // packets
	taken              int64 // beats of packets that must leave
	lastMove           int64 // the last cycle in which one of its packets left
	spent              int   // credits
}

type outputState struct {
	due     flows
	merge   *merge    // nil where the scoreboard has an index
	newest  []*packet // with an index: for each input, the last that is sure to have left
	current recording // the packet so far, or the last beat if packets may interleave

	offered, ended int64 // packets
	begun          bool  // with tfirst: a packet has begun, if only with null beats
	inPacket       bool  // its last beat had no tlast
	nullRun        int
	spent          int   // credits
	idleFrom       int64 // the first cycle since its last beat in which it was ready, or -1
}

func newScoreboard(s *Switch, f *format, spec *pins.Spec, onDelivery func(departure)) *scoreboard {
	bus := spec.Outputs
	b := &scoreboard{
		Switch: s, format: f, bus: bus, onDelivery: onDelivery,
		sValid: bus.Find("s_tvalid").Word, sReady: bus.Find("s_tready").Word,
		mValid: bus.Find("m_tvalid").Word, mReady: bus.Find("m_tready").Word,
		sCredit: wordOf(bus, "s_credit"), mCredit: wordOf(bus, "m_credit"), mFirst: wordOf(bus, "m_tfirst"),
		holdsBeats: s.keepsBeats(),
		outputPins: heldPins(bus, s.Out.Ports),
		history:    bus.Frames(tracedCycles),
		seen:       transfer{beat: make(pins.Frame, f.words)},
	}
	if s.risesAtEdges() {
		b.mEdge = wordOf(bus, "m_edge")
	}
	b.forget()
	return b
}

// forget drops every packet that is under way.
func (b *scoreboard) forget() {
	b.packetState = packetState{inputs: make([]inputState, b.In.Ports), outputs: make([]outputState, b.Out.Ports)}
	if b.looksUp() {
		b.index = lookup{}
	}
	for i := range b.outputs {
		out := &b.outputs[i]
		out.due = make(flows, b.In.Ports)
		if b.index == nil {
			out.merge = newMerge(b.format, b.In.Ports, b.waives(interleaving))
		} else {
			out.newest = make([]*packet, b.In.Ports)
		}
	}
}

// forgetPackets is forget for a design that goes on without a reset, and so with its credits as they are.
func (b *scoreboard) forgetPackets() {
	before := b.packetState
	b.forget()
	b.owed = before.owed
	for i := range b.inputs {
		b.inputs[i].spent = before.inputs[i].spent
	}
	for i := range b.outputs {
		b.outputs[i].spent = before.outputs[i].spent
	}
}

// empty tells whether every packet that has begun is through.
func (b *scoreboard) empty() bool { return b.inside == 0 && b.offering == 0 }

func members(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for mask != 0 && yield(bits.TrailingZeros64(mask)) {
			mask &= mask - 1
		}
	}
}

// latest returns the cycle that was last observed.
func (b *scoreboard) latest() pins.Frame {
	return b.history.At(int((b.cycle + tracedCycles - 1) % tracedCycles))
}

// remember adds the next cycle to the history.
func (b *scoreboard) remember(now pins.Frame) {
	copy(b.history.At(int(b.cycle%tracedCycles)), now)
	b.cycle++
}

// observe judges the next cycle.
func (b *scoreboard) observe(now pins.Frame) {
	before := b.latest()
	b.remember(now)
	valid, ready := now[b.mValid], now[b.mReady]
	if b.sCredit|b.mCredit != 0 && now[resetWord] == 0 {
		b.observeCredits(now)
	}
	if now[resetWord]|before[resetWord] != 0 {
		b.checkQuiet(valid, now[resetWord] != 0)
		return
	}
	if b.held != 0 && b.holdsBeats {
		b.checkHeld(before, now)
	}
	if b.mEdge != 0 && before[b.mEdge] == 0 {
		b.checkBetweenEdges(valid &^ before[b.mValid])
	}
	b.held = valid &^ ready
	for port := range members(now[b.sValid] &^ (b.refused &^ now[b.sReady])) {
		b.observeInput(port, now[b.sReady]>>port&1 != 0)
	}
	b.refused = now[b.sValid] &^ now[b.sReady]
	for port := range members(ready & valid) {
		b.observeOutput(port, now)
	}
	for port := range members(ready &^ valid & b.busy) {
		b.outputs[port].idleFrom = b.cycle - 1
	}
	b.busy = b.busy&^ready | ready&valid
}

// observeInput follows a beat that an input begins to offer, or that is taken.
func (b *scoreboard) observeInput(port int, taken bool) {
	in := &b.inputs[port]
	p := in.pushed[0]
	if b.offering>>port&1 == 0 {
		b.offering |= 1 << port
		b.expect(p)
	}
	b.lastMove, p.moved = b.cycle, b.cycle-1
	b.restartWait(p)
	for _, c := range p.copies {
		c.moved = p.moved
		b.restartWait(c)
	}
	if !taken {
		return
	}
	if b.Drop.WhenHolding > 0 {
		b.hold(p)
	}
	in.queued--
	in.beat++
	if p.to != Dropped {
		in.taken++
	}
	if in.beat == p.length() {
		in.pushed, in.beat = withoutFirst(in.pushed, 1), 0
		b.offering &^= 1 << port
		if p.to == Dropped {
			b.retire(departure{p, b.cycle - 1})
		}
	}
}

// expect enters a packet whose first beat is on offer. It may leave from then on, even before that is taken.
func (b *scoreboard) expect(p *packet) {
	in := &b.inputs[p.from]
	p.serial, p.offered = in.offered, b.cycle-1
	in.offered++
	if p.to == Dropped {
		return
	}
	b.enter(p)
	for output := range members(p.also) {
		c := b.copyFor(p, output)
		p.copies = append(p.copies, c)
		b.enter(c)
	}
	// A design that takes more than any fill gives it is losing packets.
	most := mostHeld + sharedDepth + 2*queueDepth*b.In.Ports
	if b.Multicast {
		most *= b.Out.Ports
	}
	if b.inside > most && b.starved == nil && !b.losesPackets() {
		first := oldest(b.oldestOfEach())
		b.starved = b.violation(starvation, first, "%v is one of over %d inside the design", first, most)
	}
}

// enter makes a packet due at its output.
func (b *scoreboard) enter(p *packet) {
	in, out := &b.inputs[p.from], &b.outputs[p.to]
	p.waitsFrom = out.offered
	out.offered++
	out.due[p.from] = append(out.due[p.from], p)
	in.inside = append(in.inside, p)
	b.inside++
	if b.index != nil {
		b.index.add(p)
	}
}

// observeOutput follows a beat that leaves.
func (b *scoreboard) observeOutput(port int, now pins.Frame) {
	out, t := &b.outputs[port], &b.seen
	out.idleFrom = -1
	b.beatsOut++
	b.lastOut = b.cycle
	b.sample(t.beat, now, port)
	t.last = b.isLast(t.beat)
	if b.mFirst != 0 {
		b.checkFirst(port, now[b.mFirst]>>port&1 != 0, t.last)
	}
	if b.given.isNull(t.beat) && (!t.last || b.last.bits == 0) {
		out.nullRun++
		if out.nullRun <= mostNullRun {
			b.lastMove = b.cycle
		}
		return
	}
	out.nullRun, out.inPacket = 0, !t.last
	t.payload = b.given.appendPayload(t.payload[:0], t.beat)
	if b.mismatch != nil {
		b.record(port, t)
		return
	}
	if !b.judge(port, t) {
		b.mismatch = b.newMismatch(port)
	}
}

// judge tells whether an output may give a transfer. It records those that a diagnosis would need.
func (b *scoreboard) judge(port int, t *transfer) bool {
	out := &b.outputs[port]
	if t.last {
		out.ended++
	}
	if out.merge == nil {
		out.current.add(t)
		if !t.last {
			b.lastMove = b.cycle
			return out.current.count <= LongestAllowed*b.lanes
		}
		return b.lookUp(port)
	}
	b.lastMove = b.cycle
	if !out.merge.take(out.due, t, b.cycle-1) {
		out.current.add(t)
		return false
	}
	if t.last || out.merge.interleaves {
		out.current.clear()
	} else {
		out.current.add(t)
	}
	if out.merge.certain() {
		b.settle(out.merge)
	} else if len(out.merge.readings) > mostReadings {
		b.gaveUp = fault.Unchecked.Errorf("at cycle %d, too many packets for output %d look alike", b.cycle-1, port)
	}
	return true
}

// settle delivers what has left an output, by its first reading.
func (b *scoreboard) settle(m *merge) {
	for _, d := range m.settle() {
		b.deliver(d)
	}
}

func (b *scoreboard) settleAll() {
	for i := range b.outputs {
		if m := b.outputs[i].merge; m != nil {
			b.settle(m)
		}
	}
}

func (b *scoreboard) deliver(d departure) {
	in := &b.inputs[d.packet.from]
	b.lastMove, in.lastMove = b.cycle, d.cycle
	in.delivered++
	b.retire(d)
	b.strikeOff(d.packet)
}

// strikeOff takes a packet that is gone off the lists of those that are due.
func (b *scoreboard) strikeOff(p *packet) {
	in, out := &b.inputs[p.from], &b.outputs[p.to]
	wasOldest := in.inside[0] == p
	b.inside--
	in.inside = withoutGone(in.inside)
	out.due[p.from] = withoutGone(out.due[p.from])
	if wasOldest && len(in.inside) > 0 {
		b.restartWait(in.inside[0])
	}
}

// retire notes that the design is done with a packet.
func (b *scoreboard) retire(d departure) {
	in := &b.inputs[d.packet.from]
	d.packet.gone = true
	b.holding -= d.packet.length()
	if len(in.recent) == 2*remembered {
		in.recent = slices.Delete(in.recent, 0, remembered)
	}
	in.recent = append(in.recent, d.packet)
	b.onDelivery(d)
}

// withoutGone returns packets from the first that is not gone.
func withoutGone(packets []*packet) []*packet {
	gone := 0
	for gone < len(packets) && packets[gone].gone {
		gone++
	}
	return withoutFirst(packets, gone)
}

// heads returns the first packet of each flow that has one.
func (f flows) heads() (heads []*packet) {
	for _, flow := range f {
		heads = append(heads, flow[:min(len(flow), 1)]...)
	}
	return heads
}

// oldest returns the packet that was offered first, or nil.
func oldest(packets []*packet) *packet {
	if len(packets) == 0 {
		return nil
	}
	return slices.MinFunc(packets, func(p, q *packet) int { return cmp.Compare(p.offered, q.offered) })
}
