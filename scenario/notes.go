package scenario

import (
	"fmt"
	"slices"
)

// Notes returns what a user should be told of how the scenario was read, a line each.
func (s *Scenario) Notes() []string { return slices.Concat(s.notes, s.unused()) }

func (s *Scenario) notef(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// NotesOfReading returns the Notes that are not about keys without an effect.
func (s *Scenario) NotesOfReading() []string { return s.notes }
