package topology

import (
	"slices"

	"hwsim/hwmodel"
)

// stepAtPeaks makes a packet move up a lane at a peak: a switch that ranks after both its
// neighbours on the path. Any cycle has a peak, so only a class's top lane can hold a cycle of waits.
func (g *graph) stepAtPeaks() {
	g.stepAt(func(at, in, out int) bool {
		from := g.peer(at, in)
		return from != noSwitch && g.rank[at] > max(g.rank[from], g.rank[g.peer(at, out)])
	})
}

// bends counts how often a path changes between rising and falling in rank. It is odd if
// the end at which the path grows ranks after its neighbour, and half of it is the number of peaks.
type bends uint16

func (b bends) steps() int { return int(b / 2) }

// extend returns the bends of a path that grows from the switch at one of its ends to a further one.
func (g *graph) extend(b bends, end, further int) bends {
	if g.rank[further] > g.rank[end] {
		return b | 1
	}
	return b + b&1
}

// waits records which outputs the packets on each link may want next, by the steps that they have taken.
type waits struct {
	*graph
	wanted [hwmodel.MaxLanes][]uint64 // by steps, of which the last stands for any more, and then by link
	most   []bends                    // by switch, of the routes at hand that reach it
}

func (g *graph) newWaits() *waits {
	w := &waits{graph: g, most: make([]bends, len(g.Switches))}
	for steps := range w.wanted {
		w.wanted[steps] = make([]uint64, len(g.peers))
	}
	return w
}

// add follows the routes to a leaf by each switch's outputs. They begin at every switch, as a NACK may.
func (w *waits) add(l *leaf, outputs []uint64) {
	clear(w.most)
	for _, from := range slices.Backward(l.others) {
		for port := range portsOf(outputs[from]) {
			link := int(from)*w.Ports + port
			to := int(w.peers[link])
			taken := w.extend(w.most[from], int(from), to)
			w.most[to] = max(w.most[to], taken)
			w.wanted[min(taken.steps(), hwmodel.MaxLanes-1)][link] |= outputs[to]
		}
	}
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

// lanesForAllPaths returns those that a class needs if it may take any shortest path.
func (g *graph) lanesForAllPaths() int {
	w := g.newWaits()
	for i := range g.leaves {
		w.add(&g.leaves[i], g.leaves[i].nearer)
	}
	return w.fewestLanes()
}

// lanesForPreferredPorts returns those that a class needs if it keeps to the tables' preferred ports.
func (g *graph) lanesForPreferredPorts() int {
	w, tables := g.newWaits(), g.routeCursors()
	outputs := make([]uint64, len(g.Switches))
	for i := range g.leaves {
		l := &g.leaves[i]
		outputs[l.at] = 0
		for _, address := range l.addresses {
			for _, at := range l.others {
				outputs[at] = tables[at].outputs(address, false)
			}
			w.add(l, outputs)
		}
	}
	return w.fewestLanes()
}
