package scenario

import "strings"

// DMASuffix ends the name of a unit's variant whose host memory may answer late and push back, as in nic_dma.
const DMASuffix = "_dma"

// HasDMA tells whether the scenario tests such a variant.
func (s *Scenario) HasDMA() bool { return strings.HasSuffix(s.Unit, DMASuffix) }

// baseUnit returns the unit that is tested, or that it is a variant of.
func (s *Scenario) baseUnit() string { return strings.TrimSuffix(s.Unit, DMASuffix) }
