package axis

import (
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// anyPacket is newPacket, but now and then for no output, for several, or to be dropped, if that is enabled.
func (s *stimulus) anyPacket(input int, outputs []int, length int) *packet {
	p := s.address(input, outputs[s.draws.Below(len(outputs))])
	switch {
	case s.wants(unroutable, 8):
		p.traits.add(unroutable)
	case s.wants(multicast, 2):
		chosen := s.draws.Uint64()
		if s.draws.OneIn(4) {
			chosen = all
		}
		p.copyTo(chosen & s.outputsOf[input])
	}
	if s.wants(marked, 8) {
		p.traits.add(marked)
	}
	if s.wants(oversize, 8+s.Drop.LongerThan/8) {
		excess := 1 + s.draws.Below(2)*s.draws.Below(2*s.Drop.LongerThan)
		return s.tooLong(p, s.Drop.LongerThan+excess)
	}
	return s.withAnyWords(p, length)
}

// tooLong gives a packet a length for which it must be dropped, or as much of that as its header can count.
func (s *stimulus) tooLong(p *packet, length int) *packet {
	p.traits.add(oversize)
	return s.withAnyWords(p, min(length, s.LongestCounted()))
}

// toAll returns a packet for an output, and for every other that its input reaches.
func (s *stimulus) toAll(input, output, length int) *packet {
	p := s.address(input, output)
	p.copyTo(s.outputsOf[input])
	return s.withAnyWords(p, length)
}

// address returns a packet without beats.
func (s *stimulus) address(input, output int) *packet {
	p := &s.packets.take(1, 32)[0]
	p.from, p.to, p.created = input, output, -1
	if s.broadcast {
		p.copyTo(s.outputsOf[input])
	}
	return p
}

// copyTo has a packet go to some outputs besides its own.
func (p *packet) copyTo(outputs uint64) {
	p.also = outputs &^ (1 << p.to)
	if p.also != 0 {
		p.traits.add(multicast)
	}
}

// route gives a packet its tdest.
func (s *stimulus) route(p *packet) {
	if p.traits.has(unroutable) {
		p.to, p.tdest = Dropped, s.drawUnroutable()
		if s.Unroutable != Dropped {
			p.to = s.onLaneOf(p.from, s.Unroutable)
		}
	} else {
		p.tdest = s.drawRoute(s.link(p.to))
	}
	for output := range members(p.also) {
		p.tdest |= s.Routes[s.link(output)][0]
	}
	if s.OutputDest == Same {
		p.tdest |= s.dest.of(p.beats.At(0))[0] & hwmodel.Mask(s.Shift)
	}
}

// drawRoute returns a tdest that leads to an output link.
func (s *stimulus) drawRoute(link int) uint64 {
	routes := s.Routes[link]
	if len(routes) == 1 {
		return routes[0]
	}
	return routes[s.draws.Below(len(routes))]
}

// drawUnroutable often returns a tdest one bit away from a route, which a decoder may take for it.
func (s *stimulus) drawUnroutable() uint64 {
	if s.Multicast {
		return 0
	}
	width := min(s.RouteBits(), 64)
	for {
		tdest := s.draws.Uint64() & hwmodel.Mask(width)
		if s.draws.OneIn(2) {
			tdest = s.drawRoute(s.draws.Below(len(s.Routes))) ^ 1<<s.draws.Below(width)
		}
		if !s.routable(tdest) {
			return tdest &^ hwmodel.Mask(s.Shift)
		}
	}
}

// writeHeader puts a packet's route and length into its first beat, and keeps the lanes that hold them.
func (s *stimulus) writeHeader(p *packet) {
	first := p.beats.At(0)
	putBits(first, s.Route, p.tdest)
	putBits(first, s.Length, uint64(p.length()-1+s.LengthExtra))
	for i, kept := range s.headerLanes {
		first[i] |= kept
	}
}

// putBits replaces some of the bits of a field's words.
func putBits(words pins.Frame, place Bits, value uint64) {
	for i := range place.Count {
		word, bit := (place.Low+i)/64, (place.Low+i)%64
		words[word] = words[word]&^(1<<bit) | value>>i&1<<bit
	}
}

// mark sets the bit that has a packet dropped, or that spares it.
func (s *stimulus) mark(p *packet) {
	value := s.Drop.MarkValue
	if !p.traits.has(marked) {
		value ^= 1
	}
	first := 0
	if p.traits.has(withUserByBeat) {
		first = p.length() - 1
	}
	for index := first; index < p.length(); index++ {
		putBits(s.user.of(p.beats.At(index)), s.Drop.Mark, value)
	}
}

// copyFor returns what must leave another output of a multicast packet.
func (b *scoreboard) copyFor(p *packet, output int) *packet {
	c := *p
	c.to, c.also, c.copies = output, 0, nil
	if b.OutputDest == OutputNumber {
		c.beats.Words = slices.Clone(p.beats.Words)
		for index := range c.length() {
			putNumber(b.dest.of(c.beats.At(index)), 0, uint64(b.link(output)))
		}
	}
	return &c
}

func (r *run) sendUnroutable() {
	if r.Unroutable != Unknown && r.HasUnroutable() {
		r.introduce(unroutable)
	}
}

func (r *run) sendMulticast() {
	if r.Multicast && !r.broadcasts() && slices.ContainsFunc(r.stimulus.outputsOf, several) {
		r.introduce(multicast)
	}
}
