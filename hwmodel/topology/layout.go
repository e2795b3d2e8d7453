package topology

import "slices"

// layout is the shape of a graph, found from its links and its nodes' numbers alone.
type layout struct {
	nodes      [][]Edge // by switch, the links of its nodes, in order of their numbers
	neighbours [][]int  // by switch, once for each link
	level      []int    // by switch, the hops to the nearest that has nodes
	// ranked lists the switches as a search finds them from one at the rim, such as a
	// mesh's corner. The leaves of a subtree come together.
	ranked []int
	rank   []int // by switch, its place there
}

func newLayout(edges []Edge) (layout, error) {
	switches := 0
	for _, e := range edges {
		switches = max(switches, e.To+1)
		if !e.FromNode {
			switches = max(switches, e.From+1)
		}
	}
	if switches > maxGraphSwitches {
		const tooMany = "its %d switches are past the limit of %d for routes that come from a search"
		return layout{}, tooLarge(tooMany, switches, maxGraphSwitches)
	}
	l := layout{nodes: make([][]Edge, switches), neighbours: make([][]int, switches)}
	var leaves []int // by their first node
	for _, e := range slices.SortedFunc(slices.Values(edges), func(a, b Edge) int { return a.From - b.From }) {
		if !e.FromNode {
			l.addLink(e.From, e.To)
			continue
		}
		if l.nodes[e.To] == nil {
			leaves = append(leaves, e.To)
		}
		l.nodes[e.To] = append(l.nodes[e.To], e)
	}
	_, hops := l.search(0)
	if lost := slices.Index(hops, unreached); lost >= 0 {
		return layout{}, SplitError(lost)
	}

	// The nodes' numbers order the switches as far as they can, and the switches' own do the rest.
	l.sortNeighbours(func(at int) int { return at })
	var upward []int
	upward, l.level = l.search(leaves...)
	places := placesIn(upward)
	l.sortNeighbours(func(at int) int { return places[at] })

	rim := l.farthest(leaves, l.farthest(leaves, leaves[0]))
	l.ranked, _ = l.search(rim)
	l.rank = placesIn(l.ranked)
	return l, nil
}

func (l *layout) addLink(a, b int) {
	l.neighbours[a] = append(l.neighbours[a], b)
	l.neighbours[b] = append(l.neighbours[b], a)
}

// isTree tells whether there are several levels, and every link leads from one to another.
func (l *layout) isTree() bool {
	for at, neighbours := range l.neighbours {
		if slices.ContainsFunc(neighbours, func(other int) bool { return l.level[other] == l.level[at] }) {
			return false
		}
	}
	return len(l.neighbours) > 1
}

// largestPart tells for each switch whether it is in the connected part that has most of some nodes.
func (l *layout) largestPart(nodes [][]Edge) (inside []bool) {
	seen := make([]bool, len(nodes))
	var largest []int
	most := 0
	for start := range nodes {
		if seen[start] || nodes[start] == nil {
			continue
		}
		part, _ := l.search(start)
		count := 0
		for _, at := range part {
			seen[at] = true
			count += len(nodes[at])
		}
		if count > most {
			most, largest = count, part
		}
	}
	inside = make([]bool, len(nodes))
	for _, at := range largest {
		inside[at] = true
	}
	return inside
}

func (l *layout) sortNeighbours(key func(at int) int) {
	for _, neighbours := range l.neighbours {
		slices.SortFunc(neighbours, func(a, b int) int { return key(a) - key(b) })
	}
}

const unreached = -1

// search goes breadth first. It returns the switches as it finds them, and the hops to each.
func (l *layout) search(starts ...int) (found, hops []int) {
	hops = slices.Repeat([]int{unreached}, len(l.neighbours))
	for _, at := range starts {
		hops[at] = 0
	}
	found = slices.Clone(starts)
	for head := 0; head < len(found); head++ {
		for _, next := range l.neighbours[found[head]] {
			if hops[next] == unreached {
				hops[next] = hops[found[head]] + 1
				found = append(found, next)
			}
		}
	}
	return found, hops
}

// farthest returns the first of some switches that are most hops from another.
func (l *layout) farthest(among []int, from int) int {
	_, hops := l.search(from)
	return slices.MaxFunc(among, func(a, b int) int { return hops[a] - hops[b] })
}

// placesIn inverts a permutation.
func placesIn(order []int) []int {
	places := make([]int, len(order))
	for place, at := range order {
		places[at] = place
	}
	return places
}
