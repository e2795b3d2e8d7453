package dut

import (
	"cmp"
	"context"
	"fmt"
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

func (t streamTarget) CheckPackets(ctx context.Context, s *scenario.Scenario,
	progress func(int64),
) (cosim.Result, error) {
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
	if design.Longest == 0 && w.takes("MaxPacket") {
		design.Longest = s.NIC.Packet
	}
	start := func() (cosim.Session, error) { return t.start(ctx, w, c, axis.Bench, design.Spec(), s.Seed) }
	return design.Check(ctx, s, start, progress)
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

// findSets collects those whose tvalid has this direction.
func (w *wrapper) findSets(way string) (sets []set) {
	byStem := map[string]map[string]*verilator.Port{}
	for i := range w.ports {
		p := &w.ports[i]
		m := streamPort.FindStringSubmatch(p.Name)
		if m == nil || w.Tie[p.Name] != nil {
			continue
		}
		signal := strings.ToLower(m[2])
		if (p.Direction == way) == (signal == "tready") {
			continue
		}
		// In s_tvalid_i and s_tready_o, or i_s_tvalid and o_s_tready, the direction is no part of the stem.
		prefix := strings.TrimPrefix(strings.TrimPrefix(m[1], "i_"), "o_")
		stem := prefix + "*" + direction.ReplaceAllString(m[3], "")
		if byStem[stem] == nil {
			byStem[stem] = map[string]*verilator.Port{}
		}
		byStem[stem][signal] = p
	}
	for _, ports := range byStem {
		if valid := ports["tvalid"]; valid != nil {
			sets = append(sets, set{valid.Name, ports})
		}
	}
	return sets
}

// findSide collects the streams whose tvalid has this direction, and a name that begins with one of the patterns.
// They follow the order of the patterns, and then that of the numbers in their names.
func (w *wrapper) findSide(key, way string, patterns []string) (*side, error) {
	rank := func(of set) int {
		return slices.IndexFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern+"*", of.name) // a malformed pattern matches nothing
			return matches
		})
	}
	padded := func(of set) string {
		return numeral.ReplaceAllStringFunc(of.name, func(digits string) string { return fmt.Sprintf("%20s", digits) })
	}
	sets := slices.DeleteFunc(w.findSets(way), func(of set) bool { return len(patterns) > 0 && rank(of) < 0 })
	slices.SortFunc(sets, func(a, b set) int { return cmp.Or(rank(a)-rank(b), strings.Compare(padded(a), padded(b))) })
	if len(sets) == 0 {
		const text = "found no AXI4-Stream %s: want ports with tvalid and tdata in their names%s"
		return nil, w.file.Blame(key, text, way, w.listing())
	}
	s := &side{Side: axis.Side{Bits: map[string]int{}}, sets: sets}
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
				const text = "%s has %d bits, which does not suit the %d streams of %s; " +
					"tie it, or put %s under `ignore`"
				return w.file.Blame(key, text, set.ports[signal].Name, width, streams, set.name, signal)
			} else if i > 0 && width/streams != s.Bits[signal] {
				const text = "%s has %d bits beside %s, and %d beside %s; name the switch's own streams here"
				return w.file.Blame(key, text, signal, width/streams, set.name, s.Bits[signal], s.sets[0].name)
			}
			s.Bits[signal] = width / streams
		}
	}
	if s.Ports > hwmodel.MaxPorts || s.Bits["tdata"] < 8 || s.Bits["tdata"] > 4096 {
		const text = "found %d streams with %d bits of tdata; want up to %d, with 8 to 4096%s"
		return w.file.Blame(key, text, s.Ports, s.Bits["tdata"], hwmodel.MaxPorts, w.listing())
	}
	return nil
}
