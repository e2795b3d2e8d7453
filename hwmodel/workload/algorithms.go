package workload

import "math/bits"

// share returns the flits of some of the equal parts of the array.
func (c *Collective) share(some, parts int) int { return divideUp(c.Flits*some, parts) }

func divideUp(a, b int) int { return (a + b - 1) / b }

// ring passes a part of the array to the next rank in each step. An all-reduce goes round twice.
func (c *Collective) ring(rank int) []stage {
	previous, next := []int{(rank + c.Ranks - 1) % c.Ranks}, []int{(rank + 1) % c.Ranks}
	steps, flits := c.Ranks-1, c.share(1, c.Ranks)
	if c.Operation == AllReduce {
		steps *= 2
	}
	stages := []stage{{steps: 1, to: next, flits: flits}}
	if steps > 1 {
		stages = append(stages, stage{steps: steps - 1, from: previous, to: next, flits: flits})
	}
	return append(stages, stage{steps: 1, from: previous})
}

// chain is the ring of a broadcast, which ends at the last rank.
func (c *Collective) chain(rank int) []stage {
	var previous, next []int
	if rank > 0 {
		previous = []int{rank - 1}
	}
	if rank < c.Ranks-1 {
		next = []int{rank + 1}
	}
	return c.pipeline(previous, next, c.Flits, c.Ranks-1)
}

// pipeline passes some flits on in chunks. Unless their size is given, they are so many that filling a pipeline
// of that depth adds a 32nd to the time, but whole packets.
func (c *Collective) pipeline(from, to []int, flits, depth int) (stages []stage) {
	const chunksPerLevel = 32
	chunk := c.Chunk
	if chunk == 0 {
		chunk = c.Packet * max(flits/(chunksPerLevel*depth*c.Packet), 1)
	}
	if flits >= chunk {
		stages = append(stages, stage{steps: flits / chunk, from: from, to: to, flits: chunk})
	}
	if flits%chunk > 0 {
		stages = append(stages, stage{steps: 1, from: from, to: to, flits: flits % chunk})
	}
	return stages
}

// exchanges turns sends and receives, one after the other, into stages.
type exchanges []stage

func (e *exchanges) receive(from int) { *e = append(*e, stage{steps: 1, from: []int{from}}) }

func (e *exchanges) send(to, flits int) {
	if len(*e) == 0 || (*e)[len(*e)-1].to != nil {
		*e = append(*e, stage{steps: 1})
	}
	last := &(*e)[len(*e)-1]
	last.to, last.flits = []int{to}, flits
}

// halvingDoubling works among a power of two of members. So the first ranks form pairs, of which the even
// one hands its data to the odd one, and gets the result last.
func (c *Collective) halvingDoubling(rank int) []stage {
	members := 1 << (bits.Len(uint(c.Ranks)) - 1)
	pairs := c.Ranks - members
	handedOver, result := c.Flits, c.Flits
	switch c.Operation {
	case ReduceScatter:
		result = c.share(1, c.Ranks)
	case AllGather:
		handedOver, result = c.share(1, c.Ranks), c.share(c.Ranks-1, c.Ranks)
	}
	var e exchanges
	switch {
	case rank >= 2*pairs:
		c.swap(&e, rank-pairs, members)
	case rank%2 == 0:
		e.send(rank+1, handedOver)
		e.receive(rank + 1)
	default:
		e.receive(rank - 1)
		c.swap(&e, rank/2, members)
		e.send(rank-1, result)
	}
	return e
}

// swap adds a member's exchanges with those whose numbers differ from its own in one bit.
func (c *Collective) swap(e *exchanges, member, members int) {
	pairs := c.Ranks - members
	// With the member at a distance, it swaps the parts of all whose numbers end as an owner's does, up to that bit.
	with := func(distance, owner int) {
		peer, period := member^distance, 2*distance
		flits := c.share(1, period)
		if c.Operation != AllReduce { // a pair has two ranks' parts
			flits = c.share(members/period+divideUp(pairs-owner%period, period), c.Ranks)
		}
		rank := peer + min(peer+1, pairs)
		e.send(rank, flits)
		e.receive(rank)
	}
	if c.Operation != AllGather {
		for distance := 1; distance < members; distance *= 2 {
			with(distance, member^distance)
		}
	}
	if c.Operation != ReduceScatter {
		for distance := members / 2; distance > 0; distance /= 2 {
			with(distance, member)
		}
	}
}

// trees gives half of the array to each of two binary trees, in which the leaves of one are the inner ranks of the
// other. An all-reduce goes up and then down. A broadcast goes from rank 0 to the roots of trees of the others.
func (c *Collective) trees(rank int) (strands []strand) {
	depth := 4 * bits.Len(uint(c.Ranks)) // up and down, and a link carries a chunk for each of two children
	for tag, flits := range []int{c.Flits - c.Flits/2, c.Flits / 2} {
		add := func(from, to []int) {
			if flits > 0 {
				strands = append(strands, strand{tag, c.pipeline(from, to, flits, depth)})
			}
		}
		t := tree{size: c.Ranks, second: tag == 1}
		if c.Operation == Broadcast {
			t.first, t.size = 1, c.Ranks-1
		}
		if rank < t.first {
			add(nil, []int{t.rankAt(0)})
			continue
		}
		switch parent, children := t.family(rank); {
		case parent == nil && c.Operation == Broadcast:
			add([]int{0}, children)
		case parent == nil:
			add(children, children)
		case c.Operation == Broadcast:
			add(parent, children)
		default:
			add(children, parent)
			add(parent, children)
		}
	}
	return strands
}

// tree is one of the two that NCCL forms of some ranks. Its root is at position 0, and its leaves at the odd ones.
type tree struct {
	first, size int  // of the ranks
	second      bool // it is the mirror image of the first or, for an odd size, that shifted by one
}

func (t tree) rankAt(position int) int { return t.first + t.turn(position, 1) }

// turn maps a position of the first tree to one of this, or with a shift of -1 back.
func (t tree) turn(position, shift int) int {
	switch {
	case !t.second:
		return position
	case t.size%2 == 0:
		return t.size - 1 - position
	}
	return (position + shift + t.size) % t.size
}

// family returns a rank's parent, unless it is the root, and its children.
func (t tree) family(rank int) (parent, children []int) {
	position := t.turn(rank-t.first, -1)
	if position > 0 {
		parent = []int{t.rankAt(t.above(position))}
	}
	for distance := 1; distance < t.size; distance *= 2 {
		for _, child := range [...]int{position - distance, position + distance} {
			if 0 < child && child < t.size && t.above(child) == position {
				children = append(children, t.rankAt(child))
			}
		}
	}
	return parent, children
}

func (t tree) above(position int) int {
	lowest := position & -position
	if parent := (position ^ lowest) | 2*lowest; parent < t.size {
		return parent
	}
	return position ^ lowest
}
