package switches

import (
	"fmt"
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
)

// leaving is a packet on its way out.
type leaving struct {
	entry *entry
	sum   uint64 // of the payload so far
	left  uint16 // flits
}

// arrive checks and queues a packet that has been routed, given its header as it will leave.
func (b *scoreboard) arrive(in, out int, header uint64, p *hwmodel.Packet) error {
	if err := b.inputs.Start(in, &p.Header); err != nil {
		return err
	}
	if out >= b.Ports {
		return b.inputs.Violation(in, "sends to address %d, which has no route", p.Destination)
	}
	l := b.lanes[p.Lane&15]
	if l.speculative && int(p.Source) >= b.Ports && !b.hasRoute(p.Source) {
		return b.inputs.Violation(in, "sends a speculative packet from address %d, which has no route for a NACK", p.Source)
	}
	b.events.FullBuffers += int64(unit.Bit(b.inputs.Full(in, p.Lane)))

	e := b.spare
	if e == nil {
		e = new(entry)
	}
	b.spare = e.next
	e.header, e.tag, e.length = header, p.Tag, p.Length
	e.sum = 0
	e.deadline = b.now + hwmodel.ArrivalDelay + int64(p.Budget)
	e.out = uint8(out)
	if l.speculative && b.Pipelined {
		back, _ := b.registers.Routes.Lookup(p.Source)
		e.back = uint8(back)
	}
	l.push(in, e)
	b.entering[in&63] = e
	return nil
}

func (b *scoreboard) hasRoute(address uint32) bool {
	port, _ := b.registers.Routes.Lookup(address)
	return port < b.Ports
}

// repay checks and takes credits from the next hop.
func (b *scoreboard) repay(c link.Credit) error {
	b.charge(b.lanes[c.Lane&15], int(c.Port), -int32(c.Flits))
	return b.outputs.Repay(c)
}

// checkPins ends a cycle. It holds the outputs to what is due, of which the neighbours then know.
func (b *scoreboard) checkPins(f pins.Frame) error {
	due := b.agenda.at(b.now)
	heads := due.outputs
	due.outputs = 0
	b.valid |= heads
	if head, valid := f[b.Out.Head.Word], f[b.Out.Valid.Word]; head != heads || valid != b.valid {
		const format = "head is %#x and valid %#x, but packets begin on outputs %#x and pass on %#x"
		return fmt.Errorf(format, head, valid, heads, b.valid)
	}
	for ; heads != 0; heads &= heads - 1 {
		out := mask.Lowest(heads)
		e, at := due.packets[out], &b.Out.Ports[out]
		if header := at.Header.Get(f); header != e.header {
			b.events.Marks++
			if header != e.header|b.markBit || int(e.lane) < b.Lanes.Control {
				return e.differs("header", header, e.header)
			}
		}
		if tag := at.Tag.Get(f); tag != e.tag {
			return e.differs("tag", tag, e.tag)
		}
		b.leaving[out] = leaving{entry: e, left: e.length}
		b.outputs.Charge(out, e.lane, e.length)
	}
	if err := b.checkCredits(f); err != nil {
		return err
	}
	b.now++
	return b.checkPayloads(f)
}

func (e *entry) differs(what string, got, want uint64) error {
	const format = "output %d sends a packet that is corrupted or out of order: %s %#x, where input %d's oldest has %#x"
	return fmt.Errorf(format, e.out, what, got, e.in, want)
}

// checkCredits holds the credit pins to exactly those that are due.
func (b *scoreboard) checkCredits(f pins.Frame) error {
	due := &b.creditsDue[b.now&(creditCycles-1)]
	for _, c := range *due {
		b.inputs.Refund(c)
		b.In.AddCredit(b.expected, c)
	}
	var difference uint64
	want := b.expectedCredits
	for i, word := range f[b.In.Credit.Word:][:len(want)] {
		difference |= word ^ want[i]
		want[i] = 0
	}
	if difference != 0 {
		got := slices.Collect(b.In.Credits(f))
		return fmt.Errorf("credits are not conserved: as {input lane flits}, %v come back for %v", got, *due)
	}
	*due = (*due)[:0]
	return nil
}

// checkPayloads sums the flits that leave, and compares each packet's sum at its tail.
func (b *scoreboard) checkPayloads(f pins.Frame) error {
	for rest := b.valid; rest != 0; rest &= rest - 1 {
		out := mask.Lowest(rest)
		p, data := &b.leaving[out], b.Out.Ports[out].Data
		for i := range data {
			p.sum = fold(p.sum, data[i].Get(f))
		}
		p.left--
		if p.left > 0 {
			continue
		}
		e := p.entry
		if p.sum != e.sum {
			return fmt.Errorf("output %d ends a packet from input %d whose payload is corrupted", e.out, e.in)
		}
		b.valid &^= mask.Of(out)
		e.next = b.spare
		b.spare = e
	}
	return nil
}

// fold adds a word to a running sum, in a way that any change to one word alters.
// Words of zeros, as a NACK has, leave a sum of zero.
func fold(sum, word uint64) uint64 { return bits.RotateLeft64((sum^word)*0x9e3779b97f4a7c15, 29) }
