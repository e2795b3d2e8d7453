package switches

import (
	"math/bits"

	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
)

// agenda lists the packets that must begin on a switch's output pins in each of the coming cycles.
type agenda[P any] []starts[P]

// starts holds those of one cycle, by output.
type starts[P any] struct {
	outputs uint64
	packets [hwmodel.MaxPorts]*P
}

// creditCycles is a power of two above any switch's Departure.
const creditCycles = 16

func newAgenda[P any](c *hwmodel.SwitchConfig) agenda[P] {
	return make(agenda[P], 1<<bits.Len(uint(c.OutputBuffer+int(c.Departure())+1)))
}

func (a agenda[P]) at(cycle int64) *starts[P] { return &a[cycle&int64(len(a)-1)] }

func (s *starts[P]) add(out int, packet *P) {
	s.outputs |= mask.Of(out)
	s.packets[out&63] = packet
}
