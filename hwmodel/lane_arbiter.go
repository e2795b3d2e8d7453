package hwmodel

// takeTurn is the twin of rtl/lane_arbiter.sv. The sources of a class take turns, separately for each input and
// output. It returns the first one that can send between a matched pair, counting round from their pointer.
func (s *Switch) takeTurn(c *class, in, out int) *source {
	turn := &c.turns[out*s.Ports+in]
	i := int(turn.pointer)
	for range c.sources {
		if i == len(c.sources) {
			i = 0
		}
		from := c.sources[i]
		if from.requesters.at(out).Has(in) && s.sendable(from, out).Has(in) {
			turn.Advance(i)
			return from
		}
		i++
	}
	panic("the matcher joins an input to an output that it did not request")
}
