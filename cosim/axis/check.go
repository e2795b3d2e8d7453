package axis

import (
	"context"
	"slices"
	"sync"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

// part is a part of a check. One that is the first to bring a kind of stimulus names it,
// so that a failure there can say what to waive.
type part struct {
	run      func(*run)
	stimulus string
}

// parts lists them in order. What one brings, those after it use too.
var parts = []part{
	{run: (*run).play},
	{run: (*run).joinPairs},
	{run: (*run).checkAlive},
	{run: (*run).startGolden},
	{(*run).varyUser, userByBeat},
	{(*run).varyKeep, sparseKeep},
	{(*run).sendNullBeats, nullBeats},
	{(*run).sendEmptyPackets, emptyPackets},
	{(*run).varyStrobe, sparseStrobe},
	{run: (*run).varyBits},
	{(*run).pauseInputs, gaps},
	{(*run).stallOutputs, backpressure},
	{run: (*run).countCredits},
	{run: (*run).varyLengths},
	{run: (*run).sendUnroutable},
	{run: (*run).sendMarked},
	{run: (*run).sendOversize},
	{run: (*run).sendMulticast},
	{(*run).fillBuffers, longStalls},
	{(*run).blockLanes, longStalls},
	{run: (*run).varyClocks},
	{(*run).holdInsidePackets, longStalls},
	{run: (*run).overloadOutputs},
	{run: (*run).holdContests},
	{run: (*run).soak},
	{run: (*run).countCredits},
	{(*run).resetUnderTraffic, resets},
	{(*run).resetBriefly, resets},
	{run: (*run).rest},
	{run: (*run).countCredits},
}

// run is a check in progress.
type run struct {
	*bench
	workload *workload
	stimulus *stimulus
	goals    goals
	coverage *coverage
	progress func(cycles int64)

	longest     int      // beats of the packets that the parts make up
	reach       [][]int  // for each input, the outputs that it sends to
	senders     []uint64 // for each output, the inputs that send to it
	newcomer    string   // the stimulus that the present part brings, or ""
	briefResets bool     // the resets are shorter than usualReset now
	unfillable  int      // so many stalled outputs, or more, do not push the inputs back
	filled      int64    // beats that the last fill put into the design, at most
	proven      int      // beats of the longest packet that has come through

	measured      measurement
	golden        func() (*reference, error) // runs once; nil if no figures are wanted
	packets, bits int64
}

// Check starts a design inside its bench, plays a scenario's traffic through it, and then drives it
// until the check's goals are met. If the design is wrong, the error is a *cosim.Violation.
// Progress may be nil.
func (s *Switch) Check(ctx context.Context, sc *scenario.Scenario, start func() (cosim.Session, error),
	progress func(cycles int64),
) (cosim.Result, error) {
	w, err := s.newWorkload(sc)
	if err != nil {
		return cosim.Result{Spec: s.Spec()}, err
	}
	s = s.under(sc.Stimulus)
	result, err := s.attempt(ctx, w, start, progress, 0)
	traceHang(result, err, func(until int64) error {
		_, err := s.attempt(ctx, w, start, nil, until)
		return err
	})
	return result, err
}

// under returns the switch with the waivers that follow from its own, and from a scenario's [stimulus].
func (s *Switch) under(options scenario.Stimulus) *Switch {
	adapted := *s
	adapted.Waived = slices.Clone(s.Waived)
	waiveIf := func(condition bool, names ...string) {
		if condition {
			adapted.Waived = append(adapted.Waived, names...)
		}
	}
	waiveIf(!options.Stalls, backpressure, gaps)
	waiveIf(!options.Resets, resets)
	waiveIf(!options.Lengths && s.has("tkeep"), sparseKeep)
	waiveIf(!options.Lengths && s.has("tstrb"), sparseStrobe)
	waiveIf(adapted.waives(backpressure), longStalls)
	waiveIf(adapted.waives(sparseKeep), nullBeats)
	waiveIf(adapted.waives(nullBeats), emptyPackets)
	if s.TwoClocks {
		adapted.Timeout *= slowestPeriod
	}
	slices.Sort(adapted.Waived)
	adapted.Waived = slices.Compact(adapted.Waived)
	return &adapted
}

// attempt runs the parts, up to a cycle if that is above 0.
func (s *Switch) attempt(ctx context.Context, w *workload, start func() (cosim.Session, error),
	progress func(cycles int64), until int64,
) (cosim.Result, error) {
	result := cosim.Result{Spec: s.Spec()}
	session, err := start()
	if err != nil {
		return result, err
	}
	r := s.newRun(ctx, w, result.Spec, session)
	r.traceUntil = until
	goldenCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	r.golden = sync.OnceValues(func() (*reference, error) { return w.runGolden(goldenCtx) })
	if progress != nil {
		r.progress = progress
	}
	err = r.runParts()
	err = result.Finish(session, err)
	result.Cycles, result.Bits = r.cycle, r.bits
	if err != nil {
		return result, err
	}
	performance, err := r.performance()
	if err != nil {
		return result, err
	}
	result.Performance = performance
	result.Events = &unit.Events{Resets: 1 + r.goals.get(resets).count, Packets: r.packets}
	r.report(&result)
	return result, nil
}

func (s *Switch) newRun(ctx context.Context, w *workload, spec *pins.Spec, session cosim.Session) *run {
	f, seed := newFormat(s, spec), uint64(w.Seed)
	r := &run{workload: w, stimulus: newStimulus(s, f, seed), goals: goals{}, progress: func(int64) {}}
	r.longest, r.unfillable = w.longest, s.Out.Ports+1
	if !w.Stimulus.Lengths {
		r.longest, r.stimulus.fullBeats = s.Grain(), true
	}
	r.bench = newBench(ctx, newScoreboard(s, f, spec, r.delivered), spec, session, seed)
	r.behind = r.stimulus.following
	r.coverage = newCoverage(r.stimulus, r.goals, r.longest, r.variedBits())
	return r
}

// variedBits returns those that must take both values: in a packet's first beat, and in any other.
func (r *run) variedBits() [2]pins.Frame {
	varied := make(pins.Frame, r.words)
	r.data.setLow(varied, r.data.bits)
	r.id.setLow(varied, r.In.Bits["tid"])
	r.user.setLow(varied, r.user.bits)
	if r.OutputDest == Same {
		r.dest.setLow(varied, min(r.Shift, r.dest.bits))
	}
	if r.lanes > 1 && !r.waives(sparseKeep) || r.longest > 1 && !r.waives(nullBeats) {
		r.keep.setLow(varied, r.keep.bits)
	}
	if !r.waives(sparseStrobe) {
		r.strobe.setLow(varied, r.strobe.bits)
	}
	putBits(r.user.of(varied), r.Drop.Mark, 0)
	first := slices.Clone(varied)
	putBits(first, r.Route, 0)
	putBits(first, r.Length, 0)
	for i, kept := range r.stimulus.headerLanes {
		first[i] &^= kept
	}
	return [2]pins.Frame{first, varied}
}

// delivered counts a packet that the design is done with.
func (r *run) delivered(d departure) {
	p := d.packet
	r.coverage.add(p)
	if p.to != Dropped {
		r.packets++
		r.bits += int64(p.length() * r.data.bits)
		r.proven = max(r.proven, p.length())
		r.measured.add(d)
	}
}

func (r *run) runParts() error {
	r.fullReset()
	for _, part := range parts {
		if r.waives(part.stimulus) {
			continue
		}
		r.newcomer = part.stimulus
		part.run(r)
		r.drain()
		r.clocks = clocks{}
		if r.stopped() {
			break
		}
	}
	r.sync()
	if r.mismatch != nil {
		r.found(nil)
	}
	if r.verdict != nil {
		r.addAdvice(r.verdict)
	}
	return r.outcome()
}

// checkAlive fails a design that has delivered nothing, as a waiver of loss or stall would let it.
func (r *run) checkAlive() {
	if r.packets == 0 {
		r.found(r.unwaivable(loss, "no packet at all leaves the design, and no waiver allows that"))
	}
}

// report fills in what a check that has passed is worth.
func (r *run) report(result *cosim.Result) {
	result.Reached, result.NotReached = r.goals.report()
	if !r.judgesStarvation() && !r.waives(starvation) {
		result.NotReached = append(result.NotReached, "starvation (not checked)")
	}
	if !r.workload.Stimulus.Lengths {
		result.NotReached = append(result.NotReached, "lengths (not checked)")
	}
	result.NotReached = append(result.NotReached, r.unchecked()...)
	result.Waived = slices.Concat(r.Waived, r.Ignored)
}

// longestHold is how long, in cycles, a design must bear a stall, a gap or idleness.
const longestHold = 5000

// hung tells whether packets are under way, and nothing has moved for longer than any timing explains.
func (r *run) hung(since int64) bool {
	return !r.empty() && r.quiet(since) > max(r.Timeout, 2*longestSpell)
}

// driveUntil sends packets until something is done, or it is clear that it will not be.
// It tells whether it is done.
func (r *run) driveUntil(done func() bool, budget int64, next sender, t timing) bool {
	for since := r.now; r.going() && !r.hung(since) && r.now-since < budget; {
		r.step(since, next, t)
		if done() {
			return true
		}
	}
	return false
}

// unlimited is the budget of a step that ends by itself.
const unlimited = hwmodel.Never

// driveFor sends packets for so many cycles.
func (r *run) driveFor(cycles int, next sender, t timing) {
	if r.going() {
		r.advance(cycles, next, t)
	}
}
