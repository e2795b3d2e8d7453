package topology

import (
	"iter"
	"slices"

	"hwsim/hwmodel"
)

// paths yields leaves, each with every switch's outputs toward it. A leaf may come again with other outputs.
type paths = iter.Seq2[*leaf, []uint64]

// allPaths are the shortest.
func (g *graph) allPaths(yield func(*leaf, []uint64) bool) {
	for i := range g.leaves {
		if !yield(&g.leaves[i], g.leaves[i].nearer) {
			return
		}
	}
}

// preferredPaths keep to the tables' preferred ports.
func (g *graph) preferredPaths(yield func(*leaf, []uint64) bool) {
	tables := g.routeCursors()
	outputs := make([]uint64, len(g.Switches))
	for i := range g.leaves {
		l := &g.leaves[i]
		outputs[l.at] = 0
		for _, address := range l.addresses {
			for _, at := range l.others {
				outputs[at] = tables[at].outputs(address, false)
			}
			if !yield(l, outputs) {
				return
			}
		}
	}
}

// isLarge tells whether following the routes of each node would take long.
func (g *graph) isLarge() bool { return len(g.Nodes)*len(g.Switches) > maxPassVisits }

// routeWithinLanes counts the lanes for all shortest paths, which it narrows if they need too many.
// Then it has the tables written.
func (g *graph) routeWithinLanes(writeTables func()) {
	if g.Rerouted && g.isLarge() && g.isTree() {
		g.ControlLanes, g.DataLanes = g.lanesByValleys()
		writeTables()
		return
	}
	g.DataLanes = g.lanesForData(g.allPaths)
	const mostSpare = 3 // each try takes a pass
	for steps := mostSpare; steps >= g.spareSteps() && g.DataLanes > g.laneLimit(); steps-- {
		g.narrowPaths(steps)
		g.DataLanes = g.lanesForData(g.allPaths)
	}
	writeTables()
	g.ControlLanes = g.DataLanes
	switch {
	case !g.isLarge() && (g.DataLanes > 1 || g.NACKsApart):
		g.ControlLanes = g.lanesFromAll(g.preferredPaths)
	case g.NACKsApart || g.waypoints > 0:
		g.ControlLanes = g.lanesFromAll(g.allPaths)
	}
}

// laneLimit returns how many lanes a class may take for the sake of more paths.
func (g *graph) laneLimit() int {
	switch {
	case g.frugal:
		return 1
	case g.Rerouted:
		return 5 // SRP has two such classes, and its two of control packets, which keep to one path, need fewer
	}
	return hwmodel.MaxLanes
}

// lanesFromAll returns those that a class needs if its packets begin at every switch, as NACKs may.
func (g *graph) lanesFromAll(routes paths) int { return g.newWaits(true).lanesWith(routes) }

// lanesForData returns those that the nodes' packets need, with any detours.
func (g *graph) lanesForData(routes paths) int {
	w := g.newWaits(!g.NACKsApart)
	if g.waypoints > 0 {
		w.addDetours(routes)
	}
	return w.lanesWith(routes)
}

// waits records which outputs the packets on each link may want next, by the steps that they have taken.
type waits struct {
	*graph
	wanted [hwmodel.MaxLanes][]uint64 // by steps, of which the last stands for any more, and then by link
	starts []arrival                  // by switch, of the packets that begin there, or go on from a detour
	worst  []arrival                  // by switch, of the routes at hand
}

// arrival tells whether packets reach a switch, and after how many bends at most.
type arrival struct {
	reached bool
	bends   bends
}

// newWaits lets packets begin at the switches that have nodes, or at all.
func (g *graph) newWaits(fromAll bool) *waits {
	w := &waits{graph: g, starts: make([]arrival, len(g.Switches)), worst: make([]arrival, len(g.Switches))}
	for steps := range w.wanted {
		w.wanted[steps] = make([]uint64, len(g.peers))
	}
	for at := range w.starts {
		w.starts[at].reached = fromAll || g.nodes[at] != nil
	}
	return w
}

// lanesWith adds the routes to all nodes, and returns the lanes that are then needed.
func (w *waits) lanesWith(routes paths) int {
	for l, outputs := range routes {
		if w.nodes[l.at] != nil {
			w.add(l, outputs, outputs)
		}
	}
	return w.fewestLanes()
}

// add follows the routes to a leaf by each switch's outputs. A packet that reaches a switch may want its onward ports.
func (w *waits) add(l *leaf, outputs, onward []uint64) {
	copy(w.worst, w.starts)
	for _, from := range slices.Backward(l.others) {
		here := w.worst[from]
		if !here.reached {
			continue
		}
		for port := range portsOf(outputs[from]) {
			link := int(from)*w.Ports + port
			to := int(w.peers[link])
			taken := w.extend(here.bends, int(from), to)
			w.worst[to] = arrival{true, max(w.worst[to].bends, taken)}
			w.wanted[min(taken.steps(), hwmodel.MaxLanes-1)][link] |= onward[to]
		}
	}
}

// addDetours follows the routes to the waypoints, from which a packet may go on by any link.
// One to a dragonfly's group heads for its first switch, and ends at any.
func (w *waits) addDetours(routes paths) {
	after := slices.Clone(w.starts)
	toward, onward := make([]uint64, len(w.Switches)), make([]uint64, len(w.Switches))
	switches := max(w.groups.switches, 1) // of a waypoint
	for l, outputs := range routes {
		if !w.isWaypoint(l.at) {
			break
		}
		if l.at%switches != 0 {
			continue
		}
		copy(toward, outputs)
		copy(onward, outputs)
		for at := l.at; at < l.at+switches; at++ {
			toward[at], onward[at] = 0, w.Switches[at].portsToSwitches()
		}
		w.add(l, toward, onward)
		for at := l.at; at < l.at+switches; at++ {
			after[at] = arrival{true, max(after[at].bends, w.worst[at].bends)}
		}
	}
	w.starts = after
}

func (s *Switch) portsToSwitches() (ports uint64) {
	for port, peer := range s.Peers {
		if peer.IsSwitch() {
			ports |= 1 << port
		}
	}
	return ports
}

// fewestLanes returns those that leave no cycle in the top one, or more than a link has if no number will do.
func (w *waits) fewestLanes() int {
	top := make([]uint64, len(w.peers))
	for lane, wanted := range slices.Backward(w.wanted[:]) {
		for link := range top {
			top[link] |= wanted[link]
		}
		if w.cyclic(top) {
			return lane + 2
		}
	}
	return 1
}

// cyclic tells whether links that each want some outputs of the next switch wait for each other.
// It takes away those that none waits for, until there are no more.
func (w *waits) cyclic(wanted []uint64) bool {
	waiting := make([]int32, len(wanted))
	for link, outputs := range wanted {
		for port := range portsOf(outputs) {
			waiting[int(w.peers[link])*w.Ports+port]++
		}
	}
	var free []int
	for link, outputs := range wanted {
		if outputs != 0 && waiting[link] == 0 {
			free = append(free, link)
		}
	}
	for i := 0; i < len(free); i++ {
		for port := range portsOf(wanted[free[i]]) {
			next := int(w.peers[free[i]])*w.Ports + port
			waiting[next]--
			if waiting[next] == 0 {
				free = append(free, next)
			}
		}
	}
	return slices.Max(waiting) > 0
}
