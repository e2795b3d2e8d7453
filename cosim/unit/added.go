package unit

// addedParam is a parameter that a unit gained after its vectors were first released. Its default in the RTL keeps
// the behaviour from before. At that value it is left out of the unit's list, so vectors, RTL and bitstreams that
// have never heard of it still match, and the unit's revision stays.
type addedParam struct {
	name     string
	fallback int // the RTL's default
}

// list returns the parameter as a pair of name and value, or nothing at its default.
func (p addedParam) list(value int) []any {
	if value == p.fallback {
		return nil
	}
	return []any{p.name, value}
}

// read is Instance.number for a parameter that may be absent.
func (p addedParam) read(n *Instance, low, high int) int {
	if n.word(p.name) == "" {
		return p.fallback
	}
	return n.number(p.name, low, high)
}
