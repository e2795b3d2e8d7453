package unit

import (
	"hwsim/cosim/pins"
	"hwsim/scenario"
)

// Listed describes a unit at one size.
type Listed struct {
	pins.Spec
	Summary string `json:"summary"`
}

// List describes the units of these names, or all if there are none, at the size that a scenario gives them.
func List(s scenario.Scenario, names []string) (units []Listed, err error) {
	if len(names) == 0 {
		names = Names()
	}
	for _, name := range names {
		u, err := Find(name)
		if err != nil {
			return nil, err
		}
		s.Unit = name
		instance, err := For(&s)
		if err != nil {
			return nil, err
		}
		units = append(units, Listed{instance.Spec, u.Summary})
	}
	return units, nil
}
