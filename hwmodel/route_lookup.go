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

func (r *Rule) covers(address uint32) bool {
	return r.First <= address && address <= r.Last && r.Ports != 0
}

func (r *Rule) preferred(address uint32) int {
	ports := Set(r.Ports)
	digit := int(address>>r.Shift) & (1<<r.DigitBits - 1)
	return ports.FirstFrom(min(ports.First()+digit, MaxPorts))
}

// RouteTable is the twin of rtl/route_lookup.sv. The first rule that covers an
// address decides.
type RouteTable []Rule

// Lookup returns the preferred output for an address, and all that would do. An
// address that no rule covers leaves by the port of its own number, which the
// switch may not have.
func (t RouteTable) Lookup(address uint32) (preferred int, choices uint64) {
	for i := range t {
		rule := &t[i]
		if !rule.covers(address) {
			continue
		}
		preferred = rule.preferred(address)
		if rule.Choice {
			return preferred, rule.Ports
		}
		return preferred, uint64(Only(preferred))
	}
	return int(address), uint64(Only(int(address)))
}

// routeIndex shortens the search of a long table. Hardware has none: it tries all rules at once.
type routeIndex struct {
	starts []uint16 // by an address's top bits, the first rule that may cover it; nil for a short table
	shift  int
}

func newRouteIndex(table RouteTable, addressBits int) routeIndex {
	const shortTable, fewestBits = 4, 8
	if len(table) <= shortTable {
		return routeIndex{}
	}
	indexBits := max(bits.Len(uint(len(table)-1)), fewestBits)
	shift := max(addressBits-indexBits, 0)
	starts := make([]uint16, 1<<(addressBits-shift))
	for i := len(table) - 1; i >= 0; i-- {
		for top := table[i].First >> shift; top <= table[i].Last>>shift; top++ {
			starts[top] = uint16(i)
		}
	}
	return routeIndex{starts, shift}
}
