package dut

import (
	"cmp"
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
	Inputs      []string `toml:"inputs"`
	Outputs     []string `toml:"outputs"`
	OutputTDest string   `toml:"output_tdest" choices:"same input output"`
	OutputTID   string   `toml:"output_tid" choices:"input"`
	packetKeys
}

// streamKeys is the table [stream], which does so for ports of any name.
type streamKeys struct {
	Inputs     sideKeys `toml:"inputs"`
	Outputs    sideKeys `toml:"outputs"`
	Credits    any      `toml:"credits"`
	Lanes      int      `toml:"lanes" range:"1 64"`
	OutputLane string   `toml:"output_lane" choices:"same any"`
	OutputDest string   `toml:"output_dest" choices:"same input output"`
	OutputID   string   `toml:"output_id" choices:"input"`
	packetKeys
}

// packetKeys are those of both.
type packetKeys struct {
	Route        string `toml:"route"`
	Length       string `toml:"length"`
	LengthCounts string `toml:"length_counts" choices:"rest all"`
	Shift        int    `toml:"shift" range:"0 57"`
	Routes       any    `toml:"routes"`
	Multicast    any    `toml:"multicast"`
	Reach        any    `toml:"reach"`
	Closed       []int  `toml:"closed" range:"0 63"`
	Unroutable   any    `toml:"unroutable"`
	Drop         struct {
		Marked      string `toml:"marked"`
		LongerThan  int    `toml:"longer_than" range:"1 262144"`
		WhenHolding int    `toml:"when_holding" range:"1 60000"`
	} `toml:"drop"`

	OutputClock []string `toml:"output_clock"`
	Writes      any      `toml:"writes"`

	Waive         []string `toml:"waive"`
	Longest       int      `toml:"longest" range:"1 1048576"`
	ShortestReset int      `toml:"shortest_reset" range:"1 10000"`
	Patience      int      `toml:"patience" range:"0 1e7"`
	Timeout       int      `toml:"timeout" range:"1 1e8"`

	MinAccepted float64 `toml:"min_accepted" range:"0 1"`
	MaxLatency  int     `toml:"max_latency" range:"1 1e12"`
	MinFairness float64 `toml:"min_fairness" range:"0 1"`
}

// IsStream tells whether the design is checked packet by packet.
func (d *Design) IsStream() bool { return d.table != "" }

// chooseTable notes which of [axis] and [stream] the file has, if any.
func (d *Design) chooseTable() error {
	switch {
	case d.file.Has("axis") && d.file.Has("stream"):
		return d.file.Blame("stream", "want [axis] or [stream], not both")
	case d.file.Has("axis"):
		d.table, d.packets = "axis", d.AXIS.packetKeys
	case d.file.Has("stream"):
		d.table, d.packets = "stream", d.Stream.packetKeys
	}
	for _, key := range []string{"latency", "pins", "reverse", "glue", "hold"} {
		if d.IsStream() && d.file.Has(key) {
			return d.file.Blame(key, "it is for a cycle-exact check, and [%s] asks for one of packets", d.table)
		}
	}
	for i, name := range d.Ignore {
		if signal := "t" + pinName(name); d.table == "stream" && slices.Contains(axis.Signals, signal) {
			d.Ignore[i] = signal
		}
	}
	return nil
}

// blame returns an error about a key of the design's table, or about the table if that is "".
func (d *Design) blame(key, format string, args ...any) error {
	if d.table == "stream" {
		format = (&axis.Switch{Table: d.table}).Phrase(format)
	}
	return d.file.Blame(strings.TrimSuffix(d.table+"."+key, "."), format, args...)
}

// numbers reads a value that is a whole number, or a list of them, none of which is negative.
func numbers(value any) (list []uint64, ok bool) {
	members, isList := value.([]any)
	if !isList {
		members = []any{value}
	}
	for _, member := range members {
		number, isNumber := member.(int64)
		if !isNumber || number < 0 {
			return nil, false
		}
		list = append(list, uint64(number))
	}
	return list, true
}

// numberLists reads a list whose members are each as for numbers.
func numberLists(value any) (lists [][]uint64, ok bool) {
	members, isList := value.([]any)
	for _, member := range members {
		list, sound := numbers(member)
		if !sound {
			return nil, false
		}
		lists = append(lists, list)
	}
	return lists, isList
}

// takes tells whether one of the design's parameters has the value of the unit's that has this name.
func (d *Design) takes(name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(d.Parameters)), func(value any) bool {
		text, _ := value.(string)
		return strings.HasPrefix(text, "$") && suggest.Same(text[1:], name)
	})
}

// describe returns what the design file says of a design with these streams.
func (w *wrapper) describe(in, out *side) (*axis.Switch, error) {
	keys := &w.packets
	s := &axis.Switch{
		In: in.Side, Out: out.Side, Ignored: w.Ignore, Synthesized: w.synthesized,
		Channels: in.lanes, AnyLane: w.Stream.OutputLane == "any" && in.lanes > 1, TwoClocks: len(keys.OutputClock) > 0,
		Shift:      keys.Shift,
		OutputDest: cmp.Or(w.AXIS.OutputTDest, w.Stream.OutputDest),
		OutputID:   cmp.Or(w.AXIS.OutputTID, w.Stream.OutputID),
		Longest:    keys.Longest, ShortestReset: cmp.Or(keys.ShortestReset, 1),
		Patience: int64(keys.Patience), Timeout: int64(cmp.Or(keys.Timeout, 5000)),
		MinAccepted: keys.MinAccepted, MaxLatency: int64(keys.MaxLatency), MinFairness: keys.MinFairness,
	}
	if w.table == "stream" {
		s.Table = w.table
	}
	for _, step := range []func(*axis.Switch) error{
		w.setHeader, w.checkCarried, w.checkWidths, w.setReach, w.setMulticast, w.setRoutes, w.setUnroutable, w.setDrop,
		w.checkLabels, w.setWaivers,
	} {
		if err := step(s); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// checkCarried makes sure that the outputs can give all that the inputs take.
func (w *wrapper) checkCarried(s *axis.Switch) error {
	outputLanes, _ := s.OutputLanes()
	for _, signal := range axis.Signals[1:] {
		in, out := s.In.Bits[signal], s.Out.Bits[signal]
		resized := s.Resizes() && (signal == "tkeep" && (out > 0 || outputLanes == 1) || signal == "tstrb" && out > 0)
		if signal == "tdest" || out >= in || resized {
			continue
		}
		name := w.word(signal)
		problem := fmt.Sprintf("the inputs have %s, and the outputs do not", name)
		if out > 0 {
			problem = fmt.Sprintf("%s has %d bits at the inputs, and only %d at the outputs", name, in, out)
		}
		const text = "%s; if the design does not carry it, put ignore = [%q] above [axis]%s"
		return w.blame("", text, problem, name, w.listing())
	}
	return nil
}

// checkWidths makes sure that tkeep and tstrb suit tdata. Sides of different widths that lack tlast get one.
func (w *wrapper) checkWidths(s *axis.Switch) error {
	sides := []axis.Side{s.In}
	if s.Resizes() {
		sides = append(sides, s.Out)
	}
	lanes, laneBits := s.Lanes()
	for _, side := range sides {
		data := side.Bits["tdata"]
		if s.Resizes() {
			lanes = data / laneBits
		}
		for _, signal := range []string{"tkeep", "tstrb"} {
			if width := side.Bits[signal]; width > 0 && (width != lanes || lanes*laneBits < data) {
				return w.blame("", "%s has %d bits, which does not suit the %d of tdata; put it under `ignore`",
					w.word(signal), width, data)
			}
		}
		if lanes*laneBits < data {
			const text = "tdata has %d bits on one side, which are no whole lanes of the other's %d"
			return w.blame("", text, data, laneBits)
		}
	}
	if s.Resizes() && s.In.Bits["tlast"] == 0 {
		if s.Out.Bits["tlast"]+s.In.Bits["tfirst"]+s.Out.Bits["tfirst"]+s.In.Bits["tstrb"] > 0 {
			return w.blame("", "sides of different widths need tlast on both, or else no tlast, tfirst or tstrb")
		}
		if s.In.Bits["tkeep"] > 0 {
			s.Unchecked = append(s.Unchecked, "null bytes without tlast")
		}
		s.Unframed, s.In.Bits["tlast"], s.Out.Bits["tlast"], s.In.Bits["tkeep"] = true, 1, 1, 0
	}
	return nil
}

// checkLabels makes sure that the outputs have room for what their tdest and tid are said to hold.
func (w *wrapper) checkLabels(s *axis.Switch) error {
	inputBits, outputBits := bits.Len(uint(s.Links(s.In)-1)), bits.Len(uint(s.Links(s.Out)-1))
	if s.OutputDest == axis.Same && s.In.Bits["tdest"] == 0 {
		return w.blame("output_"+w.word("tdest"), "the inputs have no tdest%s", w.listing())
	}
	destBits := map[string]int{axis.InputNumber: inputBits, axis.OutputNumber: outputBits}[s.OutputDest]
	for _, label := range []struct {
		signal, holds string
		bits          int
	}{{"tdest", s.OutputDest, max(destBits, 1)}, {"tid", s.OutputID, s.In.Bits["tid"] + max(inputBits, 1)}} {
		if has := s.Out.Bits[label.signal]; label.holds != "" && has < label.bits {
			name := w.word(label.signal)
			const text = "the outputs' %s has %d bits, and would need %d%s"
			return w.blame("output_"+name, text, name, has, label.bits, w.listing())
		}
	}
	return nil
}

func (w *wrapper) setWaivers(s *axis.Switch) error {
	typed := slices.Clone(w.packets.Waive)
	if w.file.Has(w.table, "patience") && s.Patience == 0 {
		typed = append(typed, "starvation")
	}
	for _, name := range typed {
		name, err := suggest.Find("rule", name, axis.Waivers)
		if err != nil {
			return w.blame("waive", "%w", err)
		}
		s.Waived = append(s.Waived, name)
	}
	if err := s.CheckWaivers(); err != nil {
		return w.blame("waive", "%w", err)
	}
	return nil
}
