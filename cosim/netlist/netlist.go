// Package netlist runs RTL after synthesis as a cosim.Target: yosys turns a unit into
// gates and flip-flops, its RAMs included, and hwsim simulates those.
package netlist

import (
	"context"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/hwmodel/random"
	"hwsim/internal/aig"
)

// maxStateBits bounds the RAMs of a unit, each bit of which becomes a flip-flop.
const maxStateBits = 1 << 18

// synthesis works on each module once, however many instances it has.
const synthesis = "synth; flatten; opt_clean; check -assert"

// Target synthesizes and runs the units of one RTL folder. It is safe for parallel use.
type Target struct {
	*verilator.Sources
	Yosys *Yosys
}

// Start synthesizes the unit if the cache lacks it, and starts it from random state.
func (t *Target) Start(ctx context.Context, spec *pins.Spec, seed int64) (cosim.Session, error) {
	if u, err := unit.Find(spec.Unit); err == nil {
		if instance, err := u.New(spec.Params); err == nil && instance.StateBits > maxStateBits {
			const text = "the design's buffers take %d KiB, past the limit of %d KiB for a netlist; " +
				"lower switch.buffer, lanes or width"
			return nil, fault.BadInput.Errorf(text, instance.StateBits>>13, maxStateBits>>13)
		}
	}
	made, err := t.Yosys.make(ctx, t.Sources, spec.Unit, spec.Params, synthesis+"\n"+lowering)
	if err != nil {
		return nil, err
	}
	circuit, err := aig.Parse(string(made.product))
	if err != nil {
		return nil, err
	}
	var ports []verilator.Port
	for name, bits := range circuit.Inputs {
		ports = append(ports, verilator.Port{Name: name, Direction: "input", Bits: len(bits)})
	}
	for name, bits := range circuit.Outputs {
		ports = append(ports, verilator.Port{Name: name, Direction: "output", Bits: len(bits)})
	}
	if err := verilator.CheckPorts(spec, ports); err != nil {
		return nil, fault.Unchecked.Errorf("%s.sv in %s: %w", spec.Unit, t.Origin, err)
	}
	draws := random.New(uint64(seed), 0)
	s := &session{Simulation: circuit.Simulate(func() bool { return draws.OneIn(2) }), spec: spec, Queue: cosim.NewQueue()}
	s.warnings = made.warnings
	s.step(cosim.FirstReset(spec), make(pins.Frame, spec.Outputs.Words()))
	return s, nil
}

// session simulates a batch when it is asked for the answer.
type session struct {
	*aig.Simulation
	cosim.Queue
	spec     *pins.Spec
	warnings []string
}

func (s *session) Receive(ctx context.Context, outputs pins.Frames) (cycles int, err error) {
	for inputs := <-s.Queue; cycles < outputs.Len(); cycles++ {
		if ctx.Err() != nil {
			return cycles, context.Cause(ctx)
		}
		s.step(inputs.At(cycles), outputs.At(cycles))
	}
	return cycles, nil
}

func (s *session) step(in, out pins.Frame) {
	for _, p := range s.spec.Inputs {
		for bit, input := range s.Inputs[p.Name+"_i"] {
			s.Set(input, uint8(in.Get(p.At(0)+bit, 1)))
		}
	}
	s.Settle()
	clear(out)
	for _, p := range s.spec.Outputs {
		for bit, output := range s.Outputs[p.Name+"_o"] {
			out.Or(p.At(0)+bit, uint64(s.Get(output)))
		}
	}
	s.Tick()
}

// Finish has nothing to do, since gates have no final blocks.
func (s *session) Finish() error { return nil }

func (s *session) Warnings() []string { return s.warnings }

func (s *session) Close() {}
