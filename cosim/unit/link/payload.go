package link

import (
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

// Payload gives a flit's data. In a fabric that is a function of the message and the offset.
type Payload struct {
	Source uint32
	Label  uint16
	Offset uint32
	Zero   bool // as for all but data packets
}

// PayloadOf returns that of a packet's first flit.
func PayloadOf(tags *hwmodel.TagFormat, h *hwmodel.Header, tag uint64) Payload {
	offset, label := tags.Place(tag)
	return Payload{h.Source, label, offset, h.Kind != hwmodel.Data}
}

func (p Payload) word(i int) uint64 {
	const odd = 0x9e3779b97f4a7c15 // so that the first flit of all is not zero
	place := uint64(p.Source)<<44 ^ uint64(p.Label)<<28 ^ uint64(p.Offset)*8
	return random.Mix(place+uint64(i)+odd) & (unit.Bit(p.Zero) - 1)
}

// Put writes the flit to some data pins.
func (p Payload) Put(f pins.Frame, data []pins.Window) {
	for i := range data {
		data[i].Put(f, p.word(i))
	}
}

// IsIn tells whether they hold it.
func (p Payload) IsIn(f pins.Frame, data []pins.Window) bool {
	for i := range data {
		if !data[i].Holds(f, p.word(i)) {
			return false
		}
	}
	return true
}
