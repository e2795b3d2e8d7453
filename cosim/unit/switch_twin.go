package unit

import (
	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// switchTwin turns pins into packets for the hwmodel.Switch that runs use, and
// its decisions back into pins.
type switchTwin struct {
	*switchPins
	core    *hwmodel.Switch
	tables  tables
	cargo   cargo
	monitor monitor
	now     int64

	filling   [hwmodel.MaxPorts]struct{ ref, next uint32 } // by input, the payload that its flits join
	decisions [4]decisions                                 // by cycle, until they have been on the pins
	streams   [hwmodel.MaxPorts]stream                     // by output
	sending   uint64                                       // the outputs with a flit on their pins
	credits   []credit

	counters  [counterBanks][hwmodel.MaxPorts]uint32
	answering bool
	answer    uint64
}

type decisions struct{ sent, dropped []hwmodel.Departure }

// decided returns the decisions of that many cycles ago.
func (t *switchTwin) decided(ago int64) *decisions { return &t.decisions[(t.now-ago)&3] }

// stream is a packet on its way out.
type stream struct {
	packet    *hwmodel.Packet
	next, end uint32 // in the cargo: the flit on the pins, and the end of the last
}

func (t *switchTwin) reset(pins.Frame) {
	if t.core != nil && t.now == 0 {
		return
	}
	*t = switchTwin{switchPins: t.switchPins, tables: t.newTables()}
	t.monitor = newMonitor(t.switchPins, &t.tables)
	t.core = hwmodel.NewSwitch(t.SwitchConfig, &t.cargo.pool)
	t.core.Routes = t.tables.routes
	t.cargo.grow(t.flitWords) // so that a NACK, with its Ref of 0, finds a flit of zeros
}

func (t *switchTwin) eval(_, out pins.Frame) {
	var heads uint64
	leaving := t.decided(hwmodel.DepartureDelay)
	for _, d := range leaving.sent {
		port := int(d.Out)
		heads |= bit(port)
		out.Or(t.out.header.At(port), t.pack(&d.Packet.Header))
		out.Or(t.out.tag.At(port), d.Packet.Tag)
		if d.Lane != hwmodel.NoLane {
			out.Or(t.in.creditAt(int(d.In), int(d.Lane)), uint64(d.Packet.Length))
		}
	}
	for _, d := range leaving.dropped {
		out.Or(t.in.creditAt(int(d.In), int(d.Lane)), uint64(d.Packet.Length))
	}
	for port := range members(t.sending) {
		at := t.out.data.At(port)
		for i, word := range t.cargo.words[t.streams[port].next:][:t.flitWords] {
			out.Or(at+64*i, word)
		}
	}
	out[t.out.valid.Word], out[t.out.head.Word] = t.sending, heads
	out[t.readValid.Word], out[t.readData.Word] = flag(t.answering), t.answer
}

func (t *switchTwin) tick(in, out pins.Frame, events *Events) error {
	t.answerRead(in)
	t.core.Step(t.now)
	if err := t.monitor.step(t.core.Sent, out, events); err != nil {
		return err
	}
	t.discard()
	if err := t.receive(in, events); err != nil {
		return err
	}
	t.advance()
	t.now++
	if in[t.write.Word] != 0 {
		t.configure(t.access(in))
	}
	return nil
}

// discard counts this cycle's drops, and stops storing those that are still arriving.
func (t *switchTwin) discard() {
	for _, d := range t.core.Dropped {
		t.counters[countDropped][d.In]++
		if t.filling[d.In].ref == d.Packet.Ref {
			t.filling[d.In].ref = 0
		}
	}
}

// receive takes the flits and credits on the input pins, once the monitor has found them lawful.
func (t *switchTwin) receive(in pins.Frame, events *Events) error {
	valid, heads := in[t.in.valid.Word], in[t.in.head.Word]
	if err := t.monitor.framing(valid, heads); err != nil {
		return err
	}
	for port := range members(heads) {
		p := t.cargo.pool.Get()
		header := t.in.header.Get(in, port)
		t.unpack(header, &p.Header)
		p.Tag = t.in.tag.Get(in, port)
		out := t.core.Route(p)
		if err := t.monitor.arrive(port, out, header, &p.Header, events); err != nil {
			return err
		}
		p.Ref = t.cargo.reserve(int(p.Length) * t.flitWords)
		t.filling[port].ref, t.filling[port].next = p.Ref, p.Ref
		t.core.Arrive(t.now+hwmodel.ArrivalDelay, port, out, p)
		t.counters[countReceived][port]++
	}
	for port := range members(valid) {
		var flit []uint64
		if f := &t.filling[port]; f.ref != 0 {
			flit = t.in.data.Append(t.cargo.words[:f.next], in, port)[f.next:]
			f.next += uint32(t.flitWords)
		}
		t.monitor.flit(port, flit)
	}
	t.credits = t.out.credits(t.credits[:0], in)
	for _, c := range t.credits {
		if err := t.monitor.repay(c); err != nil {
			return err
		}
		t.core.Credit(int(c.port), int(c.lane), int(c.flits))
	}
	t.monitor.settle()
	return nil
}

// advance moves every packet and flit on the way out one stage on.
func (t *switchTwin) advance() {
	leaving, newest := t.decided(hwmodel.DepartureDelay), t.decided(0)
	for _, d := range leaving.sent {
		t.counters[countSent][d.Out&63]++
	}
	for _, d := range leaving.dropped {
		t.cargo.release(d.Packet, int(d.Packet.Length)*t.flitWords)
	}
	for port := range members(t.sending) {
		s := &t.streams[port]
		if s.next += uint32(t.flitWords); s.next == s.end {
			t.cargo.release(s.packet, int(s.end-s.packet.Ref))
			t.sending &^= bit(port)
		}
	}
	for _, d := range t.decided(hwmodel.DepartureDelay - 1).sent {
		p := d.Packet
		t.streams[d.Out&63] = stream{p, p.Ref, p.Ref + uint32(int(p.Length)*t.flitWords)}
		t.sending |= bit(int(d.Out))
	}
	// The core gets lists that are no longer needed.
	newest.sent, t.core.Sent = t.core.Sent, newest.sent
	newest.dropped, t.core.Dropped = t.core.Dropped, newest.dropped
}

func (t *switchTwin) answerRead(in pins.Frame) {
	if t.answering, t.answer = in[t.read.Word] != 0, 0; !t.answering {
		return
	}
	if a := t.access(in); bankCounters <= a.bank && a.bank < bankCounters+counterBanks && a.index < t.Ports {
		t.answer = uint64(t.counters[a.bank-bankCounters][a.index]) & hwmodel.Mask(t.counterBits)
	}
}

func (t *switchTwin) configure(a access) {
	t.tables.store(t.switchPins, a)
	if a.bank == bankSteps && a.index < t.Ports {
		t.core.SetSteps(a.index, a.data)
	} else if a.bank == bankSeed && a.index == 0 {
		t.core.Seed(uint32(a.data))
	}
}
