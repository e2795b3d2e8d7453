package fault

// And sums up two outcomes: a wrong design counts before bad input, and that
// before a check that could not be made.
func (k Kind) And(other Kind) Kind {
	if k == None || other == None {
		return max(k, other)
	}
	return min(k, other)
}
