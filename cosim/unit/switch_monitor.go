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
// This file checks the decisions, and switch_monitor_pins.go the pins.
type monitor struct {
	*switchPins
	registers *hwmodel.Registers
	now       int64
	maximal   bool // the matcher leaves no requested pair free

	books    []book // by lane, then one for NACKs
	lossless int
	nacks    [hwmodel.MaxPorts]int
	planes   [2]crossing
	emptyAt  [hwmodel.MaxPorts]int64 // by output, when its buffer will have drained
	used     []ports                 // by class, on the first plane in this cycle
	closed   [hwmodel.MaxLanes]ports // by class, those that it may leave a packet for

	inputs, outputs linkLaw
	spare           *record
	entering        [hwmodel.MaxPorts]*record // by input
	agenda          agenda[*record]
	passing         [hwmodel.MaxPorts]passage // by output
	valid           uint64                    // the outputs that have a passage
	returning       [creditCycles][]credit    // in each of the coming cycles
	returned        pins.Frame
	flitOut         []uint64
	markable        uint64 // the bit of a header that ECN may set
}

type ports struct{ inputs, outputs uint64 }

// crossing holds the ports that packets hold on one plane, as matching sees them.
type crossing struct {
	busy            ports
	inputs, outputs tails
}

func newMonitor(p *switchPins, registers *hwmodel.Registers) monitor {
	return monitor{
		switchPins: p, registers: registers, books: newBooks(&p.SwitchConfig), lossless: p.Lanes.Lossless(),
		used: make([]ports, p.Lanes.Classes()), maximal: p.Matcher == "wavefront" || p.Iterations == p.Ports,
		inputs: linkLaw{Link: &p.Link, side: "input"}, outputs: linkLaw{Link: &p.Link, side: "output"},
		agenda: newAgenda[*record](&p.SwitchConfig), returned: make(pins.Frame, p.outputWords), flitOut: make([]uint64, p.flitWords),
		markable: flag(p.Marking.Queue > 0) << (p.headerBits() - 1),
	}
}

// checkDecisions begins a cycle.
func (m *monitor) checkDecisions(claims []hwmodel.Departure, events *Events) error {
	drops, taken := m.findExpired(events), m.planes[0].busy
	if m.Speedup > 1 { // ports that the second plane or a full buffer may keep idle are excused
		taken = ports{taken.inputs | m.planes[1].busy.inputs, taken.outputs | m.planes[1].busy.outputs}
		for port := range m.Ports {
			taken.outputs |= flag(m.emptyAt[port]-m.now > int64(m.OutputBuffer-m.MaxPacket)) << port
		}
	}
	for plane := range m.Speedup {
		for ; len(claims) > 0 && int(claims[0].Plane) == plane; claims = claims[1:] {
			if err := m.depart(&claims[0], events); err != nil {
				return err
			}
		}
		if err := m.checkStalls(taken, plane); err != nil {
			return err
		}
		c := &m.planes[plane]
		c.busy = ports{c.busy.inputs &^ c.inputs.take(m.now), c.busy.outputs &^ c.outputs.take(m.now)}
	}
	if drops != 0 {
		m.drop(drops, events)
	}
	return nil
}

// free books the credits for a packet that leaves an input.
func (m *monitor) free(in, lane int, flits uint16) {
	soon := &m.returning[(m.now+hwmodel.DepartureDelay)&(creditCycles-1)]
	*soon = append(*soon, credit{uint8(in), uint8(lane), flits})
}

// depart takes the oldest packet of a flow off the books.
func (m *monitor) depart(d *hwmodel.Departure, events *Events) error {
	b, c, in, out := &m.books[min(int(d.Lane), m.lanes)], &m.planes[d.Plane&1], int(d.In)&63, int(d.Out)&63
	if c.busy.inputs&bit(in)|c.busy.outputs&bit(out) != 0 {
		return broken("input %d or output %d carries two packets at once", in, out)
	} else if b.wants[in]&bit(out) == 0 || b.expired&bit(in) != 0 {
		return broken("output %d sends a packet that is duplicated, misrouted or past its budget: input %d has none for it on lane %d", out, in, b.lane)
	}
	r, to, start := b.pop(in, out), m.leavesOn(b, in, out), m.now
	r.header += uint64(to.lane - b.lane)
	events.LaneSteps += int64(to.lane - b.lane)
	if to.short&bit(out) != 0 {
		return broken("output %d sends on lane %d without credits", out, to.lane)
	}
	m.charge(to, out, int32(r.length))
	events.BlockedOutputs += int64(to.short >> out & 1)
	events.Packets++
	if m.Speedup > 1 {
		start = max(start, m.emptyAt[out])
		events.SecondPlane += int64(d.Plane)
		if m.emptyAt[out] = start + int64(r.length); m.emptyAt[out]-m.now > int64(m.OutputBuffer) {
			return broken("output %d's buffer overflows", out)
		}
	}
	if b.speculative {
		if r.header = m.withBudget(r.header, uint64(r.deadline-start)); start > r.deadline {
			return broken("output %d sends a packet past its budget", out)
		}
	}
	if b.nacks {
		m.nacks[in]--
	} else {
		m.free(in, b.lane, r.length)
	}
	due := m.agenda.at(start + hwmodel.DepartureDelay + int64(m.Speedup-1))
	r.in, r.lane, *due = uint8(in), uint8(to.lane), append(*due, head[*record]{r, out})
	c.inputs.book(m.now, in, int(r.length))
	c.outputs.book(m.now, out, int(r.length))
	c.busy = ports{c.busy.inputs | bit(in), c.busy.outputs | bit(out)}
	used := &m.used[b.class]
	*used = ports{used.inputs | bit(in), used.outputs | bit(out)}
	return nil
}

// leavesOn returns the book of the lane that a packet takes at an output.
func (m *monitor) leavesOn(b *book, in, out int) *book {
	if b.stepped != b.lane && m.registers.Steps[in&63]&bit(out) != 0 {
		return &m.books[b.stepped]
	}
	return &m.books[b.lane]
}

// charge takes credits of a lane at an output.
func (m *monitor) charge(b *book, out int, flits int32) {
	b.charged[out&63] += flits
	b.short = b.short&^bit(out) | -flag(m.Buffer-int(b.charged[out&63]) < m.MaxPacket)&bit(out)
}

// checkStalls looks, class by class, for a packet that could have gone between
// ports of the first plane that no class as high took. Only a class that did send
// something, and whose matcher is not maximal, may leave one.
func (m *monitor) checkStalls(taken ports, plane int) error {
	for class, own := range m.used {
		taken, m.used[class] = ports{taken.inputs | own.inputs, taken.outputs | own.outputs}, ports{}
		m.closed[class&15] = ports{taken.inputs | -flag(own.inputs != 0 && !m.maximal), taken.outputs}
	}
	for i := 0; plane == 0 && i < len(m.books); i++ {
		b := &m.books[i]
		taken, straight, stepped := m.closed[b.class&15], m.books[b.lane].short, m.books[b.stepped].short
		for in := range members(b.holding &^ b.expired &^ taken.inputs) {
			steps := m.registers.Steps[in]
			if idle := b.wants[in] &^ taken.outputs &^ (straight&^steps | stepped&steps); idle != 0 {
				return broken("input %d stalls without cause: its packet on lane %d could go to output %d", in, b.lane, bits.TrailingZeros64(idle))
			}
		}
	}
	return nil
}

// findExpired marks the front packets that could not be out within their budget,
// and returns the inputs that must drop one.
func (m *monitor) findExpired(events *Events) (drops uint64) {
	for lane := m.lossless; lane < m.lanes; lane++ {
		b := &m.books[lane]
		b.expired = 0
		for in := range members(b.holding) {
			r := b.queues[in].head
			start := max(m.now, m.emptyAt[r.out&63])
			if m.EarlyDrop {
				credits := int32(m.Buffer) - m.leavesOn(b, in, int(r.out)).charged[r.out&63]
				start = max(start, m.now+int64(m.registers.Levels[r.out&63]-credits))
			}
			expired := -flag(r.deadline < start) & bit(in)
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
			m.free(in, lane, r.length)
			events.DropsInArrival += int64(flag(m.entering[in] == r) & (m.inputs.midPacket >> in))
			events.EarlyDrops += int64(flag(r.deadline >= m.now))
			events.Drops++

			var h hwmodel.Header
			m.unpack(r.header, &h)
			back, _ := m.registers.Routes.Lookup(h.Source)
			nack := hwmodel.Header{Source: h.Destination, Destination: h.Source, Length: 1, Kind: hwmodel.Nack}
			r.header, r.sum, r.length, r.out = m.pack(&nack), 0, 1, uint8(back)
			m.books[m.lanes].push(in, r)
			m.nacks[in]++
		}
		inputs &^= b.expired
	}
}
