package dut

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"hwsim/cosim"
	"hwsim/cosim/axis"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

// streamTarget is a design with stream ports.
type streamTarget struct{ *Target }

func (t streamTarget) CheckPackets(ctx context.Context, s *scenario.Scenario,
	progress func(int64),
) (cosim.Result, error) {
	design, start, err := t.Stream(ctx, s)
	if err != nil {
		return cosim.Result{}, err
	}
	return design.Check(ctx, s, start, progress)
}

// Stream describes a design with the table [axis] or [stream], and returns what starts it inside its
// bench. The scenario gives the seed, and the sizes that parameters ask for. It may be nil.
func (t *Target) Stream(
	ctx context.Context, s *scenario.Scenario,
) (*axis.Switch, func() (cosim.Session, error), error) {
	if !t.design.IsStream() {
		return nil, nil, t.design.file.Blame("top", "want a stream design, with the table [axis] or [stream]")
	}
	if s == nil {
		s = scenario.New()
	}
	w, c, err := t.elaborate(ctx, streamSizes(s))
	if err != nil {
		return nil, nil, err
	}
	design, err := w.inBench()
	if err != nil {
		return nil, nil, err
	}
	if design.Longest == 0 && w.takes("MaxPacket") {
		design.Longest = s.NIC.Packet
	}
	bench := axis.Bench
	if !usesFallingEdge(c.built) {
		bench = "`define HWSIM_FALLING_EDGE\n" + bench
	}
	start := func() (cosim.Session, error) { return t.start(ctx, w, c, bench, design.Spec(), s.Seed) }
	return design, start, nil
}

var edgeOf = regexp.MustCompile(`negedge[\s(]*([\w.]*)`)

// usesFallingEdge tells whether a design's code waits for that of anything but a reset.
func usesFallingEdge(text string) bool {
	return slices.ContainsFunc(edgeOf.FindAllStringSubmatch(text, -1), func(m []string) bool {
		return !likeReset.MatchString(strings.ToLower(camelHump.ReplaceAllString(m[1], "${1}_$2")))
	})
}

// link holds the signals of an input or an output, under their names in AXI4-Stream, and
// tfirst, lane, credit and credit_lane.
type link map[string]part

func (l link) has(signal string) bool { return l[signal].port != nil }

// side is the links that enter a design, or those that leave it.
type side struct {
	axis.Side
	key   string // in the design file
	links []link
	lanes int // of each
}

// findSides returns the design's inputs and outputs, measured.
func (w *wrapper) findSides() (in, out *side, err error) {
	if w.table == "axis" {
		in, err = w.findSide("axis.inputs", "input", w.AXIS.Inputs)
	} else {
		in, err = w.namedSide("stream.inputs", "input", &w.Stream.Inputs)
	}
	if err != nil {
		return nil, nil, err
	}
	if w.table == "axis" {
		out, err = w.findSide("axis.outputs", "output", w.AXIS.Outputs)
	} else {
		out, err = w.namedSide("stream.outputs", "output", &w.Stream.Outputs)
	}
	if err != nil {
		return nil, nil, err
	}
	if in.lanes != out.lanes {
		const text = "the inputs have %d lanes and the outputs %d; want the same"
		return nil, nil, w.blame("", text, in.lanes, out.lanes)
	}
	return in, out, w.setCredits(in, out)
}

// measure counts a side's streams, and makes sure that they are alike.
func (w *wrapper) measure(s *side) error {
	first := s.links[0]
	s.Ports, s.Bits = len(s.links)*s.lanes, map[string]int{}
	for _, signal := range slices.Concat([]string{"tvalid", "tready", "tfirst", "lane", "credit"}, axis.Signals) {
		if slices.Contains(w.Ignore, signal) {
			continue
		}
		for _, l := range s.links {
			if l[signal].Count != first[signal].Count {
				const text = "%s has %d bits beside %s, and %d beside %s; name the switch's own streams here"
				return w.file.Blame(s.key, text, w.word(signal), l[signal].Count, l["tvalid"].port.Name,
					first[signal].Count, first["tvalid"].port.Name)
			}
		}
		s.Bits[signal] = first[signal].Count
	}
	if s.Ports > hwmodel.MaxPorts || s.Bits["tdata"] < 8 || s.Bits["tdata"] > 4096 {
		const text = "found %d streams with %d bits of %s; want up to %d, with 8 to 4096%s"
		return w.file.Blame(s.key, text, s.Ports, s.Bits["tdata"], w.word("tdata"), hwmodel.MaxPorts, w.listing())
	}
	return nil
}

// word returns what the design file's table calls a signal.
func (d *Design) word(signal string) string {
	if d.table == "axis" {
		return signal
	}
	return strings.TrimPrefix(signal, "t")
}
