package experiment

import (
	"cmp"
	"fmt"
	"slices"

	"hwsim/fault"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

// watchedSources is how many of each group's sources are watched, unless Options.Watch names some.
const watchedSources = 6

// FlowUsage is a flow's rate or window over time.
type FlowUsage struct {
	Traffic, Source, Destination string
	Pair                         int
	Cycles                       []int64
	Limits                       []hwmodel.Limit
}

// watch holds the units that Options.Watch names.
type watch struct {
	nodes    []int
	switches []string
}

// startWatch has a fabric note the flows of the nodes that are watched.
func startWatch(options *Options, s *scenario.Scenario, f *fabric.Fabric) (w watch, err error) {
	if options.Samples == 0 {
		if len(options.Watch) > 0 {
			return w, fault.BadInput.Errorf("--watch needs --out")
		}
		return w, nil
	}
	config := s.Fabric()
	for _, name := range options.Watch {
		place, err := s.Place(name)
		if err == nil && place.IsNode && !hasLimits(config.NIC.Protocol) {
			err = fmt.Errorf("under nic.protocol = %q a flow has no rate or window", s.NIC.Protocol)
		}
		switch {
		case err != nil:
			return w, fault.BadInput.Errorf("--watch %.60q: %w", name, err)
		case place.IsNode:
			w.nodes = append(w.nodes, place.Index)
		default:
			w.switches = append(w.switches, s.Name(place))
		}
	}
	if w.nodes == nil {
		for _, g := range config.Groups {
			w.nodes = append(w.nodes, g.Sources[:min(len(g.Sources), watchedSources)]...)
		}
	}
	slices.Sort(w.nodes)
	f.WatchLimits(slices.Compact(w.nodes))
	return w, nil
}

func hasLimits(protocol hwmodel.Protocol) bool {
	if protocol == nil {
		return false
	}
	_, ok := protocol.NewController().(hwmodel.Gauge)
	return ok
}

// addTo gives a run's usage what was watched. The flows that were seen most often come first.
func (w watch) addTo(u *Usage, s *scenario.Scenario, f *fabric.Fabric) {
	if u == nil {
		return
	}
	u.Watched = w.switches
	places := map[fabric.Flow]int{}
	for _, sample := range f.LimitSamples() {
		place, known := places[sample.Flow]
		if !known {
			place = len(u.Flows)
			places[sample.Flow] = place
			u.Flows = append(u.Flows, FlowUsage{
				Traffic: s.Traffic[sample.Group].Name, Pair: sample.Pair,
				Source: s.NodeName(sample.Source), Destination: s.NodeName(sample.Destination),
			})
		}
		flow := &u.Flows[place]
		flow.Cycles = append(flow.Cycles, sample.Cycle)
		flow.Limits = append(flow.Limits, sample.Limit)
	}
	slices.SortStableFunc(u.Flows, func(a, b FlowUsage) int { return cmp.Compare(len(b.Cycles), len(a.Cycles)) })
}
