package scenario

import "strconv"

// lanesChosen returns how many a class of data needs, for each group to begin in the lane of its choice.
// Where switch.lanes is given, the groups must choose among those.
func (s *Scenario) lanesChosen() (need int) {
	for _, t := range s.Traffic {
		if t.Lane != nil && s.Switch.Lanes == 0 {
			need = max(need, *t.Lane+s.config.Network.DataLanes)
		}
	}
	return need
}

// checkChosenLanes makes sure that each group can begin in the lane of its choice.
func (s *Scenario) checkChosenLanes() *keyError {
	c := &s.config
	for i, t := range s.Traffic {
		if t.Lane == nil {
			continue
		}
		_, count := c.Switch.Lanes.Span(c.Groups[i].Class)
		if bad := checkLane(*t.Lane, count, c.Network.DataLanes); bad != nil {
			return bad.Under("traffic", strconv.Itoa(i))
		}
	}
	return nil
}

// checkLane takes the lanes of the class, and those that a route may pass through.
func checkLane(lane, count, passed int) *keyError {
	switch {
	case lane >= count:
		return blame("lane", "its class has the lanes 0 to %d; choose one of them, or raise switch.lanes", count-1)
	case lane > 0 && lane+passed > count:
		const noRoom = "routes step up %d of the class's %d lanes to be free of deadlock, so a flow cannot begin in " +
			"lane %d; choose a lower one, or raise switch.lanes"
		return blame("lane", noRoom, passed-1, count, lane)
	}
	return nil
}
