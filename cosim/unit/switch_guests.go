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
}

// guests finds packets by identity and by flow, oldest first. Go's maps would take
// longer for that than the RTL takes to switch them.
type guests struct {
	all                []guest // place 0 is unused
	free               []int32
	count              int
	byIdentity, byFlow chains
}

// chains is a hash table of places, in which each bucket keeps them in order of arrival.
type chains struct {
	buckets []struct{ first, last int32 }
	next    []int32 // by place
}

func newChains(places int) chains {
	return chains{make([]struct{ first, last int32 }, 4*places), make([]int32, places)}
}

func (c *chains) bucket(hash uint64) *struct{ first, last int32 } {
	return &c.buckets[hash&uint64(len(c.buckets)-1)]
}

func (c *chains) push(hash uint64, place int32) {
	b := c.bucket(hash)
	if c.next[place] = 0; b.first == 0 {
		b.first = place
	} else {
		c.next[b.last] = place
	}
	b.last = place
}

// pop removes the first place of a bucket that matches, and returns it or 0.
func (c *chains) pop(hash uint64, matches func(place int32) bool) int32 {
	b, before := c.bucket(hash), int32(0)
	for link := &b.first; *link != 0; before, link = *link, &c.next[*link] {
		if place := *link; matches(place) {
			if *link = c.next[place]; *link == 0 {
				b.last = before
			}
			return place
		}
	}
	return 0
}

func (s *guests) add(g guest) {
	if len(s.free) == 0 {
		s.grow()
	}
	place := s.free[len(s.free)-1]
	s.free, s.all[place] = s.free[:len(s.free)-1], g
	if s.byIdentity.push(g.identity.hash(), place); g.ordered {
		s.byFlow.push(g.flow.hash(), place)
	}
	s.count++
}

// take removes the oldest packet of an identity that suits, if there is one, and tells
// whether it overtakes one of its flow. If so, the guests are of no more use.
func (s *guests) take(id identity, suits func(*hwmodel.Packet) bool) (g guest, overtakes bool) {
	if s.count == 0 {
		return g, false
	}
	place := s.byIdentity.pop(id.hash(), func(place int32) bool { return s.all[place].identity == id && suits(s.all[place].packet) })
	if place == 0 {
		return g, false
	}
	g = s.all[place]
	s.all[place].packet, s.free, s.count = nil, append(s.free, place), s.count-1
	return g, g.ordered && place != s.byFlow.pop(g.flow.hash(), func(other int32) bool { return s.all[other].flow == g.flow })
}

// grow doubles the places, once all are taken.
func (s *guests) grow() {
	old, places := s.all[min(len(s.all), 1):], max(2*len(s.all), 64)
	*s = guests{all: make([]guest, places), byIdentity: newChains(places), byFlow: newChains(places)}
	for place := places - 1; place > 0; place-- {
		s.free = append(s.free, int32(place))
	}
	slices.SortFunc(old, func(a, b guest) int { return cmp.Compare(a.came, b.came) })
	for _, g := range old {
		s.add(g)
	}
}
