package hwmodel

// Kind says what a packet is for. A switch carries all eight values alike.
type Kind uint8

// The kinds that have a meaning.
const (
	Data Kind = iota
	Nack      // answers a dropped speculative packet
)

// Header is what travels beside a packet's first flit.
type Header struct {
	Tag         uint64 // the sender's own; a NACK brings it back
	Budget      uint32 // cycles that a speculative packet may still wait
	Source      uint16
	Destination uint16
	Length      uint16 // flits
	Lane        uint8
	Kind        Kind
	Mark        bool
}

// Packet describes one packet in flight. It holds no payload.
type Packet struct {
	Header
	Created  int64  // when its message was made
	Injected int64  // when its head left the source
	Ref      uint32 // for its owner to find a message or payload by

	port     uint8 // its output at this switch
	deadline int64 // the last cycle in which it may be matched, if speculative
	next     *Packet
	_        uint32 // fills a cache line
}

// Pool recycles packets, so that memory follows the packets in flight. The zero
// value is ready to use.
type Pool struct {
	free *Packet
	made int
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
	p.next = pool.free
	pool.free = p
}

func (pool *Pool) grow() {
	block := make([]Packet, min(max(pool.made, 64), 1<<14))
	pool.made += len(block)
	for i := range block {
		pool.Put(&block[len(block)-1-i])
	}
}
