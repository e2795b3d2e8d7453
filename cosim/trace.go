package cosim

// Mismatch returns the first divergence of a target in the trace, or nil.
func (t Trace) Mismatch() *Mismatch {
	c := comparer{spec: t.Spec}
	for i := range t.Want.Len() {
		if differences := c.differences(t.Want.At(i), t.Got.At(i)); len(differences) > 0 {
			m := &Mismatch{Side: TargetSide, Cycle: t.First + int64(i), Trace: t}
			m.describe(differences)
			return m
		}
	}
	return nil
}
