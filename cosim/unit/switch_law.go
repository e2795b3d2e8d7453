package unit

import (
	"math/bits"

	"hwsim/hwmodel"
)

// This half of the monitor holds the switch's neighbours to the link protocol,
// and books what they send.

// framing checks that flits come without gaps, and only in packets.
func (m *monitor) framing(valid, heads uint64) error {
	first := bits.TrailingZeros64
	switch {
	case heads&^valid != 0:
		return unlawful("input %d has head high while valid is low", first(heads&^valid))
	case m.midPacket&^valid != 0:
		return unlawful("input %d leaves a gap in a packet", first(m.midPacket&^valid))
	case m.midPacket&heads != 0:
		return unlawful("input %d starts a packet before the last has ended", first(m.midPacket&heads))
	case valid&^heads&^m.midPacket != 0:
		return unlawful("input %d has a flit outside any packet", first(valid&^heads&^m.midPacket))
	}
	return nil
}

// arrive checks and books a packet, given its header both as on the pins and by fields.
func (m *monitor) arrive(in, out int, header uint64, h *hwmodel.Header, events *Events) error {
	lane, length := int(h.Lane), int(h.Length)
	if lane >= m.lanes {
		return unlawful("input %d sends on lane %d, and the lanes are 0 to %d", in, lane, m.lanes-1)
	}
	b := &m.books[lane]
	credits := m.Buffer - int(b.spent[in&63])
	switch {
	case length < 1 || length > m.MaxPacket:
		return unlawful("input %d sends a packet of %d flits, want 1 to %d", in, length, m.MaxPacket)
	case credits < m.MaxPacket:
		return unlawful("input %d starts a packet on lane %d with %d credits, and needs %d", in, lane, credits, m.MaxPacket)
	case out >= m.Ports:
		return unlawful("input %d sends to address %d, which has no route", in, h.Destination)
	case b.speculative && int(h.Source) >= m.Ports && m.tables.routes.Lookup(h.Source) >= m.Ports:
		return unlawful("input %d sends a speculative packet from address %d, which has no route for a NACK", in, h.Source)
	}
	b.spent[in&63] += int32(length)
	events.FullBuffers += int64(flag(credits-length < m.MaxPacket))

	r := m.spare
	if r == nil {
		r = new(record)
	}
	m.spare = r.next
	r.header, r.tag, r.sum, r.deadline, r.length, r.out = header, h.Tag, 0, m.now+hwmodel.ArrivalDelay+int64(h.Budget), h.Length, uint8(out)
	b.push(in, r)
	m.entering[in&63] = entry{r, length}
	return nil
}

// flit books one flit. Its words may be left out if its packet was dropped.
func (m *monitor) flit(in int, words []uint64) {
	e := &m.entering[in&63]
	for _, word := range words {
		e.sum = fold(e.sum, word)
	}
	e.left--
	m.midPacket = m.midPacket&^bit(in) | -flag(e.left > 0)&bit(in)
}

// repay checks and books credits from the next hop.
func (m *monitor) repay(c credit) error {
	b := &m.books[c.lane]
	owed := &b.owed[c.port&63]
	if int32(c.flits) > *owed {
		return unlawful("output %d gets %d credits for lane %d, and is owed %d", c.port, c.flits, c.lane, *owed)
	}
	*owed -= int32(c.flits)
	m.charge(b, int(c.port), -int32(c.flits))
	return nil
}

// settle ends a cycle: the neighbours now know of what was on the pins in it.
func (m *monitor) settle() {
	due := m.promised(hwmodel.DepartureDelay)
	for _, c := range m.lent {
		m.books[c.lane].owed[c.port&63] += int32(c.flits)
	}
	for _, c := range due.credits {
		m.books[c.lane].spent[c.port&63] -= int32(c.flits)
	}
	due.packets, due.credits, m.lent = due.packets[:0], due.credits[:0], m.lent[:0]
	m.now++
}
