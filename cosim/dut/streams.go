package dut

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"path"
	"regexp"
	"slices"
	"strings"

	"hwsim/cosim"
	"hwsim/cosim/axis"
	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

// streamTarget is a design with AXI4-Stream ports.
type streamTarget struct{ *Target }

func (t streamTarget) CheckPackets(ctx context.Context, s *scenario.Scenario, progress func(int64)) (cosim.Result, error) {
	w, c, err := t.elaborate(ctx, []pins.Param{
		{Name: "Ports", Value: fmt.Sprint(s.Switch.Ports)}, {Name: "Width", Value: fmt.Sprint(s.Switch.Width)},
		{Name: "Buffer", Value: fmt.Sprint(s.Switch.Buffer)}, {Name: "MaxPacket", Value: fmt.Sprint(s.NIC.Packet)},
	})
	if err != nil {
		return cosim.Result{}, err
	}
	design, err := w.inBench()
	if err != nil {
		return cosim.Result{}, err
	}
	return design.Check(ctx, s, func() (cosim.Session, error) { return t.start(ctx, w, c, axis.Bench, design.Spec(), s.Seed) }, progress)
}

// set is the ports whose names differ in the signal alone, such as s0_axis_tdata and
// s0_axis_tvalid. It holds as many streams as its tvalid has bits.
type set struct {
	name  string // that of its tvalid
	ports map[string]*verilator.Port
}

// side is the streams that enter a design, or those that leave it.
type side struct {
	axis.Side
	sets []set
}

var (
	streamPort = regexp.MustCompile(`(?i)^(.*)(t(?:valid|ready|data|keep|strb|last|id|dest|user))([\d_].*)?$`)
	direction  = regexp.MustCompile(`(?i)_(i|o|in|out)$`)
	numeral    = regexp.MustCompile(`\d+`)
)

// findSide collects the streams whose tvalid has this direction, and a name that begins with one of the patterns.
func (w *wrapper) findSide(key, way string, patterns []string) (*side, error) {
	sets := map[string]set{}
	for i := range w.ports {
		p := &w.ports[i]
		if m := streamPort.FindStringSubmatch(p.Name); m != nil && w.Tie[p.Name] == nil {
			// In s_tvalid_i and s_tready_o, or i_s_tvalid and o_s_tready, the direction is no part of the set's name.
			name := strings.TrimPrefix(strings.TrimPrefix(m[1], "i_"), "o_") + "*" + direction.ReplaceAllString(m[3], "")
			if signal := strings.ToLower(m[2]); (p.Direction == way) != (signal == "tready") {
				if sets[name].ports == nil {
					sets[name] = set{name, map[string]*verilator.Port{}}
				}
				sets[name].ports[signal] = p
			}
		}
	}
	s := &side{Side: axis.Side{Bits: map[string]int{}}}
	for _, found := range sets {
		if found.ports["tvalid"] != nil {
			s.sets = append(s.sets, set{found.ports["tvalid"].Name, found.ports})
		}
	}
	// They follow the order of the patterns, and then that of the numbers in their names.
	rank := func(of set) int {
		return slices.IndexFunc(patterns, func(pattern string) bool { ok, _ := path.Match(pattern+"*", of.name); return ok })
	}
	padded := func(of set) string {
		return numeral.ReplaceAllStringFunc(of.name, func(digits string) string { return fmt.Sprintf("%20s", digits) })
	}
	s.sets = slices.DeleteFunc(s.sets, func(of set) bool { return len(patterns) > 0 && rank(of) < 0 })
	slices.SortFunc(s.sets, func(a, b set) int { return cmp.Or(rank(a)-rank(b), strings.Compare(padded(a), padded(b))) })
	if len(s.sets) == 0 {
		return nil, w.file.Blame(key, "found no AXI4-Stream %s: want ports with tvalid and tdata in their names%s", way, w.listing())
	}
	return s, w.measure(key, s)
}

// measure counts a side's streams, and makes sure that they are alike.
func (w *wrapper) measure(key string, s *side) error {
	for i, set := range s.sets {
		streams := set.ports["tvalid"].Width()
		s.Ports += streams
		for _, signal := range append([]string{"tready"}, axis.Signals...) {
			width := 0
			if p := set.ports[signal]; p != nil && !slices.Contains(w.Ignore, signal) {
				width = p.Width()
			}
			if width%streams != 0 || (signal == "tready" || signal == "tlast") && width > streams {
				return w.file.Blame(key, "%s has %d bits, which does not suit the %d streams of %s; tie it, or put %s under `ignore`", set.ports[signal].Name, width, streams, set.name, signal)
			} else if i > 0 && width/streams != s.Bits[signal] {
				return w.file.Blame(key, "%s has %d bits beside %s, and %d beside %s; name the switch's own streams here", signal, width/streams, set.name, s.Bits[signal], s.sets[0].name)
			}
			s.Bits[signal] = width / streams
		}
	}
	if s.Ports > hwmodel.MaxPorts || s.Bits["tdata"] < 8 || s.Bits["tdata"] > 4096 {
		return w.file.Blame(key, "found %d streams with %d bits of tdata; want up to %d, with 8 to 4096%s", s.Ports, s.Bits["tdata"], hwmodel.MaxPorts, w.listing())
	}
	return nil
}

// inBench connects the design to the bench of package axis.
func (w *wrapper) inBench() (*axis.Switch, error) {
	for _, signal := range w.Ignore {
		if !slices.Contains(axis.Signals[1:], signal) {
			return nil, w.file.Blame("ignore", "want any of %s, not %q", strings.Join(axis.Signals[1:], ", "), signal)
		}
	}
	in, err := w.findSide("axis.inputs", "input", w.AXIS.Inputs)
	if err != nil {
		return nil, err
	}
	out, err := w.findSide("axis.outputs", "output", w.AXIS.Outputs)
	if err != nil {
		return nil, err
	} else if in.Bits["tdata"] != out.Bits["tdata"] {
		return nil, w.file.Blame("axis", "tdata has %d bits at the inputs and %d at the outputs; want the same", in.Bits["tdata"], out.Bits["tdata"])
	}
	s := &axis.Switch{In: in.Side, Out: out.Side, Patience: int64(w.AXIS.Patience), Timeout: int64(w.AXIS.Timeout)}
	if s.Patience < 0 { // a matcher may need a round of the outputs for each step in a round of the inputs
		s.Patience = int64(max(1000, in.Ports*out.Ports))
	}
	if s.Routes, err = w.routes(in.Bits["tdest"], out.Ports); err != nil {
		return nil, err
	} else if err := w.connectBasics("clk_i"); err != nil {
		return nil, err
	}
	in.each(w.connectSource)
	out.each(w.connectSink)
	return s, nil
}

// routes returns the tdest of each output.
func (w *wrapper) routes(width, outputs int) (routes []uint64, err error) {
	given := w.AXIS.Routes
	if given != nil && len(given) != outputs {
		return nil, w.file.Blame("axis.routes", "want a tdest for each of the %d outputs", outputs)
	}
	for output := range outputs {
		tdest := uint64(output) << w.AXIS.Shift
		if given != nil {
			tdest = uint64(given[output]) << w.AXIS.Shift
		}
		if bits.Len64(tdest) > width {
			return nil, w.file.Blame("axis", "the inputs' tdest has %d bits, too few for %d, which leads to output %d%s", width, tdest, output, w.listing())
		} else if slices.Contains(routes, tdest) {
			return nil, w.file.Blame("axis.routes", "two outputs have the same tdest")
		}
		routes = append(routes, tdest)
	}
	return routes, nil
}

// lane is one stream of a set.
type lane struct {
	*side
	set
	number, place int // in its side, and in its set
}

func (s *side) each(connect func(lane)) {
	number := 0
	for _, set := range s.sets {
		for place := range set.ports["tvalid"].Width() {
			connect(lane{s, set, number, place})
			number++
		}
	}
}

// atBench returns a lane's part of a pin of the bench, named by a format such as "s_%s_o".
func (l lane) atBench(format, signal string) string {
	width := max(l.Bits[signal], 1)
	return fmt.Sprintf(format+"[%d+:%d]", signal, l.number*width, width)
}

// atDesign returns a lane's part of one of the design's ports, which it marks as driven.
func (w *wrapper) atDesign(l lane, signal string) string {
	p := l.ports[signal]
	width := p.Width() / l.ports["tvalid"].Width()
	w.driven[p.Name] = "axis"
	return fmt.Sprintf("%s[%d+:%d]", w.wire(p), l.place*width, width)
}

func (w *wrapper) connectSource(l lane) {
	var pushed, offered []string
	width := 0
	for _, signal := range axis.Signals {
		if l.Bits[signal] > 0 {
			pushed, offered, width = append(pushed, l.atBench("%s_i", signal)), append(offered, l.atBench("s_%s_o", signal)), width+l.Bits[signal]
			w.line("assign %s = %s;", w.atDesign(l, signal), l.atBench("s_%s_o", signal))
		} else if l.ports[signal] != nil { // it is ignored, and gets the value that it would be assumed to have
			w.line("assign %s = %s;", w.atDesign(l, signal), cmp.Or(map[string]string{"tkeep": "'1", "tstrb": "'1", "tlast": "'1"}[signal], "'0"))
		}
	}
	valid, ready := l.atBench("s_%s_o", "tvalid"), "1'b1"
	if l.Bits["tready"] > 0 {
		ready = w.atDesign(l, "tready")
	}
	w.line("assign %s = %s;", w.atDesign(l, "tvalid"), valid)
	w.line("assign %s = %s && %s;", l.atBench("s_%s_o", "tready"), valid, ready)
	w.line("hwsim_axis_source #(%d) source%d (clk_i, rst_i, push_i[%[2]d], {%s}, pause_i[%[2]d], %[4]s, %s, {%s});",
		width, l.number, strings.Join(pushed, ", "), valid, ready, strings.Join(offered, ", "))
}

func (w *wrapper) connectSink(l lane) {
	for _, signal := range axis.Signals {
		if l.Bits[signal] > 0 {
			w.line("assign %s = %s;", l.atBench("m_%s_o", signal), w.atDesign(l, signal))
		}
	}
	valid, ready := l.atBench("m_%s_o", "tvalid"), l.atBench("m_%s_o", "tready")
	w.line("assign %s = watch_i && %s;", valid, w.atDesign(l, "tvalid"))
	if l.Bits["tready"] == 0 {
		w.line("assign %s = 1'b1;", ready)
		return
	}
	w.line("assign %s = %s;", w.atDesign(l, "tready"), ready)
	w.line("hwsim_axis_sink sink%d (clk_i, rst_i, ready_i[%[1]d], wary_i[%[1]d], %s, %s);", l.number, valid, ready)
}
