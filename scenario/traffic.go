package scenario

import (
	"cmp"
	"slices"
	"strconv"

	"hwsim/hwmodel"
	"hwsim/hwmodel/host"
	"hwsim/hwmodel/traffic"
	"hwsim/internal/textfile"
)

// defaultBurst is the mean burst of the pattern "bursty", in messages.
const defaultBurst = 16

// maxOutstanding bounds the messages of all closed loops, which are made in one cycle.
const maxOutstanding = 100_000_000

// buildGroups returns the traffic, all but its classes.
func (s *Scenario) buildGroups() ([]traffic.Group, *keyError) {
	groups, outstanding := make([]traffic.Group, len(s.Traffic)), 0
	for i := range groups {
		bad := s.checkGroup(i)
		if bad == nil {
			bad = s.buildGroup(&s.Traffic[i], &groups[i])
		}
		if bad == nil {
			bad = s.buildApplication(&s.Traffic[i], &groups[i])
		}
		outstanding += groups[i].Outstanding * groups[i].Pairs() * len(groups[i].Sources)
		if bad == nil && outstanding > maxOutstanding {
			const tooMany = "%d messages over all sources are past the limit of %d"
			bad = blame("outstanding", tooMany, outstanding, maxOutstanding)
		}
		if bad != nil {
			return nil, bad.Under("traffic", strconv.Itoa(i))
		}
	}
	if bad := s.assignPairs(groups); bad != nil {
		return nil, bad
	}
	for i := range groups {
		groups[i].Barrier = s.barrier(&s.Traffic[i], &groups[i])
	}
	return groups, nil
}

func (s *Scenario) checkGroup(i int) *keyError {
	t := &s.Traffic[i]
	switch trace := t.Pattern == "trace"; {
	case t.Name == "":
		return blame("name", "it is empty")
	case slices.ContainsFunc(s.Traffic[:i], func(other Traffic) bool { return other.Name == t.Name }):
		return blame("name", "two groups have this name")
	case t.Burst > 0 && t.Burst < 1:
		return blame("burst", "a burst has at least one message; 0 means no bursts")
	case t.Outstanding > 0 && (t.Burst > 0 || t.Pattern == "bursty"):
		return blame("outstanding", "a closed loop has no bursts")
	case t.Halt > 0 && t.Halt <= t.Start:
		return blame("halt", "%d is not after start, %d", t.Halt, t.Start)
	case t.stop() <= t.Start:
		return blame("stop", "%d is not after start, %d", t.Stop, t.Start)
	case t.Speculative && t.Priority != 0:
		return blame("priority", "speculative traffic always comes last")
	case t.Weights != nil && (len(t.Weights) != len(t.Sizes) || slices.Max(t.Weights) == 0):
		return blame("weights", "want one for each of the %d sizes, and not all zero", len(t.Sizes))
	case t.Sizes != nil && t.SizesFile != "":
		return blame("sizes", "give either a list or a file")
	case t.hasSizes() && t.Message != 1:
		return blame("sizes", "give either sizes or message")
	case trace && t.File == "":
		return blame("pattern", "a trace needs the key file")
	case !trace && t.File != "":
		return blame("file", `it needs pattern = "trace"`)
	case trace && (t.Destinations != nil || t.hasSizes() || t.shapesLoop()):
		const keys = "destinations, sizes, outstanding, burst, stop or halt"
		return blame("pattern", "a trace says what is sent, so it takes no %s", keys)
	case t.isWorkload() && (t.Phases > 0 || t.shapesLoop()):
		return blame("pattern", "a workload says what is sent, so it takes no phases, outstanding, burst, stop or halt")
	}
	return cmp.Or(t.checkCollective(), t.checkPhases())
}

func (t *Traffic) hasSizes() bool { return t.Sizes != nil || t.SizesFile != "" }

// shapesLoop tells whether a group has a key that only an open or a closed loop takes.
func (t *Traffic) shapesLoop() bool {
	return t.Outstanding > 0 || t.Burst > 0 || t.Stop > 0 || t.Halt > 0
}

// isWorkload tells whether the pattern names one that a program has plugged in.
func (t *Traffic) isWorkload() bool { return host.Workloads[t.Pattern] != nil }

// buildApplication says how each source of a group uses its NIC.
func (s *Scenario) buildApplication(t *Traffic, g *traffic.Group) *keyError {
	g.Lane = t.Lane
	g.Application = traffic.Application{QueuePairs: t.QueuePairs, Batch: t.Batch}
	if t.Class != "latency" {
		g.Weight = uint8(max(t.Weight, 1))
	}
	if g.Trace != nil && s.NIC.Rates == "phase" {
		g.Phases = 1
	}
	switch {
	case t.Class == "latency" && t.Weight > 0:
		return blame("weight", "a latency application is not paced, so it has none")
	case t.Batch > t.Outstanding:
		const tooFew = "a batch of %d needs a closed loop with as many outstanding, not %d"
		return blame("batch", tooFew, t.Batch, t.Outstanding)
	case t.Speculative && g.Phases > 0:
		return blame("speculative", "a phase ends only when all of it is delivered, so it cannot be speculative")
	case t.Speculative && g.Plan != nil:
		return blame("speculative", "its messages wait for each other, so none of them may be lost")
	case t.Pattern == "trace" && g.Phases == 0 && t.Flows > 0:
		return blame("flows", "it needs phases, which a trace gives in a column named phase")
	}
	return nil
}

func (s *Scenario) buildGroup(t *Traffic, g *traffic.Group) *keyError {
	if t.Pattern == "trace" {
		return s.buildTrace(t, g)
	}
	sources, err := s.nodesOf(t.Sources)
	if err != nil {
		return blame("sources", "%w", err)
	}
	destinations, err := s.nodesOf(t.Destinations)
	if err != nil {
		return blame("destinations", "%w", err)
	}
	*g = traffic.Group{
		Pattern: t.Pattern, Sources: sources, Destinations: destinations, Shift: t.Shift,
		Load: t.Load, Burst: t.Burst, Outstanding: t.Outstanding,
		Start: t.Start, Stop: t.stop(), Halt: t.Halt, Sizes: t.Sizes, Weights: t.Weights,
	}
	if g.Sizes == nil {
		g.Sizes = []int{t.Message}
	}
	if g.Weights == nil {
		g.Weights = slices.Repeat([]float64{1}, len(g.Sizes))
	}
	if t.SizesFile != "" {
		if err := s.readSizes(textfile.Resolve(s.folder, t.SizesFile), g); err != nil {
			return blameFile("sizes", err)
		}
	}
	if t.isCollective() {
		return s.buildCollective(t, g)
	}
	if t.isWorkload() {
		g.Workload, g.Load = t.Pattern, 0
		return nil
	}
	if t.Pattern == "bursty" {
		g.Pattern = "uniform"
		g.Burst = cmp.Or(g.Burst, defaultBurst)
	}
	if err := g.Check(); err != nil {
		return blame("pattern", "%w", err)
	}
	if bad := s.shapePattern(t, g); bad != nil {
		return bad
	}
	bad := t.buildPhases(g)
	g.Unordered = t.SizesFile != "" && g.Phases == 0 && g.Outstanding == 0 && g.Halt == 0
	return bad
}

// LoneGroups returns the traffic for a unit that is tested alone among that many
// nodes. What was meant for another number becomes uniform among them, and a closed
// loop, like a phase or a workload, always has a message ready. Each source has one queue pair.
func (s *Scenario) LoneGroups(nodes int) []traffic.Group {
	groups := slices.Clone(s.config.Groups)
	for i := range groups {
		g := &groups[i]
		if g.Phases > 0 && g.Trace == nil || g.Workload != "" {
			g.Pattern, g.Load, g.Workload, g.Plan = "uniform", 1, "", nil
			g.Stop = hwmodel.Never / 2
		}
		g.Application, g.Phasing = traffic.Application{}, traffic.Phasing{Grid: g.Grid}
		if s.Nodes() != nodes {
			if g.Trace != nil {
				g.Trace, g.Load, g.Stop = nil, 1, hwmodel.Never/2
			}
			g.Pattern = "uniform"
			g.Sources, g.Destinations = Nodes{}.Or(nodes), Nodes{}.Or(nodes)
		}
		if g.Outstanding > 0 {
			g.Outstanding, g.Load = 0, 1
		}
		g.RandomLengths = s.Stimulus.Lengths
	}
	return groups
}
