package scenario

import (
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
	c, net := &s.config, s.config.Network
	var priorities []int
	speculative := c.NIC.Protocol == hwmodel.SRP
	for _, t := range s.Traffic {
		if speculative = speculative || t.Speculative; !t.Speculative {
			priorities = append(priorities, -t.Priority)
		}
	}
	slices.Sort(priorities)
	priorities = slices.Compact(priorities)
	if c.NIC.Protocol == hwmodel.SRP && len(priorities) == 0 {
		return blame("nic.protocol", "all traffic is speculative, so SRP has nothing to reserve")
	}

	control, data := class{control: true, need: net.ControlLanes}, class{need: net.DataLanes}
	classes := slices.Repeat([]class{data}, len(priorities))
	if speculative {
		classes = append(classes, data)
	}
	// A switch's NACKs need no class of their own, but get one if there is room.
	room := hwmodel.MaxLanes
	if s.Switch.Lanes > 0 {
		room = s.Switch.Lanes
	}
	if c.NIC.Protocol == hwmodel.SRP {
		classes = slices.Insert(classes, 0, control, control)
	} else if c.NIC.Counting || c.NIC.Protocol == hwmodel.ECN || len(priorities) == 0 || speculative && len(classes)*data.need+control.need <= room {
		classes = slices.Insert(classes, 0, control)
	}
	if len(classes) > room {
		return blame("switch.lanes", "%d is too few: the traffic and protocol need %d classes", room, len(classes))
	}
	if bad := s.countLanes(classes, room); bad != nil {
		return bad
	}

	lanes, controlClasses := hwmodel.Lanes{Speculative: speculative}, 0
	for _, class := range classes {
		lanes.ClassStarts |= 1 << lanes.Count
		if lanes.Count += class.count; class.control {
			lanes.Control, controlClasses = lanes.Count, controlClasses+1
		}
	}
	for i, t := range s.Traffic {
		if c.Groups[i].Class = controlClasses + slices.Index(priorities, -t.Priority); t.Speculative {
			c.Groups[i].Class = len(classes) - 1
		}
	}
	if c.Justitia != nil {
		c.Justitia.ReferenceClass = c.Groups[s.referenceGroup()].Class
	}
	c.Switch.Lanes, c.NIC.Lanes = lanes, lanes
	return nil
}

// countLanes gives each class what it needs. Lanes that switch.lanes adds are dealt
// in turn from the last class, and those that it lacks come off the largest.
func (s *Scenario) countLanes(classes []class, room int) *keyError {
	needed := 0
	for i := range classes {
		classes[i].count = classes[i].need
		needed += classes[i].need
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
