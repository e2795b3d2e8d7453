package hwmodel

import "math"

// The timing of switches and NICs, in cycles.
const (
	// ArrivalDelay runs from a head flit or a credit on the pins to the first
	// decision that can use it.
	ArrivalDelay = 1
	// DepartureDelay runs from the decision to send or drop a packet to its credits on the pins, and to its head
	// flit unless an output buffer delays that. A pipelined switch takes longer: see SwitchConfig.Departure.
	DepartureDelay = 2
)

// Never is later than every cycle.
const Never = math.MaxInt64

// Switch is the twin of rtl/switch.sv. It has no links of its own: its owner, a fabric or a test bench, calls
//
//   - Route and then Arrive, for each packet that reaches an input,
//   - Credit, for the credits that reach an output,
//   - Step, for the decisions of the cycle,
//
// and then carries away the packets in Sent and Dropped. An owner may call Step in every cycle, or only in those
// that Arrive, Credit and Step ask for. The outcome is the same.
type Switch struct {
	*Departures // shared with the other switches of its pool
	*SwitchConfig

	held           int32  // packets in its queues
	place          uint16 // in its pool
	countsQueues   bool   // the marker, the routing or a matcher needs to know the lengths of queues
	waitsForPorts  bool   // it has asked for a Step at nextRelease, and until then only free ports can send
	creditsToStart int
	pipeline       *pipeline // nil in a single-cycle switch
	nextRelease    int64     // the next cycle in which a port becomes free, or an output buffer has room again

	sources []source       // the inputs' queues: by lane, and then the NACKs if there is speculation
	credits []laneCredits  // the outputs' credits, by lane
	buffers *outputBuffers // nil without speedup
	second  *plane         // nil without speedup
	marker  *marker        // nil without ECN
	sharer  *laneSharer    // nil without weights
	fallers *portSets      // Falls by output, or nil without them
	loads   *loads         // nil if the routing needs none
	pool    *Pool
	routing Routing // nil for the preferred port
	index   routeIndex
	draws   []xorshift // the routing's generators, by input
	first   plane
	Registers
	Circuits *CircuitTable // nil unless the routing is CircuitRouting

	steppers     portSets // Steps by output: the inputs whose packets move up a lane there
	nacksWaiting perPort[uint16]
}

// NewSwitch returns a switch as after reset, which takes its NACKs from pool and lists its departures there.
func NewSwitch(config *SwitchConfig, pool *Pool) *Switch {
	s := &Switch{
		SwitchConfig:   config,
		Departures:     &pool.Departures,
		pool:           pool,
		place:          pool.switches,
		nextRelease:    Never,
		creditsToStart: config.CreditsToStart(),
	}
	pool.switches++
	s.credits = newCredits(config)
	s.sources = newSources(config, s.credits)
	s.first.classes = newClasses(config, s.sources)
	if config.Speedup > 1 {
		s.second = &plane{number: 1, classes: newClasses(config, s.sources)}
		s.buffers = new(outputBuffers)
	}
	if config.Marking.Queue > 0 {
		s.marker = newMarker()
	}
	if config.CanFall {
		s.fallers = new(portSets)
	}
	if config.Weighted {
		s.sharer = new(laneSharer)
	}
	s.addRouter()
	if config.Pipelined {
		s.addPipeline()
	}
	s.countsQueues = s.marker != nil || s.loads != nil || len(s.sources[0].watchers) > 0
	s.Reseed(0)
	return s
}

// Arrive queues a packet for the output that Route gave. It can first be matched in cycle now, and its budget runs
// from then. If it is speculative, its source must have a route too. Arrive tells whether cycle now needs a Step.
func (s *Switch) Arrive(now int64, in, out int, p *Packet) (due bool) {
	p.port = uint8(out)
	p.deadline = now + int64(p.Budget)
	from := &s.sources[p.Lane]
	from.push(in, out, p)
	s.held++
	if from.speculative && s.pipeline != nil { // which routes its NACK now, in case it needs one
		back, _ := s.Lookup(p.Source)
		p.back = uint8(back)
	}
	if s.countsQueues {
		s.countQueued(from, in, out, int(p.Length))
		s.addLoad(now, int(from.lane), out, int(p.Length))
	}
	due = !s.waitsForPorts
	if s.first.bothFree(in, out) {
		due = true
	}
	return due
}

// Credit returns flits of the next hop's buffer, for use from cycle now. It tells whether that cycle needs a Step.
func (s *Switch) Credit(now int64, out, lane, flits int) (due bool) {
	credits := &s.credits[lane]
	wasReady := credits.ready
	credits.add(out, flits, s.creditsToStart)
	s.addLoad(now, lane, out, -flits)
	return credits.ready != wasReady && s.held > 0
}

// CountsCredits tells whether its decisions depend on how many credits it has, beyond those for two packets.
func (s *Switch) CountsCredits() bool { return s.loads != nil || s.marker != nil || s.EarlyDrop }

// Step makes the decisions of cycle now, and adds them to Sent and Dropped. It
// returns the next cycle that needs a Step, unless a packet or credit comes first.
//
// As in the hardware, the decisions of steps 2 and 3 see the credits, buffers and NACKs with which the cycle
// began. Steps 4 and 5 are the clock edge.
func (s *Switch) Step(now int64) (wake int64) {
	if s.pipeline != nil {
		return s.stepPipelined(now)
	}
	sentBefore, droppedBefore := len(s.Sent), len(s.Dropped)

	// 1. Release the ports whose packets have passed.
	if now >= s.nextRelease {
		s.nextRelease = s.first.release(now)
		if s.second != nil {
			s.releaseSecond(now)
		}
	}

	// 2. Expire the speculative packets that have outwaited their budget, and pick those to drop.
	nextExpiry := int64(Never)
	if s.Lanes.Speculative {
		nextExpiry = s.expire(now)
	}

	// 3. Match inputs to outputs, and send a packet for each pair.
	if s.sharer != nil {
		s.shareLanes(^s.first.busyInputs)
	}
	again := s.allocate(now, &s.first, s.second)
	if s.second != nil {
		s.allocateSecond(now, s.Sent[sentBefore:])
	}

	// 4. Pay credits for the packets sent.
	s.charge(now, s.Sent[sentBefore:])

	// 5. Drop the packets that step 2 picked, and queue a NACK for each.
	if s.Lanes.Speculative {
		for _, d := range s.Dropped[droppedBefore:] {
			s.drop(now, d)
		}
	}

	// Say when there is more to decide.
	if s.Lanes.Speculative || s.second != nil || s.sharer != nil {
		// After any departure, another packet may be due for a drop, have a plane, or no longer yield.
		again = again || len(s.Sent) > sentBefore || len(s.Dropped) > droppedBefore
	} else {
		s.waitsForPorts = s.held > 0
	}
	switch {
	case s.held == 0:
		return Never
	case again:
		return now + 1
	}
	return min(nextExpiry, s.nextRelease)
}

// send starts the front packet of a source on its way from an input to an output.
func (s *Switch) send(now int64, from *source, plane uint8, in, out int) *Packet {
	p := from.pop(in, out)
	to := s.leavesOn(from, in, out)
	p.Lane = to.lane

	s.Sent = append(s.Sent, Departure{})
	d := &s.Sent[len(s.Sent)-1]
	d.Packet = p
	d.In, d.Out = uint8(in), uint8(out)
	d.Lane = from.lane
	d.Plane = plane
	d.Switch = s.place

	if from.speculative { // the next hop gets what is left of the budget
		p.Budget = uint32(p.deadline - s.buffers.startAt(now, out))
	}
	if s.marker != nil {
		s.mark(now, to, out, p)
	}
	return p
}

// charge takes the credits for the packets that were sent, and their room in the output buffers.
func (s *Switch) charge(now int64, sent []Departure) {
	s.held -= int32(len(sent))
	for i := range sent {
		d := &sent[i]
		s.credits[d.Packet.Lane].spend(int(d.Out), int(d.Packet.Length), s.MaxPacket)
	}
	if s.sharer != nil {
		s.chargeQuotas(sent)
	}
	if !s.countsQueues && s.buffers == nil && !s.Lanes.Speculative {
		return
	}
	if s.Marking.Span > 0 {
		s.redrawThresholds(sent)
	}
	for i := range sent {
		d := &sent[i]
		out, flits := int(d.Out), int(d.Packet.Length)
		if s.buffers != nil {
			d.Delay = s.enterBuffer(now, out, flits)
		}
		if d.Lane == NoLane {
			s.nacksWaiting[d.In]--
			s.addLoad(now+1, 0, out, flits) // a NACK was never routed here, but its credit will come back
		}
		s.countQueued(s.sourceOf(d), int(d.In), out, -flits)
	}
}

// countQueued tells the marker and the matchers that flits have joined a queue or, if negative, have left it.
func (s *Switch) countQueued(from *source, in, out, flits int) {
	if s.marker != nil && from.lane != NoLane && s.Lanes.carriesData(int(from.lane)) {
		*s.marker.queued.at(out) += int32(flits)
	}
	for _, w := range from.watchers {
		w.Queued(in, out, flits)
	}
}
