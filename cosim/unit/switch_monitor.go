package unit

import (
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// monitor checks a switch's promises at its pins, against books of its own:
// nothing is lost, duplicated, corrupted or reordered; credits are conserved;
// only expired packets are dropped, and none is sent; no port idles without
// cause. It knows nothing of matchers, so it also holds when both twins are wrong.
//
// It delays the inputs by hwmodel.DepartureDelay, to see them with the decisions
// that were made in the same cycle.
type monitor struct {
	*switchPins
	delayed [hwmodel.DepartureDelay]pins.Frame
	now     int64
	tables  tables
	maximal bool // the matcher leaves no requested pair free

	books    []book // by lane, then one for NACKs
	entering [hwmodel.MaxPorts]*record
	passing  [hwmodel.MaxPorts]passage // by output
	busy     ports                     // with a packet in mid-passage
	credit   [hwmodel.MaxLanes]laneAccount
	nacks    [hwmodel.MaxPorts]int

	returned pins.Frame // the credits that this cycle's outputs must show
	credits  []credit
	spare    *record
}

type ports struct{ inputs, outputs uint64 }

// passage is a packet on its way out.
type passage struct {
	*record
	in, left int
	sum      uint64
}

// laneAccount holds the credits of one lane at every output.
type laneAccount struct {
	spent [hwmodel.MaxPorts]int
	short uint64 // the outputs that may not start a packet
}

func newMonitor(p *switchPins) *monitor {
	m := &monitor{
		switchPins: p, tables: p.newTables(), books: newBooks(p.SwitchConfig), returned: make(pins.Frame, p.outputWords),
		maximal: p.Matcher == "wavefront" || p.Iterations == p.Ports,
	}
	for i := range m.delayed {
		m.delayed[i] = make(pins.Frame, p.inputWords)
	}
	return m
}

// check takes one cycle. The pins do not say where a packet came from, so origins
// claims that; a false claim can only make the check fail.
func (m *monitor) check(in, out pins.Frame, origins []hwmodel.Departure, events *Events) error {
	clear(m.in.credit.Of(m.returned))
	drops := m.findExpired(events)
	var used [hwmodel.MaxLanes]ports // by class
	busy, heads := m.busy, uint64(0)
	for _, d := range origins {
		b := &m.books[min(int(d.Lane), m.lanes)]
		if err := m.depart(b, int(d.In), int(d.Out), out, events); err != nil {
			return err
		}
		used[b.class].inputs |= bit(int(d.In))
		used[b.class].outputs |= bit(int(d.Out))
		heads |= bit(int(d.Out))
	}
	if out[m.out.head.Word] != heads || out[m.out.valid.Word] != m.busy.outputs {
		return broken("head is %#x and valid %#x, but packets begin on outputs %#x and pass on %#x",
			out[m.out.head.Word], out[m.out.valid.Word], heads, m.busy.outputs)
	}
	if err := m.checkStalls(busy, used[:m.Lanes.Classes()]); err != nil {
		return err
	}
	if drops != 0 {
		m.drop(drops, events)
	}
	if !slices.Equal(m.in.credit.Of(out), m.in.credit.Of(m.returned)) {
		return broken("credits are not conserved: the inputs return %v, and the packets that left make {input lane flits} %v",
			m.in.credits(nil, out), m.in.credits(nil, m.returned))
	}
	if err := m.passFlits(out); err != nil {
		return err
	}
	oldest := m.delayed[m.now%int64(len(m.delayed))]
	m.now++
	m.enter(oldest)
	copy(oldest, in)
	return nil
}

// depart checks that the head on an output is the oldest packet of its flow.
func (m *monitor) depart(b *book, in, out int, f pins.Frame, events *Events) error {
	if m.busy.inputs&bit(in) != 0 || m.busy.outputs&bit(out) != 0 {
		return broken("input %d or output %d carries two packets at once", in, out)
	} else if b.wants[in]&bit(out) == 0 || b.expired&bit(in) != 0 {
		return broken("output %d sends a packet that is duplicated, misrouted or past its budget: input %d has none for it on lane %d", out, in, b.lane)
	}
	r := b.pop(in, out)
	want := r.Header
	if m.tables.steps[in]&bit(out) != 0 {
		want.Lane = uint8(b.stepped)
		events.LaneSteps += int64(flag(b.stepped != b.lane))
	}
	if b.speculative {
		want.Budget = uint32(r.deadline - m.now)
	}
	if header, tag := m.out.header.Get(f, out), m.out.tag.Get(f, out); header != m.pack(&want) || tag != want.Tag {
		return broken("output %d sends a packet that is corrupted or out of order: header %#x and tag %#x, where input %d's oldest has %#x and %#x",
			out, header, tag, in, m.pack(&want), want.Tag)
	}
	account := &m.credit[want.Lane]
	if account.short&bit(out) != 0 {
		return broken("output %d sends on lane %d without credits", out, want.Lane)
	}
	m.charge(account, out, int(want.Length))
	events.BlockedOutputs += int64(account.short >> out & 1)
	if b.nacks {
		m.nacks[in]--
	} else {
		m.returned.Or(m.in.creditAt(in, b.lane), uint64(want.Length))
	}
	m.passing[out] = passage{record: r, in: in, left: int(want.Length)}
	m.busy = ports{m.busy.inputs | bit(in), m.busy.outputs | bit(out)}
	events.Packets++
	return nil
}

func (m *monitor) charge(account *laneAccount, out, flits int) {
	account.spent[out] += flits
	account.short = account.short&^bit(out) | flag(m.Buffer-account.spent[out] < m.MaxPacket)<<out
}

// checkStalls looks, class by class, for a packet that could have gone between
// ports that no class as high took. Only a class that did send something, and
// whose matcher is not maximal, may leave one.
func (m *monitor) checkStalls(taken ports, used []ports) error {
	for class, own := range used {
		taken = ports{taken.inputs | own.inputs, taken.outputs | own.outputs}
		used[class] = taken
		if own.inputs != 0 && !m.maximal {
			used[class].inputs = ^uint64(0)
		}
	}
	for i := range m.books {
		b := &m.books[i]
		taken := used[b.class]
		for in := range members(b.holding &^ b.expired &^ taken.inputs) {
			steps := m.tables.steps[in]
			short := m.credit[b.lane].short&^steps | m.credit[b.stepped].short&steps
			if idle := b.wants[in] &^ taken.outputs &^ short; idle != 0 {
				return broken("input %d stalls without cause: its packet on lane %d could go to output %d", in, b.lane, bits.TrailingZeros64(idle))
			}
		}
	}
	return nil
}

// findExpired marks the front packets that have outwaited their budget, and
// returns the inputs that must drop one.
func (m *monitor) findExpired(events *Events) (drops uint64) {
	for lane := m.Lanes.Lossless(); lane < m.lanes; lane++ {
		b := &m.books[lane]
		b.expired = 0
		for in := range members(b.holding) {
			if b.queues[in].head.deadline < m.now {
				b.expired |= bit(in)
				drops |= flag(m.nacks[in] < m.Nacks) << in
			}
		}
		events.FullNackQueues += int64(flag(b.expired&^drops != 0))
	}
	return drops
}

// drop books a NACK, and the credits, for an expired packet at each of these inputs.
func (m *monitor) drop(inputs uint64, events *Events) {
	for lane := m.Lanes.Lossless(); lane < m.lanes; lane++ {
		b := &m.books[lane]
		for in := range members(b.expired & inputs) {
			r := b.pop(in, b.queues[in].head.out)
			m.returned.Or(m.in.creditAt(in, lane), uint64(r.Length))
			if m.entering[in] == r {
				m.entering[in] = nil
			}
			r.Header = hwmodel.Header{Tag: r.Tag, Source: r.Destination, Destination: r.Source, Length: 1, Kind: hwmodel.Nack}
			r.sum, r.out = 0, m.tables.routes.Lookup(r.Destination)
			m.books[m.lanes].push(in, r)
			m.nacks[in]++
			events.Drops++
		}
		inputs &^= b.expired
	}
}

// passFlits follows the flits on the outputs, and checks each payload at its tail.
func (m *monitor) passFlits(f pins.Frame) error {
	for out := range members(m.busy.outputs) {
		p := &m.passing[out]
		p.sum = fold(p.sum, &m.out.data, f, out)
		if p.left--; p.left > 0 {
			continue
		}
		if p.sum != p.record.sum {
			return broken("output %d ends a packet from input %d whose payload is corrupted", out, p.in)
		}
		m.busy = ports{m.busy.inputs &^ bit(p.in), m.busy.outputs &^ bit(out)}
		p.next, m.spare = m.spare, p.record
	}
	return nil
}

// enter books the packets, credits and register write of a cycle's inputs.
func (m *monitor) enter(f pins.Frame) {
	for in := range members(f[m.in.head.Word]) {
		r := m.spare
		if r == nil {
			r = new(record)
		}
		m.spare = r.next
		m.unpack(m.in.header.Get(f, in), &r.Header)
		r.Tag, r.sum, r.deadline, r.out = m.in.tag.Get(f, in), 0, m.now+int64(r.Budget), m.tables.routes.Lookup(r.Destination)
		m.books[r.Lane].push(in, r)
		m.entering[in] = r
	}
	for in := range members(f[m.in.valid.Word]) {
		if r := m.entering[in]; r != nil {
			r.sum = fold(r.sum, &m.in.data, f, in)
		}
	}
	m.credits = m.out.credits(m.credits[:0], f)
	for _, c := range m.credits {
		m.charge(&m.credit[c.lane], int(c.port), -int(c.flits))
	}
	if f[m.write.Word] != 0 {
		m.tables.store(m.switchPins, m.access(f))
	}
}

// fold adds a flit to a running sum, in a way that any change to one word alters.
// A flit of zeros, as a NACK has, leaves a sum of zero.
func fold(sum uint64, data *pins.Pin, f pins.Frame, port int) uint64 {
	at := data.At(port)
	for left := data.Bits; left > 0; left, at = left-64, at+64 {
		sum = bits.RotateLeft64((sum^f.Get(at, min(left, 64)))*0x9e3779b97f4a7c15, 29)
	}
	return sum
}
