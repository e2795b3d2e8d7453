package scenario

// NotesOfReading returns the Notes that are not about keys without an effect.
func (s *Scenario) NotesOfReading() []string { return s.notes }
