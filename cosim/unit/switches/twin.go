package switches

import (
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
	"hwsim/internal/prefetch"
)

// switchTwin turns pins into packets for the hwmodel.Switch that runs use, and
// its decisions back into pins.
type switchTwin struct {
	unit.Counter
	*switchPins
	core       *hwmodel.Switch
	payloads   payloadStore
	scoreboard scoreboard
	now        int64

	filling [hwmodel.MaxPorts]filling // by input
	agenda  agenda[hwmodel.Packet]
	streams [hwmodel.MaxPorts]stream // by output
	sending uint64                   // the outputs that are in the middle of a packet
	coming  [creditCycles]pins.Frame // the outputs: whole for this cycle, and for the next ones credits and answers

	uncounted [creditCycles]uint64 // in each of the coming cycles, the inputs at which a pipeline counts a drop
	counters  [counterBanks][hwmodel.MaxPorts]uint32
}

// filling is the payload of a packet on its way in: its Ref, or 0 once it is dropped, and the next flit's place.
type filling struct{ ref, next uint32 }

// stream is a packet on its way out.
type stream struct {
	packet    *hwmodel.Packet
	next, end uint32 // among the payloads: the next flit, and the end of the last
}

func (t *switchTwin) Reset() {
	if t.core != nil && t.now == 0 {
		return
	}
	*t = switchTwin{Counter: t.Counter, switchPins: t.switchPins, agenda: newAgenda[hwmodel.Packet](&t.SwitchConfig)}
	for i := range t.coming {
		t.coming[i] = make(pins.Frame, t.outputWords)
	}
	t.core = hwmodel.NewSwitch(&t.SwitchConfig, &t.payloads.pool)
	t.core.Routes = make(hwmodel.RouteTable, t.rules)
	if t.hasCircuits() {
		t.core.Sideways = make([]uint64, t.Ports)
	}
	if t.CanFall {
		t.core.Falls = make([]uint64, t.Ports)
	}
	t.scoreboard.init(t.switchPins, &t.core.Registers, t.Events)
	t.payloads.grow(t.Format.FlitWords) // so that a NACK, with a Ref of 0, finds a flit of zeros
}

func (t *switchTwin) outputsAt(cycle int64) pins.Frame { return t.coming[cycle&(creditCycles-1)] }

func (t *switchTwin) Eval(_, out pins.Frame) { copy(out, t.outputsAt(t.now)) }

func (t *switchTwin) Tick(in, out pins.Frame) error {
	if in[t.read.Word] != 0 {
		t.answer(t.access(in))
	}
	t.core.Clear()
	t.core.Step(t.now)
	t.prefetch()
	if err := t.scoreboard.checkDecisions(t.core.Departures); err != nil {
		return err
	}
	t.schedule()
	if err := t.receive(in); err != nil {
		return unit.Illegal("%w", err)
	}
	if err := t.scoreboard.checkPins(out); err != nil {
		return err
	}
	if t.Pipelined {
		t.countLateDrops()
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
	var fetch hwmodel.Prefetcher
	sent := t.core.Sent
	for i := range sent {
		d := &sent[i]
		if e := t.scoreboard.lanes[d.Lane].queue(int(d.In), int(d.Out)).head; e != nil {
			prefetch.At(e)
			prefetch.At(&e.next)
			prefetch.At(&t.payloads.words[d.Packet.Ref])
		}
		fetch.Behind(d.Packet)
	}
}

// schedule puts this cycle's decisions on the agenda, and their credits on the coming outputs.
func (t *switchTwin) schedule() {
	sent, soon := t.core.Sent, t.outputsAt(t.now+t.departure)
	for i := range sent {
		d := &sent[i]
		t.agenda.at(t.now+t.departure+int64(d.Delay)).add(int(d.Out), d.Packet)
		if d.Lane == hwmodel.NoLane { // a NACK has no payload, and took no credits
			d.Packet.Ref = 0
		} else {
			t.In.AddCredit(soon, link.Credit{Port: d.In, Lane: d.Lane, Flits: d.Packet.Length})
		}
	}
	for _, d := range t.core.Dropped {
		t.In.AddCredit(soon, link.Credit{Port: d.In, Lane: d.Lane, Flits: d.Packet.Length})
		t.countDrop(int(d.In))
		if t.filling[d.In].ref == d.Packet.Ref { // what is still to arrive is not stored
			t.filling[d.In].ref = 0
		}
		t.payloads.release(d.Packet, int(d.Packet.Length)*t.Format.FlitWords)
	}
}

// countDrop counts one at once or, in a pipeline, when its credits are on the pins.
func (t *switchTwin) countDrop(in int) {
	if t.Pipelined {
		t.uncounted[(t.now+t.departure)&(creditCycles-1)] |= mask.Of(in)
	} else {
		t.counters[countDropped][in]++
	}
}

func (t *switchTwin) countLateDrops() {
	due := &t.uncounted[t.now&(creditCycles-1)]
	for in := range mask.Members(*due) {
		t.counters[countDropped][in]++
	}
	*due = 0
}

// receive takes the flits and credits on the input pins, once the scoreboard has found them legal.
func (t *switchTwin) receive(in pins.Frame) error {
	valid, heads := in[t.In.Valid.Word], in[t.In.Head.Word]
	if err := t.scoreboard.inputs.CheckFraming(valid, heads); err != nil {
		return err
	}
	for ; heads != 0; heads &= heads - 1 {
		if err := t.admit(mask.Lowest(heads), in); err != nil {
			return err
		}
	}
	t.fill(valid, in)
	for c := range t.Out.Credits(in) {
		if err := t.scoreboard.repay(c); err != nil {
			return err
		}
		t.core.Credit(t.now+hwmodel.ArrivalDelay, int(c.Port), int(c.Lane), int(c.Flits))
	}
	return nil
}

// admit routes and queues the packet that begins at an input.
func (t *switchTwin) admit(port int, in pins.Frame) error {
	port &= 63
	p := t.payloads.pool.Get()
	at := &t.In.Ports[port]
	header := at.Header.Get(in)
	p.Tag = at.Tag.Get(in)
	t.Format.Unpack(header, &p.Header)
	via := p.Via
	out := t.core.Route(t.now+hwmodel.ArrivalDelay, port, p)
	if out == hwmodel.NeedsCircuit {
		out = t.core.SetUp(port, p)
	}
	if p.Via != via {
		header = t.Format.Pack(&p.Header)
		if p.Via != 0 {
			t.Events.Detours++
		}
	}
	if err := t.scoreboard.arrive(port, out, header, p); err != nil {
		return err
	}
	p.Ref = t.payloads.reserve(int(p.Length) * t.Format.FlitWords)
	t.filling[port] = filling{ref: p.Ref, next: p.Ref}
	t.counters[countReceived][port]++
	t.core.Arrive(t.now+hwmodel.ArrivalDelay, port, out, p)
	return nil
}

// fill stores the flits at these inputs.
func (t *switchTwin) fill(valid uint64, in pins.Frame) {
	for port := range mask.Members(valid) {
		if f := &t.filling[port]; f.ref != 0 {
			data, e := t.In.Ports[port].Data, t.scoreboard.entering[port]
			for i := range data {
				word := data[i].Get(in)
				t.payloads.words[f.next] = word
				e.sum = fold(e.sum, word)
				f.next++
			}
		}
		t.scoreboard.inputs.CountFlit(port)
	}
}

// present puts the flits of the cycle that has just begun on its pins.
func (t *switchTwin) present(out pins.Frame) {
	due := t.agenda.at(t.now)
	heads := due.outputs
	due.outputs = 0
	t.sending |= heads
	out[t.Out.Valid.Word], out[t.Out.Head.Word] = t.sending, heads
	for port := range mask.Members(heads) {
		p, at := due.packets[port], &t.Out.Ports[port]
		at.Tag.Or(out, p.Tag)
		at.Header.Or(out, t.Format.Pack(&p.Header))
		t.streams[port] = stream{p, p.Ref, p.Ref + uint32(int(p.Length)*t.Format.FlitWords)}
		t.counters[countSent][port]++
	}
	for port := range mask.Members(t.sending) {
		s, data := &t.streams[port], t.Out.Ports[port].Data
		for i := range data {
			data[i].Or(out, t.payloads.words[s.next])
			s.next++
		}
		if s.next == s.end {
			t.sending &^= mask.Of(port)
			t.payloads.release(s.packet, int(s.end-s.packet.Ref))
		}
	}
}

// answer puts a register on the next cycle's pins.
func (t *switchTwin) answer(a access) {
	next := t.outputsAt(t.now + 1)
	next[t.readValid.Word] = 1
	next[t.readData.Word] = t.count(a) & hwmodel.Mask(t.counterBits)
}

// count returns what a counter holds in this cycle, were it too wide to wrap. Other registers read as 0.
func (t *switchTwin) count(a access) uint64 {
	counter := a.bank - bankCounters
	if counter < 0 || counter >= counterBanks || a.index >= t.Ports {
		return 0
	}
	count := t.counters[counter][a.index]
	if counter == countSent && mask.Has(t.outputsAt(t.now)[t.Out.Head.Word], a.index) {
		count-- // the hardware has yet to count the head on its pins
	}
	return uint64(count)
}

// Mend keeps the packets that have a route, and if they are speculative one for their NACK.
func (t *switchTwin) Mend(in, _ pins.Frame) {
	board := &t.scoreboard
	t.MendLinks(in, &board.inputs, &board.outputs, func(h *hwmodel.Header) bool {
		return board.hasRoute(h.Destination) && (int(h.Lane) < t.lossless || board.hasRoute(h.Source))
	})
}
