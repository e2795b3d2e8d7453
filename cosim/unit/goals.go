package unit

import "slices"

// Plenty is the count at which a watched model stops looking for a corner, so that long checks pay little for it.
const Plenty = 100

// Watch has a model that has not yet run count the corners that its size can reach.
func (n *Instance) Watch(m *Model) {
	c := n.cover(m, Plenty)
	c.open = slices.DeleteFunc(c.open, func(test cornerTest) bool {
		return slices.Contains(c.unreachable, c.Corners[test.corner].Name)
	})
}

// AnyWork is among the goals that are not reached if Work is 0.
const AnyWork = "any packet or grant"

// Goals returns how often the model has reached each of its goals, and those that it has not.
// Corners are among them if it is watched.
func (m *Model) Goals() (reached map[string]int64, notReached []string) {
	reached = map[string]int64{}
	for name, count := range map[string]int64{
		"packets":                m.Events.Packets,
		"messages":               m.Events.Messages,
		"grants":                 m.Events.Grants,
		"resets":                 m.Events.Resets,
		"cycles without a reset": max(m.longestSpan, m.span),
	} {
		if count > 0 {
			reached[name] = count
		}
	}
	if m.Work() == 0 {
		notReached = append(notReached, AnyWork)
	}
	if m.coverage == nil {
		return reached, notReached
	}
	for _, corner := range m.coverage.Corners {
		if corner.Hits > 0 {
			reached[corner.Name] = corner.Hits
		} else if !slices.Contains(m.coverage.unreachable, corner.Name) {
			notReached = append(notReached, corner.Name)
		}
	}
	return reached, notReached
}
