package unit

import (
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

	books   [hwmodel.NoLane + 1]*book // by lane, and at NoLane that of the NACKs
	classes []class
	nacks   [hwmodel.MaxPorts]int
	planes  [2]crossing
	emptyAt [hwmodel.MaxPorts]int64 // by output, when its buffer will have drained

	inputs, outputs linkLaw
	spare           *record
	entering        [hwmodel.MaxPorts]*record // by input
	agenda          agenda[record]
	passing         [hwmodel.MaxPorts]passage // by output
	valid           uint64                    // the outputs that have a passage
	returning       [creditCycles][]credit    // in each of the coming cycles
	returned        pins.Frame
	creditPins      []uint64 // of returned
	markable        uint64   // the bit of a header that ECN may set
}

type ports struct{ inputs, outputs uint64 }

func (p ports) with(more ports) ports {
	return ports{p.inputs | more.inputs, p.outputs | more.outputs}
}

// crossing holds the ports that packets hold on one plane, as matching sees them.
type crossing struct {
	busy   ports
	ending [256]ports // in each of the coming cycles
}

func (m *monitor) init(p *switchPins, registers *hwmodel.Registers) {
	m.switchPins, m.registers = p, registers
	m.books, m.classes = newBooks(&p.SwitchConfig)
	m.maximal, m.markable = p.Matcher == "wavefront" || p.Iterations == p.Ports, flag(p.Marking.Queue > 0)<<(p.headerBits()-1)
	m.inputs, m.outputs = linkLaw{Link: p.Link, side: "input"}, linkLaw{Link: p.Link, side: "output"}
	m.agenda, m.returned = newAgenda[record](&p.SwitchConfig), make(pins.Frame, p.outputWords)
	m.creditPins = p.in.credit.Of(m.returned)
}

// checkDecisions begins a cycle.
func (m *monitor) checkDecisions(claims []hwmodel.Departure, events *Events) error {
	drops, taken := m.findExpired(events), m.planes[0].busy
	if m.Speedup > 1 { // ports that the second plane or a full buffer may keep idle are excused
		taken = taken.with(m.planes[1].busy)
		for port := range m.Ports {
			taken.outputs |= flag(m.emptyAt[port]-m.now > int64(m.OutputBuffer-m.MaxPacket)) << port
		}
	}
	events.Packets += int64(len(claims))
	next := 0
	for plane := range m.Speedup {
		for ; next < len(claims) && int(claims[next].Plane) == plane; next++ {
			if err := m.depart(&claims[next], events); err != nil {
				return err
			}
		}
		if err := m.checkStalls(taken); err != nil {
			return err
		}
		c := &m.planes[plane&1]
		ending := &c.ending[uint8(m.now)]
		c.busy, *ending = ports{c.busy.inputs &^ ending.inputs, c.busy.outputs &^ ending.outputs}, ports{}
		taken.inputs = ^uint64(0) // the second plane may idle
	}
	if drops != 0 {
		m.drop(drops, events)
	}
	return nil
}

// free books the credits for a packet that leaves an input.
func (m *monitor) free(c credit) {
	soon := &m.returning[(m.now+hwmodel.DepartureDelay)&(creditCycles-1)]
	*soon = append(*soon, c)
}

// depart takes the oldest packet of a flow off the books.
func (m *monitor) depart(d *hwmodel.Departure, events *Events) error {
	b, c, in, out := m.books[d.Lane], &m.planes[d.Plane&1], int(d.In)&63, int(d.Out)&63
	own := ports{bit(in), bit(out)}
	if c.busy.inputs&own.inputs|c.busy.outputs&own.outputs != 0 {
		return broken("input %d or output %d carries two packets at once", d.In, d.Out)
	} else if b.wants[in]&own.outputs == 0 || b.expired&own.inputs != 0 {
		return broken("output %d sends a packet that is duplicated, misrouted or past its budget: input %d has none for it on lane %d", d.Out, d.In, b.lane)
	}
	r := b.pop(in, out)
	ending := &c.ending[uint8(m.now)+uint8(r.length-1)]
	c.busy, *ending, b.class.used = c.busy.with(own), ending.with(own), b.class.used.with(own)

	to := m.leavesOn(b, in, out)
	if r.in, r.lane = d.In, to.lane; to.lane != b.lane {
		r.header += uint64(to.lane - b.lane)
		events.LaneSteps++
	}
	if to.short&own.outputs != 0 {
		return broken("output %d sends on lane %d without credits", d.Out, to.lane)
	}
	events.BlockedOutputs += int64(m.charge(to, out, int32(r.length)))

	start := m.now
	if m.Speedup > 1 {
		start = max(start, m.emptyAt[out])
		events.SecondPlane += int64(d.Plane)
		if m.emptyAt[out] = start + int64(r.length); m.emptyAt[out]-m.now > int64(m.OutputBuffer) {
			return broken("output %d's buffer overflows", d.Out)
		}
	}
	if b.speculative {
		if r.header = m.withBudget(r.header, uint64(r.deadline-start)); start > r.deadline {
			return broken("output %d sends a packet past its budget", d.Out)
		}
	}
	m.agenda.at(start+hwmodel.DepartureDelay+int64(m.Speedup-1)).add(out, r)
	if b.nacks {
		m.nacks[in]--
	} else {
		m.free(credit{d.In, b.lane, r.length})
	}
	return nil
}

// leavesOn returns the book of the lane that a packet takes at an output.
func (m *monitor) leavesOn(b *book, in, out int) *book {
	if b.stepped != b.straight && m.registers.Steps[in&63]&bit(out) != 0 {
		return b.stepped
	}
	return b.straight
}

// charge takes credits of a lane at an output, and returns 1 if that leaves too few for a packet.
func (m *monitor) charge(b *book, out int, flits int32) (short uint64) {
	b.charged[out&63] += flits
	short = flag(int(b.charged[out&63]) > m.outputs.Buffer-m.outputs.MaxPacket)
	b.short = b.short&^bit(out) | short<<(out&63)
	return short
}

// checkStalls looks, class by class, for a packet that could have gone between
// ports that no class as high took. Only a class that did send something, and
// whose matcher is not maximal, may leave one.
func (m *monitor) checkStalls(taken ports) error {
	for i := range m.classes {
		c := &m.classes[i]
		excused := c.used.inputs != 0 && !m.maximal
		if taken, c.used = taken.with(c.used), (ports{}); excused {
			continue
		}
		for _, b := range c.books {
			if in, outputs := b.stalled(taken, &m.registers.Steps); outputs != 0 {
				return broken("input %d stalls without cause: its packet on lane %d could go to output %d", in, b.lane, lowest(outputs))
			}
		}
	}
	return nil
}

// findExpired marks the front packets that could not be out within their budget,
// and returns the inputs that must drop one.
func (m *monitor) findExpired(events *Events) (drops uint64) {
	for lane := m.lossless; lane < m.lanes; lane++ {
		b := m.books[lane]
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
		b := m.books[lane]
		for in := range members(b.expired & inputs) {
			r := b.pop(in, int(b.queues[in].head.out))
			m.free(credit{uint8(in), uint8(lane), r.length})
			events.DropsInArrival += int64(flag(m.entering[in] == r) & (m.inputs.midPacket >> in))
			events.EarlyDrops += int64(flag(r.deadline >= m.now))
			events.Drops++

			var h hwmodel.Header
			m.unpack(r.header, &h)
			back, _ := m.registers.Routes.Lookup(h.Source)
			nack := hwmodel.Header{Source: h.Destination, Destination: h.Source, Length: 1, Kind: hwmodel.Nack}
			r.header, r.sum, r.length, r.out = m.pack(&nack), 0, 1, uint8(back)
			m.books[hwmodel.NoLane].push(in, r)
			m.nacks[in]++
		}
		inputs &^= b.expired
	}
}
