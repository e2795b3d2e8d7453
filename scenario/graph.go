package scenario

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"hwsim/hwmodel"
	"hwsim/hwmodel/topology"
)

// rateTolerance is how far two rates may differ and count as the same, as after rounding.
const rateTolerance = 0.001

// settleRates gives every link of a file with rates one, and lets the slowest set the clock.
// A row without a rate has network.link_rate.
func (s *Scenario) settleRates(f *linkFile) error {
	if f.slowest == 0 {
		return nil
	}
	if s.Network.IgnoreRates {
		f.levelRates()
	}
	for i := range f.links {
		l := &f.links[i]
		if l.rate > 0 {
			continue
		}
		if f.relative {
			return f.blame(l, "the row has no rate, and others do; give it one")
		}
		if s.Network.LinkRate == 0 {
			return f.blame(l, "the row has no rate, and others do; give it one, or set network.link_rate")
		}
		l.rate = float64(s.Network.LinkRate)
		f.slowest = min(f.slowest, l.rate)
	}
	if !f.relative {
		s.adoptRate(Rate(f.slowest))
	}
	return nil
}

// levelRates gives all links the rate that most of the nodes' links have.
func (f *linkFile) levelRates() {
	counts, most := map[float64]int{}, 0
	for _, l := range f.links {
		if l.from.isNode && l.rate > 0 {
			counts[l.rate]++
		}
	}
	for _, rate := range slices.Sorted(maps.Keys(counts)) {
		if counts[rate] > most {
			f.slowest, most = rate, counts[rate]
		}
	}
	for i := range f.links {
		f.links[i].rate = f.slowest
	}
}

// buildGraph returns the network of the topology file.
func (s *Scenario) buildGraph(options topology.Options) (*topology.Network, error) {
	f := s.links
	var edges []topology.Edge
	ports := map[*unit]int{}
	widened := map[int]int{} // the rows that become that many links
	for i := range f.links {
		l := &f.links[i]
		latency, err := s.latencyOf(l)
		if err != nil {
			return nil, err
		}
		count, err := f.parallelLinks(l)
		if err != nil {
			return nil, err
		}
		edge := topology.Edge{From: l.from.index, FromNode: l.from.isNode, To: l.to.index, Latency: latency}
		edges = append(edges, slices.Repeat([]topology.Edge{edge}, count)...)
		ports[l.from] += count
		ports[l.to] += count
		widened[count]++
		if len(edges) > maxLinks {
			return nil, f.blame(l, "with its parallel links, the file is past the limit of %d", maxLinks)
		}
	}
	if err := f.checkPorts(ports); err != nil {
		return nil, err
	}
	s.noteRates(widened)
	s.noteShortDelays()
	var network *topology.Network
	var err error
	if s.Network.Failed.any() {
		network, err = topology.Wire(edges)
	} else {
		network, err = topology.Graph(edges, options)
	}
	if lost, ok := errors.AsType[topology.SplitError](err); ok {
		return nil, fmt.Errorf("%s: no path joins %s and %s", f.path, f.switches.names[0], f.switches.names[lost])
	}
	if err != nil {
		return nil, err
	}
	network.SwitchNames = f.switches.names
	return network, nil
}

// cables lists the rows between switches. Their rates must have been checked.
func (f *linkFile) cables() (cables []cable) {
	for i := range f.links {
		if l := &f.links[i]; !l.from.isNode {
			count, _ := f.parallelLinks(l)
			cables = append(cables, cable{topology.Link{min(l.from.index, l.to.index), max(l.from.index, l.to.index)}, count})
		}
	}
	return cables
}

func (s *Scenario) latencyOf(l *fileLink) (cycles int, err error) {
	switch {
	case l.timed && l.delay*s.ClockMHz/1000 > maxLatency:
		const tooLong = "a delay of %.6g ns is %.0f cycles at %.6g MHz, past the limit of %d; " +
			"a larger switch.width slows the clock"
		return 0, s.links.blame(l, tooLong, l.delay, l.delay*s.ClockMHz/1000, s.ClockMHz, maxLatency)
	case l.timed:
		return max(int(s.cycles(l.delay)), 1), nil
	case l.delay > 0:
		return int(l.delay), nil
	}
	return s.Network.LinkLatency, nil
}

func (s *Scenario) noteShortDelays() {
	short := slices.IndexFunc(s.links.links, func(l fileLink) bool { return l.timed && s.cycles(l.delay) == 0 })
	if short >= 0 {
		const rounded = "%s: links with less delay than a cycle, as in line %d, take one, which is %.4g ns"
		s.notef(rounded, s.links.path, s.links.links[short].line, 1000/s.ClockMHz)
	}
}

// parallelLinks returns how many of the slowest links a row stands for.
func (f *linkFile) parallelLinks(l *fileLink) (int, error) {
	if f.slowest == 0 {
		return 1, nil
	}
	ratio := l.rate / f.slowest
	count := math.Round(ratio)
	var cause string
	switch {
	case math.Abs(ratio-count) > rateTolerance*count:
		cause = "a faster link is modelled as parallel ones, so it must be a whole multiple"
	case count > 1 && l.from.isNode:
		cause = "a node has one link, so the nodes' links must be the slowest"
	case count > hwmodel.MaxPorts:
		cause = fmt.Sprintf("as parallel links it would need more than a switch's %d ports", hwmodel.MaxPorts)
	default:
		return int(count), nil
	}
	const unlike = "the link from %s to %s, at %s, is %.4g times as fast as the slowest, at %s; %s. " +
		"network.ignore_rates runs all links alike"
	return 0, f.blame(l, unlike, l.from.name, l.to.name, f.spell(l.rate), ratio, f.spell(f.slowest), cause)
}

func (f *linkFile) spell(rate float64) string {
	if f.relative {
		return strconv.FormatFloat(rate, 'g', -1, 64)
	}
	return fmt.Sprintf("%.6gGb/s", rate)
}

func (f *linkFile) checkPorts(ports map[*unit]int) error {
	const tooMany = "%s: %s would need %d ports, past the limit of %d"
	for _, u := range f.units {
		if ports[u] <= hwmodel.MaxPorts {
			continue
		}
		err := fmt.Errorf(tooMany, f.path, u.name, ports[u], hwmodel.MaxPorts)
		if ports[u] > u.links {
			err = fmt.Errorf("%w, since a link n times as fast as the slowest takes n", err)
		}
		return err
	}
	return nil
}

// noteRates says what became of the file's rates. It takes the number of rows that became each number of links.
func (s *Scenario) noteRates(widened map[int]int) {
	f := s.links
	for _, count := range slices.Sorted(maps.Keys(widened)) {
		if count > 1 {
			s.notef("%s: each link of %s (the file has %d) runs as %d parallel links of %s",
				f.path, f.spell(float64(count)*f.slowest), widened[count], count, f.spell(f.slowest))
		}
	}
	clocked := s.ClockMHz * float64(s.Switch.Width) / 1000
	if f.relative {
		s.notef("%s: the rates have no unit, so only their ratios count; the slowest runs at %.6gGb/s", f.path, clocked)
	} else if f.slowest > 0 && math.Abs(clocked/f.slowest-1) > rateTolerance {
		const overruled = "%s: the scenario sets the clock, so only ratios count; links of %s run at %.6gGb/s"
		s.notef(overruled, f.path, f.spell(f.slowest), clocked)
	}
}
