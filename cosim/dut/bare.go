package dut

import (
	"context"
	"fmt"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/verilator"
	"hwsim/scenario"
)

// Scope begins the names of the design's signals, within a module that wraps it.
const Scope = "dut."

// Bare is a design with no bench and no glue, for synthesis. A module around it connects the clock, the
// reset and what is tied, and has a pin for each of the other ports.
type Bare struct {
	Spec     *pins.Spec // of that module
	RTL      *verilator.Sources
	Settings string // of the design's parameters
}

// Bare returns the design at a scenario's size.
func (t *Target) Bare(ctx context.Context, s *scenario.Scenario) (*Bare, error) {
	sizes := streamSizes(s)
	if t.Checked() == t {
		instance, err := unit.For(s)
		if err != nil {
			return nil, err
		}
		sizes = instance.Params
	}
	w, c, err := t.elaborate(ctx, sizes)
	if err != nil {
		return nil, err
	}
	if err := w.connectBasics("clk_i"); err != nil {
		return nil, err
	}
	spec := w.exposePorts()
	module, err := w.module(spec)
	if err != nil {
		return nil, err
	}
	built := withoutPrinting(c.built)
	settings := (&pins.Spec{Params: w.params}).Settings()
	return &Bare{Spec: spec, RTL: c.folder(w.file.Name, wrapperName, w.beside(module, built)), Settings: settings}, nil
}

// streamSizes returns what the parameters of a stream design may take from a scenario.
func streamSizes(s *scenario.Scenario) []pins.Param {
	return []pins.Param{
		{Name: "Ports", Value: fmt.Sprint(s.Switch.Ports)}, {Name: "Width", Value: fmt.Sprint(s.Switch.Width)},
		{Name: "Buffer", Value: fmt.Sprint(s.Switch.Buffer)}, {Name: "MaxPacket", Value: fmt.Sprint(s.NIC.Packet)},
		{Name: "Pipelined", Value: fmt.Sprint(unit.Bit(s.Switch.Pipelined))},
	}
}

// exposePorts gives a pin to each output, and to each input that nothing drives yet.
func (w *wrapper) exposePorts() *pins.Spec {
	spec := &pins.Spec{Unit: wrapperName}
	spec.Inputs.Add(pins.Pin{Name: "rst", Count: 1, Bits: 1})
	for i := range w.ports {
		port := &w.ports[i]
		pin := pins.Pin{Name: w.wire(port), Count: 1, Bits: port.Width()}
		if port.Direction == "output" {
			spec.Outputs.Add(pin)
			w.line("assign %s_o = %[1]s;", pin.Name)
		} else if port.Direction == "input" && w.driven[port.Name] == "" {
			spec.Inputs.Add(pin)
			w.line("assign %s = %[1]s_i;", pin.Name)
			w.driven[port.Name] = "a pin"
		}
	}
	return spec
}
