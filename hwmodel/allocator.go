package hwmodel

// class is the twin of one rtl/allocator.sv, and of its lanes' turns in
// rtl/input_port.sv.
type class struct {
	matcher Matcher
	sources []*source
	turns   []RRArbiter // among the sources, for each input and output
}

func newClasses(config SwitchConfig, sources []source) []class {
	classes := make([]class, config.Lanes.Classes())
	for i := range sources {
		c := &classes[0]
		if lane := sources[i].lane; lane != NoLane {
			c = &classes[config.Lanes.ClassOf(int(lane))]
		}
		c.sources = append(c.sources, &sources[i])
	}
	for i := range classes {
		c := &classes[i]
		c.matcher = Matchers[config.Matcher](config.Ports, config.Iterations)
		if len(c.sources) > 1 {
			c.turns = make([]RRArbiter, config.Ports*config.Ports)
		}
	}
	return classes
}

// request gathers what a class can send between free ports into s.requests, and
// tells whether its matcher has anything to look at.
func (s *Switch) request(c *class, inputs, outputs uint64) bool {
	r := &s.requests
	r.Inputs, r.Outputs = inputs, 0
	if len(c.sources) == 1 { // there is nothing to merge, and no lane to step to
		only := c.sources[0]
		r.Askers, r.Outputs = &only.askers, outputs&only.wanted&only.link.ready
		return r.Outputs != 0
	}
	r.Askers = &s.merged
	for _, from := range c.sources {
		wanted := outputs & from.wanted & (from.straight.ready | from.stepped.ready)
		for rest := wanted; rest != 0; rest &= rest - 1 {
			out := lowest(rest)
			s.merged[out] = s.merged[out]&-(r.Outputs>>out&1) | from.sendable(out, s.steps[out])
		}
		r.Outputs |= wanted
	}
	return r.Outputs != 0
}

// choose returns the source whose turn it is at a matched input and output.
func (s *Switch) choose(c *class, in, out int) *source {
	if len(c.sources) == 1 {
		return c.sources[0]
	}
	return c.takeTurn(in, out, s.steps[out], &c.turns[out*s.Ports+in])
}

func (c *class) takeTurn(in, out int, steps uint64, turn *RRArbiter) *source {
	var candidates uint64
	for i, from := range c.sources {
		candidates |= from.sendable(out, steps) >> in & 1 << i
	}
	winner := turn.Grant(candidates)
	turn.Advance(winner)
	return c.sources[winner]
}
