package scenario

import (
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
)

// defaultBurst is the mean burst of the pattern "bursty", in messages.
const defaultBurst = 16

// Fabric returns the run that the scenario describes.
func (s *Scenario) Fabric() fabric.Config {
	return fabric.Config{
		Switch: s.SwitchConfig(), LinkLatency: s.Network.LinkLatency, Groups: s.Groups(),
		Seed: uint64(s.Seed), Warmup: s.Warmup, Cycles: s.Cycles, Window: s.Window,
	}
}

// SwitchConfig returns the switch that the scenario describes.
func (s *Scenario) SwitchConfig() hwmodel.SwitchConfig {
	sw := &s.Switch
	config := hwmodel.SwitchConfig{
		Ports: sw.Ports, MaxPacket: s.maxPacket(), Buffer: sw.Buffer, Lanes: s.lanes(), VOQ: sw.Queues == "voq",
		Matcher: sw.Arbiter, Iterations: min(sw.Iterations, sw.Ports), Nacks: sw.Nacks,
	}
	if sw.Arbiter == "wavefront" {
		config.Iterations = 1
	}
	return config
}

// Groups returns the traffic, with each group in its class.
func (s *Scenario) Groups() []traffic.Group {
	classes, priorities := s.lanes().Classes(), s.priorities()
	lossless := classes
	if s.speculative() {
		lossless--
	}
	groups := make([]traffic.Group, len(s.Traffic))
	for i, t := range s.Traffic {
		g := traffic.Group{
			Pattern: t.Pattern, Sources: t.Sources.Or(s.Nodes()), Destinations: t.Destinations.Or(s.Nodes()),
			Load: t.Load, Message: t.Message, Burst: t.Burst, Start: t.Start, Stop: t.stop(),
			Class: lossless - 1 - slices.Index(priorities, t.Priority),
		}
		if t.Speculative {
			g.Class, g.Budget = classes-1, s.Switch.TTW
		}
		if t.Pattern == "bursty" {
			if g.Pattern = "uniform"; g.Burst == 0 {
				g.Burst = defaultBurst
			}
		}
		groups[i] = g
	}
	return groups
}

// maxPacket returns the largest packet that the traffic makes.
func (s *Scenario) maxPacket() (flits int) {
	for _, t := range s.Traffic {
		flits = max(flits, min(t.Message, s.NIC.Packet))
	}
	return flits
}

func (s *Scenario) speculative() bool {
	return slices.ContainsFunc(s.Traffic, func(t Traffic) bool { return t.Speculative })
}

// priorities lists those of the lossless classes, lowest first. There is always
// one, since NACKs need it.
func (s *Scenario) priorities() (priorities []int) {
	for _, t := range s.Traffic {
		if !t.Speculative {
			priorities = append(priorities, t.Priority)
		}
	}
	if len(priorities) == 0 {
		return []int{0}
	}
	slices.Sort(priorities)
	return slices.Compact(priorities)
}

// lanes makes a class for each priority and one for speculation, and ahead of
// them one for NACKs if there is a lane to spare. Further lanes are dealt to the
// classes in turn, from the last.
func (s *Scenario) lanes() hwmodel.Lanes {
	lanes := hwmodel.Lanes{Count: s.Switch.Lanes, Speculative: s.speculative()}
	classes := len(s.priorities())
	if lanes.Speculative {
		classes++
		if slices.ContainsFunc(s.Traffic, func(t Traffic) bool { return !t.Speculative }) {
			classes = min(classes+1, hwmodel.MaxLanes)
		}
	}
	if lanes.Count == 0 {
		lanes.Count = classes
	}
	classes = min(classes, lanes.Count)
	for class, lane := 0, 0; class < classes; class++ {
		lanes.ClassStarts |= 1 << lane
		lane += (lanes.Count + class) / classes
	}
	return lanes
}
