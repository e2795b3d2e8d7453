package hwmodel

import "math/bits"

// Rule routes the addresses from First to Last. A digit of the address counts up
// from the lowest of Ports, and the first of Ports from there on, wrapping round,
// is the preferred output. A rule without ports is unused.
type Rule struct {
	First, Last      uint32
	Shift, DigitBits uint8 // where the digit sits in the address
	Choice           bool  // any of Ports will do, if the routing cares to choose
	Ports            uint64
}

// RouteTable is the twin of rtl/route_lookup.sv. The first rule that covers an
// address decides.
type RouteTable []Rule

// Lookup returns the preferred output for an address, and all that would do. An
// address that no rule covers leaves by the port of its own number, which the
// switch may not have.
func (t RouteTable) Lookup(address uint32) (port int, choices uint64) {
	for i := range t {
		if r := &t[i]; r.First <= address && address <= r.Last && r.Ports != 0 {
			digit := int(address>>r.Shift) & (1<<r.DigitBits - 1)
			if port = (RRArbiter{uint8(min(lowest(r.Ports)+digit, MaxPorts))}).Grant(r.Ports); r.Choice {
				return port, r.Ports
			}
			return port, bit(port)
		}
	}
	return int(address), bit(int(address))
}

// routeIndex tells where in a long table a search may begin, by an address's top bits.
type routeIndex struct {
	starts []uint16
	shift  int
}

func (t RouteTable) index(addressBits int) (index routeIndex) {
	const shortTable, fewestBits = 4, 8
	if len(t) <= shortTable {
		return index
	}
	indexBits := max(bits.Len(uint(len(t)-1)), fewestBits)
	index.shift = max(addressBits-indexBits, 0)
	index.starts = make([]uint16, 1<<(addressBits-index.shift))
	for i := len(t) - 1; i >= 0; i-- {
		for top := t[i].First >> index.shift; top <= t[i].Last>>index.shift; top++ {
			index.starts[top] = uint16(i)
		}
	}
	return index
}
