package unit

import (
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// monitor checks a switch's promises against books of its own: nothing is lost,
// duplicated, corrupted or reordered; credits are conserved; only expired packets
// are dropped, and none is sent; no port idles without cause. It knows nothing of
// matchers, so it also holds when both twins are wrong in the same way.
//
// The pins do not say where a packet came from, so the model claims which flows it
// serves. The monitor works out from its books what must then be on the pins.
type monitor struct {
	*switchPins
	tables  *tables
	now     int64
	maximal bool // the matcher leaves no requested pair free

	books     []book // by lane, then one for NACKs
	lossless  int
	nacks     [hwmodel.MaxPorts]int
	spare     *record
	entering  [hwmodel.MaxPorts]entry // by input
	midPacket uint64                  // the inputs that owe a flit

	busy  ports                      // held by a packet, as matching sees it
	holds [hwmodel.MaxPorts]struct { // by busy output
		input uint64
		left  uint16
	}
	used   []ports                 // by class, in this cycle
	closed [hwmodel.MaxLanes]ports // by class, those that it may leave a packet for

	promises [4]promises               // by cycle, until they are due
	passing  [hwmodel.MaxPorts]passage // by output
	valid    uint64                    // the outputs that have a passage
	returned pins.Frame
	lent     []credit // by the packets that begin on the pins in this cycle
}

type ports struct{ inputs, outputs uint64 }

// entry is a packet on its way in.
type entry struct {
	*record
	left int
}

// passage is a packet on its way out.
type passage struct {
	record *record
	sum    uint64
	left   uint16
}

// promises lists what one cycle's decisions must put on the pins.
type promises struct {
	packets []*record
	credits []credit
}

// promised returns the promises of that many cycles ago.
func (m *monitor) promised(ago int64) *promises { return &m.promises[(m.now-ago)&3] }

func newMonitor(p *switchPins, t *tables) monitor {
	return monitor{
		switchPins: p, tables: t, books: newBooks(p.SwitchConfig), lossless: p.Lanes.Lossless(),
		used: make([]ports, p.Lanes.Classes()), returned: make(pins.Frame, p.outputWords),
		maximal: p.Matcher == "wavefront" || p.Iterations == p.Ports,
	}
}

// step checks a cycle's decisions, and the output pins against earlier ones.
func (m *monitor) step(claims []hwmodel.Departure, out pins.Frame, events *Events) error {
	drops, busy := m.findExpired(events), m.busy
	for _, d := range claims {
		if err := m.depart(&m.books[min(int(d.Lane), m.lanes)], int(d.In), int(d.Out), events); err != nil {
			return err
		}
	}
	if err := m.checkStalls(busy); err != nil {
		return err
	}
	if drops != 0 {
		m.drop(drops, events)
	}
	for port := range members(m.busy.outputs) {
		hold := &m.holds[port]
		hold.left--
		ends := -flag(hold.left == 0)
		m.busy = ports{m.busy.inputs &^ (ends & hold.input), m.busy.outputs &^ (ends & bit(port))}
	}
	return m.checkPins(m.promised(hwmodel.DepartureDelay), out)
}

// depart takes the oldest packet of a flow off the books.
func (m *monitor) depart(b *book, in, out int, events *Events) error {
	if m.busy.inputs&bit(in)|m.busy.outputs&bit(out) != 0 {
		return broken("input %d or output %d carries two packets at once", in, out)
	} else if b.wants[in&63]&bit(out) == 0 || b.expired&bit(in) != 0 {
		return broken("output %d sends a packet that is duplicated, misrouted or past its budget: input %d has none for it on lane %d", out, in, b.lane)
	}
	r, to := b.pop(in, out), b.lane
	if b.stepped != to && m.tables.steps[in&63]&bit(out) != 0 {
		to, r.header = b.stepped, r.header+1
		events.LaneSteps++
	}
	if b.speculative {
		r.header = m.withBudget(r.header, uint64(r.deadline-m.now))
	}
	next := &m.books[to]
	if next.short&bit(out) != 0 {
		return broken("output %d sends on lane %d without credits", out, to)
	}
	m.charge(next, out, int32(r.length))
	events.BlockedOutputs += int64(next.short >> (out & 63) & 1)
	events.Packets++
	promise := m.promised(0)
	if b.nacks {
		m.nacks[in]--
	} else {
		promise.credits = append(promise.credits, credit{uint8(in), uint8(b.lane), r.length})
	}
	r.in, r.lane, promise.packets = uint8(in), uint8(to), append(promise.packets, r)
	m.holds[out&63].input, m.holds[out&63].left = bit(in), r.length
	m.busy = ports{m.busy.inputs | bit(in), m.busy.outputs | bit(out)}
	used := &m.used[b.class]
	*used = ports{used.inputs | bit(in), used.outputs | bit(out)}
	return nil
}

// charge takes credits of a lane at an output.
func (m *monitor) charge(b *book, out int, flits int32) {
	b.charged[out&63] += flits
	b.short = b.short&^bit(out) | -flag(m.Buffer-int(b.charged[out&63]) < m.MaxPacket)&bit(out)
}

// checkStalls looks, class by class, for a packet that could have gone between
// ports that no class as high took. Only a class that did send something, and
// whose matcher is not maximal, may leave one.
func (m *monitor) checkStalls(taken ports) error {
	for class, own := range m.used {
		taken, m.used[class] = ports{taken.inputs | own.inputs, taken.outputs | own.outputs}, ports{}
		m.closed[class&15] = ports{taken.inputs | -flag(own.inputs != 0 && !m.maximal), taken.outputs}
	}
	for i := range m.books {
		b := &m.books[i]
		taken, straight, stepped := m.closed[b.class&15], m.books[b.lane].short, m.books[b.stepped].short
		for in := range members(b.holding &^ b.expired &^ taken.inputs) {
			steps := m.tables.steps[in]
			if idle := b.wants[in] &^ taken.outputs &^ (straight&^steps | stepped&steps); idle != 0 {
				return broken("input %d stalls without cause: its packet on lane %d could go to output %d", in, b.lane, bits.TrailingZeros64(idle))
			}
		}
	}
	return nil
}

// findExpired marks the front packets that have outwaited their budget, and
// returns the inputs that must drop one.
func (m *monitor) findExpired(events *Events) (drops uint64) {
	for lane := m.lossless; lane < m.lanes; lane++ {
		b := &m.books[lane]
		b.expired = 0
		for in := range members(b.holding) {
			expired := -flag(b.queues[in].head.deadline < m.now) & bit(in)
			b.expired |= expired
			drops |= -flag(m.nacks[in] < m.Nacks) & expired
		}
		events.FullNackQueues += int64(flag(b.expired&^drops != 0))
	}
	return drops
}

// drop books a NACK, and the credits, for an expired packet at each of these inputs.
func (m *monitor) drop(inputs uint64, events *Events) {
	for lane := m.lossless; lane < m.lanes; lane++ {
		b := &m.books[lane]
		for in := range members(b.expired & inputs) {
			r := b.pop(in, int(b.queues[in].head.out))
			m.promised(0).credits = append(m.promised(0).credits, credit{uint8(in), uint8(lane), r.length})
			events.DropsInArrival += int64(flag(m.entering[in].record == r && m.entering[in].left > 0))
			events.Drops++

			var h hwmodel.Header
			m.unpack(r.header, &h)
			nack := hwmodel.Header{Source: h.Destination, Destination: h.Source, Length: 1, Kind: hwmodel.Nack}
			r.header, r.sum, r.length, r.out = m.pack(&nack), 0, 1, uint8(m.tables.routes.Lookup(h.Source))
			m.books[m.lanes].push(in, r)
			m.nacks[in]++
		}
		inputs &^= b.expired
	}
}

// checkPins holds the outputs to the promises that are due.
func (m *monitor) checkPins(due *promises, f pins.Frame) error {
	var heads uint64
	for _, r := range due.packets {
		out := int(r.out) & 63
		if header, tag := m.out.header.Get(f, out), m.out.tag.Get(f, out); header != r.header || tag != r.tag {
			return broken("output %d sends a packet that is corrupted or out of order: header %#x and tag %#x, where input %d's oldest has %#x and %#x",
				out, header, tag, r.in, r.header, r.tag)
		}
		m.passing[out] = passage{r, 0, r.length}
		m.lent = append(m.lent, credit{r.out, r.lane, r.length})
		heads |= bit(out)
	}
	if m.valid |= heads; f[m.out.head.Word] != heads || f[m.out.valid.Word] != m.valid {
		return broken("head is %#x and valid %#x, but packets begin on outputs %#x and pass on %#x", f[m.out.head.Word], f[m.out.valid.Word], heads, m.valid)
	}
	var surplus uint64
	for _, c := range due.credits {
		m.returned.Or(m.in.creditAt(int(c.port), int(c.lane)), uint64(c.flits))
	}
	for i, end := m.in.credit.Word, m.in.credit.Word+m.in.credit.Words(); i < end; i++ {
		surplus, m.returned[i] = surplus|(f[i]^m.returned[i]), 0
	}
	if surplus != 0 {
		return broken("credits are not conserved: as {input lane flits}, %v come back for %v", m.in.credits(nil, f), due.credits)
	}
	for out := range members(m.valid) {
		p, at := &m.passing[out], m.out.data.At(out)
		for left := m.width; left > 0; left, at = left-64, at+64 {
			p.sum = fold(p.sum, f.Get(at, min(left, 64)))
		}
		if p.left--; p.left > 0 {
			continue
		} else if p.sum != p.record.sum {
			return broken("output %d ends a packet from input %d whose payload is corrupted", out, p.record.in)
		}
		m.valid &^= bit(out)
		p.record.next, m.spare = m.spare, p.record
	}
	return nil
}

// fold adds a word to a running sum, in a way that any change to one word alters.
// Words of zeros, as a NACK has, leave a sum of zero.
func fold(sum, word uint64) uint64 { return bits.RotateLeft64((sum^word)*0x9e3779b97f4a7c15, 29) }
