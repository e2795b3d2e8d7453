package hwmodel

// takeTurn is the twin of rtl/lane_arbiter.sv. It returns the source whose turn it is at a matched input and output.
func (c *class) takeTurn(in, out int, steppers uint64, turn *RRArbiter) *source {
	for i, left := int(turn.pointer), len(c.sources); left > 0; i, left = i+1, left-1 {
		if i == len(c.sources) {
			i = 0
		}
		if from := c.sources[i]; from.askers[out&63]&bit(in) != 0 && from.sendable(out, steppers)&bit(in) != 0 {
			turn.Advance(i)
			return from
		}
	}
	panic("the matcher joins an input to an output that it did not request")
}
