package switches

import (
	"fmt"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
)

// scoreboard checks a switch's promises against queues of its own: nothing is lost,
// duplicated, corrupted or reordered; credits are conserved; only expired packets
// are dropped, and none is sent; no port idles without cause. It knows nothing of
// matchers, so it also holds when both twins are wrong in the same way.
//
// The pins do not say where a packet came from, so the model claims which flows it
// serves. The scoreboard works out from its queues what must then be on the pins.
// This file checks the decisions, and scoreboard_pins.go the pins.
type scoreboard struct {
	*switchPins
	registers *hwmodel.Registers
	events    *unit.Events
	now       int64
	maximal   bool // the matcher leaves no requested pair free

	lanes   [hwmodel.NoLane + 1]*laneQueues // at NoLane, those of the NACKs
	classes []class
	nacks   [hwmodel.MaxPorts]int // that wait at each input
	planes  [2]plane
	emptyAt [hwmodel.MaxPorts]int64 // by output, when its buffer will have drained

	progress progress // of a pipelined switch

	inputs, outputs link.Constraints
	spare           *entry                   // a list of unused ones
	entering        [hwmodel.MaxPorts]*entry // by input
	agenda          agenda[entry]
	leaving         [hwmodel.MaxPorts]leaving   // by output
	valid           uint64                      // the outputs at which a packet is leaving
	creditsDue      [creditCycles][]link.Credit // in each of the coming cycles
	expected        pins.Frame                  // outputs, of which only the credits are used
	expectedCredits []uint64                    // their words in it
	markBit         uint64                      // the bit of a header that ECN may set, if any
}

type ports struct{ inputs, outputs uint64 }

func (p ports) with(more ports) ports {
	return ports{p.inputs | more.inputs, p.outputs | more.outputs}
}

func (p ports) without(less ports) ports {
	return ports{p.inputs &^ less.inputs, p.outputs &^ less.outputs}
}

// plane holds the ports that packets occupy on one plane of the crossbar, as matching sees them.
type plane struct {
	busy   ports
	ending [256]ports // in each of the coming cycles
}

func (b *scoreboard) init(p *switchPins, registers *hwmodel.Registers, events *unit.Events) {
	b.switchPins, b.registers, b.events = p, registers, events
	b.maximal = p.Matcher == "wavefront" || p.Iterations == p.Ports
	b.lanes, b.classes = newLaneQueues(&p.SwitchConfig)
	b.inputs, b.outputs = link.OnInputs(p.Link), link.OnOutputs(p.Link)
	b.agenda = newAgenda[entry](&p.SwitchConfig)
	b.expected = make(pins.Frame, p.outputWords)
	b.expectedCredits = p.In.Credit.Of(b.expected)
	b.markBit = mask.If(p.Marking.Queue > 0, p.Format.HeaderBits()-1)
}

// checkDecisions begins a cycle. The claims come plane by plane.
func (b *scoreboard) checkDecisions(decided *hwmodel.Departures) error {
	if b.Pipelined {
		return b.checkPipelined(decided)
	}
	claims := decided.Sent
	drops := b.findExpired()
	taken := b.planes[0].busy
	if b.Speedup > 1 { // ports that the second plane or a full buffer may keep idle are excused
		taken = taken.with(b.planes[1].busy)
		for port := range b.Ports {
			taken.outputs |= mask.If(b.emptyAt[port]-b.now > int64(b.OutputBuffer-b.MaxPacket), port)
		}
	}
	if b.Weighted {
		taken.outputs |= b.contested()
	}
	b.events.Packets += int64(len(claims))
	next := 0
	for index := range b.Speedup {
		for ; next < len(claims) && int(claims[next].Plane) == index; next++ {
			if err := b.depart(&claims[next]); err != nil {
				return err
			}
		}
		if err := b.checkStalls(taken); err != nil {
			return err
		}
		b.planes[index&1].endCycle(b.now)
		taken.inputs = ^uint64(0) // the second plane may idle
	}
	if drops != 0 {
		b.drop(drops)
	}
	return nil
}

// occupy keeps a pair of ports busy for a packet that starts now.
func (p *plane) occupy(pair ports, now int64, flits uint16) {
	ending := &p.ending[uint8(now)+uint8(flits-1)]
	*ending = ending.with(pair)
	p.busy = p.busy.with(pair)
}

// endCycle frees the ports whose packets end in it.
func (p *plane) endCycle(now int64) {
	ending := &p.ending[uint8(now)]
	p.busy = p.busy.without(*ending)
	*ending = ports{}
}

// expectCredit notes those for a packet that leaves an input.
func (b *scoreboard) expectCredit(c link.Credit) {
	soon := &b.creditsDue[(b.now+b.departure)&(creditCycles-1)]
	*soon = append(*soon, c)
}

// depart takes the oldest packet of a flow off its queue, and expects it on the pins.
func (b *scoreboard) depart(d *hwmodel.Departure) error {
	from, plane := b.lanes[d.Lane], &b.planes[d.Plane&1]
	in, out := int(d.In)&63, int(d.Out)&63
	pair := ports{mask.Of(in), mask.Of(out)}
	if plane.busy.inputs&pair.inputs|plane.busy.outputs&pair.outputs != 0 {
		return fmt.Errorf("input %d or output %d carries two packets at once", d.In, d.Out)
	}
	if from.wants[in]&pair.outputs == 0 || from.expired&pair.inputs != 0 {
		return fmt.Errorf("output %d sends a packet that is duplicated, misrouted or past its budget: "+
			"input %d has none for it on lane %d", d.Out, d.In, from.lane)
	}
	e := from.pop(in, out)
	plane.occupy(pair, b.now, e.length)
	from.class.used = from.class.used.with(pair)

	to := b.leavesOn(from, in, out)
	if b.Pipelined {
		to = b.laneOfTrain(d, to)
	}
	e.in, e.lane = d.In, to.lane
	if to.lane != from.lane {
		e.header ^= uint64(to.lane ^ from.lane) // the lane is its lowest field
		b.events.LaneSteps++
	}
	if to.short&pair.outputs != 0 {
		return fmt.Errorf("output %d sends on lane %d without credits", d.Out, to.lane)
	}
	b.events.BlockedOutputs += int64(unit.Bit(b.charge(to, out, int32(e.length))))

	start := b.now
	if b.Speedup > 1 {
		start = max(start, b.emptyAt[out])
		b.events.SecondPlane += int64(d.Plane)
		b.emptyAt[out] = start + int64(e.length)
		if b.emptyAt[out]-b.now > int64(b.OutputBuffer) {
			return fmt.Errorf("output %d's buffer overflows", d.Out)
		}
	}
	if from.speculative {
		if start > e.deadline {
			return fmt.Errorf("output %d sends a packet past its budget", d.Out)
		}
		e.header = b.Format.WithBudget(e.header, uint64(e.deadline-start))
	}
	b.agenda.at(start+b.departure+int64(b.Speedup-1)).add(out, e)
	if from.nacks {
		b.nacks[in]--
	} else {
		b.expectCredit(link.Credit{Port: d.In, Lane: from.lane, Flits: e.length})
	}
	return nil
}

// leavesOn returns the lane that a packet takes at an output.
func (b *scoreboard) leavesOn(from *laneQueues, in, out int) *laneQueues {
	if mask.Has(b.registers.FallsOf(in), out) {
		return from.fallen
	}
	if from.stepped != from.straight && mask.Has(b.registers.Steps[in&63], out) {
		return from.stepped
	}
	return from.straight
}

// charge takes credits of a lane at an output, and tells whether that leaves too few for a packet.
func (b *scoreboard) charge(l *laneQueues, out int, flits int32) (short bool) {
	l.charged[out&63] += flits
	short = int(l.charged[out&63]) > b.Buffer-b.MaxPacket
	l.short = mask.With(l.short, out, short)
	return short
}

// checkStalls looks, class by class, for a packet that could have gone between
// ports that no class as high took. Only a class that did send something, and
// whose matcher is not maximal, may leave one.
func (b *scoreboard) checkStalls(taken ports) error {
	for i := range b.classes {
		c := &b.classes[i]
		excused := c.used.inputs != 0 && !b.maximal
		taken = taken.with(c.used)
		c.used = ports{}
		if excused {
			continue
		}
		for _, l := range c.lanes {
			if in, outputs := l.stalled(taken, b.registers); outputs != 0 {
				const format = "input %d stalls without cause: its packet on lane %d could go to output %d"
				return fmt.Errorf(format, in, l.lane, mask.Lowest(outputs))
			}
		}
	}
	return nil
}

// contested returns the outputs for which packets on several data lanes of a class wait. Weights may keep one idle,
// for the sake of a lane whose input is then matched elsewhere.
func (b *scoreboard) contested() (outputs uint64) {
	for _, c := range b.classes {
		var byLane [hwmodel.MaxLanes]uint64
		for _, l := range c.lanes {
			for in := range mask.Members(l.holding) {
				for out := range mask.Members(l.wants[in]) {
					byLane[b.leavesOn(l, in, out).lane] |= mask.Of(out)
				}
			}
		}
		var once uint64
		for _, wanted := range byLane[b.Lanes.Control:] {
			outputs |= once & wanted
			once |= wanted
		}
	}
	return outputs
}

// findExpired marks the front packets that could not be out within their budget,
// and returns the inputs that must drop one.
func (b *scoreboard) findExpired() (drops uint64) {
	for lane := b.lossless; lane < b.Lanes.Count; lane++ {
		l := b.lanes[lane]
		l.expired = 0
		for in := range mask.Members(l.holding) {
			e := l.front(in)
			out := int(e.out) & 63
			start := max(b.now, b.emptyAt[out])
			if b.EarlyDrop {
				credits := int32(b.Buffer) - b.leavesOn(l, in, out).charged[out]
				start = max(start, b.now+int64(b.registers.Levels[out]-credits))
			}
			l.expired |= mask.If(e.deadline < start, in)
		}
		for in := range mask.Members(l.expired) {
			drops |= mask.If(b.nacks[in] < b.Nacks, in)
		}
		if l.expired&^drops != 0 {
			b.events.FullNackQueues++
		}
	}
	return drops
}

// drop turns an expired packet at each of these inputs into a NACK, and expects its credits.
func (b *scoreboard) drop(inputs uint64) {
	for lane := b.lossless; lane < b.Lanes.Count; lane++ {
		l := b.lanes[lane]
		for in := range mask.Members(l.expired & inputs) {
			b.dropFront(l, in)
		}
		inputs &^= l.expired
	}
}

func (b *scoreboard) dropFront(l *laneQueues, in int) {
	e := l.pop(in, int(l.front(in).out))
	b.expectCredit(link.Credit{Port: uint8(in), Lane: l.lane, Flits: e.length})
	b.events.Drops++
	if b.entering[in] == e && mask.Has(b.inputs.MidPacket, in) {
		b.events.DropsInArrival++
	}
	if e.deadline >= b.now {
		b.events.EarlyDrops++
	}
	b.queueNack(in, e)
}

// queueNack reuses the entry of a dropped packet, whose tag the NACK keeps.
func (b *scoreboard) queueNack(in int, e *entry) {
	var dropped hwmodel.Header
	b.Format.Unpack(e.header, &dropped)
	nack := hwmodel.Header{Source: dropped.Destination, Destination: dropped.Source, Length: 1, Kind: hwmodel.Nack}
	back := int(e.back)
	if !b.Pipelined {
		back, _ = b.registers.Routes.Lookup(nack.Destination)
	}
	*e = entry{header: b.Format.Pack(&nack), tag: e.tag, length: 1, out: uint8(back)}
	b.lanes[hwmodel.NoLane].push(in, e)
	b.nacks[in]++
}
