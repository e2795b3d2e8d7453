package hwmodel

import "math/bits"

// laneSharer is the twin of rtl/lane_sharer.sv. At each output it shares a class of data lanes by their weights,
// in rounds. A lane pays for its packets from a quota of flits. Once that is spent, the lane yields to any other of
// its class that has quota left and can send. If none can, it sends all the same, and that begins a new round.
type laneSharer struct {
	quota   [MaxLanes]perPort[int32]
	inQuota [MaxLanes]Set // by lane, the outputs at which its quota is seen to be above zero
}

// shareLanes decides which lanes yield in this cycle.
func (s *Switch) shareLanes(freeInputs Set) {
	// A lane claims an output if a free input has a packet to leave on it, and it has credits and quota there.
	var claims [MaxLanes]Set // by class
	for i := range s.sources {
		from := &s.sources[i]
		for out := range from.requested.All() {
			inputs := *from.requesters.at(out) & freeInputs
			if s.pipeline != nil {
				inputs &^= s.silent(from, out)
			}
			if s.second != nil && s.second.busyOutputs.Has(out) { // one plane at a time joins two ports
				inputs.Remove(int(s.second.inputOf[out]))
			}
			for in := range inputs.All() {
				to := s.leavesOn(from, in, out)
				claims[s.Lanes.ClassOf(int(to.lane))] |= Only(out) & to.ready & s.sharer.inQuota[to.lane]
			}
		}
	}
	for lane := s.Lanes.Control; lane < s.Lanes.Count; lane++ {
		s.credits[lane].yielding = claims[s.Lanes.ClassOf(lane)] &^ s.sharer.inQuota[lane]
	}
}

// chargeQuotas takes the flits of a cycle's packets from their lanes' quotas.
func (s *Switch) chargeQuotas(sent []Departure) {
	sharer := s.sharer
	for _, d := range sent {
		if !sharer.inQuota[d.Packet.Lane].Has(int(d.Out)) {
			s.beginRound(int(d.Out), s.Lanes.ClassOf(int(d.Packet.Lane)))
		}
	}
	for _, d := range sent {
		quota := sharer.quota[d.Packet.Lane].at(int(d.Out))
		*quota -= int32(d.Packet.Length)
		if *quota <= 0 {
			sharer.inQuota[d.Packet.Lane].Remove(int(d.Out))
		}
	}
}

// chargeTrain is chargeQuotas for a pipelined switch. It returns the lanes that are left in quota, to show later.
func (s *Switch) chargeTrain(lane, out, flits int) (inQuota uint16) {
	quota := &s.sharer.quota
	if quota[lane][out] <= 0 {
		s.beginRound(out, s.Lanes.ClassOf(lane))
	}
	quota[lane][out] -= int32(flits)
	for lane := range s.Lanes.Count {
		if quota[lane][out] > 0 {
			inQuota |= 1 << lane
		}
	}
	return inQuota
}

// show lets the decisions see which of that many lanes are in quota at an output.
func (l *laneSharer) show(lanes, out int, inQuota Set) {
	for lane := range lanes {
		l.inQuota[lane].Remove(out)
		if inQuota.Has(lane) {
			l.inQuota[lane].Add(out)
		}
	}
}

// beginRound gives each lane of a class its quota. A debt is carried over, and what was left is not.
func (s *Switch) beginRound(out, class int) {
	longest := s.MaxPacket
	if s.Pipelined {
		longest += s.TrainFlits() - 1
	}
	// A unit covers all that a lane can start in a cycle, for each input. With less, the other lanes' turns
	// could always leave the matcher's pointer before the same inputs, and the rest would starve.
	unit := s.Speedup << bits.Len(uint(longest-1)) << bits.Len(uint(s.Ports-1))
	first, count := s.Lanes.Span(class)
	for lane := first; lane < first+count; lane++ {
		quota := s.sharer.quota[lane].at(out)
		*quota = min(*quota, 0) + int32(unit*(1+int(s.ExtraWeights[lane])))
		if !s.Pipelined {
			s.sharer.inQuota[lane].Add(out)
		}
	}
}
