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

// The first words of a frame of inputs.
const (
	resetWord = iota // also the first of a frame of outputs
	watchWord        // until it is high, the design's outputs may be anything
	haltWord
	pushWord
	pauseWord
	readyWord
	waryWord
	skipWord // with two clocks: those that have no edge in this cycle
)

// Spec returns the pins of a bench around the switch. The inputs are those of the
// modules in Bench, and the outputs show the switch's ports.
func (s *Switch) Spec() *pins.Spec {
	spec := &pins.Spec{Unit: "axis", Params: []pins.Param{
		{Name: "Inputs", Value: fmt.Sprint(s.In.Ports)},
		{Name: "Outputs", Value: fmt.Sprint(s.Out.Ports)},
		{Name: "Width", Value: fmt.Sprint(s.In.Bits["tdata"])},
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
	streams := func(prefix string, side Side) {
		masks(&spec.Outputs, side.Ports, prefix+"tvalid", prefix+"tready")
		if side.Credits > 0 {
			masks(&spec.Outputs, side.Ports, prefix+"credit")
		}
		beats(&spec.Outputs, prefix, side, prefix+"tvalid")
	}
	masks(&spec.Inputs, 1, "rst", "watch", "halt")
	masks(&spec.Inputs, s.In.Ports, "push", "pause")
	masks(&spec.Inputs, s.Out.Ports, "ready", "wary")
	if s.TwoClocks {
		masks(&spec.Inputs, 2, "skip")
	}
	beats(&spec.Inputs, "", s.In, "push")

	masks(&spec.Outputs, 1, "rst")
	streams("s_", s.In)
	streams("m_", s.Out)
	if s.Out.Bits["tfirst"] > 0 {
		masks(&spec.Outputs, s.Out.Ports, "m_tfirst")
	}
	if s.TwoClocks {
		masks(&spec.Outputs, 1, "s_edge", "m_edge")
	}
	if s.Writes > 0 {
		masks(&spec.Outputs, 16, "written")
		masks(&spec.Outputs, 3, "write_error")
	}
	return spec
}

// wordOf returns that at which a pin begins, or 0 if the bus lacks it.
func wordOf(bus pins.Bus, name string) int {
	if pin := bus.Find(name); pin != nil {
		return pin.Word
	}
	return 0
}
