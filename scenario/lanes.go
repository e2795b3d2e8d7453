package scenario

import (
	"cmp"
	"slices"

	"hwsim/hwmodel"
)

// class is a class of lanes that the scenario calls for.
type class struct {
	control bool
	need    int // lanes, to be free of deadlock
	count   int
}

// assignLanes makes the classes, and puts each group in one. In order, they are
// for replies, for reservations, for each priority, and for speculation.
func (s *Scenario) assignLanes() *keyError {
	c := &s.config
	needs := c.NIC.Needs()
	priorities := s.priorities()
	if needs.Requests && len(priorities) == 0 {
		return blame("nic.protocol", "all traffic is speculative, so %s has nothing to reserve", s.protocolName())
	}
	speculative := needs.Speculation || slices.ContainsFunc(s.Traffic, func(t Traffic) bool { return t.Speculative })
	room := cmp.Or(s.Switch.Lanes, hwmodel.MaxLanes)

	classes, controlClasses := s.classes(speculative, room)
	if lanesNeeded(classes) > room && c.Network.Rerouted && !s.Network.AllowDeadlock {
		if bad := s.rerouteInFewestLanes(); bad != nil {
			return bad
		}
		classes, controlClasses = s.classes(speculative, room)
	}
	if len(classes) > room {
		return blame("switch.lanes", "%d is too few: the traffic and protocol need %d classes", room, len(classes))
	}
	if bad := s.countLanes(classes, room); bad != nil {
		return bad
	}
	c.Switch.Lanes = lanesOf(classes, speculative)
	c.NIC.Lanes = c.Switch.Lanes

	for i, t := range s.Traffic {
		if t.Speculative {
			c.Groups[i].Class = len(classes) - 1
		} else {
			c.Groups[i].Class = controlClasses + slices.Index(priorities, t.Priority)
		}
	}
	if c.Justitia != nil {
		c.Justitia.ReferenceClass = c.Groups[s.referenceGroup()].Class
	}
	return nil
}

// classes returns them with the lanes that they need, and how many of them are for control packets.
func (s *Scenario) classes(speculative bool, room int) (classes []class, controlClasses int) {
	c, priorities := &s.config, s.priorities()
	control := class{control: true, need: c.Network.ControlLanes}
	data := class{need: max(c.Network.DataLanes, len(s.Switch.LaneWeights), s.lanesChosen())}
	controlClasses = c.NIC.ControlClasses()
	dataClasses := len(priorities)
	if speculative {
		dataClasses++
		// A switch's NACKs can share a lossless class, but get their own if there is room, or their routes need it.
		if len(priorities) == 0 || c.Network.NACKsApart || control.need+dataClasses*data.need <= room {
			controlClasses = max(controlClasses, 1)
		}
	}
	classes = slices.Concat(slices.Repeat([]class{control}, controlClasses), slices.Repeat([]class{data}, dataClasses))
	return classes, controlClasses
}

func lanesNeeded(classes []class) (lanes int) {
	for _, class := range classes {
		lanes += class.need
	}
	return lanes
}

// priorities returns those of the lossless traffic, highest first.
func (s *Scenario) priorities() (priorities []int) {
	for _, t := range s.Traffic {
		if !t.Speculative {
			priorities = append(priorities, t.Priority)
		}
	}
	slices.Sort(priorities)
	slices.Reverse(priorities)
	return slices.Compact(priorities)
}

func lanesOf(classes []class, speculative bool) hwmodel.Lanes {
	lanes := hwmodel.Lanes{Speculative: speculative}
	for _, class := range classes {
		lanes.ClassStarts |= 1 << lanes.Count
		lanes.Count += class.count
		if class.control {
			lanes.Control = lanes.Count
		}
	}
	return lanes
}

// countLanes gives each class what it needs. Lanes that switch.lanes adds are dealt
// in turn from the last class, and those that it lacks come off the largest.
func (s *Scenario) countLanes(classes []class, room int) *keyError {
	needed := lanesNeeded(classes)
	for i := range classes {
		classes[i].count = classes[i].need
	}
	for spare := range s.Switch.Lanes - needed {
		classes[len(classes)-1-spare%len(classes)].count++
	}
	for range needed - room {
		largest := slices.MaxFunc(classes, func(a, b class) int { return a.count - b.count })
		classes[slices.Index(classes, largest)].count--
	}
	for _, class := range classes {
		if class.count >= class.need || s.Network.AllowDeadlock {
			continue
		}
		const tooFew = "%d is too few: the routes need %d lanes to be free of deadlock"
		if cycle := s.config.Network.Deadlock(class.count, !class.control); cycle != nil {
			const shown = tooFew + "; counting lanes within a class, they allow the cycle %s"
			return blame("switch.lanes", shown, room, needed, cycle.Spell(s.config.Network.SwitchNames))
		}
		return blame("switch.lanes", tooFew, room, needed)
	}
	return nil
}
