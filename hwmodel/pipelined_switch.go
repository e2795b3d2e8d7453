package hwmodel

// This file is the twin of rtl/pipelined_core.sv. The hardware delays all that comes from the pins alike, so the
// model makes a pipelined switch's decisions at the same time as a single-cycle one's, and only the way out is longer.
// What does differ is that a decision takes some cycles to show. With a grant in cycle t:
//
//	t + 1  the grant is accepted or refused. Meanwhile its queue does not request, and if the train has
//	       more than one flit, neither port is matched again
//	t + 4  the match has settled: the queue offers its next train, and the output's pointer has moved
//	t + 6  the train has been paid for

// The timing of a pipelined switch, in cycles.
const (
	// SettleDelay runs from a match or a drop to the first decision that sees what it has left behind.
	SettleDelay = 4
	// PayDelay runs from a match to the first decision that sees its credits spent.
	PayDelay = 6

	lookupStages = 3 // to find the preferred port
	choiceStages = 4 // to choose another
	otherStages  = 7 // from the router to the output pins
	loadDelay    = 10
)

// Departure returns the cycles from the decision to send or drop a packet to its credits on the pins, and to its head
// flit unless an output buffer delays that.
func (c *SwitchConfig) Departure() int64 {
	switch {
	case !c.Pipelined:
		return DepartureDelay
	case c.Routing == "minimal":
		return lookupStages + otherStages
	}
	return lookupStages + choiceStages + otherStages
}

// HopCycles returns the cycles from pin to pin, for a head that meets no contention.
func (c *SwitchConfig) HopCycles() int { return ArrivalDelay + int(c.Departure()) + c.Speedup - 1 }

// LinkCycles returns what the two ends of a link add to its latency. A NIC counts as a single-cycle switch.
func (c *SwitchConfig) LinkCycles(fromNIC bool) int {
	if fromNIC {
		return DepartureDelay + c.Speedup
	}
	return c.HopCycles()
}

// CreditsToStart returns those that a lane needs for a match. A pipelined switch adds the packets that may come
// before the last of a train, and those that it has yet to pay for.
func (c *SwitchConfig) CreditsToStart() int {
	if !c.Pipelined {
		return c.MaxPacket
	}
	return c.MaxPacket + c.TrainFlits() - 1 + PayDelay - c.shortestHold()
}

// shortestHold returns the fewest cycles for which a match holds its ports. If the buffer has no room for packets
// that have yet to be paid for, that is until they are.
func (c *SwitchConfig) shortestHold() int {
	if c.Buffer-c.MaxPacket < PayDelay-1 {
		return PayDelay
	}
	return 1
}

// pipeline holds what only a pipelined switch has.
type pipeline struct {
	matchers     []PipelinedISLIP // by class
	trainFlits   int
	shortestHold int

	favouring bool   // in this cycle, so a grant of the first class may be for a later one
	last      grants // of the last cycle that had any
	settledAt int64  // when all matches that hold their ports for under PayDelay will have settled
	outcomes  outcomes
	guard     starvationGuard
	followers followers
	refusals  perPort[refusal] // by output of last.refused
}

func (s *Switch) addPipeline() {
	s.pipeline = &pipeline{
		matchers:     make([]PipelinedISLIP, s.Lanes.Classes()),
		trainFlits:   s.TrainFlits(),
		shortestHold: s.shortestHold(),
		outcomes:     newOutcomes(s.Ports),
	}
	for i := range s.sources {
		from := &s.sources[i]
		from.trains = &trainQueues{settledAt: make([]int64, len(from.queues))}
	}
	if s.loads != nil {
		s.loads.delay = loadDelay
	}
}

// stepPipelined is Step for a pipelined switch.
func (s *Switch) stepPipelined(now int64) (wake int64) {
	pl := s.pipeline
	droppedBefore := len(s.Dropped)

	// 1. Release the ports whose trains have passed, and take in the outcomes of earlier cycles.
	if now >= s.nextRelease {
		s.nextRelease = s.first.release(now)
	}
	if pl.outcomes.pending() {
		s.settle(now)
	}
	if pl.guard.ending != 0 {
		pl.guard.endRounds(now, s.Ports)
	}

	// 2. Expire the speculative packets that have outwaited their budget, and pick those to drop.
	wake = Never
	if s.Lanes.Speculative {
		wake = s.expire(now)
	}

	// 3. Match inputs to outputs, and start a train for each pair.
	again := s.allocatePipelined(now)

	// 4. Send the packets that follow the first of a train.
	if pl.followers.count > 0 {
		wake = min(wake, s.sendFollowers(now))
	}

	// 5. Drop the packets that step 2 picked.
	for _, d := range s.Dropped[droppedBefore:] {
		s.dropPipelined(now, d)
	}

	// Say when there is more to decide.
	s.waitsForPorts = s.held > 0 && !s.Lanes.Speculative && s.sharer == nil
	switch {
	case pl.guard.favoured != 0 && s.favoursMayEnd():
		return now + 1
	case s.held == 0:
		return Never
	case again:
		return now + 1
	}
	if pl.outcomes.pending() {
		wake = min(wake, s.nextOutcome())
	}
	return min(wake, s.nextRelease, pl.guard.nextEnd())
}

// dropPipelined is drop, but the NACK joins its queue only when the drop has settled.
func (s *Switch) dropPipelined(now int64, d Departure) {
	from := &s.sources[d.Lane]
	nack := s.replaceByNack(now, d, int(d.Packet.back))
	from.rest(int(d.In), int(d.Packet.port))
	*s.pipeline.outcomes.add() = outcome{cycle: now, from: from, in: d.In, nack: nack}
}
