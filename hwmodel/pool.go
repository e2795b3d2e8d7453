package hwmodel

import "iter"

// Pool recycles packets, so that memory follows the packets in flight. The zero
// value is ready to use. Units that share one must run in turn, and so share their scratch space.
type Pool struct {
	Departures
	free   *Packet
	blocks [][]Packet

	switches uint16           // how many have been made
	requests Requests         // of the class that is being matched
	refusals perPort[refusal] // of a pipelined switch's matching
	merged   portSets         // its requesters, if it has several sources
}

// Get returns a packet whose fields the caller must set.
func (pool *Pool) Get() *Packet {
	if pool.free == nil {
		pool.grow()
	}
	p := pool.free
	pool.free = p.next
	return p
}

// Put takes a packet back.
func (pool *Pool) Put(p *Packet) {
	p.Length = 0 // which tells InUse that it is free
	p.next = pool.free
	pool.free = p
}

// InUse yields the packets that have not come back.
func (pool *Pool) InUse() iter.Seq[*Packet] {
	return func(yield func(*Packet) bool) {
		for _, block := range pool.blocks {
			for i := range block {
				if block[i].Length != 0 && !yield(&block[i]) {
					return
				}
			}
		}
	}
}

func (pool *Pool) grow() {
	block := make([]Packet, 64<<min(len(pool.blocks), 8))
	pool.blocks = append(pool.blocks, block)
	for i := range block {
		pool.Put(&block[len(block)-1-i])
	}
}
