package link

import (
	"fmt"
	"iter"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/hwmodel"
)

// Pins holds those of a unit's links.
type Pins struct {
	Format  Format
	In, Out Side // by the direction of the flits
}

// Side holds the pins of the links on one side of a unit. Credits run against the flits.
type Side struct {
	Valid, Head, Header, Tag, Data, Credit pins.Pin

	Ports   [hwmodel.MaxPorts]Port
	credits pins.Sparse
}

// Port says where one link is in the frames.
type Port struct {
	Header, Tag pins.Window
	Data        []pins.Window
	Credits     [hwmodel.MaxLanes]pins.Window
}

// DeclareLinks declares that many links in each direction, in the format that p has.
func (p *Pins) DeclareLinks(d *unit.Declaration, count int) {
	p.In.declare(&p.Format, "in_", count, d.Input, d.Output)
	p.Out.declare(&p.Format, "out_", count, d.Output, d.Input)
}

func (s *Side) declare(f *Format, prefix string, count int, forward, back func(pins.Pin) pins.Pin) {
	s.Valid = forward(pins.Pin{Name: prefix + "valid", Bits: count})
	s.Head = forward(pins.Pin{Name: prefix + "head", Bits: count})
	s.Header = forward(pins.Pin{
		Name: prefix + "header", Count: count, Bits: f.HeaderBits(), When: s.Head.Name, Fields: f.headerFields(),
	})
	s.Tag = forward(pins.Pin{Name: prefix + "tag", Count: count, Bits: f.TagBits, When: s.Head.Name})
	s.Data = forward(pins.Pin{Name: prefix + "data", Count: count, Bits: f.Width, When: s.Valid.Name})

	creditBits := f.LengthBits + 1
	var lanes []pins.Field
	for lane := range f.lanes {
		lanes = append(lanes, pins.Field{Name: fmt.Sprint("lane", lane), Bits: creditBits})
	}
	s.Credit = back(pins.Pin{Name: prefix + "credit", Count: count, Bits: f.lanes * creditBits, Fields: lanes})
	s.credits = s.Credit.Sparse()

	for i := range count {
		port := &s.Ports[i]
		port.Header = s.Header.Windows(i)[0]
		port.Tag = s.Tag.Windows(i)[0]
		port.Data = s.Data.Windows(i)
		copy(port.Credits[:], s.Credit.FieldWindows(i))
	}
}

// Credit is a message that returns flits of a lane's buffer.
type Credit struct {
	Port, Lane uint8
	Flits      uint16
}

// creditPins returns those of a message's port and lane.
func (s *Side) creditPins(c Credit) *pins.Window { return &s.Ports[c.Port&63].Credits[c.Lane&15] }

// AddCredit adds a message to its pins. Two packets may leave a lane at once.
func (s *Side) AddCredit(f pins.Frame, c Credit) { s.creditPins(c).Add(f, uint64(c.Flits)) }

// Credits yields the messages in a frame, without visiting idle lanes.
func (s *Side) Credits(f pins.Frame) iter.Seq[Credit] {
	return func(yield func(Credit) bool) {
		for e := range s.credits.All(f) {
			if !yield(Credit{e.Element, e.Field, e.Value}) {
				return
			}
		}
	}
}
