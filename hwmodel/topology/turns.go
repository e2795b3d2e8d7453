package topology

import (
	"math"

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

// bendLimit keeps the routes to one leaf within some steps of the shortest paths that have fewest bends.
type bendLimit struct {
	*graph
	taken, fewest []bends // by switch: the most on its routes, and the fewest on any shortest path
	spare         bends
}

// spareSteps returns how many more lanes a route may always use than the shortest path that needs fewest.
func (g *graph) spareSteps() int {
	if g.frugal {
		return 0
	}
	return 1
}

func (g *graph) newBendLimit(steps int) bendLimit {
	return bendLimit{g, make([]bends, len(g.Switches)), make([]bends, len(g.Switches)), bends(2 * steps)}
}

// allowedPorts returns those that lead nearer without too many steps. It takes the switches from the nearest on.
// There is always one, since the next switch on the path of fewest bends has kept within the limit too.
func (b *bendLimit) allowedPorts(l *leaf, at int) (allowed hwmodel.Set) {
	fewest, most := bends(math.MaxUint16), bends(0)
	for port := range portsOf(l.nearer[at]) {
		next := b.peer(at, port)
		fewest = min(fewest, b.extend(b.fewest[next], next, at))
		most = max(most, b.extend(b.taken[next], next, at))
	}
	b.fewest[at] = fewest
	if most <= fewest+b.spare {
		return hwmodel.Set(l.nearer[at])
	}
	for port := range portsOf(l.nearer[at]) {
		next := b.peer(at, port)
		if b.extend(b.taken[next], next, at) <= fewest+b.spare {
			allowed.Add(port)
		}
	}
	return allowed
}

// narrowPaths leaves out those with many bends, such as a grid's zigzags.
func (g *graph) narrowPaths(steps int) {
	b := g.newBendLimit(steps)
	for i := range g.leaves {
		l := &g.leaves[i]
		clear(b.taken)
		clear(b.fewest)
		for _, at := range l.others {
			l.nearer[at] = uint64(b.allowedPorts(l, int(at)))
			for port := range portsOf(l.nearer[at]) {
				next := g.peer(int(at), port)
				b.taken[at] = max(b.taken[at], g.extend(b.taken[next], next, int(at)))
			}
		}
	}
}
