package unit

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

// guest is a packet inside a switch.
type guest struct {
	packet   *hwmodel.Packet // nil in a free place
	identity identity
	flow     flow
	ordered  bool
	came     int64
	next     [2]*guest // in each of the tables; the first also links free places
}

// The tables of guests.
const (
	byIdentity = iota
	byFlow
)

// guests finds packets by identity and by flow, oldest first. Go's maps would take
// longer for that than the RTL takes to switch them.
type guests struct {
	all    []guest
	free   *guest
	count  int
	tables [2][]bucket
}

// bucket keeps the guests of one hash in order of arrival.
type bucket struct {
	first *guest
	end   **guest // where the next is to be linked, unless there is none
}

func (s *guests) bucket(table int, hash uint64) *bucket {
	return &s.tables[table][hash&uint64(len(s.tables[table])-1)]
}

func (b *bucket) push(table int, g *guest) {
	end := b.end
	if b.first == nil {
		end = &b.first
	}
	g.next[table], *end, b.end = nil, g, &g.next[table]
}

// remove takes out the guest that a link of the bucket leads to.
func (b *bucket) remove(table int, link **guest) {
	if *link = (*link).next[table]; *link == nil {
		b.end = link
	}
}

func (s *guests) add(p *hwmodel.Packet, id identity, f flow, ordered bool, came int64) {
	if s.free == nil {
		s.grow()
	}
	g := s.free
	s.free, s.count = g.next[0], s.count+1
	g.packet, g.identity, g.flow, g.ordered, g.came = p, id, f, ordered, came
	if s.bucket(byIdentity, id.hash()).push(byIdentity, g); ordered {
		s.bucket(byFlow, f.hash()).push(byFlow, g)
	}
}

// take removes the oldest packet of an identity that suits, if there is one, and tells whether it
// overtakes one of its flow. If so, the guests are of no more use. Its guest lasts until the next add.
func (s *guests) take(id identity, suits func(*hwmodel.Packet) bool) (p *hwmodel.Packet, g *guest, overtakes bool) {
	if s.count == 0 {
		return nil, nil, false
	}
	b := s.bucket(byIdentity, id.hash())
	link := &b.first
	for g = *link; g != nil && (g.identity != id || !suits(g.packet)); g = *link {
		link = &g.next[byIdentity]
	}
	if g == nil {
		return nil, nil, false
	}
	b.remove(byIdentity, link)
	p, g.packet, g.next[0], s.free, s.count = g.packet, nil, s.free, g, s.count-1
	if !g.ordered {
		return p, g, false
	}
	b = s.bucket(byFlow, g.flow.hash())
	for link = &b.first; (*link).flow != g.flow; {
		link = &(*link).next[byFlow]
	}
	overtakes = *link != g
	b.remove(byFlow, link)
	return p, g, overtakes
}

// grow doubles the places, once all are taken.
func (s *guests) grow() {
	old, places := s.all, max(2*len(s.all), 64)
	*s = guests{all: make([]guest, places), tables: [2][]bucket{make([]bucket, 4*places), make([]bucket, 4*places)}}
	for i := range s.all {
		s.all[i].next[0], s.free = s.free, &s.all[i]
	}
	slices.SortFunc(old, func(a, b guest) int { return cmp.Compare(a.came, b.came) })
	for _, g := range old {
		s.add(g.packet, g.identity, g.flow, g.ordered, g.came)
	}
}
