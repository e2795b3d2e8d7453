package experiment

import "hwsim/scenario"

// Bound is a group's channel-load bound: the highest load that all its sources could keep up, were it alone.
type Bound struct {
	Load   float64 `json:"load"`
	Gbps   float64 `json:"gbps"`
	Where  string  `json:"where"`  // the link that is then full
	Routed bool    `json:"routed"` // false if only the nodes' own links were counted, so that another may fill sooner
}

// boundsOf returns one for each group, or nil where it cannot be computed.
func boundsOf(s *scenario.Scenario) []*Bound {
	bounds := make([]*Bound, len(s.Traffic))
	for i := range bounds {
		if b, ok := s.LoadBound(i); ok && (b.Routed || b.Load < 1) {
			bounds[i] = &Bound{b.Load, Gbps(s, b.Load), s.Name(b.From) + " to " + s.Name(b.To), b.Routed}
		}
	}
	return bounds
}
