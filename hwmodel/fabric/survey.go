package fabric

import (
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/host"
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
	paths     []int                 // hold each Observation's, so that a look seldom allocates
	scratch   [2 * longestChain]int // for the Path that is being found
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
	if g.Trace != nil || g.Phases > 0 || g.Workload != "" {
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
	if workload, ok := f.hosts.Groups[place].Running().(host.Straggling); ok {
		first = workload.Straggler()
	}
	for try := 0; try < min(len(g.Sources), triesPerLook) && len(all) < before+sourcesPerLook; try++ {
		if o, ok := f.observe(place, (first+try)%len(g.Sources)); ok {
			s.paths = append(s.paths, o.Path...)
			o.Path = slices.Clip(s.paths[len(s.paths)-len(o.Path):])
			all = append(all, o)
		}
	}
	for i := before; i < len(all); i++ {
		o := &all[i]
		o.Weight = float64(interval) / float64(len(all)-before)
		if o.Reason == BusyLink || o.Reason == Booking {
			o.Root.flits = f.links[o.Root.Link].Flits
			o.Sink.flits = f.links[o.Sink.Link].Flits
			s.watches = append(s.watches, watch{place, i, f.now, f.now + f.horizon(g)})
		}
	}
	s.observations[place] = all
}

// horizon returns the cycles for which a link is watched: enough to see it idle by chance, or for want of credits.
func (f *Fabric) horizon(g *traffic.Group) int64 {
	return int64(scaleOf(g).watched*f.config.Switch.MaxPacket + f.engine.CreditLoop())
}

// endWatch brings a watch's Observation up to date, and tells whether its time is over.
func (f *Fabric) endWatch(w watch) bool {
	if cycles := f.now - w.from; cycles > 0 {
		o := &f.survey.observations[w.group][w.index]
		for _, l := range []*Watched{&o.Root, &o.Sink} {
			l.Busy = float64(f.links[l.Link].Flits-l.flits) / float64(cycles)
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
