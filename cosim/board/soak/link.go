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
	lanes, maxPacket, buffer                           int
	lane, length, destination, source, via, kind, mark field
	inValid, inHead, outHead                           int // words of the frames
	ports                                              []port
	returned                                           pins.Sparse // the credits from the unit
}

// port says where one link is in the frames.
type port struct {
	inHeader, outHeader pins.Window
	outCredits          []pins.Window // by lane
}

var linkParams = []string{"MaxPacket", "Buffer", "Lanes", "AddrBits", "ViaBits", "BudgetBits"}

func linkOf(s sizes) *link {
	in, out := s.Inputs.Find, s.Outputs.Find
	l := &link{
		lanes: s.get("Lanes"), maxPacket: s.get("MaxPacket"), buffer: s.get("Buffer"),
		inValid: in("in_valid").Word, inHead: in("in_head").Word, outHead: out("out_head").Word,
		returned: out("in_credit").Sparse(),
	}
	for i := range in("in_header").Count {
		l.ports = append(l.ports, port{
			inHeader:   in("in_header").Windows(i)[0],
			outHeader:  out("out_header").Windows(i)[0],
			outCredits: in("out_credit").FieldWindows(i),
		})
	}
	fields, at := map[string]field{}, 0
	for _, f := range in("in_header").Fields {
		fields[f.Name] = field{at, hwmodel.Mask(f.Bits)}
		at += f.Bits
	}
	l.lane, l.length, l.destination, l.source = fields["lane"], fields["length"], fields["destination"], fields["source"]
	l.via, l.kind, l.mark = fields["via"], fields["kind"], fields["mark"]
	return l
}

// credits is the twin of soak_credits.sv at all ports.
type credits struct {
	*link
	owed  [hwmodel.MaxLanes][hwmodel.MaxPorts]int32
	owing [hwmodel.MaxLanes]uint64
}

// repay returns the credits that are not withheld. In each cycle it comes before earn.
func (c *credits) repay(k *knobs, next pins.Frame) {
	for lane, owing := range c.owing[:c.lanes] {
		if owing == 0 {
			continue
		}
		for due := owing &^ k.withheld(lane); due != 0; due &= due - 1 {
			port := bits.TrailingZeros64(due) & 63
			owed := &c.owed[lane][port]
			flits := min(*owed, int32(c.maxPacket))
			c.ports[port].outCredits[lane].Or(next, uint64(flits))
			*owed -= flits
			if *owed == 0 {
				c.owing[lane] &^= 1 << port
			}
		}
	}
}

func (c *credits) earn(port, lane, flits int) {
	c.owed[lane&15][port&63] += int32(flits)
	c.owing[lane&15] |= 1 << (port & 63)
}
