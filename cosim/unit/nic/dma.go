package nic

import (
	"slices"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/scenario"
)

// dmaKeys is the table [nic.dma] of a scenario. It sizes the buffers of rtl/nic_dma.sv.
type dmaKeys struct {
	ReadLatency int  `toml:"read_latency" range:"0 1e5" unit:"cycles"` // at which the link stays full; 0 is no buffer
	WriteBuffer bool `toml:"write_buffer"`
}

func init() {
	scenario.AddTable(scenario.Table{
		Path:       "nic.dma",
		Defaults:   dmaKeys{ReadLatency: 16, WriteBuffer: true},
		InUse:      (*scenario.Scenario).HasDMA,
		Needs:      `unit = "nic_dma", "shaped_nic_dma" or "system_dma"`,
		ChecksOnly: true,
	})
}

// withDMA returns a unit's variant whose host memory may answer late and push back. Both have one Declare.
func withDMA(base unit.Definition) unit.Definition {
	variant := base
	variant.Name = base.Name + scenario.DMASuffix
	variant.Summary = base.Name + " for host memory that answers late and pushes back"
	variant.Params = func(s *scenario.Scenario) []pins.Param {
		keys := scenario.Keys[dmaKeys](s)
		flits := 0
		if keys.ReadLatency > 0 {
			const leastStay = 2 // the cycles by which a header follows its first read
			flits = max(keys.ReadLatency, leastStay) + 2*s.Fabric().NIC.MaxPacket
		}
		return slices.Concat(base.Params(s), unit.Params("ReadBuffer", flits, "WriteBuffer", keys.WriteBuffer))
	}
	return variant
}

// registerWithDMA registers a unit and that variant.
func registerWithDMA(base unit.Definition) {
	unit.Register(base)
	unit.Register(withDMA(base))
}

// dmaConfig holds the parameters that the variant adds. It is zero for any other unit.
type dmaConfig struct {
	hasDMA         bool
	readFlits      int // of the read buffer, or 0
	hasWriteBuffer bool
}

func readDMA(d *unit.Declaration, maxPacket int) dmaConfig {
	if !strings.HasSuffix(d.Spec().Unit, scenario.DMASuffix) {
		return dmaConfig{}
	}
	flits := d.Number("ReadBuffer", 0, 1<<20)
	d.Require(flits == 0 || flits >= maxPacket, "its read buffer of %d flits cannot hold a packet", flits)
	return dmaConfig{hasDMA: true, readFlits: flits, hasWriteBuffer: d.Bool("WriteBuffer")}
}

// dmaStateBits returns roughly what the buffers hold.
func (p *nicPins) dmaStateBits() int64 {
	flits := p.readFlits + oneIf(p.hasWriteBuffer)*p.Lanes.Count*p.Buffer
	return int64(flits) * int64(p.Format.Width+128)
}

// queue is first in, first out.
type queue[T any] []T

func (q *queue[T]) push(item T) { *q = append(*q, item) }

func (q *queue[T]) pop() T {
	front := (*q)[0]
	*q = (*q)[1:]
	return front
}
