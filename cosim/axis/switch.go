// Package axis checks a design with AXI4-Stream ports packet by packet, whatever
// its timing. docs/axis.md says what is checked.
//
// A check is a list of parts (check.go). Each part drives the design until its goals
// (goals.go) are met or its budget is spent, with packets from the stimulus. The
// scoreboard judges from the design's ports alone.
//
// A simulator takes whole batches of inputs, and so cannot wait for tready. The
// handshakes are therefore made beside the design, by the modules of bench.sv, and
// this package reads what happened from their outputs.
package axis

import (
	_ "embed"
	"fmt"
	"slices"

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
	Bits  map[string]int // of tready, and of each of the Signals that it has
}

// What an output's tdest or tid may be said to hold.
const (
	Same         = "same"   // the input's tdest
	InputNumber  = "input"  // in tid, above the bits that the inputs have
	OutputNumber = "output" // in tdest
)

// What may become of an unroutable packet, besides leaving by an output.
const (
	Dropped = -1
	Unknown = -2 // so none is sent
)

// LongestAllowed bounds Switch.Longest.
const LongestAllowed = 1 << 20

// Switch describes a design from outside. Its outputs have each of the inputs' signals
// but tdest, at least as wide.
type Switch struct {
	In, Out Side
	Ignored []string // signals that the design has, and that In and Out leave out

	Routes     []uint64 // the tdest of each output
	Shift      int      // low bits of tdest that take no part in routing
	Unroutable int      // an output, Dropped or Unknown
	OutputDest string   // Same, InputNumber, OutputNumber, or "" if it is not checked
	OutputID   string   // InputNumber, or "" if only the inputs' bits are checked

	Waived        []string // of Waivers
	Longest       int      // beats of a packet; 0 for the default
	ShortestReset int      // cycles
	Patience      int64    // later packets that may pass an input's oldest; 0 for the default
	Timeout       int64    // cycles in which nothing moves, after which nothing will

	// Limits on performance. Zero sets none.
	MinAccepted, MinFairness float64
	MaxLatency               int64
}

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
	masks(&spec.Inputs, 1, "rst", "watch", "halt")
	masks(&spec.Inputs, s.In.Ports, "push", "pause")
	masks(&spec.Inputs, s.Out.Ports, "ready", "wary")
	beats(&spec.Inputs, "", s.In, "push")
	masks(&spec.Outputs, 1, "rst")
	masks(&spec.Outputs, s.In.Ports, "s_tvalid", "s_tready")
	beats(&spec.Outputs, "s_", s.In, "s_tvalid")
	masks(&spec.Outputs, s.Out.Ports, "m_tvalid", "m_tready")
	beats(&spec.Outputs, "m_", s.Out, "m_tvalid")
	return spec
}

// The first words of a frame of inputs.
const (
	resetWord = iota // also the first of a frame of outputs
	watchWord        // until it is high, the design's outputs may be anything
	haltWord
	pushWord
	pauseWord
	readyWord
	waryWord
)

// Compared returns how many low bits of an output's signal are checked.
func (s *Switch) Compared(signal string) int {
	in, out := s.In.Bits[signal], s.Out.Bits[signal]
	switch {
	case signal == "tdest" && s.OutputDest == "":
		return 0
	case signal == "tdest" && s.OutputDest != Same, signal == "tid" && s.OutputID != "":
		return out
	}
	return min(in, out)
}

// Lanes returns the number of parts of tdata that tkeep and tstrb govern, and the bits of each.
// The last lane may have fewer.
func (s *Switch) Lanes() (lanes, bits int) {
	data := s.In.Bits["tdata"]
	lanes = max(s.In.Bits["tkeep"], s.In.Bits["tstrb"], 1)
	if lanes == (data+7)/8 {
		return lanes, 8
	}
	return lanes, data / lanes
}

func (s *Switch) has(signal string) bool { return s.In.Bits[signal] > 0 }

// routable tells whether a tdest leads to an output.
func (s *Switch) routable(tdest uint64) bool {
	return slices.Contains(s.Routes, tdest>>s.Shift<<s.Shift)
}

// HasUnroutable tells whether any tdest leads to no output.
func (s *Switch) HasUnroutable() bool {
	routingBits := min(s.In.Bits["tdest"], 64) - s.Shift
	return routingBits > 32 || routingBits > 0 && len(s.Routes) < 1<<routingBits
}

// unchecked names what the design file leaves open.
func (s *Switch) unchecked() (names []string) {
	for _, signal := range Signals {
		switch compared := s.Compared(signal); {
		case compared == 0 && s.Out.Bits[signal] > 0:
			names = append(names, fmt.Sprintf("outputs' %s (not checked)", signal))
		case compared < s.Out.Bits[signal]:
			names = append(names, fmt.Sprintf("outputs' %s above bit %d (not checked)", signal, compared-1))
		}
	}
	if s.Shift > 0 && s.OutputDest != Same {
		names = append(names, fmt.Sprintf("inputs' tdest below bit %d (not checked)", s.Shift))
	}
	if s.Unroutable == Unknown && s.HasUnroutable() {
		names = append(names, "unroutable packets (not checked)")
	}
	return names
}
