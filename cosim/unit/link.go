package unit

import (
	"fmt"
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// linkFormat gives the widths of a link's pins, as rtl/link.svh does.
type linkFormat struct {
	lanes, width, tagBits, flitWords                       int
	laneBits, lengthBits, budgetBits, addressBits, viaBits int
}

// linkParams lists the parameters that both ends of a link share.
func linkParams(link *hwmodel.Link, width, budget, viaBits int) []any {
	budgetBits := 1
	if link.Lanes.Speculative {
		budgetBits = bitsFor(budget + 1)
	}
	return []any{
		"Width", width, "MaxPacket", link.MaxPacket, "Buffer", link.Buffer, "Lanes", link.Lanes.Count,
		"ClassStarts", link.Lanes.ClassStarts, "Speculative", flag(link.Lanes.Speculative),
		"AddrBits", link.AddressBits, "ViaBits", viaBits, "BudgetBits", budgetBits,
	}
}

// link reads them back. The format still lacks its tagBits.
func (n *Instance) link() (link hwmodel.Link, f linkFormat) {
	link.MaxPacket, link.AddressBits = n.number("MaxPacket", 1, 256), n.number("AddrBits", 1, 20)
	link.Buffer = n.number("Buffer", link.MaxPacket, 65536)
	lanes := &link.Lanes
	lanes.Count, lanes.Speculative = n.number("Lanes", 1, hwmodel.MaxLanes), n.number("Speculative", 0, 1) == 1
	lanes.ClassStarts = uint16(n.number("ClassStarts", 1, 1<<lanes.Count-1)) | 1
	n.require(lanes.Lossless() > 0, "speculation needs a lossless class for its NACKs")
	f = linkFormat{
		lanes: lanes.Count, width: n.number("Width", 8, 512), laneBits: bitsFor(lanes.Count), lengthBits: bits.Len(uint(link.MaxPacket)),
		budgetBits: n.number("BudgetBits", 1, 24), addressBits: link.AddressBits, viaBits: n.number("ViaBits", 1, 16),
	}
	f.flitWords = (f.width + 63) / 64
	n.require(f.headerBits() <= 64, "its header of %d bits is past the limit of 64; lower switch.ttw, or the network's size", f.headerBits())
	return link, f
}

func (f *linkFormat) headerBits() int {
	return f.laneBits + f.lengthBits + f.budgetBits + 2*f.addressBits + f.viaBits + 4
}

// pack returns a header as it stands on the pins.
func (f *linkFormat) pack(h *hwmodel.Header) uint64 {
	word := flag(h.Mark)<<3 | uint64(h.Kind)
	word = word<<(f.viaBits&63) | uint64(h.Via)
	word = word<<(f.addressBits&63) | uint64(h.Source)
	word = word<<(f.addressBits&63) | uint64(h.Destination)
	word = word<<(f.budgetBits&63) | uint64(h.Budget)
	word = word<<(f.lengthBits&63) | uint64(h.Length)
	return word<<(f.laneBits&63) | uint64(h.Lane)
}

// unpack is the reverse of pack.
func (f *linkFormat) unpack(word uint64, h *hwmodel.Header) {
	take := func(bits int) uint64 {
		field := word & (bit(bits) - 1)
		word >>= bits & 63
		return field
	}
	h.Lane, h.Length, h.Budget = uint8(take(f.laneBits)), uint16(take(f.lengthBits)), uint32(take(f.budgetBits))
	h.Destination, h.Source, h.Via = uint32(take(f.addressBits)), uint32(take(f.addressBits)), uint16(take(f.viaBits))
	h.Kind, h.Mark = hwmodel.Kind(word&7), word&8 != 0
}

// withBudget replaces the budget in a packed header.
func (f *linkFormat) withBudget(header, budget uint64) uint64 {
	at := (f.laneBits + f.lengthBits) & 63
	return header&^((bit(f.budgetBits)-1)<<at) | budget<<at
}

// links holds the pins of the links on one side of a unit. Credits run against the flits.
type links struct {
	valid, head, header, tag, data, credit pins.Pin
	creditBits                             int
	fieldOf                                []creditField // by bit of the credit pin
}

type creditField struct {
	port, lane uint8
	at         uint16
}

func (f *linkFormat) declare(prefix string, count int, forward, back *pins.Bus) links {
	l := links{creditBits: f.lengthBits + 1}
	l.valid = forward.Add(pins.Pin{Name: prefix + "valid", Count: 1, Bits: count})
	l.head = forward.Add(pins.Pin{Name: prefix + "head", Count: 1, Bits: count})
	l.header = forward.Add(pins.Pin{
		Name: prefix + "header", Count: count, Bits: f.headerBits(), When: l.head.Name,
		Fields: []pins.Field{
			{Name: "lane", Bits: f.laneBits}, {Name: "length", Bits: f.lengthBits}, {Name: "budget", Bits: f.budgetBits},
			{Name: "destination", Bits: f.addressBits}, {Name: "source", Bits: f.addressBits}, {Name: "via", Bits: f.viaBits},
			{Name: "kind", Bits: 3}, {Name: "mark", Bits: 1},
		},
	})
	l.tag = forward.Add(pins.Pin{Name: prefix + "tag", Count: count, Bits: f.tagBits, When: l.head.Name})
	l.data = forward.Add(pins.Pin{Name: prefix + "data", Count: count, Bits: f.width, When: l.valid.Name})
	credit := pins.Pin{Name: prefix + "credit", Count: count, Bits: f.lanes * l.creditBits}
	for lane := range f.lanes {
		credit.Fields = append(credit.Fields, pins.Field{Name: fmt.Sprint("lane", lane), Bits: l.creditBits})
	}
	l.credit = back.Add(credit)
	for at := range credit.Width() {
		field := at / l.creditBits
		l.fieldOf = append(l.fieldOf, creditField{uint8(field / f.lanes), uint8(field % f.lanes), uint16(field * l.creditBits)})
	}
	return l
}

// addCredit adds flits to a lane's credit pins. Two packets may leave a lane at once.
func (l *links) addCredit(f pins.Frame, port, lane, flits int) {
	f.Add(l.credit.At(port)+lane*l.creditBits, uint64(flits))
}

// tails holds, for each of the coming cycles, the ports on which a packet ends.
type tails [256]uint64

func (t *tails) book(now int64, port, flits int) { t[uint8(now)+uint8(flits-1)] |= bit(port) }

func (t *tails) take(now int64) (ports uint64) {
	ports, t[uint8(now)] = t[uint8(now)], 0
	return ports
}

// credit is a message that returns flits of a lane's buffer.
type credit struct {
	port, lane uint8
	flits      uint16
}

// credits appends the messages in a frame to list, without visiting idle lanes.
func (l *links) credits(list []credit, f pins.Frame) []credit {
	base, end := l.credit.At(0), 0
	for i, word := range l.credit.Of(f) {
		for word &^= bit(max(end-64*i, 0)) - 1; word != 0; word &= ^uint64(0) << uint(end-64*i) {
			field := l.fieldOf[64*i+bits.TrailingZeros64(word)]
			list = append(list, credit{field.port, field.lane, uint16(f.Get(base+int(field.at), l.creditBits))})
			end = int(field.at) + l.creditBits
		}
	}
	return list
}
