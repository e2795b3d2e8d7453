package dut

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"hwsim/cosim/axis"
	"hwsim/internal/suggest"
)

// axisKeys is the table [axis], whose presence asks for the check of packets.
type axisKeys struct {
	Inputs  []string `toml:"inputs"`
	Outputs []string `toml:"outputs"`

	Shift       int    `toml:"shift" range:"0 57"`
	Routes      []int  `toml:"routes" range:"0 9e18"`
	Unroutable  any    `toml:"unroutable"`
	OutputTDest string `toml:"output_tdest" choices:"same input output"`
	OutputTID   string `toml:"output_tid" choices:"input"`

	Waive         []string `toml:"waive"`
	Longest       int      `toml:"longest" range:"1 1048576"`
	ShortestReset int      `toml:"shortest_reset" range:"1 10000"`
	Patience      int      `toml:"patience" range:"0 1e7"`
	Timeout       int      `toml:"timeout" range:"1 1e8"`

	MinAccepted float64 `toml:"min_accepted" range:"0 1"`
	MaxLatency  int     `toml:"max_latency" range:"1 1e12"`
	MinFairness float64 `toml:"min_fairness" range:"0 1"`
}

var defaultAXIS = axisKeys{ShortestReset: 1, Timeout: 5000}

// takes tells whether one of the design's parameters has the value of the unit's that has this name.
func (d *Design) takes(name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(d.Parameters)), func(value any) bool {
		text, _ := value.(string)
		return strings.HasPrefix(text, "$") && suggest.Same(text[1:], name)
	})
}

// describe returns what the design file says of a design with these streams.
func (w *wrapper) describe(in, out *side) (*axis.Switch, error) {
	keys := &w.AXIS
	s := &axis.Switch{
		In: in.Side, Out: out.Side, Ignored: w.Ignore,
		Shift: keys.Shift, OutputDest: keys.OutputTDest, OutputID: keys.OutputTID,
		Longest: keys.Longest, ShortestReset: keys.ShortestReset,
		Patience: int64(keys.Patience), Timeout: int64(keys.Timeout),
		MinAccepted: keys.MinAccepted, MaxLatency: int64(keys.MaxLatency), MinFairness: keys.MinFairness,
	}
	steps := []func(*axis.Switch) error{w.checkCarried, w.setRoutes, w.setUnroutable, w.checkLabels, w.setWaivers}
	for _, step := range steps {
		if err := step(s); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// checkCarried makes sure that the outputs can give all that the inputs take.
func (w *wrapper) checkCarried(s *axis.Switch) error {
	data := s.In.Bits["tdata"]
	if data != s.Out.Bits["tdata"] {
		const text = "tdata has %d bits at the inputs and %d at the outputs; want the same"
		return w.file.Blame("axis", text, data, s.Out.Bits["tdata"])
	}
	for _, signal := range axis.Signals {
		in, out := s.In.Bits[signal], s.Out.Bits[signal]
		if signal == "tdest" || out >= in {
			continue
		}
		problem := fmt.Sprintf("the inputs have %s, and the outputs do not", signal)
		if out > 0 {
			problem = fmt.Sprintf("%s has %d bits at the inputs, and only %d at the outputs", signal, in, out)
		}
		const text = "%s; if the design does not carry it, put ignore = [%q] above [axis]%s"
		return w.file.Blame("axis", text, problem, signal, w.listing())
	}
	lanes, laneBits := s.Lanes()
	for _, signal := range []string{"tkeep", "tstrb"} {
		if width := s.In.Bits[signal]; width > 0 && (width != lanes || lanes*laneBits < data) {
			const text = "%s has %d bits, which does not suit the %d of tdata; put it under `ignore`"
			return w.file.Blame("axis", text, signal, width, data)
		}
	}
	return nil
}

// setRoutes finds the tdest of each output.
func (w *wrapper) setRoutes(s *axis.Switch) error {
	given, width := w.AXIS.Routes, s.In.Bits["tdest"]
	if given != nil && len(given) != s.Out.Ports {
		return w.file.Blame("axis.routes", "want a tdest for each of the %d outputs", s.Out.Ports)
	}
	for output := range s.Out.Ports {
		tdest := uint64(output) << s.Shift
		if given != nil {
			tdest = uint64(given[output]) << s.Shift
		}
		if bits.Len64(tdest) > width {
			const text = "the inputs' tdest has %d bits, too few for %d, which leads to output %d%s"
			return w.file.Blame("axis", text, width, tdest, output, w.listing())
		} else if slices.Contains(s.Routes, tdest) {
			return w.file.Blame("axis.routes", "two outputs have the same tdest")
		}
		s.Routes = append(s.Routes, tdest)
	}
	carriesOnly := s.Out.Ports == 1 && given == nil && w.AXIS.Unroutable == nil && s.OutputDest == axis.Same
	if carriesOnly || s.Shift > width {
		s.Shift = min(width, 64)
	}
	return nil
}

func (w *wrapper) setUnroutable(s *axis.Switch) error {
	output, isNumber := w.AXIS.Unroutable.(int64)
	text, _ := w.AXIS.Unroutable.(string)
	switch {
	case w.AXIS.Unroutable == nil:
		s.Unroutable = axis.Unknown
	case suggest.Same(text, "drop"):
		s.Unroutable = axis.Dropped
	case isNumber && 0 <= output && output < int64(s.Out.Ports):
		s.Unroutable = int(output)
	default:
		return w.file.Blame("axis.unroutable", `want "drop", or an output from 0 to %d`, s.Out.Ports-1)
	}
	return nil
}

// checkLabels makes sure that the outputs have room for what their tdest and tid are said to hold.
func (w *wrapper) checkLabels(s *axis.Switch) error {
	inputBits, outputBits := bits.Len(uint(s.In.Ports-1)), bits.Len(uint(s.Out.Ports-1))
	if s.OutputDest == axis.Same && s.In.Bits["tdest"] == 0 {
		return w.file.Blame("axis.output_tdest", "the inputs have no tdest%s", w.listing())
	}
	destBits := map[string]int{axis.InputNumber: inputBits, axis.OutputNumber: outputBits}[s.OutputDest]
	for _, label := range []struct {
		signal, holds string
		bits          int
	}{{"tdest", s.OutputDest, max(destBits, 1)}, {"tid", s.OutputID, s.In.Bits["tid"] + max(inputBits, 1)}} {
		if has := s.Out.Bits[label.signal]; label.holds != "" && has < label.bits {
			const text = "the outputs' %s has %d bits, and would need %d%s"
			return w.file.Blame("axis.output_"+label.signal, text, label.signal, has, label.bits, w.listing())
		}
	}
	return nil
}

func (w *wrapper) setWaivers(s *axis.Switch) error {
	typed := slices.Clone(w.AXIS.Waive)
	if w.file.Has("axis", "patience") && s.Patience == 0 {
		typed = append(typed, "starvation")
	}
	for _, name := range typed {
		name, err := suggest.Find("rule", name, axis.Waivers)
		if err != nil {
			return w.file.Blame("axis.waive", "%w", err)
		}
		s.Waived = append(s.Waived, name)
	}
	if err := s.CheckWaivers(); err != nil {
		return w.file.Blame("axis.waive", "%w", err)
	}
	return nil
}
