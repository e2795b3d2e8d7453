package scenario

import (
	"math/bits"
	"slices"
	"strconv"

	"hwsim/hwmodel"
)

// maxWindows bounds the points of a run's time series, over all groups.
const maxWindows = 1_000_000

// check finds what is impossible only in combination.
func (s *Scenario) check() *keyError {
	for i := range s.Traffic {
		if bad := s.checkGroup(i); bad != nil {
			return bad.under(strconv.Itoa(i)).under("traffic")
		}
	}
	sw := &s.Switch
	needed := len(s.priorities())
	if s.speculative() {
		needed++
	}
	switch {
	case sw.Buffer < s.maxPacket():
		return blame("switch.buffer", "%d flits cannot hold a packet of %d; raise it, or lower nic.packet", sw.Buffer, s.maxPacket())
	case needed > hwmodel.MaxLanes:
		return blame("traffic", "its priorities and speculation need %d lanes, and a link has at most %d", needed, hwmodel.MaxLanes)
	case sw.Lanes != 0 && sw.Lanes < needed:
		return blame("switch.lanes", "%d is too few: the traffic needs %d, one for each priority of lossless traffic or NACKs and one for speculation", sw.Lanes, needed)
	case sw.AddressBits != 0 && 1<<sw.AddressBits < s.Nodes():
		return blame("switch.address_bits", "%d bits cannot address %d nodes; want %d or more", sw.AddressBits, s.Nodes(), bits.Len(uint(s.Nodes()-1)))
	case s.Window > 0 && s.Cycles/s.Window*int64(len(s.Traffic)) > maxWindows:
		return blame("window", "%d cycles make a time series past the limit of %d points; widen it", s.Window, maxWindows)
	}
	return nil
}

func (s *Scenario) checkGroup(i int) *keyError {
	g := &s.Traffic[i]
	sources, destinations := g.Sources.Or(s.Nodes()), g.Destinations.Or(s.Nodes())
	const missing = "there is no node %d: the nodes are 0 to %d"
	switch {
	case g.Name == "":
		return blame("name", "it is empty")
	case slices.ContainsFunc(s.Traffic[:i], func(other Traffic) bool { return other.Name == g.Name }):
		return blame("name", "two groups have this name")
	case slices.Max(sources) >= s.Nodes():
		return blame("sources", missing, slices.Max(sources), s.Nodes()-1)
	case slices.Max(destinations) >= s.Nodes():
		return blame("destinations", missing, slices.Max(destinations), s.Nodes()-1)
	case g.Pattern == "permutation" && len(sources) > len(destinations):
		return blame("destinations", "a permutation of %d sources needs as many destinations, not %d", len(sources), len(destinations))
	case g.Burst > 0 && g.Burst < 1:
		return blame("burst", "a burst has at least one message; 0 means no bursts")
	case g.stop() <= g.Start:
		return blame("stop", "%d is not after start, %d", g.Stop, g.Start)
	case g.Speculative && g.Priority != 0:
		return blame("priority", "speculative traffic always comes last")
	}
	return nil
}
