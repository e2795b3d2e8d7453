package unit

import (
	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

// payload gives a message's flits. In a fabric they are a function of the message and the offset.
type payload struct {
	source uint32
	label  uint16
	offset uint32
	zero   bool // as for all but data packets
}

func payloadOf(tags *hwmodel.TagFormat, h *hwmodel.Header, tag uint64) payload {
	offset, label := tags.Place(tag)
	return payload{h.Source, label, offset, h.Kind != hwmodel.Data}
}

func (p payload) word(i int) uint64 {
	return random.Mix(uint64(p.source)<<44^uint64(p.label)<<28^uint64(p.offset)*8+uint64(i)+0x9e3779b97f4a7c15) & (flag(p.zero) - 1)
}

// put writes the flit to some data pins.
func (p payload) put(f pins.Frame, data []pins.Window) {
	for i := range data {
		data[i].Put(f, p.word(i))
	}
}

// isIn tells whether they hold it.
func (p payload) isIn(f pins.Frame, data []pins.Window) bool {
	for i := range data {
		if !data[i].Holds(f, p.word(i)) {
			return false
		}
	}
	return true
}
