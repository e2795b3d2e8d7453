// Package stack adds a unit to hwsim from outside: the twin of stack.sv, and stimulus for it.
package stack

import (
	"strconv"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

func init() {
	unit.Register(unit.Definition{
		Name: "stack", Summary: "last-in, first-out queue",
		Params: func(s *scenario.Scenario) []pins.Param {
			return []pins.Param{
				{Name: "Depth", Value: strconv.Itoa(s.Switch.Buffer)},
				{Name: "Width", Value: strconv.Itoa(s.Switch.Width)},
			}
		},
		Declare: func(d *unit.Declaration) {
			width := d.Number("Width", 8, 64)
			p := ports{
				depth: d.Number("Depth", 2, 256),
				push:  d.Input(pins.Pin{Name: "push", Bits: 1}),
				pop:   d.Input(pins.Pin{Name: "pop", Bits: 1}),
				data:  d.Input(pins.Pin{Name: "data", Bits: width, When: "push"}),
				valid: d.Output(pins.Pin{Name: "valid", Bits: 1}),
				top:   d.Output(pins.Pin{Name: "top", Bits: width, When: "valid"}),
			}
			d.NewTwin = func() unit.Twin { return &twin{ports: p} }
			d.NewStimulus = func(*scenario.Scenario, *random.Stream) unit.Stimulus { return &caller{ports: p} }
		},
	})
}

type ports struct {
	depth                       int
	push, pop, data, valid, top pins.Pin
}

type twin struct {
	ports
	entries []uint64
}

func (t *twin) Reset() { t.entries = nil }

func (t *twin) Eval(_, out pins.Frame) {
	if len(t.entries) > 0 {
		out[t.valid.Word], out[t.top.Word] = 1, t.entries[len(t.entries)-1]
	}
}

func (t *twin) Tick(in, _ pins.Frame) error {
	if in[t.pop.Word] != 0 {
		t.entries = t.entries[:len(t.entries)-1]
	}
	if in[t.push.Word] != 0 {
		t.entries = append(t.entries, in[t.data.Word])
	}
	return nil
}

// caller pushes and pops at random, but within the stack's bounds.
type caller struct {
	ports
	count int
}

func (c *caller) Reset() { c.count = 0 }

func (c *caller) Drive(in pins.Frame) {
	switch c.count {
	case 0:
		in[c.pop.Word] = 0
	case c.depth:
		in[c.push.Word] = 0
	}
	c.count += int(in[c.push.Word]) - int(in[c.pop.Word])
}

func (c *caller) Observe(pins.Frame) error { return nil }
