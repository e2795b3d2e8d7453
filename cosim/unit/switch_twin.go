package unit

import (
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// switchTwin turns pins into packets for the hwmodel.Switch that runs use, and
// its decisions back into pins.
type switchTwin struct {
	*switchPins
	core    *hwmodel.Switch
	cargo   cargo
	monitor monitor
	now     int64
	warmed  uint64 // keeps the compiler from dropping warm

	filling   [hwmodel.MaxPorts]struct{ ref, next uint32 } // by input, the payload that its flits join
	agenda    agenda[*hwmodel.Packet]
	streams   [hwmodel.MaxPorts]stream // by output
	sending   uint64                   // the outputs with a flit on their pins
	returning pins.Frames              // the credits that must be on the pins in each of the coming cycles
	credits   []credit

	counters  [counterBanks][hwmodel.MaxPorts]uint32
	answering bool
	answer    uint64
}

// agenda lists the packets that must begin on a switch's output pins in each of the coming cycles.
type agenda[P any] [][]head[P]

// creditCycles is a power of two above DepartureDelay.
const creditCycles = 4

type head[P any] struct {
	packet P
	out    int
}

func newAgenda[P any](c *hwmodel.SwitchConfig) agenda[P] {
	return make(agenda[P], 1<<bits.Len(uint(c.OutputBuffer+hwmodel.DepartureDelay+1)))
}

func (a agenda[P]) at(cycle int64) *[]head[P] { return &a[cycle&int64(len(a)-1)] }

// stream is a packet on its way out.
type stream struct {
	packet    *hwmodel.Packet
	next, end uint32 // in the cargo: the flit on the pins, and the end of the last
}

func (t *switchTwin) reset(pins.Frame) {
	if t.core != nil && t.now == 0 {
		return
	}
	*t = switchTwin{switchPins: t.switchPins, agenda: newAgenda[*hwmodel.Packet](&t.SwitchConfig)}
	t.returning = pins.Frames{Words: make([]uint64, creditCycles*t.outputWords), Stride: t.outputWords}
	t.core = hwmodel.NewSwitch(&t.SwitchConfig, &t.cargo.pool)
	t.core.Routes = make(hwmodel.RouteTable, t.rules)
	if t.core.Circuits != nil {
		t.core.Sideways = make([]uint64, t.Ports)
	}
	t.monitor = newMonitor(t.switchPins, &t.core.Registers)
	t.cargo.grow(t.flitWords) // so that a NACK, with a Ref of 0, finds a flit of zeros
}

func (t *switchTwin) returningAt(cycle int64) pins.Frame {
	return t.returning.At(int(cycle) & (creditCycles - 1))
}

func (t *switchTwin) eval(_, out pins.Frame) {
	var heads uint64
	o := &t.out
	for _, h := range *t.agenda.at(t.now) {
		heads |= bit(h.out)
		out.Or(o.header.At(h.out), t.pack(&h.packet.Header))
		out.Or(o.tag.At(h.out), h.packet.Tag)
	}
	copy(t.in.credit.Of(out), t.returningAt(t.now)[t.in.credit.Word:])
	for port := range members(t.sending) {
		out.Write(o.data.At(port), t.cargo.words[t.streams[port].next:][:t.flitWords])
	}
	out[t.out.valid.Word], out[t.out.head.Word] = t.sending, heads
	out[t.readValid.Word], out[t.readData.Word] = flag(t.answering), t.answer
}

func (t *switchTwin) tick(in, out pins.Frame, events *Events) error {
	t.answerRead(in)
	t.core.Clear()
	t.core.Step(t.now)
	t.warm()
	if err := t.monitor.checkDecisions(t.core.Sent, events); err != nil {
		return err
	}
	t.schedule()
	if err := t.receive(in, events); err != nil {
		return unlawful("%w", err)
	}
	if err := t.monitor.checkPins(out, events); err != nil {
		return err
	}
	t.advance(out[t.out.head.Word])
	if in[t.write.Word] != 0 {
		t.store(t.core, t.access(in))
	}
	return nil
}

// warm touches what this cycle's departures will need. Deep queues miss the cache,
// and misses in one short loop overlap.
func (t *switchTwin) warm() {
	for i := range t.core.Sent {
		d := &t.core.Sent[i]
		b := &t.monitor.books[min(int(d.Lane), t.lanes)]
		if r := b.queues[int(d.Out)*b.stride+int(d.In)].head; r != nil {
			t.warmed += r.header + uint64(r.length) + t.cargo.words[d.Packet.Ref]
		}
	}
}

// schedule puts this cycle's decisions on the agenda.
func (t *switchTwin) schedule() {
	soon := t.returningAt(t.now + hwmodel.DepartureDelay)
	for i := range t.core.Sent {
		d := &t.core.Sent[i]
		due := t.agenda.at(t.now + hwmodel.DepartureDelay + int64(d.Delay))
		*due = append(*due, head[*hwmodel.Packet]{d.Packet, int(d.Out)})
		if d.Lane == hwmodel.NoLane {
			d.Packet.Ref = 0
		} else {
			t.in.addCredit(soon, int(d.In), int(d.Lane), int(d.Packet.Length))
		}
	}
	for _, d := range t.core.Dropped {
		t.in.addCredit(soon, int(d.In), int(d.Lane), int(d.Packet.Length))
		t.counters[countDropped][d.In]++
		if t.filling[d.In].ref == d.Packet.Ref { // what is still to arrive is not stored
			t.filling[d.In].ref = 0
		}
		t.cargo.release(d.Packet, int(d.Packet.Length)*t.flitWords)
	}
}

// receive takes the flits and credits on the input pins, once the monitor has found them lawful.
func (t *switchTwin) receive(in pins.Frame, events *Events) error {
	valid, heads, next := in[t.in.valid.Word], in[t.in.head.Word], t.now+hwmodel.ArrivalDelay
	if err := t.monitor.inputs.framing(valid, heads); err != nil {
		return err
	}
	for port := range members(heads) {
		p, header := t.cargo.pool.Get(), t.in.header.Get(in, port)
		t.unpack(header, &p.Header)
		p.Tag = t.in.tag.Get(in, port)
		via := p.Via
		out := t.core.Route(next, port, p)
		if out == hwmodel.NeedsCircuit {
			out = t.core.SetUp(port, p)
		}
		if p.Via != via {
			header = t.pack(&p.Header)
			events.Detours += int64(flag(p.Via != 0))
		}
		if err := t.monitor.arrive(port, out, header, p, events); err != nil {
			return err
		}
		p.Ref = t.cargo.reserve(int(p.Length) * t.flitWords)
		t.filling[port].ref, t.filling[port].next = p.Ref, p.Ref
		t.core.Arrive(next, port, out, p)
		t.counters[countReceived][port]++
	}
	for port := range members(valid) {
		var flit []uint64
		if f := &t.filling[port]; f.ref != 0 {
			flit = t.cargo.words[f.next:][:t.flitWords]
			in.Read(flit, t.in.data.At(port), t.width)
			f.next += uint32(t.flitWords)
		}
		t.monitor.flit(port, flit)
	}
	t.credits = t.out.credits(t.credits[:0], in)
	for _, c := range t.credits {
		if err := t.monitor.repay(c); err != nil {
			return err
		}
		t.core.Credit(next, int(c.port), int(c.lane), int(c.flits))
	}
	return nil
}

// advance moves on to the next cycle's flits.
func (t *switchTwin) advance(heads uint64) {
	past := t.agenda.at(t.now)
	*past = (*past)[:0]
	clear(t.in.credit.Of(t.returningAt(t.now)))
	for port := range members(t.sending) {
		s := &t.streams[port]
		t.counters[countSent][port] += uint32(heads >> port & 1)
		if s.next += uint32(t.flitWords); s.next == s.end {
			t.cargo.release(s.packet, int(s.end-s.packet.Ref))
			t.sending &^= bit(port)
		}
	}
	t.now++
	for _, h := range *t.agenda.at(t.now) {
		p := h.packet
		t.streams[h.out&63] = stream{p, p.Ref, p.Ref + uint32(int(p.Length)*t.flitWords)}
		t.sending |= bit(h.out)
	}
}

func (t *switchTwin) answerRead(in pins.Frame) {
	if t.answering, t.answer = in[t.read.Word] != 0, 0; !t.answering {
		return
	}
	if a := t.access(in); bankCounters <= a.bank && a.bank < bankCounters+counterBanks && a.index < t.Ports {
		t.answer = uint64(t.counters[a.bank-bankCounters][a.index]) & hwmodel.Mask(t.counterBits)
	}
}
