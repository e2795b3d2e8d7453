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
	law     linkLaw
	monitor *monitor
	now     int64

	arriving [hwmodel.MaxPorts]uint32 // by input, the payload that its flits join
	crossing decisions                // the last cycle's: inside the switch now
	leaving  decisions                // the cycle's before: on the pins now
	streams  [hwmodel.MaxPorts]stream // by output
	sending  uint64                   // the outputs with a flit on their pins
	credits  []credit

	counters  [counterBanks][hwmodel.MaxPorts]uint32
	answering bool
	answer    uint64
}

type decisions struct{ sent, dropped []hwmodel.Departure }

// stream is a packet on its way out.
type stream struct {
	packet *hwmodel.Packet
	flit   int // the one on the pins
}

func (t *switchTwin) reset(pins.Frame) {
	if t.core != nil && t.now == 0 {
		return
	}
	*t = switchTwin{switchPins: t.switchPins, tables: t.newTables(), law: newLinkLaw(t.SwitchConfig), monitor: newMonitor(t.switchPins)}
	t.core = hwmodel.NewSwitch(t.SwitchConfig, &t.cargo.pool)
	t.core.Routes = t.tables.routes
}

func (t *switchTwin) eval(_, out pins.Frame) {
	var heads uint64
	for _, d := range t.leaving.sent {
		port := int(d.Out)
		heads |= bit(port)
		out.Or(t.out.header.At(port), t.pack(&d.Packet.Header))
		out.Or(t.out.tag.At(port), d.Packet.Tag)
		if d.Lane != hwmodel.NoLane {
			out.Or(t.in.creditAt(int(d.In), int(d.Lane)), uint64(d.Packet.Length))
		}
	}
	for _, d := range t.leaving.dropped {
		out.Or(t.in.creditAt(int(d.In), int(d.Lane)), uint64(d.Packet.Length))
	}
	for port := range members(t.sending) {
		if s := &t.streams[port]; s.packet.Ref != 0 {
			t.out.data.Or(out, port, t.cargo.payloads[s.packet.Ref][s.flit*t.flitWords:])
		}
	}
	out[t.out.valid.Word], out[t.out.head.Word] = t.sending, heads
	out[t.readValid.Word], out[t.readData.Word] = flag(t.answering), t.answer
}

func (t *switchTwin) tick(in, out pins.Frame, events *Events) error {
	if err := t.monitor.check(in, out, t.leaving.sent, events); err != nil {
		return err
	}
	t.answerRead(in)
	t.core.Step(t.now)
	t.now++
	if err := t.receive(in, events); err != nil {
		return err
	}
	t.advance(events)
	if in[t.write.Word] != 0 {
		t.configure(t.access(in))
	}
	return nil
}

// receive takes the flits and credits on the input pins.
func (t *switchTwin) receive(in pins.Frame, events *Events) error {
	valid, heads := in[t.in.valid.Word], in[t.in.head.Word]
	if err := t.law.framing(valid, heads); err != nil {
		return err
	}
	for port := range members(heads) {
		p := t.cargo.admit()
		t.unpack(t.in.header.Get(in, port), &p.Header)
		p.Tag = t.in.tag.Get(in, port)
		if err := t.law.start(port, &p.Header, t.tables.routes, events); err != nil {
			return err
		}
		t.core.Arrive(t.now, port, p)
		t.arriving[port] = p.Ref
		t.counters[countReceived][port]++
	}
	for port := range members(valid) {
		if ref := t.arriving[port]; ref != 0 {
			t.cargo.payloads[ref] = t.in.data.Append(t.cargo.payloads[ref], in, port)
		}
		t.law.flit(port)
	}
	t.credits = t.out.credits(t.credits[:0], in)
	for _, c := range t.credits {
		if err := t.law.repay(c); err != nil {
			return err
		}
		t.core.Credit(int(c.port), int(c.lane), int(c.flits))
	}
	return nil
}

// advance moves every packet and flit on the way out one stage on.
func (t *switchTwin) advance(events *Events) {
	for _, d := range t.leaving.sent {
		t.law.departed(d)
		t.law.lend(d)
		t.counters[countSent][d.Out&63]++
	}
	for _, d := range t.leaving.dropped {
		t.law.departed(d)
		t.cargo.release(d.Packet)
	}
	for port := range members(t.sending) {
		s := &t.streams[port]
		if s.flit++; s.flit == int(s.packet.Length) {
			t.cargo.release(s.packet)
			t.sending &^= bit(port)
		}
	}
	for _, d := range t.crossing.sent {
		t.streams[d.Out&63] = stream{packet: d.Packet}
		t.sending |= bit(int(d.Out))
	}
	for _, d := range t.core.Dropped {
		t.counters[countDropped][d.In]++
		if t.arriving[d.In] == d.Packet.Ref {
			t.arriving[d.In] = 0
			events.DropsInArrival += int64(t.law.midPacket >> d.In & 1)
		}
	}
	// The core fills the lists that have just left the pins.
	t.leaving, t.crossing, t.core.Sent, t.core.Dropped =
		t.crossing, decisions{t.core.Sent, t.core.Dropped}, t.leaving.sent, t.leaving.dropped
}

func (t *switchTwin) answerRead(in pins.Frame) {
	a := t.access(in)
	t.answering, t.answer = in[t.read.Word] != 0, 0
	if row := a.bank - bankCounters; t.answering && 0 <= row && row < counterBanks && a.index < t.Ports {
		t.answer = uint64(t.counters[row][a.index]) & hwmodel.Mask(t.counterBits)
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
