package scenario

import "slices"

// weighLanes gives the lanes of each data class their weights.
func (s *Scenario) weighLanes() *keyError {
	c, weights := &s.config, s.Switch.LaneWeights
	if len(weights) == 0 {
		return nil
	}
	if s.baseUnit() == "system" {
		return blame("switch.lane_weights", "the unit system writes no registers, so it cannot have them")
	}
	lanes := &c.Switch.Lanes
	divisor := commonDivisor(weights) // short rounds keep bursts short
	for class := lanes.ClassOf(lanes.Control); class < lanes.Classes(); class++ {
		first, count := lanes.Span(class)
		if count != len(weights) {
			const unlike = "it has %d weights, and a class has %d lanes; give one for each, or change switch.lanes"
			return blame("switch.lane_weights", unlike, len(weights), count)
		}
		for i, weight := range weights {
			c.ExtraWeights[first+i] = uint8(weight/divisor - 1)
		}
	}
	c.Switch.Weighted = len(weights) > 1
	return nil
}

// commonDivisor returns the greatest number that divides them all.
func commonDivisor(numbers []int) int {
	divisor := slices.Min(numbers)
	for slices.ContainsFunc(numbers, func(n int) bool { return n%divisor != 0 }) {
		divisor--
	}
	return divisor
}
