package fabric

import (
	"iter"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/hwmodel/traffic"
)

// A survey looks at a few sources of each group now and then, as a sampling profiler does, and notes what
// holds them back. Its looks thin out as the run goes on, so it costs next to nothing however long that is.

// Observation is one look at one source.
type Observation struct {
	Weight float64 // the cycles that it stands for
	Reason Reason
	Root   Watched // the link at which the wait begins; back-pressure is followed to its origin
	Sink   Watched // the link to the destination of what waits there
	Path   []int   // the links of the source's flow, and then those that lead to Root
	Lasts  bool    // packets still waited for Root when it had been watched
}

// Watched is a link that an Observation names.
type Watched struct {
	Link int     // for Fabric.Link
	Busy float64 // if a packet waits for Root: the share of the next cycles in which it carried a flit

	flits int64 // until the look
}

type survey struct {
	observations [][]Observation // by group
	from, next   int64           // the cycles of the first look, and of the next
	scale
	draws     random.Stream
	watches   []watch
	nextChore int64
}

// scale says how closely a group is looked at.
type scale struct {
	least, parts int64 // a look follows after that part of the cycles so far, or the least
	standing     int   // a queue of that many of the largest packets is no chance
	watched      int   // a link is watched for as long as that many take
}

// Finite work may be brief, or come in bursts.
var (
	steadyScale = scale{least: 64, parts: 48, standing: 4, watched: 32}
	finiteScale = scale{least: 16, parts: 96, standing: 2, watched: 4}
)

func scaleOf(g *traffic.Group) scale {
	if g.Trace != nil || g.Phases > 0 {
		return finiteScale
	}
	return steadyScale
}

// watch measures how busy the links of an Observation are.
type watch struct {
	group, index int
	from, until  int64
}

const (
	sourcesPerLook = 4
	triesPerLook   = 64 // to find sources that have work
	longestChain   = 64 // links of back-pressure; a deadlock has no root
)

// Observations returns those of the group at that place, in the measured cycles. There
// are none if a device takes the place of a unit, whose state cannot be seen.
func (f *Fabric) Observations(place int) []Observation {
	if f.survey.observations == nil {
		return nil
	}
	return f.survey.observations[place]
}

// runSurvey does what is due at the end of this cycle, and returns the next in which something is.
func (f *Fabric) runSurvey() (next int64) {
	s := &f.survey
	if len(f.sockets) > 0 {
		return hwmodel.Never
	}
	if s.observations == nil || s.from != f.config.Warmup {
		*s = newSurvey(&f.config)
	}
	if f.now < s.nextChore {
		return s.nextChore
	}
	if f.now == s.next {
		interval := max((f.now-s.from)/s.parts, s.least)
		for place := range f.config.Groups {
			f.look(place, interval)
		}
		s.next += interval/2 + int64(s.draws.Below(int(interval))) // out of step with anything periodic
	}
	s.nextChore = s.next
	s.watches = slices.DeleteFunc(s.watches, f.endWatch)
	for _, w := range s.watches {
		s.nextChore = min(s.nextChore, w.until)
	}
	return s.nextChore
}

func newSurvey(c *Config) survey {
	const surveyStream = 1 << 35
	s := survey{
		observations: make([][]Observation, len(c.Groups)), from: c.Warmup, next: c.Warmup, nextChore: c.Warmup,
		scale: steadyScale, draws: random.New(c.Seed, surveyStream),
	}
	for i := range c.Groups {
		if scaleOf(&c.Groups[i]) == finiteScale {
			s.scale = finiteScale
		}
	}
	return s
}

// look observes a few sources of the group at that place.
func (f *Fabric) look(place int, interval int64) {
	s, g := &f.survey, &f.config.Groups[place]
	if f.now < g.Start || f.now >= f.config.End() {
		return
	}
	all := s.observations[place]
	before, first := len(all), s.draws.Below(len(g.Sources))
	for try := 0; try < min(len(g.Sources), triesPerLook) && len(all) < before+sourcesPerLook; try++ {
		source := g.Sources[(first+try)%len(g.Sources)]
		if o, ok := f.observe(&f.hosts[source], place); ok {
			all = append(all, o)
		}
	}
	for i := before; i < len(all); i++ {
		o := &all[i]
		o.Weight = float64(interval) / float64(len(all)-before)
		if o.Reason == BusyLink || o.Reason == Booking {
			o.Root.flits, o.Sink.flits = f.links[o.Root.Link].flits, f.links[o.Sink.Link].flits
			s.watches = append(s.watches, watch{place, i, f.now, f.now + f.horizon(g)})
		}
	}
	s.observations[place] = all
}

// horizon returns the cycles for which a link is watched: enough to see it idle by chance, or for want of credits.
func (f *Fabric) horizon(g *traffic.Group) int64 {
	cycles := scaleOf(g).watched * f.config.Switch.MaxPacket
	if f.config.debtRoom(f.longestLink) < 0 {
		cycles += 2 * f.longestLink
	}
	return int64(cycles)
}

// endWatch brings a watch's Observation up to date, and tells whether its time is over.
func (f *Fabric) endWatch(w watch) bool {
	if cycles := f.now - w.from; cycles > 0 {
		o := &f.survey.observations[w.group][w.index]
		for _, l := range []*Watched{&o.Root, &o.Sink} {
			l.Busy = float64(f.links[l.Link].flits-l.flits) / float64(cycles)
		}
		o.Lasts = f.isWanted(o.Root.Link)
	}
	return f.now >= w.until
}

// isWanted tells whether a packet waits in a switch for a link.
func (f *Fabric) isWanted(link int) bool {
	at, out := link/f.ports, link%f.ports
	for lane := range f.config.Switch.Lanes.Count {
		if at < len(f.switches) && f.switches[at].Backlogged(out, lane, 1) {
			return true
		}
	}
	return false
}

// observe looks at a source of the group at that place. It fails if the source has no work.
func (f *Fabric) observe(h *host, place int) (o Observation, ok bool) {
	state := f.sourceState(h, place)
	if state.destination < 0 {
		return o, false
	}
	o.Reason, o.Path = state.reason, f.appendPath(make([]int, 0, 8), int(h.node), state.destination)
	o.Root.Link, o.Sink.Link = o.Path[0], o.Path[len(o.Path)-1]
	switch {
	case o.Reason == Credits:
		f.followBackPressure(&o, hwmodel.Exit{Lane: state.lane})
	case f.findQueue(&o, &f.config.Groups[place]):
	case o.Reason == Booking:
		o.Root = o.Sink
	case o.Reason == Rate:
		o.Root.Link = f.software.phases.worstLink
	}
	return o, o.Reason != ""
}

// sourceState is what a source does about a group's work.
type sourceState struct {
	reason      Reason // "" if it has none, though what it sent last may still be under way
	destination int    // of a message that the reason holds for; below 0 if there is none
	lane        int    // that lacks credits
}

func (f *Fabric) sourceState(h *host, place int) sourceState {
	state := f.headState(h, place)
	due := state.reason != "" && state.reason != Idle && state.reason != InFlight
	chunk := uint32(f.config.NIC.SRP.ChunkPackets * f.config.NIC.MaxPacket)
	var counts [len(holdReasons)]int
	var held [len(holdReasons)]sourceState
	for m := range h.nic.InProgress(f.now) {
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
	if state.reason != "" && h.nic.Sends(f.now) {
		state.reason = Sending
	}
	return state
}

// headState is sourceState as far as the queue pairs tell it.
func (f *Fabric) headState(h *host, place int) sourceState {
	state := sourceState{destination: -1}
	first := h.firstPair(place)
	pairs := min(f.config.Groups[place].Pairs(), len(h.queues)-first) // any others have had no request
	start := f.survey.draws.Below(max(pairs, 1))
	for i := range pairs {
		pair := first + (start+i)%pairs
		q := &h.pairs[pair]
		switch {
		case q.due(f.now):
			return sourceState{reason: f.headReason(h, pair), destination: q.Front.Destination}
		case q.transfers && f.software.nodes[h.node].threads[pair].inFlight > 0:
			state.destination = q.Front.Destination
			if q.Phases > 0 {
				state.reason = InFlight
			}
		case q.Trace != nil:
			state.destination = q.LastDestination()
		case q.Outstanding > 0 && f.now < q.Stop:
			state = sourceState{reason: InFlight, destination: q.Front.Destination}
		case q.Load > 0 && f.now < q.Stop:
			state = sourceState{reason: Idle, destination: q.Front.Destination}
		}
	}
	return state
}

// appendPath appends the links of a flow. Of several paths it takes the preferred one.
func (f *Fabric) appendPath(path []int, source, destination int) []int {
	link := len(f.switches)*f.ports + source
	for range longestChain {
		path = append(path, link)
		l := &f.links[link]
		if l.latency == 0 || int(l.unit) >= len(f.switches) {
			break
		}
		out := f.switches[l.unit].PathOf(int(l.port), f.addresses[source], f.addresses[destination])
		link = int(l.unit)*f.ports + min(out, f.ports-1)
	}
	return path
}

// findQueue looks along a flow's path for a standing queue in a group's lanes, and follows the first.
func (f *Fabric) findQueue(o *Observation, g *traffic.Group) bool {
	standing := min(scaleOf(g).standing*f.config.Switch.MaxPacket, f.config.Switch.Buffer/2)
	for hop, next := range o.Path[1:] {
		l := &f.links[o.Path[hop]]
		s := f.switches[l.unit]
		for lane := range f.lanesOf(g) {
			p := s.Front(int(l.port), next%f.ports, lane)
			if p == nil {
				continue
			}
			if exit := s.ExitOf(int(l.port), p); s.Backlogged(exit.Out, lane, standing) {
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
			speculates := f.config.NIC.Protocol == hwmodel.SRP && lane >= lanes.Lossless()
			if (lanes.ClassOf(lane) == g.Class || speculates) && !yield(lane) {
				return
			}
		}
	}
}

// moveRoot takes a packet that came by a link, and waits for an exit.
func (f *Fabric) moveRoot(o *Observation, by *link, exit hwmodel.Exit, p *hwmodel.Packet) {
	last := f.config.Network.Nodes[f.nodeOf[p.Destination]].Peer
	o.Root.Link, o.Sink.Link = int(by.unit)*f.ports+exit.Out, last.Index*f.ports+last.Port
}

// followBackPressure takes an Observation of a wait for the link Root, and moves on for as long as
// that link's credits are held by packets which wait for the next.
func (f *Fabric) followBackPressure(o *Observation, exit hwmodel.Exit) {
	c := &f.config.Switch
	for range longestChain {
		o.Path = append(o.Path, o.Root.Link)
		l := &f.links[o.Root.Link]
		if int(l.unit) >= len(f.switches) || exit.Credits > max(c.Buffer/2, c.MaxPacket-1) {
			break
		}
		s := f.switches[l.unit]
		p := s.Oldest(int(l.port), exit.Lane, c.Buffer/8)
		if p == nil {
			break
		}
		exit = s.ExitOf(int(l.port), p)
		f.moveRoot(o, l, exit, p)
	}
	o.Reason = BusyLink
	if exit.Credits < c.MaxPacket {
		o.Reason = Credits
	}
}
