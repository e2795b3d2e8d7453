// Package axis checks a switch with AXI4-Stream ports packet by packet, whatever
// its timing. docs/axis.md says what is checked.
//
// A simulator takes whole batches of inputs, and so cannot wait for tready. The
// handshakes are therefore made beside the design, by the modules of bench.sv, and
// this package reads what happened from their outputs.
package axis

import (
	_ "embed"
	"fmt"

	"hwsim/cosim/pins"
)

// Bench holds the Verilog modules that stand at a switch's ports.
//
//go:embed bench.sv
var Bench string

// Signals lists those that may go with a beat.
var Signals = []string{"tdata", "tkeep", "tstrb", "tlast", "tid", "tdest", "tuser"}

// Side describes a switch's inputs, or its outputs.
type Side struct {
	Ports int
	Bits  map[string]int // of each of the Signals that it has
}

// Switch describes a design from outside.
type Switch struct {
	In, Out  Side
	Routes   []uint64 // the tdest of each output
	Patience int64    // later packets that may leave an output before an input's oldest; 0 for any number
	Timeout  int64    // cycles in which nothing moves, after which nothing will
}

// Spec returns the pins of a bench around the switch. The inputs are those of the
// modules in Bench, and the outputs show the switch's ports.
func (s *Switch) Spec() *pins.Spec {
	spec := &pins.Spec{Unit: "axis", Params: []pins.Param{
		{Name: "Inputs", Value: fmt.Sprint(s.In.Ports)}, {Name: "Outputs", Value: fmt.Sprint(s.Out.Ports)}, {Name: "Width", Value: fmt.Sprint(s.In.Bits["tdata"])},
	}}
	masks := func(bus *pins.Bus, bits int, names ...string) {
		for _, name := range names {
			bus.Add(pins.Pin{Name: name, Count: 1, Bits: bits})
		}
	}
	beats := func(bus *pins.Bus, prefix string, side Side, when string) {
		for _, name := range Signals {
			if bits := side.Bits[name]; bits > 0 {
				bus.Add(pins.Pin{Name: prefix + name, Count: side.Ports, Bits: bits, When: when})
			}
		}
	}
	masks(&spec.Inputs, 1, "rst", "watch") // until watch is high, the design's outputs may be anything
	masks(&spec.Inputs, s.In.Ports, "push", "pause")
	masks(&spec.Inputs, s.Out.Ports, "ready", "wary")
	beats(&spec.Inputs, "", s.In, "push")
	masks(&spec.Outputs, s.In.Ports, "s_tvalid", "s_tready")
	beats(&spec.Outputs, "s_", s.In, "s_tvalid")
	masks(&spec.Outputs, s.Out.Ports, "m_tvalid", "m_tready")
	beats(&spec.Outputs, "m_", s.Out, "m_tvalid")
	return spec
}

// The first words of a frame of inputs.
const (
	resetWord = iota
	watchWord
	pushWord
	pauseWord
	readyWord
	waryWord
)

// carries tells whether a signal must come out as it went in. A switch may strip tdest.
func (s *Switch) carries(signal string) bool {
	return signal != "tdest" && s.In.Bits[signal] > 0 && s.Out.Bits[signal] > 0
}
