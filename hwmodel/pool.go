package hwmodel

import "iter"

// Pool recycles packets, so that memory follows the packets in flight. The zero
// value is ready to use. Units that share one must run in turn, and so share their scratch space.
type Pool struct {
	Departures
	free   *Packet
	blocks [][]Packet

	switches uint16   // that have been made
	soon     []*Queue // for Prefetch
	requests Requests
	merged   [MaxPorts]uint64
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
	p.Length, p.next = 0, pool.free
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
