package soak

import (
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// field is one of a header.
type field struct {
	at   int
	ones uint64
}

func (f field) get(header uint64) uint64 { return header >> (f.at & 63) & f.ones }

func (f field) with(header, value uint64) uint64 {
	return header&^(f.ones<<(f.at&63)) | value<<(f.at&63)
}

// link holds the sizes and pins of a unit's links.
type link struct {
	lanes, maxPacket, buffer, creditBits                               int
	lane, length, destination, source, via, kind, mark                 field
	inValid, inHead, inHeader, inCredit, outHead, outHeader, outCredit pins.Pin
}

var linkParams = []string{"MaxPacket", "Buffer", "Lanes", "AddrBits", "ViaBits", "BudgetBits"}

func linkOf(s sizes) *link {
	in, out := s.Inputs.Find, s.Outputs.Find
	l := &link{
		lanes: s.get("Lanes"), maxPacket: s.get("MaxPacket"), buffer: s.get("Buffer"), creditBits: out("in_credit").Fields[0].Bits,
		inValid: *in("in_valid"), inHead: *in("in_head"), inHeader: *in("in_header"), inCredit: *out("in_credit"),
		outHead: *out("out_head"), outHeader: *out("out_header"), outCredit: *in("out_credit"),
	}
	fields, at := map[string]field{}, 0
	for _, f := range l.inHeader.Fields {
		fields[f.Name], at = field{at, hwmodel.Mask(f.Bits)}, at+f.Bits
	}
	l.lane, l.length, l.destination, l.source = fields["lane"], fields["length"], fields["destination"], fields["source"]
	l.via, l.kind, l.mark = fields["via"], fields["kind"], fields["mark"]
	return l
}

// returned reads the credits that the unit returns on a port and lane.
func (l *link) returned(out pins.Frame, port, lane int) int {
	return int(out.Get(l.inCredit.At(port)+lane*l.creditBits, l.creditBits))
}

// credits is the twin of soak_credits.sv at all ports.
type credits struct {
	*link
	owed  [hwmodel.MaxLanes][hwmodel.MaxPorts]int32
	owing [hwmodel.MaxLanes]uint64
}

// repay comes before a cycle's earnings.
func (c *credits) repay(w *weather, next pins.Frame) {
	for lane, owing := range c.owing[:c.lanes] {
		if owing == 0 {
			continue
		}
		for due := owing &^ w.withheld(lane); due != 0; due &= due - 1 {
			port := bits.TrailingZeros64(due) & 63
			owed := &c.owed[lane][port]
			flits := min(*owed, int32(c.maxPacket))
			next.Or(c.outCredit.At(port)+lane*c.creditBits, uint64(flits))
			if *owed -= flits; *owed == 0 {
				c.owing[lane] &^= 1 << port
			}
		}
	}
}

func (c *credits) earn(port, lane, flits int) {
	c.owed[lane&15][port&63] += int32(flits)
	c.owing[lane&15] |= 1 << (port & 63)
}
