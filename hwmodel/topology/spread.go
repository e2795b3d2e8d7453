package topology

import (
	"slices"

	"hwsim/hwmodel"
)

// routeEvenly gives each destination one path. A network that is too large to balance keeps to its digits.
// So does a damaged tree whose nodes would have to share their routes, and with them its links up.
func (g *graph) routeEvenly(whole bool) {
	if whole {
		g.keepDimensionOrder()
	}
	most := g.mostTargets()
	if len(g.leaves) <= most && (!g.Rerouted || !g.isTree() || len(g.Nodes)+g.waypoints <= most) {
		g.balance()
		return
	}
	s := spreader{graph: g, exceptions: MaxRules/len(g.leaves) - 1}
	g.routeWithinLanes(func() { g.writeTables(s.route) })
}

// spreader routes by digits. A rule sends the destinations whose digit picks a missing port to the next one,
// which doubles its load. So as far as a switch has rules for them, they are dealt to all ports in turn.
type spreader struct {
	*graph
	exceptions int // the rules that a leaf may have for them
	turn       int
	displaced  [][]uint32 // runs of the leaf's addresses
}

func (s *spreader) route(t *table, at int, l *leaf) {
	rule := s.digitRule(at, l.nearer[at])
	ports := hwmodel.Set(rule.Ports)
	if ports.Len() > 1 && s.level[s.peer(at, ports.First())] > s.level[at] {
		rule.DigitBits = uint8(bitsFor(s.digits[s.level[at]]))
	}
	if ports.Len() > 1 && rule.Ports != hwmodel.Mask(1<<rule.DigitBits)<<ports.First() {
		s.findDisplaced(l.addresses, rule)
		if len(s.displaced) == 1 && len(s.displaced[0]) == len(l.addresses) {
			t.add(l.addresses, hwmodel.Rule{Ports: s.deal(ports)})
			return
		}
		s.addExceptions(t, ports)
	}
	t.add(l.addresses, rule)
}

func (s *spreader) findDisplaced(addresses []uint32, rule hwmodel.Rule) {
	ports := hwmodel.Set(rule.Ports)
	digit := func(address uint32) int { return int(address>>rule.Shift) & (1<<rule.DigitBits - 1) }
	s.displaced = s.displaced[:0]
	for len(addresses) > 0 {
		own := digit(addresses[0])
		run := slices.IndexFunc(addresses, func(address uint32) bool { return digit(address) != own })
		if run < 0 {
			run = len(addresses)
		}
		if ports>>ports.First()>>own&1 == 0 {
			s.displaced = append(s.displaced, addresses[:run])
		}
		addresses = addresses[run:]
	}
}

// addExceptions puts them before the leaf's own rule. If there are too many, they take turns.
func (s *spreader) addExceptions(t *table, ports hwmodel.Set) {
	first := len(*t)
	for i := range min(len(s.displaced), s.exceptions) {
		run := s.displaced[(first/2+i)%len(s.displaced)]
		*t = append(*t, hwmodel.Rule{First: run[0], Last: run[len(run)-1], Ports: s.deal(ports)})
	}
}

// deal returns the mask of the next port in turn.
func (s *spreader) deal(ports hwmodel.Set) uint64 {
	s.turn++
	for range s.turn % ports.Len() {
		ports = ports.Rest()
	}
	return 1 << ports.First()
}
