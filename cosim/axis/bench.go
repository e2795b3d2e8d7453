package axis

import (
	"context"
	"errors"
	"fmt"
	"math/bits"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/fault"
	"hwsim/hwmodel/random"
)

// The bench learns what the design did a batch late, so batches are short while a step of the
// check is young. What is pushed ahead is wasted at a drain, so only steps that last have long ones.
const (
	shortestBatch = 32
	usualBatch    = 126
	longestBatch  = 1022
	batchesAhead  = 1 // that the simulator has, while the next is made
)

// batchLimit returns the cycles of the longest batch. A netlist pays in every cycle for each bit of a source.
func (s *Switch) batchLimit() int {
	if s.Synthesized {
		return usualBatch
	}
	return longestBatch
}

// SourceAddrBits returns the parameter AddrBits of a source of Bench, which has room for the beats of two batches.
func (s *Switch) SourceAddrBits() int { return bits.Len(uint(2 * s.batchLimit())) }

// sender returns the next packet of an input, or nil if there is none by that cycle.
type sender func(input int, now int64) *packet

func nobody(int, int64) *packet { return nil }

// traced ends a run that has come to the cycles whose waveform is wanted.
type traced struct {
	first  int64
	frames pins.Frames
}

func (*traced) Error() string { return "the run ends early, for a waveform" }

// bench drives a design. Once it has stopped, its methods do nothing.
type bench struct {
	*scoreboard
	ctx        context.Context
	session    cosim.Session
	draws      random.Stream
	garbage    random.Stream // for the pins that mean nothing in a cycle
	limits     timingLimits
	clocks     clocks
	behind     func(*packet) sender // sends more the same way
	inputOnes  pins.Frame
	traceUntil int64     // if above 0, the cycle before which to stop
	err        error     // that is no verdict
	recorder   *recorder // nil unless the stimulus is being saved

	in, out  pins.Frames
	underWay []int // the cycles of each batch that was sent and not received
	now      int64 // the next cycle to be sent
	pace     int   // if above usualBatch, the cycles of a batch
	halted   bool  // the sources begin no packet
	unseen   int   // cycles that will have been sent and not observed, at the end of this batch
	feeds    []feed
	shakes   handshakes // they change at the edges of the outputs' clock
	edges    int64      // of that clock, under traffic
}

// feed is the packet that is being pushed into a source.
type feed struct {
	packet *packet
	beat   int
}

func newBench(ctx context.Context, board *scoreboard, spec *pins.Spec, session cosim.Session, seed uint64) *bench {
	cycles := min(board.batchLimit(), cosim.BatchCycles(spec))
	return &bench{
		scoreboard: board, ctx: ctx, session: session,
		draws: random.New(seed, 1<<34), garbage: random.New(seed, 1<<36),
		limits: board.timingLimits(), inputOnes: spec.Inputs.Ones(),
		in: spec.Inputs.Frames(cycles), out: spec.Outputs.Frames(cycles), feeds: make([]feed, board.In.Ports),
	}
}

// stopped tells whether the check has its outcome.
func (b *bench) stopped() bool { return b.err != nil || b.verdict != nil || b.gaveUp != nil }

// going tells whether there is reason to send more packets.
func (b *bench) going() bool { return !b.stopped() && b.mismatch == nil && b.starved == nil }

// quiet returns for how many cycles nothing has moved, counting from a cycle at the earliest.
func (b *bench) quiet(since int64) int64 { return b.cycle - max(b.lastMove, since) }

// send runs that many cycles, whose control pins a function sets. The other pins get garbage.
func (b *bench) send(cycles int, control func(in pins.Frame)) {
	for cycles > 0 && !b.stopped() {
		batch := b.in.Slice(0, min(cycles, max(b.pace, cycles/16, usualBatch), b.in.Len()))
		b.unseen = int(b.now-b.cycle) + batch.Len()
		for i := range batch.Len() {
			in := batch.At(i)
			clear(in[:waryWord+1])
			b.garbage.Fill(in[waryWord+1:])
			if b.TwoClocks {
				in[skipWord] = b.clocks.skipped(b.now)
			}
			control(in)
			for word, ones := range b.inputOnes {
				in[word] &= ones
			}
			b.now++
		}
		_ = b.session.Send(batch) // if it fails, receiving finds out why
		b.underWay = append(b.underWay, batch.Len())
		b.receive(batchesAhead)
		cycles -= batch.Len()
	}
}

// advance runs that many cycles of traffic.
func (b *bench) advance(cycles int, next sender, t timing) {
	b.send(cycles, func(in pins.Frame) {
		if !b.TwoClocks || in[skipWord]&outputClock == 0 {
			b.shakes = b.limits.apply(t(), b.edges)
			b.edges++
		}
		h := b.shakes
		in[watchWord], in[pauseWord], in[readyWord], in[waryWord] = 1, h.pause, h.ready, h.wary
		if b.halted {
			in[haltWord] = 1
		}
		for input := range b.feeds {
			if b.inputs[input].queued <= b.unseen { // else it cannot run dry
				b.push(in, input, next)
			}
		}
		if b.recorder != nil {
			b.record(step{verb: runVerb, cycles: 1, shakes: h})
		}
	})
}

// step runs a batch of traffic, for a step of the check that began at a cycle.
func (b *bench) step(since int64, next sender, t timing) {
	age := int(b.now - since)
	b.stride(min(max(min(age/8, usualBatch), age/32, shortestBatch), longestBatch), next, t)
}

// stride is advance in one batch, as far as there is room.
func (b *bench) stride(cycles int, next sender, t timing) {
	b.pace = cycles
	b.advance(cycles, next, t)
	b.pace = 0
}

func (b *bench) push(in pins.Frame, input int, next sender) {
	f, source := &b.feeds[input], &b.inputs[input]
	if f.packet == nil {
		*f = feed{packet: next(input, b.now)}
		if f.packet == nil {
			return
		}
		source.pushed = append(source.pushed, f.packet)
		if b.recorder != nil {
			b.record(step{verb: sendVerb, packet: f.packet})
		}
	}
	b.drive(in, f.packet, f.beat)
	in[pushWord] |= 1 << input
	source.queued++
	f.beat++
	if f.beat == f.packet.length() {
		f.packet = nil
	}
}

// allTaken tells whether the design has taken every beat that was pushed.
func (b *bench) allTaken() bool {
	for i := range b.inputs {
		if len(b.inputs[i].pushed) > 0 {
			return false
		}
	}
	return true
}

// receive follows the design until at most that many batches are under way.
func (b *bench) receive(left int) {
	for len(b.underWay) > left && !b.stopped() {
		out := b.out.Slice(0, b.underWay[0])
		b.underWay = b.underWay[1:]
		cycles, err := b.session.Receive(b.ctx, out)
		wrong := fault.KindOf(err) == fault.Wrong
		for i := 0; i < cycles && !b.stopped(); i++ {
			if wrong && i == cycles-1 { // its pins may be anything
				b.remember(out.At(i))
			} else {
				b.observe(out.At(i))
			}
			if b.cycle == b.traceUntil {
				first, frames := b.trace()
				b.err = &traced{first, frames}
			}
		}
		if err == nil || b.stopped() {
			continue
		}
		if wrong {
			b.found(b.stoppedBy(err))
		} else {
			b.err = fmt.Errorf("after %d cycles: %w", b.cycle, err)
		}
	}
}

// stoppedBy describes a fault that the simulator has found.
func (b *bench) stoppedBy(err error) *finding {
	f := b.unwaivable(cosim.Assertion, "%v", err)
	if _, unknown := errors.AsType[*cosim.Unknown](err); unknown {
		f.Kind = "unknown value"
	}
	return f
}

// sync receives every batch that is under way.
func (b *bench) sync() { b.receive(0) }

// reset forgets every packet that is under way. The design's outputs must be quiet after the
// grace cycles. The sources are quiet throughout, and in the cycle after, as AXI demands.
// All these are cycles of the slower clock.
func (b *bench) reset(cycles, grace int) {
	b.sync()
	if !b.going() {
		return
	}
	b.record(step{verb: resetVerb, cycles: cycles, grace: grace})
	b.forget()
	clear(b.feeds)
	watched := !b.waives(validInReset)
	start := b.now
	period := b.clocks.period()
	cycles, grace = cycles*period, grace*period
	b.send(cycles+period, func(in pins.Frame) {
		if b.now-start < int64(cycles) {
			in[resetWord], in[readyWord] = 1, b.garbage.Uint64()
		}
		if b.limits.noStalls {
			in[readyWord] = all
		}
		if watched && b.now-start >= int64(grace) {
			in[watchWord] = 1
		}
	})
	b.awaitWrites()
}

// wait runs until every packet that has begun is through, or nothing moves. It tells which.
func (b *bench) wait(t timing) (through bool) {
	for since := b.now; !b.stopped() && b.quiet(since) < b.Timeout; {
		b.step(since, nobody, t)
		if b.cycle > since && b.drained() && b.mismatch == nil {
			return true
		}
	}
	return false
}

// drain begins no more packets, and makes sure that those which have begun arrive.
func (b *bench) drain() { b.drainInto(false) }

// drainInto is drain, with a choice of sinks that wait for tvalid before each beat.
func (b *bench) drainInto(warySinks bool) {
	defer b.recordDrain(warySinks)()
	b.halted = true
	defer func() { b.halted = false }()
	var waited *finding
	if warySinks && !b.wait(wary) && b.going() {
		waited = b.violation(validWaits, nil, "an output waits for tready before it raises tvalid")
		waited.Cycle, waited.Frames = b.lastMove, pins.Frames{}
	}
	beatsOut := b.beatsOut
	through := b.wait(calm)
	if !through && b.Drop.WhenHolding > 0 && b.mismatch == nil {
		b.dropLeftovers()
		through = b.drained()
	}
	switch {
	case b.stopped():
	case b.mismatch != nil:
		b.found(nil)
	case waited != nil && b.beatsOut > beatsOut:
		b.found(waited)
	case !through:
		b.carryOn(b.stuck())
	case b.starved != nil:
		b.found(b.starved)
	}
	if b.stopped() {
		return
	}
	b.discardPushed()
}

// discardPushed forgets the packets that halted sources have not begun, as they have.
func (b *bench) discardPushed() {
	clear(b.feeds)
	for i := range b.inputs {
		in := &b.inputs[i]
		in.pushed, in.queued = nil, 0
	}
}

// carryOn goes on from a design that is stuck, if the design file allows that.
func (b *bench) carryOn(f *finding) {
	b.starved = nil // it was stuck instead
	switch {
	case f.rule == loss && !b.waives(loss) && b.waives(stall) && b.hangsOn(f.packet):
		b.fullReset()
	case !b.waives(f.rule):
		b.found(f)
	case f.rule == stall:
		b.fullReset()
	default:
		b.sync()
		b.forgetPackets()
	}
}

// hangsOn tells whether a packet that has not left is stuck, rather than lost: its input takes only so many more.
func (b *bench) hangsOn(p *packet) bool {
	b.halted = false
	b.discardPushed()
	next := b.behind(p)
	for since := b.now; b.going() && b.quiet(since) < b.Timeout && b.now-since < fillBudget; {
		b.step(since, next, calm)
	}
	return b.going() && b.refused != 0
}

// usualReset is the length of a reset, in cycles, that any design should be content with.
const usualReset = 16

func (b *bench) fullReset() {
	b.reset(max(usualReset, b.ShortestReset), max(usualReset/2, b.ShortestReset))
}
