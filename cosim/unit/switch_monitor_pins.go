package unit

import (
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// passage is a packet on its way out.
type passage struct {
	record *record
	sum    uint64
	left   uint16
}

// arrive checks and books a packet that has been routed, given its header as it will leave.
func (m *monitor) arrive(in, out int, header uint64, p *hwmodel.Packet, events *Events) error {
	if err := m.inputs.start(in, &p.Header); err != nil {
		return err
	}
	b := m.books[p.Lane&15]
	if out >= m.Ports {
		return m.inputs.breach(in, "sends to address %d, which has no route", p.Destination)
	} else if b.speculative && int(p.Source) >= m.Ports {
		if back, _ := m.registers.Routes.Lookup(p.Source); back >= m.Ports {
			return m.inputs.breach(in, "sends a speculative packet from address %d, which has no route for a NACK", p.Source)
		}
	}
	events.FullBuffers += int64(flag(m.inputs.full(in, p.Lane)))

	r := m.spare
	if r == nil {
		r = new(record)
	}
	m.spare = r.next
	r.header, r.tag, r.sum, r.deadline, r.length, r.out = header, p.Tag, 0, m.now+hwmodel.ArrivalDelay+int64(p.Budget), p.Length, uint8(out)
	b.push(in, r)
	m.entering[in&63] = r
	return nil
}

// repay checks and books credits from the next hop.
func (m *monitor) repay(c credit) error {
	m.charge(m.books[c.lane&15], int(c.port), -int32(c.flits))
	return m.outputs.repay(c)
}

// checkPins ends a cycle. It holds the outputs to what is due, of which the neighbours then know.
func (m *monitor) checkPins(f pins.Frame, events *Events) error {
	due := m.agenda.at(m.now)
	heads := due.outputs
	if due.outputs, m.valid = 0, m.valid|heads; f[m.out.head.Word] != heads || f[m.out.valid.Word] != m.valid {
		return broken("head is %#x and valid %#x, but packets begin on outputs %#x and pass on %#x", f[m.out.head.Word], f[m.out.valid.Word], heads, m.valid)
	}
	for ; heads != 0; heads &= heads - 1 {
		out := lowest(heads)
		r, link := due.packets[out], &m.out.ports[out]
		if header := link.header.Get(f); header != r.header {
			if events.Marks++; header != r.header|m.markable || int(r.lane) < m.Lanes.Control {
				return r.differs("header", header, r.header)
			}
		}
		if tag := link.tag.Get(f); tag != r.tag {
			return r.differs("tag", tag, r.tag)
		}
		m.passing[out] = passage{r, 0, r.length}
		m.outputs.owed[r.lane&15][out] += int32(r.length)
	}
	if err := m.checkCredits(f); err != nil {
		return err
	}
	m.now++
	return m.checkPayloads(f)
}

func (r *record) differs(what string, got, want uint64) error {
	return broken("output %d sends a packet that is corrupted or out of order: %s %#x, where input %d's oldest has %#x", r.out, what, got, r.in, want)
}

// checkCredits holds the credit pins to exactly those that are due.
func (m *monitor) checkCredits(f pins.Frame) error {
	due := &m.returning[m.now&(creditCycles-1)]
	for _, c := range *due {
		m.inputs.owed[c.lane&15][c.port&63] -= int32(c.flits)
		m.in.addCredit(m.returned, c)
	}
	var surplus uint64
	want := m.creditPins
	for i, word := range f[m.in.credit.Word:][:len(want)] {
		surplus, want[i] = surplus|(word^want[i]), 0
	}
	if surplus != 0 {
		return broken("credits are not conserved: as {input lane flits}, %v come back for %v", slices.Collect(m.in.credits(f)), *due)
	}
	*due = (*due)[:0]
	return nil
}

// checkPayloads sums the flits that leave, and compares each packet's sum at its tail.
func (m *monitor) checkPayloads(f pins.Frame) error {
	for rest := m.valid; rest != 0; rest &= rest - 1 {
		out := lowest(rest)
		p, data := &m.passing[out], m.out.ports[out].data
		for i := range data {
			p.sum = fold(p.sum, data[i].Get(f))
		}
		if p.left--; p.left > 0 {
			continue
		} else if p.sum != p.record.sum {
			return broken("output %d ends a packet from input %d whose payload is corrupted", p.record.out, p.record.in)
		}
		m.valid &^= bit(out)
		p.record.next, m.spare = m.spare, p.record
	}
	return nil
}

// fold adds a word to a running sum, in a way that any change to one word alters.
// Words of zeros, as a NACK has, leave a sum of zero.
func fold(sum, word uint64) uint64 { return bits.RotateLeft64((sum^word)*0x9e3779b97f4a7c15, 29) }
