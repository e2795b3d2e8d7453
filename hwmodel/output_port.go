package hwmodel

// laneCredits counts one lane's credits at all outputs: it is the twin of that
// slice through every rtl/output_port.sv. A credit is room for a flit at the next hop.
//
// A lane may start a packet only while it has credits for the largest packet. It pays the real length.
type laneCredits struct {
	ready    Set // the outputs that have SwitchConfig.CreditsToStart
	closed   Set // speedup: the outputs that cannot take a second packet in this cycle
	yielding Set // weights: the outputs at which it has had its share, and another lane has not
	lane     uint8
	count    perPort[int32]
}

// newCredits returns each lane's credits after reset: a whole buffer at every output.
func newCredits(config *SwitchConfig) []laneCredits {
	credits := make([]laneCredits, config.Lanes.Count)
	for lane := range credits {
		credits[lane].lane = uint8(lane)
		for out := range config.Ports {
			credits[lane].add(out, config.Buffer, config.CreditsToStart())
		}
	}
	return credits
}

// canStart tells whether the lane can start a packet at an output.
func (l *laneCredits) canStart(out int) bool { return l.ready&^l.closed&^l.yielding&Only(out) != 0 }

func (l *laneCredits) add(out, flits, toStart int) {
	count := l.count.at(out)
	*count += int32(flits)
	if int(*count) >= toStart {
		l.ready.Add(out)
	}
}

func (l *laneCredits) spend(out, flits, toStart int) {
	count := l.count.at(out)
	*count -= int32(flits)
	if int(*count) < toStart {
		l.ready.Remove(out)
	}
}

// shortfall returns the credits that a lane lacks of its output's level. Their flits are in the output buffer, or
// queued at the next hop.
func (s *Switch) shortfall(lane *laneCredits, out int) int {
	return int(s.Levels[out] - lane.count[out])
}
