package unit

import (
	"math/bits"

	"hwsim/hwmodel"
)

// linkFormat gives the widths of a link's pins, as rtl/link.svh does.
type linkFormat struct {
	lanes, width, tagBits, flitWords                       int
	laneBits, lengthBits, budgetBits, addressBits, viaBits int
	ones                                                   hwmodel.Header // every number at its largest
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
	f.ones = hwmodel.Header{
		Lane: 1<<f.laneBits - 1, Length: 1<<f.lengthBits - 1, Budget: 1<<f.budgetBits - 1,
		Destination: 1<<f.addressBits - 1, Source: 1<<f.addressBits - 1, Via: 1<<f.viaBits - 1,
	}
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
	ones := &f.ones
	h.Lane, word = uint8(word)&ones.Lane, word>>(f.laneBits&63)
	h.Length, word = uint16(word)&ones.Length, word>>(f.lengthBits&63)
	h.Budget, word = uint32(word)&ones.Budget, word>>(f.budgetBits&63)
	h.Destination, word = uint32(word)&ones.Destination, word>>(f.addressBits&63)
	h.Source, word = uint32(word)&ones.Source, word>>(f.addressBits&63)
	h.Via, word = uint16(word)&ones.Via, word>>(f.viaBits&63)
	h.Kind, h.Mark = hwmodel.Kind(word&7), word&8 != 0
}

// withBudget replaces the budget in a packed header.
func (f *linkFormat) withBudget(header, budget uint64) uint64 {
	at := (f.laneBits + f.lengthBits) & 63
	return header&^(uint64(f.ones.Budget)<<at) | budget<<at
}
