package topology

import (
	"math/bits"
	"slices"

	"hwsim/hwmodel"
)

// digits gives the radix of each bit field of an address, from the lowest. An address is the count
// of the nodes before it. Its digit l has a value for each port up from level l, and picks among them.
type digits []int

func newDigits(l layout) digits {
	radices := make(digits, slices.Max(l.level))
	for at, level := range l.level {
		up := 0
		for _, neighbour := range l.neighbours[at] {
			if l.level[neighbour] > level {
				up++
			}
		}
		if up > 0 {
			radices[level] = max(radices[level], up)
		}
	}
	return radices
}

func (d digits) address(count int) int {
	address, shift := 0, 0
	for _, radix := range d {
		address |= count % radix << shift
		count /= radix
		shift += bitsFor(radix)
	}
	return address | count<<shift
}

// shift returns where the digit of a level begins.
func (d digits) shift(level int) int {
	shift := 0
	for _, radix := range d[:level] {
		shift += bitsFor(radix)
	}
	return min(shift, MaxAddressBits)
}

// digitRule returns a rule for all addresses that spreads them over some of a switch's ports.
// On the way down, the digit that chose among parallel links on the way up does so again.
func (g *graph) digitRule(at int, ports uint64) hwmodel.Rule {
	rule := hwmodel.Rule{Last: 1<<g.AddressBits - 1, Ports: ports}
	lowest := bits.TrailingZeros64(ports)
	if span := bits.Len64(ports) - lowest; span > 1 {
		level := min(g.level[at], g.level[g.peer(at, lowest)])
		rule.Shift = uint8(g.digits.shift(level))
		rule.DigitBits = uint8(bitsFor(span))
	}
	return rule
}

// routeByDigits gives each switch a rule for each other leaf.
func (g *graph) routeByDigits(choosing bool) {
	g.writeTables(func(t *table, at int, l *leaf) {
		rule := g.digitRule(at, l.nearer[at])
		if choosing && bits.OnesCount64(rule.Ports) > 1 {
			rule.Choice = true
			g.Ordered = false
		}
		t.add(l.addresses, rule)
	})
}

// routeRegularTree routes a tree by digits, and tells whether that is as good as can be: no route
// needs a second lane, and uniform traffic loads alike all links from one level to another.
func (g *graph) routeRegularTree() bool {
	if len(g.digits) == 0 || g.lanesFromAll(g.allPaths) > 1 {
		return false
	}
	g.routeByDigits(false)
	var everyone []Inflow
	for _, l := range g.leaves {
		everyone = append(everyone, Inflow{l.at, float64(len(l.addresses))})
	}
	type tier struct{ from, to int }
	loads := map[tier][]float64{}
	for link, load := range g.Loads(func(int) []Inflow { return everyone }, false) {
		if to := g.peers[link]; to != noSwitch {
			t := tier{g.level[link/g.Ports], g.level[to]}
			loads[t] = append(loads[t], load)
		}
	}
	const alike = 1.02
	for _, tier := range loads {
		if slices.Max(tier) > alike*slices.Min(tier) {
			return false
		}
	}
	return true
}

// table is a switch's rules while they are written, in order of address.
type table hwmodel.RouteTable

// add routes the next addresses by a rule. The last one grows if it is the same.
func (t *table) add(addresses []uint32, rule hwmodel.Rule) {
	if len(*t) > 0 {
		last := &(*t)[len(*t)-1]
		if last.Ports == rule.Ports && last.Shift == rule.Shift && last.DigitBits == rule.DigitBits {
			last.Last = addresses[len(addresses)-1]
			return
		}
	}
	rule.First, rule.Last = addresses[0], addresses[len(addresses)-1]
	*t = append(*t, rule)
}

// addOwn routes a leaf's own nodes: by one rule if their addresses end in their ports' numbers.
func (t *table) addOwn(l *leaf) {
	count := len(l.addresses)
	digit := uint32(hwmodel.Mask(bitsFor(count)))
	if first := l.addresses[0]; first&digit == 0 && l.addresses[count-1] == first+uint32(count-1) {
		t.add(l.addresses, hwmodel.Rule{DigitBits: uint8(bitsFor(count)), Ports: hwmodel.Mask(count)})
		return
	}
	for port := range l.addresses {
		t.add(l.addresses[port:port+1], hwmodel.Rule{Ports: 1 << port})
	}
}

// writeTables makes every switch's rules. For each leaf but the switch itself, route adds them.
func (g *graph) writeTables(route func(t *table, at int, l *leaf)) {
	var t table
	for at := range g.Switches {
		t = t[:0]
		for i := range g.leaves {
			if l := &g.leaves[i]; l.at == at {
				t.addOwn(l)
			} else {
				route(&t, at, l)
			}
		}
		g.Switches[at].Registers.Routes = slices.Clone(hwmodel.RouteTable(t))
	}
}
