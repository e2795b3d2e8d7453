package unit

import (
	"fmt"
	"iter"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// links holds the pins of the links on one side of a unit. Credits run against the flits.
type links struct {
	valid, head, header, tag, data, credit pins.Pin

	returned pins.Sparse // of credit
	ports    [hwmodel.MaxPorts]linkPort
}

// linkPort says where one link is in the frames.
type linkPort struct {
	header, tag pins.Window
	data        []pins.Window
	credits     [hwmodel.MaxLanes]pins.Window
}

func (f *linkFormat) declare(l *links, prefix string, count int, forward, back *pins.Bus) {
	creditBits := f.lengthBits + 1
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
	credit := pins.Pin{Name: prefix + "credit", Count: count, Bits: f.lanes * creditBits}
	for lane := range f.lanes {
		credit.Fields = append(credit.Fields, pins.Field{Name: fmt.Sprint("lane", lane), Bits: creditBits})
	}
	l.credit = back.Add(credit)
	l.returned = l.credit.Sparse()

	for port := range count {
		p := &l.ports[port]
		p.header, p.tag, p.data = l.header.Windows(port)[0], l.tag.Windows(port)[0], l.data.Windows(port)
		copy(p.credits[:], l.credit.FieldWindows(port))
	}
}

// credit is a message that returns flits of a lane's buffer.
type credit struct {
	port, lane uint8
	flits      uint16
}

// creditPins returns those of a message's port and lane.
func (l *links) creditPins(c credit) *pins.Window { return &l.ports[c.port&63].credits[c.lane&15] }

// addCredit adds a message to its pins. Two packets may leave a lane at once.
func (l *links) addCredit(f pins.Frame, c credit) { l.creditPins(c).Add(f, uint64(c.flits)) }

// credits yields the messages in a frame, without visiting idle lanes.
func (l *links) credits(f pins.Frame) iter.Seq[credit] {
	return func(yield func(credit) bool) {
		for e := range l.returned.All(f) {
			if !yield(credit{e.Element, e.Field, e.Value}) {
				return
			}
		}
	}
}
