package unit

import (
	"math/bits"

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
	b := &m.books[p.Lane]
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

// flit books one flit. Its words may be left out if its packet was dropped.
func (m *monitor) flit(in int, words []uint64) {
	r := m.entering[in&63]
	r.sum = foldAll(r.sum, words)
	m.inputs.flit(in)
}

// repay checks and books credits from the next hop.
func (m *monitor) repay(c credit) error {
	m.charge(&m.books[c.lane], int(c.port), -int32(c.flits))
	return m.outputs.repay(c)
}

// checkPins ends a cycle. It holds the outputs to what is due, of which the neighbours then know.
func (m *monitor) checkPins(f pins.Frame, events *Events) error {
	var heads, surplus uint64
	due, credits := m.agenda.at(m.now), &m.returning[m.now&(creditCycles-1)]
	for _, h := range *due {
		r, out := h.packet, h.out&63
		header, tag := m.out.header.Get(f, out), m.out.tag.Get(f, out)
		if header != r.header {
			if events.Marks++; header != r.header|m.markable || int(r.lane) < m.Lanes.Control {
				return broken("output %d sends a packet that is corrupted or out of order: header %#x, where input %d's oldest has %#x", out, header, r.in, r.header)
			}
		}
		if tag != r.tag {
			return broken("output %d sends a packet that is corrupted or out of order: tag %#x, where input %d's oldest has %#x", out, tag, r.in, r.tag)
		}
		m.passing[out] = passage{r, 0, r.length}
		m.outputs.owed[r.lane&15][out] += int32(r.length)
		heads |= bit(out)
	}
	if m.valid |= heads; f[m.out.head.Word] != heads || f[m.out.valid.Word] != m.valid {
		return broken("head is %#x and valid %#x, but packets begin on outputs %#x and pass on %#x", f[m.out.head.Word], f[m.out.valid.Word], heads, m.valid)
	}
	for _, c := range *credits {
		m.inputs.owed[c.lane&15][c.port&63] -= int32(c.flits)
		m.in.addCredit(m.returned, int(c.port), int(c.lane), int(c.flits))
	}
	returned := m.in.credit.Of(m.returned)
	for i, word := range f[m.in.credit.Word:][:len(returned)] {
		surplus, returned[i] = surplus|(word^returned[i]), 0
	}
	if surplus != 0 {
		return broken("credits are not conserved: as {input lane flits}, %v come back for %v", m.in.credits(nil, f), *credits)
	}
	*due, *credits, m.now = (*due)[:0], (*credits)[:0], m.now+1
	for out := range members(m.valid) {
		p := &m.passing[out]
		f.Read(m.flitOut, m.out.data.At(out), m.width)
		p.sum = foldAll(p.sum, m.flitOut)
		if p.left--; p.left > 0 {
			continue
		} else if p.sum != p.record.sum {
			return broken("output %d ends a packet from input %d whose payload is corrupted", out, p.record.in)
		}
		m.valid &^= bit(out)
		p.record.next, m.spare = m.spare, p.record
	}
	return nil
}

func foldAll(sum uint64, words []uint64) uint64 {
	for _, word := range words {
		sum = fold(sum, word)
	}
	return sum
}

// fold adds a word to a running sum, in a way that any change to one word alters.
// Words of zeros, as a NACK has, leave a sum of zero.
func fold(sum, word uint64) uint64 { return bits.RotateLeft64((sum^word)*0x9e3779b97f4a7c15, 29) }
