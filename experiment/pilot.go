package experiment

import (
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// The lengths that a run tries, in cycles. Each doubles until it is enough.
const (
	firstWarmup = 10_000
	firstCycles = 25_000
	usualCycles = 100_000 // the budget always allows these, and a shorter run must meet a stricter standard
)

// The budget of a run that finds its own length.
const (
	budgetPackets = 20_000_000 // that the NICs send, of which the warm-up may take a third
	budgetCycles  = 1_000_000_000
	budgetWindows = 2_000 // of a time series
)

// The standards at which a run ends. They are stricter than the result's, since they are tried again and again.
var (
	aim      = standard{accepted: 0.9 * tolerated.accepted, latency: 0.9 * tolerated.latency, deviations: 3.25}
	earlyAim = standard{accepted: 0.005, latency: 0.01, deviations: 4}
)

// pilot finds the lengths that a scenario leaves out, in the one pass of its run.
type pilot struct {
	scenario               *scenario.Scenario
	config                 fabric.Config
	fabric                 *fabric.Fabric
	bounds                 []*Bound
	findWarmup, findCycles bool

	step           fabric.Pilot // what is next, if only the warm-up is to be found
	warmup, cycles int64        // being tried
	packetsBefore  int64        // the count when they began, or when finite work last moved
	progress       int64        // of finite work

	spent bool // the budget ended the run
	err   error
}

// newPilot returns one whose config has the lengths to begin with.
func newPilot(s *scenario.Scenario) *pilot {
	p := &pilot{scenario: s, config: s.Fabric(), bounds: boundsOf(s)}
	p.findWarmup, p.findCycles = s.LeftOut()
	c := &p.config
	if p.findWarmup {
		c.Warmup = firstWarmup
	}
	if p.findCycles {
		c.Cycles = firstCycles
	}
	if p.scheduled() && p.findWarmup {
		c.Warmup = p.warmupOfSchedule()
	}
	if p.onlyEnding() && p.findCycles {
		c.Cycles = fabric.Batches
	}
	p.warmup, p.cycles = c.Warmup, c.Cycles
	return p
}

// steer takes over a fabric that was made from the pilot's config.
func (p *pilot) steer(f *fabric.Fabric) {
	p.fabric = f
	switch {
	case p.scheduled() && p.findCycles:
		f.Steer(p.awaitSchedule, p.warmup)
	case p.scheduled():
	case p.findCycles:
		f.Steer(p.look, p.nextLook())
	case p.findWarmup:
		p.step = p.tryWarmup
		f.Steer(func(now int64) int64 { return p.step(now) }, firstWarmup-f.Notice())
		p.measure(firstWarmup/2, firstWarmup/2)
	}
}

func (p *pilot) measure(warmup, cycles int64) {
	p.warmup, p.cycles, p.packetsBefore = warmup, cycles, p.packets()
	p.fabric.MeasureFrom(warmup, cycles)
}

func (p *pilot) nextLook() int64 { return p.warmup + p.cycles - p.fabric.Notice() }

func (p *pilot) packets() int64 { return p.fabric.Ledger.Packets + p.fabric.Ledger.Control }

func (p *pilot) judge(by standard) []verdict {
	p.fabric.CountWaiting()
	return judge(&p.config, p.bounds, p.fabric, by)
}

// tryWarmup judges the second half of a warm-up as it is about to end. It doubles that, or measures the given cycles.
func (p *pilot) tryWarmup(int64) (next int64) {
	end, start := p.warmup+p.cycles, p.lastStart()
	// All of this is yet to be discarded, so it may drift by the whole tolerance.
	cold := func(v verdict) bool { return v.drift > driftShare || float64(end-start) < v.memory }
	if p.affordsWarmup(end) && (p.warmup < start || slices.ContainsFunc(p.judge(aim), cold)) {
		p.measure(end, end)
		return p.nextLook()
	}
	p.measure(end, p.scenario.Cycles)
	if p.cycles < firstWarmup { // too few to show a drift that the trial did not
		return p.endAt(end + p.cycles)
	}
	p.step = p.confirmWarmup
	return p.nextLook()
}

// confirmWarmup judges the given cycles as they are about to end. If they drift, it makes them warm-up.
func (p *pilot) confirmWarmup(int64) (next int64) {
	end := p.warmup + p.cycles
	cold := func(v verdict) bool { return v.drift > 1 && !v.suspect }
	if p.affordsWarmup(end) && slices.ContainsFunc(p.judge(aim), cold) {
		p.measure(end, p.cycles)
		return p.nextLook()
	}
	return p.endAt(end)
}

// look judges the measured cycles as they are about to end. It makes them warm-up, doubles them, or ends the run.
func (p *pilot) look(int64) (next int64) {
	end, early, by := p.warmup+p.cycles, p.cycles < usualCycles, aim
	if early {
		by = earlyAim
	}
	verdicts, warm := p.judge(by), float64(p.warmup-p.lastStart())
	// To begin again would lose the evidence on a suspect.
	cold := func(v verdict) bool { return (v.drift > 1 || warm < v.memory) && !v.suspect }
	// What an overload does may build up too slowly to show in a short run.
	unsettled := func(v verdict) bool { return !v.settled || early && v.saturated }
	watched := early && p.config.Window > 0 // a time series is there to be looked at
	switch {
	case p.findWarmup && p.affordsWarmup(end) && slices.ContainsFunc(verdicts, cold):
		p.measure(end, p.cyclesAfter(end))
	case !watched && !slices.ContainsFunc(verdicts, unsettled):
		return p.endAt(end)
	case p.affords(2 * p.cycles):
		p.cycles *= 2
	default:
		p.spent = true
		return p.endAt(end)
	}
	return p.nextLook()
}

func (p *pilot) endAt(end int64) (next int64) {
	p.fabric.EndAt(end)
	return hwmodel.Never
}

// cyclesAfter returns the first length to try after a warm-up: no less than that, if the budget allows.
func (p *pilot) cyclesAfter(warmup int64) int64 {
	cycles := int64(firstCycles)
	for cycles < warmup && p.allows(2*cycles) {
		cycles *= 2
	}
	return cycles
}

func (p *pilot) affordsWarmup(warmup int64) bool {
	return warmup < usualCycles/2 || p.packets() < budgetPackets/6 && warmup < budgetCycles/6
}

// affords tells whether the measured cycles may double to that many.
func (p *pilot) affords(cycles int64) bool {
	packets := 2*p.packets() - p.packetsBefore
	return cycles <= usualCycles || packets <= budgetPackets && p.allows(cycles)
}

func (p *pilot) allows(cycles int64) bool {
	window := p.config.Window
	return cycles <= usualCycles || cycles <= budgetCycles && (window == 0 || cycles/window <= budgetWindows)
}

// lastStart returns the cycle from which all groups and the protocol run.
func (p *pilot) lastStart() int64 {
	last := p.config.ProtocolStart
	for i := range p.config.Groups {
		if g := &p.config.Groups[i]; !finite(g) {
			last = max(last, g.Start)
		}
	}
	return last
}

func (p *pilot) someGroup(is func(*traffic.Group) bool) bool {
	return slices.ContainsFunc(p.config.Groups, func(g traffic.Group) bool { return is(&g) })
}
