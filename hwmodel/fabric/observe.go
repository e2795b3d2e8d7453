package fabric

import (
	"iter"

	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric/internal/engine"
	"hwsim/hwmodel/traffic"
)

// longestChain bounds the links of back-pressure that are followed, since a deadlock has no root.
const longestChain = 64

// observe looks at a source of the group at that place. It fails if the source has no work.
func (f *Fabric) observe(place, rank int) (o Observation, ok bool) {
	n := &f.nodes[f.config.Groups[place].Sources[rank]]
	state := f.sourceState(n, place, rank)
	if state.destination < 0 {
		return o, false
	}
	o.Reason = state.reason
	o.Path = f.appendPath(f.survey.scratch[:0], int(n.number), state.destination)
	o.Root.Link, o.Sink.Link = o.Path[0], o.Path[len(o.Path)-1]
	switch {
	case o.Reason == Credits:
		f.followBackPressure(&o, hwmodel.Exit{Lane: state.lane})
	case f.findQueue(&o, &f.config.Groups[place]):
	case o.Reason == Booking:
		o.Root = o.Sink
	case o.Reason == Rate:
		o.Root.Link = f.hosts.WorstLink()
	}
	return o, o.Reason != ""
}

// sourceState is what a source does about a group's work.
type sourceState struct {
	reason      Reason // "" if it has none, though what it sent last may still be under way
	destination int    // of a message that the reason holds for; below 0 if there is none
	lane        int    // that lacks credits
}

func (f *Fabric) sourceState(n *node, place, rank int) sourceState {
	state := f.headState(n, place, rank)
	due := state.reason != "" && state.reason != Idle && state.reason != InFlight
	chunk := uint32(f.config.NIC.Needs().ChunkPackets * f.config.NIC.MaxPacket)
	var counts [len(holdReasons)]int
	var held [len(holdReasons)]sourceState
	for m := range n.nic.InProgress(f.now) {
		if int(m.Group) != place {
			continue
		}
		if m.Hold == hwmodel.AwaitsGrant && m.Flits <= chunk && !due { // nothing would go sooner with the grant
			m.Hold = hwmodel.AwaitsDone
		}
		counts[m.Hold]++
		held[m.Hold] = sourceState{holdReasons[m.Hold], int(f.nodeOf[m.Destination]), int(m.Lane)}
	}
	commonest := hwmodel.Ready
	for _, hold := range []hwmodel.Hold{hwmodel.AwaitsGrant, hwmodel.AwaitsBooking, hwmodel.Throttled} {
		if counts[hold] > counts[commonest] {
			commonest = hold
		}
	}
	// Slots that only await replies are too few. Those that are told to wait are not.
	awaitReplies := counts[hwmodel.AwaitsGrant]+counts[hwmodel.AwaitsDone] >= counts[commonest]
	switch {
	case counts[hwmodel.NoCredits] > 0:
		state = held[hwmodel.NoCredits]
	case state.reason == Slots && awaitReplies:
	case counts[commonest] > 0:
		state = held[commonest]
	}
	if state.reason != "" && n.nic.Sends(f.now) {
		state.reason = Sending
	}
	return state
}

// headState is sourceState as far as the queue pairs tell it. It takes the source's rank in its group.
func (f *Fabric) headState(n *node, place, rank int) sourceState {
	state, g := sourceState{destination: -1}, f.hosts.Groups[place]
	pairs := g.QueuePairs(rank)
	used := min(len(pairs), len(n.offers())-pairs[0].Index) // any others have had no request
	start := f.survey.draws.Below(max(used, 1))
	for i := range used {
		q := pairs[(start+i)%used]
		destination := q.Oldest().Destination
		switch {
		case q.Due(f.now):
			return sourceState{reason: f.headReason(n, q.Index), destination: destination}
		case q.Source() == nil && !q.InFlight():
		case q.Source() == nil:
			state.destination = destination
			if g.Phases > 0 || g.Workload != "" {
				state.reason = InFlight
			}
		case g.Trace != nil:
			state.destination = q.Source().LastDestination()
		case g.Outstanding > 0 && f.now < g.Stop:
			state = sourceState{reason: InFlight, destination: destination}
		case g.Load > 0 && f.now < g.Stop:
			state = sourceState{reason: Idle, destination: destination}
		}
	}
	return state
}

// appendPath appends the links of a flow. Of several paths it takes the preferred one.
func (f *Fabric) appendPath(path []int, source, destination int) []int {
	link := f.engine.Uplink(source)
	for range longestChain {
		path = append(path, link)
		l := &f.links[link]
		if l.Latency == 0 || f.toNode(l) {
			break
		}
		out := f.switches[l.Unit].PathOf(int(l.Port), f.nodes[source].nic.Address, f.nodes[destination].nic.Address)
		link = int(l.Unit)*f.ports + min(out, f.ports-1)
	}
	return path
}

// findQueue looks along a flow's path for a standing queue in a group's lanes, and follows the first.
func (f *Fabric) findQueue(o *Observation, g *traffic.Group) bool {
	standing := min(scaleOf(g).standing*f.config.Switch.MaxPacket, f.config.Switch.Buffer/2)
	for hop, next := range o.Path[1:] {
		l := &f.links[o.Path[hop]]
		s := f.switches[l.Unit]
		for lane := range f.lanesOf(g) {
			p := s.Front(int(l.Port), next%f.ports, lane)
			if p == nil {
				continue
			}
			if exit := s.ExitOf(int(l.Port), p); s.Backlogged(exit.Out, lane, standing) {
				f.moveRoot(o, l, exit, p)
				f.followBackPressure(o, exit)
				return true
			}
		}
	}
	return false
}

// lanesOf yields those that carry a group's data.
func (f *Fabric) lanesOf(g *traffic.Group) iter.Seq[int] {
	lanes := &f.config.Switch.Lanes
	return func(yield func(int) bool) {
		for lane := range lanes.Count {
			speculates := f.config.NIC.Needs().Speculation && lane >= lanes.Lossless()
			if (lanes.ClassOf(lane) == g.Class || speculates) && !yield(lane) {
				return
			}
		}
	}
}

// moveRoot takes a packet that came by a link, and waits for an exit.
func (f *Fabric) moveRoot(o *Observation, by *engine.Link, exit hwmodel.Exit, p *hwmodel.Packet) {
	o.Root.Link = int(by.Unit)*f.ports + exit.Out
	o.Sink.Link = f.downlink(int(f.nodeOf[p.Destination]))
}

// followBackPressure takes an Observation of a wait for the link Root, and moves on for as long as
// that link's credits are held by packets which wait for the next.
func (f *Fabric) followBackPressure(o *Observation, exit hwmodel.Exit) {
	c := &f.config.Switch
	for range longestChain {
		o.Path = append(o.Path, o.Root.Link)
		l := &f.links[o.Root.Link]
		if f.toNode(l) || exit.Credits > max(c.Buffer/2, c.CreditsToStart()-1) {
			break
		}
		s := f.switches[l.Unit]
		p := s.Oldest(int(l.Port), exit.Lane, c.Buffer/8)
		if p == nil {
			break
		}
		exit = s.ExitOf(int(l.Port), p)
		f.moveRoot(o, l, exit, p)
	}
	o.Reason = BusyLink
	if exit.Credits < c.CreditsToStart() {
		o.Reason = Credits
	}
}
