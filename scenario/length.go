package scenario

import (
	"slices"

	"hwsim/fault"
)

// LeftOut tells whether warmup, and cycles, are for a run to find: neither the file nor an
// override gave them, and no program has changed them since.
func (s *Scenario) LeftOut() (warmup, cycles bool) {
	usual := defaults()
	return !s.Given("warmup") && s.Warmup == usual.Warmup, !s.Given("cycles") && s.Cycles == usual.Cycles
}

// LeftToTraces is LeftOut for a scenario that has only traces. Of any other it returns false.
func (s *Scenario) LeftToTraces() (warmup, cycles bool) {
	if slices.ContainsFunc(s.Traffic, func(t Traffic) bool { return t.Pattern != "trace" }) {
		return false, false
	}
	return s.LeftOut()
}

// CheckCycles tells whether a run that measures that many is within the limits.
func (s *Scenario) CheckCycles(cycles int64) error {
	longer := *s
	longer.Cycles = cycles
	if bad := longer.checkSizes(); bad != nil {
		return fault.BadInput.Errorf("%s: %w", s.spell(bad.Path), bad.Err)
	}
	return nil
}
