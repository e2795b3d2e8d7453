package topology

import "slices"

// keepDimensionOrder narrows the paths to those that finish one dimension before the next, if the
// graph is a grid with as many nodes on every switch: a mesh, a torus, a hypercube or another product.
// No routes load a grid more evenly. Others that load it as evenly make many more turns, by which
// one full link holds up all the rest, so that past saturation they carry far less.
func (g *graph) keepDimensionOrder() {
	if slices.ContainsFunc(g.nodes, func(nodes []Edge) bool { return len(nodes) != len(g.nodes[0]) }) {
		return
	}
	dimensions := g.findDimensions()
	if dimensions == nil {
		return
	}
	for _, l := range g.leaves {
		for at, nearer := range l.nearer {
			for _, ports := range dimensions[at] {
				if nearer&ports != 0 {
					l.nearer[at] = nearer & ports
					break
				}
			}
		}
	}
}

// findDimensions returns each switch's ports by dimension, or nil if the graph is no grid.
// Two links that meet lie in different dimensions only if they are sides of one square,
// and a square's opposite sides lie in the same.
func (g *graph) findDimensions() [][]uint64 {
	c := newLinkClasses(g.neighbours)
	for at, neighbours := range g.neighbours {
		for i, a := range neighbours {
			for _, b := range neighbours[:i] {
				if corner, ok := c.fourthCorner(at, a, b); ok {
					c.merge(c.of(at, a), c.of(b, corner))
					c.merge(c.of(at, b), c.of(a, corner))
				} else {
					c.merge(c.of(at, a), c.of(at, b))
				}
			}
		}
		if len(c.around(at)) < 2 {
			return nil
		}
	}
	order := c.around(g.ranked[0])
	size := 1
	for _, class := range order {
		size *= c.reach(g.ranked[0], class)
	}
	if size != len(g.Switches) {
		return nil
	}
	dimensions := make([][]uint64, len(g.Switches))
	for at := range dimensions {
		dimensions[at] = make([]uint64, len(order))
		for port, peer := range g.Switches[at].Peers {
			if !peer.IsSwitch() {
				continue
			}
			dimension := slices.Index(order, c.of(at, peer.Index))
			if dimension < 0 {
				return nil
			}
			dimensions[at][dimension] |= 1 << port
		}
	}
	return dimensions
}

// linkClasses is a union-find of the pairs of switches that are linked.
type linkClasses struct {
	neighbours [][]int
	parents    []int32 // by pair; 0 if it has no link, as switch 0 has none to itself
}

func newLinkClasses(neighbours [][]int) *linkClasses {
	c := &linkClasses{neighbours, make([]int32, len(neighbours)*len(neighbours))}
	for at := range neighbours {
		for _, other := range neighbours[at] {
			c.parents[c.pair(at, other)] = c.pair(at, other)
		}
	}
	return c
}

func (c *linkClasses) pair(a, b int) int32 { return int32(min(a, b)*len(c.neighbours) + max(a, b)) }

func (c *linkClasses) linked(a, b int) bool { return c.parents[c.pair(a, b)] != 0 }

// of returns the class of a link.
func (c *linkClasses) of(a, b int) int32 {
	class := c.pair(a, b)
	for c.parents[class] != class {
		c.parents[class] = c.parents[c.parents[class]]
		class = c.parents[class]
	}
	return class
}

func (c *linkClasses) merge(a, b int32) { c.parents[max(a, b)] = min(a, b) }

// around returns the classes of a switch's links.
func (c *linkClasses) around(at int) (classes []int32) {
	for _, other := range c.neighbours[at] {
		if class := c.of(at, other); !slices.Contains(classes, class) {
			classes = append(classes, class)
		}
	}
	return classes
}

// reach counts the switches that the links of a class join to one, and that one.
func (c *linkClasses) reach(start int, class int32) int {
	found := []int{start}
	for head := 0; head < len(found); head++ {
		for _, next := range c.neighbours[found[head]] {
			if c.of(found[head], next) == class && !slices.Contains(found, next) {
				found = append(found, next)
			}
		}
	}
	return len(found)
}

// fourthCorner finds the switch that makes a square with one and two of its neighbours,
// if there is just one, and the square has no diagonal.
func (c *linkClasses) fourthCorner(at, a, b int) (corner int, ok bool) {
	if a == b || c.linked(a, b) {
		return 0, false
	}
	for _, other := range c.neighbours[a] {
		if other == at || !c.linked(other, b) {
			continue
		}
		if ok && other != corner || c.linked(other, at) {
			return 0, false
		}
		corner, ok = other, true
	}
	return corner, ok
}
