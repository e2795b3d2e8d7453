package hwmodel

// Rule routes the addresses from First to Last. A digit of the address counts up
// from the lowest of Ports, and the first of Ports from there on, wrapping round,
// is the output. A rule without ports is unused.
type Rule struct {
	First, Last      uint16
	Shift, DigitBits uint8 // where the digit sits in the address
	Ports            uint64
}

// RouteTable is the twin of rtl/route_lookup.sv. The first rule that covers an
// address decides.
type RouteTable []Rule

// Lookup returns the output for an address. One that no rule covers leaves by
// the port of its own number, which the switch may not have.
func (t RouteTable) Lookup(address uint16) int {
	for i := range t {
		if r := &t[i]; r.First <= address && address <= r.Last && r.Ports != 0 {
			digit := int(address>>r.Shift) & (1<<r.DigitBits - 1)
			return RRArbiter{uint8(min(lowest(r.Ports)+digit, MaxPorts))}.Grant(r.Ports)
		}
	}
	return int(address)
}
