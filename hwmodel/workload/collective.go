package workload

import "slices"

// The operations of a Collective.
const (
	AllReduce     = "all-reduce"
	ReduceScatter = "reduce-scatter"
	AllGather     = "all-gather"
	Broadcast     = "broadcast" // from rank 0
)

// The algorithms of a Collective.
const (
	Ring            = "ring"
	HalvingDoubling = "halving-doubling"
	Tree            = "tree"
)

// Algorithms lists those of each operation.
var Algorithms = map[string][]string{
	AllReduce:     {Ring, HalvingDoubling, Tree},
	ReduceScatter: {Ring, HalvingDoubling},
	AllGather:     {Ring, HalvingDoubling},
	Broadcast:     {Ring, Tree},
}

// Collective is an operation among the sources of a group, of which there are two or more.
type Collective struct {
	Operation, Algorithm string
	Ranks                int
	Flits                int // of the whole array
	Chunk                int // flits in which a tree or a broadcast passes it on; 0 leaves that to the algorithm
	Packet               int // flits of one, of which such a chunk is then made

	Repeats int   // at least 1
	Pause   int64 // cycles from a rank's end of one repeat until its start of the next
	Compute int64 // cycles from a step's arrivals until it sends
}

// stage is some steps that are alike. Each waits for a message from all of some ranks, and then sends one to others.
type stage struct {
	steps    int
	from, to []int
	flits    int
}

// strand is stages that a rank goes through in order. Its strands do not wait for each other.
type strand struct {
	tag    int // tells apart the messages that two ranks exchange for different strands
	stages []stage
}

// strands returns all that a rank does in one repeat.
func (c *Collective) strands(rank int) []strand {
	switch {
	case c.Algorithm == Tree:
		return c.trees(rank)
	case c.Algorithm == HalvingDoubling:
		return []strand{{stages: c.halvingDoubling(rank)}}
	case c.Operation == Broadcast:
		return []strand{{stages: c.chain(rank)}}
	}
	return []strand{{stages: c.ring(rank)}}
}

// eachSend visits all stages, once for each rank that they send to.
func (c *Collective) eachSend(visit func(from, to int, s *stage)) {
	for rank := range c.Ranks {
		for _, strand := range c.strands(rank) {
			for i := range strand.stages {
				for _, to := range strand.stages[i].to {
					visit(rank, to, &strand.stages[i])
				}
			}
		}
	}
}

// Sizes counts the messages of one repeat, by their flits.
func (c *Collective) Sizes() map[int]float64 {
	counts := map[int]float64{}
	c.eachSend(func(_, _ int, s *stage) { counts[s.flits] += float64(s.steps) })
	return counts
}

// Bound returns the most flits that any rank sends, or receives, in one repeat. That takes at least as many cycles.
func (c *Collective) Bound() int64 {
	sent, received := make([]int64, c.Ranks), make([]int64, c.Ranks)
	c.eachSend(func(from, to int, s *stage) {
		flits := int64(s.steps) * int64(s.flits)
		sent[from] += flits
		received[to] += flits
	})
	return max(slices.Max(sent), slices.Max(received))
}

// BusFactor returns NCCL's bus bandwidth for an algorithm bandwidth of 1.
func (c *Collective) BusFactor() float64 {
	others := float64(c.Ranks-1) / float64(c.Ranks)
	switch c.Operation {
	case AllReduce:
		return 2 * others
	case Broadcast:
		return 1
	}
	return others
}

// Peers returns the most ranks that one sends to at once.
func (c *Collective) Peers() int {
	if c.Algorithm == Tree {
		return 5 // a parent and two children in one tree, and in the other a parent or, at the root, one child besides
	}
	return 1
}
