package unit

import (
	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/internal/prefetch"
)

// switchTwin turns pins into packets for the hwmodel.Switch that runs use, and
// its decisions back into pins.
type switchTwin struct {
	*switchPins
	core    *hwmodel.Switch
	cargo   cargo
	monitor monitor
	now     int64

	filling [hwmodel.MaxPorts]struct{ ref, next uint32 } // by input, the payload that its flits join
	agenda  agenda[hwmodel.Packet]
	streams [hwmodel.MaxPorts]stream // by output
	sending uint64                   // the outputs that are in the middle of a packet
	coming  [creditCycles]pins.Frame // the outputs: whole for this cycle, and for the next ones their credits and answers

	counters [counterBanks][hwmodel.MaxPorts]uint32
}

// stream is a packet on its way out.
type stream struct {
	packet    *hwmodel.Packet
	next, end uint32 // in the cargo: the next flit, and the end of the last
}

func (t *switchTwin) reset(pins.Frame) {
	if t.core != nil && t.now == 0 {
		return
	}
	*t = switchTwin{switchPins: t.switchPins, agenda: newAgenda[hwmodel.Packet](&t.SwitchConfig)}
	for i := range t.coming {
		t.coming[i] = make(pins.Frame, t.outputWords)
	}
	t.core = hwmodel.NewSwitch(&t.SwitchConfig, &t.cargo.pool)
	t.core.Routes = make(hwmodel.RouteTable, t.rules)
	if t.core.Circuits != nil {
		t.core.Sideways = make([]uint64, t.Ports)
	}
	t.monitor.init(t.switchPins, &t.core.Registers)
	t.cargo.grow(t.flitWords) // so that a NACK, with a Ref of 0, finds a flit of zeros
}

func (t *switchTwin) outputsAt(cycle int64) pins.Frame { return t.coming[cycle&(creditCycles-1)] }

func (t *switchTwin) eval(_, out pins.Frame) { copy(out, t.outputsAt(t.now)) }

func (t *switchTwin) tick(in, out pins.Frame, events *Events) error {
	if in[t.read.Word] != 0 {
		t.answer(t.access(in))
	}
	t.core.Clear()
	t.core.Step(t.now)
	t.prefetch()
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
	clear(t.outputsAt(t.now))
	t.now++
	t.present(t.outputsAt(t.now))
	if in[t.write.Word] != 0 {
		t.store(t.core, t.access(in))
	}
	return nil
}

// prefetch fetches what this cycle's departures will need, and the packets that have moved
// up behind them, since deep queues outgrow the cache.
func (t *switchTwin) prefetch() {
	sent := t.core.Sent
	for i := range sent {
		d := &sent[i]
		if r := t.monitor.books[d.Lane].queue(int(d.In), int(d.Out)).head; r != nil {
			prefetch.At(r)
			prefetch.At(&r.next)
			prefetch.At(&t.cargo.words[d.Packet.Ref])
		}
		prefetch.At(d.Packet.Behind())
	}
}

// schedule puts this cycle's decisions on the agenda.
func (t *switchTwin) schedule() {
	sent, soon := t.core.Sent, t.outputsAt(t.now+hwmodel.DepartureDelay)
	for i := range sent {
		d := &sent[i]
		t.agenda.at(t.now+hwmodel.DepartureDelay+int64(d.Delay)).add(int(d.Out), d.Packet)
		if d.Lane == hwmodel.NoLane {
			d.Packet.Ref = 0
		} else {
			t.in.addCredit(soon, credit{d.In, d.Lane, d.Packet.Length})
		}
	}
	for _, d := range t.core.Dropped {
		t.in.addCredit(soon, credit{d.In, d.Lane, d.Packet.Length})
		t.counters[countDropped][d.In]++
		if t.filling[d.In].ref == d.Packet.Ref { // what is still to arrive is not stored
			t.filling[d.In].ref = 0
		}
		t.cargo.release(d.Packet, int(d.Packet.Length)*t.flitWords)
	}
}

// receive takes the flits and credits on the input pins, once the monitor has found them lawful.
func (t *switchTwin) receive(in pins.Frame, events *Events) error {
	valid, heads := in[t.in.valid.Word], in[t.in.head.Word]
	if err := t.monitor.inputs.framing(valid, heads); err != nil {
		return err
	}
	for ; heads != 0; heads &= heads - 1 {
		if err := t.admit(lowest(heads), in, events); err != nil {
			return err
		}
	}
	t.fill(valid, in)
	for c := range t.out.credits(in) {
		if err := t.monitor.repay(c); err != nil {
			return err
		}
		t.core.Credit(t.now+hwmodel.ArrivalDelay, int(c.port), int(c.lane), int(c.flits))
	}
	return nil
}

// admit routes and queues the packet that begins at an input.
func (t *switchTwin) admit(port int, in pins.Frame, events *Events) error {
	port &= 63
	p, link := t.cargo.pool.Get(), &t.in.ports[port]
	header := link.header.Get(in)
	p.Tag = link.tag.Get(in)
	t.unpack(header, &p.Header)
	via := p.Via
	out := t.core.Route(t.now+hwmodel.ArrivalDelay, port, p)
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
	t.counters[countReceived][port]++
	t.core.Arrive(t.now+hwmodel.ArrivalDelay, port, out, p)
	return nil
}

// fill stores the flits at these inputs.
func (t *switchTwin) fill(valid uint64, in pins.Frame) {
	for port := range members(valid) {
		if f := &t.filling[port]; f.ref != 0 {
			data, r := t.in.ports[port].data, t.monitor.entering[port]
			for i := range data {
				word := data[i].Get(in)
				t.cargo.words[f.next] = word
				r.carry(word)
				f.next++
			}
		}
		t.monitor.inputs.flit(port)
	}
}

// present puts the flits of the cycle that has just begun on its pins.
func (t *switchTwin) present(out pins.Frame) {
	due := t.agenda.at(t.now)
	heads := due.outputs
	due.outputs, t.sending = 0, t.sending|heads
	out[t.out.valid.Word], out[t.out.head.Word] = t.sending, heads
	for port := range members(heads) {
		p, link := due.packets[port], &t.out.ports[port]
		link.tag.Or(out, p.Tag)
		link.header.Or(out, t.pack(&p.Header))
		t.streams[port] = stream{p, p.Ref, p.Ref + uint32(int(p.Length)*t.flitWords)}
		t.counters[countSent][port]++
	}
	for port := range members(t.sending) {
		s, data := &t.streams[port], t.out.ports[port].data
		for i := range data {
			data[i].Or(out, t.cargo.words[s.next])
			s.next++
		}
		if s.next == s.end {
			t.sending &^= bit(port)
			t.cargo.release(s.packet, int(s.end-s.packet.Ref))
		}
	}
}

// answer puts a register on the next cycle's pins.
func (t *switchTwin) answer(a access) {
	next := t.outputsAt(t.now + 1)
	next[t.readValid.Word], next[t.readData.Word] = 1, t.count(a)&hwmodel.Mask(t.counterBits)
}

// count returns what a counter holds in this cycle, were it too wide to wrap. Other registers read as 0.
func (t *switchTwin) count(a access) uint64 {
	if a.bank < bankCounters || a.bank >= bankCounters+counterBanks || a.index >= t.Ports {
		return 0
	}
	count := t.counters[a.bank-bankCounters][a.index]
	if a.bank == bankCounters+countSent { // the hardware has yet to count the head on its pins
		count -= uint32(t.outputsAt(t.now)[t.out.head.Word] >> a.index & 1)
	}
	return uint64(count)
}
