package fabric

import "hwsim/hwmodel"

// A Pilot finds the measured cycles while a run goes on. It is called at the end of a cycle,
// may call MeasureFrom and EndAt, and returns the cycle of its next call, or hwmodel.Never.
type Pilot func(now int64) (next int64)

// openEnded stands for the measured cycles until a pilot has found them.
const openEnded = hwmodel.Never / 4

// Steer has the run go on until its pilot ends it, which is first called in the cycle given.
// Call it before the run begins, and after Sample.
func (f *Fabric) Steer(pilot Pilot, first int64) {
	f.pilot, f.nextPilot = pilot, first
	if f.usage != nil {
		f.sampleFiner()
	}
	f.setMeasured(f.config.Warmup, openEnded)
	if f.usage != nil {
		f.usage.makeRoom(0, f.reach())
		f.bookSample(0)
	}
}

// Now returns the cycles that have run.
func (f *Fabric) Now() int64 { return min(f.now, f.config.End()) }

// Measured returns the cycles before measuring, and those measured.
func (f *Fabric) Measured() (warmup, cycles int64) { return f.config.Warmup, f.config.Cycles }

// Notice returns how far ahead a pilot must decide. A packet is counted on its link when it enters
// an output buffer, so only cycles further ahead than that have nothing counted yet.
func (f *Fabric) Notice() int64 {
	return int64(f.config.Switch.OutputBuffer) + f.config.Switch.Departure() + 1
}

// reach returns how far ahead a flit may already be on a link.
func (f *Fabric) reach() int64 { return f.Notice() + int64(f.config.Switch.MaxPacket) }

// MeasureFrom forgets what was measured, and begins again in a cycle at least Notice ahead.
// The batches are sized for that many cycles, and grow if the run lasts longer.
func (f *Fabric) MeasureFrom(warmup, cycles int64) {
	f.setMeasured(warmup, openEnded)
	f.Ledger.restart(cycles)
	for i := range f.links {
		f.links[i].Flits = 0
	}
}

// EndAt makes a cycle the first after the run. If it is at least Notice ahead, the run equals one whose
// lengths were given. It may be earlier if no data has moved since; later control packets then count too.
func (f *Fabric) EndAt(end int64) {
	f.setMeasured(f.config.Warmup, end-f.config.Warmup)
	if f.usage != nil {
		f.bookSample(f.now + 1)
	}
}

func (f *Fabric) setMeasured(warmup, cycles int64) {
	f.config.Warmup, f.config.Cycles = warmup, cycles
	f.Ledger.warmup, f.Ledger.end = warmup, warmup+cycles
	f.engine.Measure(warmup, cycles)
	if f.usage != nil {
		f.usage.end = warmup + cycles
	}
}

// last returns the first cycle that is not run. What is on a NIC's pins at the end is received a little later.
func (f *Fabric) last() int64 { return f.config.End() + hwmodel.ReceiveDelay }

// measure does the chores of measuring that are due in this cycle, and returns when the next is.
func (f *Fabric) measure() (next int64) {
	if f.now == f.nextSample {
		f.sampleBuffers()
	}
	if f.now == f.Ledger.nextBatch {
		f.Ledger.endBatch()
	}
	if f.now == f.nextPilot {
		f.nextPilot = f.pilot(f.now)
	}
	return min(f.Ledger.nextBatch, f.nextPilot, f.nextSample)
}

// CountWaiting brings each group's Oldest and Waiting up to date.
func (f *Fabric) CountWaiting() {
	now := f.Now()
	for i := range f.Ledger.Groups {
		g := &f.Ledger.Groups[i]
		g.Oldest, g.Waiting = now, 0
	}
	for i := range f.nodes {
		pairs := f.nodes[i].host.Pairs
		for pair := range pairs {
			q := &pairs[pair]
			g, created := &f.Ledger.Groups[q.Group.Place], q.Oldest().Created
			g.Oldest = min(g.Oldest, created)
			if since := max(created, f.config.Warmup); since < now {
				g.Waiting += int64(q.Group.Load / float64(q.Group.Pairs()) * float64(now-since))
			}
		}
	}
}

// countOffered completes the count of what was offered, when the run has ended.
func (f *Fabric) countOffered() {
	f.CountWaiting()
	for place, m := range f.hosts.Unsent(f.config.End()) {
		f.Ledger.offered(place, m)
	}
	for i := range f.Ledger.Groups {
		f.Ledger.Groups[i].Waiting = 0
	}
}
