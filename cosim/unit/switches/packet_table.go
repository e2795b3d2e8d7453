package switches

import (
	"cmp"
	"slices"

	"hwsim/hwmodel"
)

// identity is what a switch must leave alone in a packet.
type identity struct {
	source, destination uint32
	kind                hwmodel.Kind
	tag                 uint64
}

func (id identity) hash() uint64 {
	return fold(fold(0, id.tag), uint64(id.source)<<23|uint64(id.destination)<<3|uint64(id.kind))
}

// flow is what must stay in order.
type flow struct {
	destination uint32
	source      uint32 // only on a circuit
	in, lane    uint8
}

func (f flow) hash() uint64 {
	return fold(0, uint64(f.source)<<30|uint64(f.destination)<<10|uint64(f.in)<<4|uint64(f.lane))
}

// resident is a packet inside a switch.
type resident struct {
	packet   *hwmodel.Packet // nil in a free place
	identity identity
	flow     flow
	ordered  bool
	arrived  int64
	next     [2]*resident // in each of the indices; the first also links free places
}

// The indices of a packetTable.
const (
	byIdentity = iota
	byFlow
)

// packetTable finds packets by identity and by flow, oldest first. Go's maps would take
// longer for that than the RTL takes to switch them.
type packetTable struct {
	all     []resident
	free    *resident
	count   int
	indices [2][]bucket
}

// bucket keeps the residents of one hash in order of arrival.
type bucket struct {
	first *resident
	end   **resident // where the next is to be linked, unless there is none
}

func (t *packetTable) bucket(index int, hash uint64) *bucket {
	return &t.indices[index][hash&uint64(len(t.indices[index])-1)]
}

func (b *bucket) push(index int, r *resident) {
	end := b.end
	if b.first == nil {
		end = &b.first
	}
	r.next[index] = nil
	*end = r
	b.end = &r.next[index]
}

// remove takes out the resident that a link of the bucket leads to.
func (b *bucket) remove(index int, link **resident) {
	*link = (*link).next[index]
	if *link == nil {
		b.end = link
	}
}

func (t *packetTable) add(p *hwmodel.Packet, id identity, f flow, ordered bool, arrived int64) {
	if t.free == nil {
		t.grow()
	}
	r := t.free
	t.free = r.next[0]
	t.count++
	r.packet, r.identity, r.flow, r.ordered, r.arrived = p, id, f, ordered, arrived
	t.bucket(byIdentity, id.hash()).push(byIdentity, r)
	if ordered {
		t.bucket(byFlow, f.hash()).push(byFlow, r)
	}
}

// take removes the oldest packet of an identity that suits, if there is one, and tells whether it
// overtakes one of its flow. If so, the table is of no more use. The resident lasts until the next add.
func (t *packetTable) take(
	id identity, suits func(*hwmodel.Packet) bool,
) (p *hwmodel.Packet, r *resident, overtakes bool) {
	if t.count == 0 {
		return nil, nil, false
	}
	b := t.bucket(byIdentity, id.hash())
	link := &b.first
	for r = *link; r != nil && (r.identity != id || !suits(r.packet)); r = *link {
		link = &r.next[byIdentity]
	}
	if r == nil {
		return nil, nil, false
	}
	b.remove(byIdentity, link)
	p = r.packet
	t.release(r)
	t.count--
	if !r.ordered {
		return p, r, false
	}
	b = t.bucket(byFlow, r.flow.hash())
	link = &b.first
	for (*link).flow != r.flow {
		link = &(*link).next[byFlow]
	}
	overtakes = *link != r
	b.remove(byFlow, link)
	return p, r, overtakes
}

// release makes a place free.
func (t *packetTable) release(r *resident) {
	r.packet = nil
	r.next[0] = t.free
	t.free = r
}

// grow doubles the places, once all are taken.
func (t *packetTable) grow() {
	old := t.all
	places := max(2*len(old), 64)
	*t = packetTable{all: make([]resident, places)}
	for index := range t.indices {
		t.indices[index] = make([]bucket, 4*places)
	}
	for i := range t.all {
		t.release(&t.all[i])
	}
	slices.SortFunc(old, func(a, b resident) int { return cmp.Compare(a.arrived, b.arrived) })
	for _, r := range old {
		t.add(r.packet, r.identity, r.flow, r.ordered, r.arrived)
	}
}
