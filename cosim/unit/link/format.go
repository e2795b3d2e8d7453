// Package link holds what the switch and the NIC have in common: the pins of a link, the constraints on them,
// and the far ends of a unit's links in a fabric. It declares no unit.
//
// Ports are indexed with "& 63" and lanes with "& 15", which spares the hot loops their bounds checks.
package link

import (
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

// Format gives the widths of a link's pins, as rtl/link.svh does.
type Format struct {
	Width, FlitWords, TagBits                              int
	LaneBits, LengthBits, BudgetBits, AddressBits, ViaBits int
	Largest                                                hwmodel.Header // every number at its largest

	lanes int
}

// The widths of a header's fields that are the same in every format.
const (
	kindBits = 3
	markBits = 1
)

// Params lists the parameters that both ends of a link share. budget is the most that a packet starts with.
func Params(s *scenario.Scenario, link *hwmodel.Link, budget int) []pins.Param {
	budgetBits := 1
	if link.Lanes.Speculative {
		budgetBits = unit.BitsFor(budget + 1)
	}
	config := s.Fabric()
	return unit.Params(
		"Width", s.Switch.Width,
		"MaxPacket", link.MaxPacket,
		"Buffer", link.Buffer,
		"Lanes", link.Lanes.Count,
		"ClassStarts", link.Lanes.ClassStarts,
		"Speculative", link.Lanes.Speculative,
		"AddrBits", link.AddressBits,
		"ViaBits", max(bits.Len16(config.Network.LargestRegion()), config.NIC.Needs().EntropyBits, 1),
		"BudgetBits", budgetBits,
	)
}

// Read reads them back. The format still lacks its TagBits.
func Read(d *unit.Declaration) (link hwmodel.Link, f Format) {
	link.MaxPacket = d.Number("MaxPacket", 1, 256)
	link.AddressBits = d.Number("AddrBits", 1, 20)
	link.Buffer = d.Number("Buffer", link.MaxPacket, 65536)
	lanes := &link.Lanes
	lanes.Count = d.Number("Lanes", 1, hwmodel.MaxLanes)
	lanes.Speculative = d.Bool("Speculative")
	lanes.ClassStarts = uint16(d.Number("ClassStarts", 1, 1<<lanes.Count-1)) | 1
	d.Require(lanes.Lossless() > 0, "speculation needs a lossless class for its NACKs")

	f = Format{
		lanes:       lanes.Count,
		Width:       d.Number("Width", 8, 512),
		LaneBits:    unit.BitsFor(lanes.Count),
		LengthBits:  bits.Len(uint(link.MaxPacket)),
		BudgetBits:  d.Number("BudgetBits", 1, 24),
		AddressBits: link.AddressBits,
		ViaBits:     d.Number("ViaBits", 1, 16),
	}
	f.FlitWords = (f.Width + 63) / 64
	f.Largest = hwmodel.Header{
		Lane:        1<<f.LaneBits - 1,
		Length:      1<<f.LengthBits - 1,
		Budget:      1<<f.BudgetBits - 1,
		Destination: 1<<f.AddressBits - 1,
		Source:      1<<f.AddressBits - 1,
		Via:         1<<f.ViaBits - 1,
	}
	const tooWide = "its header of %d bits is past the limit of 64; lower switch.ttw, or the network's size"
	d.Require(f.HeaderBits() <= 64, tooWide, f.HeaderBits())
	return link, f
}

// HeaderBits returns the width of a header. Its top bit is the mark.
func (f *Format) HeaderBits() int {
	return f.LaneBits + f.LengthBits + f.BudgetBits + 2*f.AddressBits + f.ViaBits + kindBits + markBits
}

// headerFields lists them from bit 0 up.
func (f *Format) headerFields() []pins.Field {
	return []pins.Field{
		{Name: "lane", Bits: f.LaneBits},
		{Name: "length", Bits: f.LengthBits},
		{Name: "budget", Bits: f.BudgetBits},
		{Name: "destination", Bits: f.AddressBits},
		{Name: "source", Bits: f.AddressBits},
		{Name: "via", Bits: f.ViaBits},
		{Name: "kind", Bits: kindBits},
		{Name: "mark", Bits: markBits},
	}
}

// Pack returns a header as it stands on the pins.
func (f *Format) Pack(h *hwmodel.Header) uint64 {
	word := unit.Bit(h.Mark)<<kindBits | uint64(h.Kind)
	word = word<<(f.ViaBits&63) | uint64(h.Via)
	word = word<<(f.AddressBits&63) | uint64(h.Source)
	word = word<<(f.AddressBits&63) | uint64(h.Destination)
	word = word<<(f.BudgetBits&63) | uint64(h.Budget)
	word = word<<(f.LengthBits&63) | uint64(h.Length)
	return word<<(f.LaneBits&63) | uint64(h.Lane)
}

// Unpack is the reverse of Pack.
func (f *Format) Unpack(word uint64, h *hwmodel.Header) {
	h.Lane = uint8(word) & f.Largest.Lane
	word >>= f.LaneBits & 63
	h.Length = uint16(word) & f.Largest.Length
	word >>= f.LengthBits & 63
	h.Budget = uint32(word) & f.Largest.Budget
	word >>= f.BudgetBits & 63
	h.Destination = uint32(word) & f.Largest.Destination
	word >>= f.AddressBits & 63
	h.Source = uint32(word) & f.Largest.Source
	word >>= f.AddressBits & 63
	h.Via = uint16(word) & f.Largest.Via
	word >>= f.ViaBits & 63
	h.Kind = hwmodel.Kind(word & (1<<kindBits - 1))
	h.Mark = word&(1<<kindBits) != 0
}

// LaneAndLength unpacks just those.
func (f *Format) LaneAndLength(header uint64) (lane uint8, length uint16) {
	return uint8(header) & f.Largest.Lane, uint16(header>>(f.LaneBits&63)) & f.Largest.Length
}

// WithBudget replaces the budget in a packed header.
func (f *Format) WithBudget(header, budget uint64) uint64 {
	at := (f.LaneBits + f.LengthBits) & 63
	return header&^(uint64(f.Largest.Budget)<<at) | budget<<at
}
