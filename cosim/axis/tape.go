package axis

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hwsim/cosim"
	"hwsim/cosim/replay"
	"hwsim/cosim/unit"
	"hwsim/fault"
	"hwsim/scenario"
)

// Tape is a stimulus that is written down step by step. It suits any design with the same ports, whatever
// its timing: a packet waits in its source until the design takes it. It is a replay.Stimulus.
type Tape struct {
	design   *Switch // as the design file has it
	adapted  *Switch // under the scenario
	scenario *scenario.Scenario
	start    func() (cosim.Session, error)
	stimulus *stimulus // which seals packets

	steps  []step
	budget replay.Budget
}

// step is a line of a tape.
type step struct {
	verb   verb
	cycles int        // that a run, drain or reset takes. A drain takes more if it must
	grace  int        // of a reset
	lane   int        // to block
	shakes handshakes // of a run; of a drain, calm or wary
	clocks clocks
	packet *packet // to be sent, of which only what seal needs counts
}

type verb string

const (
	resetVerb    verb = "reset"
	sendVerb     verb = "send"
	runVerb      verb = "run"
	drainVerb    verb = "drain"
	clocksVerb   verb = "clocks"
	patienceVerb verb = "patience" // the oldest packet is held to it
	passedVerb   verb = "passed"   // likewise, counting the packets that leave any output
	blockVerb    verb = "block"    // a lane is stalled until the others are empty
)

// NewTape returns an empty one.
func (s *Switch) NewTape(sc *scenario.Scenario, start func() (cosim.Session, error)) *Tape {
	adapted := s.under(sc.Stimulus)
	st := newStimulus(adapted, newFormat(adapted, adapted.Spec()), uint64(sc.Seed))
	return &Tape{design: s, adapted: adapted, scenario: sc, start: start, stimulus: st}
}

// Scenario returns the one that sizes its design.
func (t *Tape) Scenario() *scenario.Scenario { return t.scenario }

// Play runs the tape under the scoreboard, and drains the design at its end.
func (t *Tape) Play(ctx context.Context) (cosim.Result, error) {
	result, err := t.playUntil(ctx, 0)
	traceHang(result, err, func(until int64) error {
		_, err := t.playUntil(ctx, until)
		return err
	})
	return result, err
}

// playUntil stops at a cycle, if that is above 0.
func (t *Tape) playUntil(ctx context.Context, until int64) (cosim.Result, error) {
	result := cosim.Result{Spec: t.adapted.Spec(), Events: &unit.Events{}}
	session, err := t.start()
	if err != nil {
		return result, err
	}
	p := &tapePlayer{steps: t.steps, sealer: t.stimulus, waiting: make([][]*packet, t.adapted.In.Ports)}
	p.bench, _ = t.adapted.bareBench(ctx, session, t.scenario.Seed, func(d departure) {
		p.countPassing(d.packet)
		result.Events.Packets++
		result.Bits += int64(d.packet.length() * p.data.bits)
	})
	p.traceUntil = until
	p.play()
	if f := p.verdict; f != nil {
		f.Waive, f.Advice = advise(f.rule, "")
		p.phrase(f)
	}
	err = result.Finish(session, p.outcome())
	result.Cycles, result.Waived = p.cycle, slices.Concat(p.Waived, p.Ignored)
	if err == nil && result.Events.Packets == 0 {
		err = fault.BadInput.Errorf("no packet of the replay comes through, so there is nothing to check")
	}
	return result, err
}

// tapePlayer is a tape in progress.
type tapePlayer struct {
	*bench
	sealer  *stimulus
	steps   []step      // that are still to come
	waiting [][]*packet // by input, until they are pushed

	shakes handshakes // of the present run
	runEnd int64

	oldest  *packet // inside the design
	passers int64   // later packets that have left since it became that
}

func (p *tapePlayer) play() {
	if len(p.steps) == 0 || p.steps[0].verb != resetVerb {
		p.fullReset()
	}
	for len(p.steps) > 0 && p.going() {
		s := p.steps[0]
		if s.isTraffic() {
			p.runTraffic()
			continue
		}
		p.steps = p.steps[1:]
		switch s.verb {
		case resetVerb:
			clear(p.waiting)
			p.oldest = nil
			p.reset(s.cycles, s.grace)
		case drainVerb:
			p.drainFor(s.cycles, s.shakes)
		case clocksVerb:
			p.clocks = s.clocks
		case patienceVerb:
			p.checkStarvation()
		case passedVerb:
			p.checkPassers()
		case blockVerb:
			p.block(s.lane)
		}
	}
	p.drainFor(0, calm())
	p.advance(afterTape, nobody, calm)
	p.drain()
	p.sync()
}

// afterTape is the idle cycles at the end, in which a packet too many may still leave.
const afterTape = 200

func (s step) isTraffic() bool { return s.verb == sendVerb || s.verb == runVerb }

// runTraffic plays the next sends and runs in one go, since each trip to the simulator costs.
func (p *tapePlayer) runTraffic() {
	cycles := 0
	for i := 0; i < len(p.steps) && p.steps[i].isTraffic(); i++ {
		cycles += p.steps[i].cycles
	}
	p.runEnd = p.now
	next := func(input int, now int64) *packet {
		p.catchUp()
		return p.next(input, now)
	}
	p.advance(cycles, next, func() handshakes {
		p.catchUp()
		return p.shakes
	})
	p.catchUp()
}

// catchUp takes the steps of traffic that begin by the present cycle.
func (p *tapePlayer) catchUp() {
	for len(p.steps) > 0 && p.steps[0].isTraffic() && p.runEnd <= p.now {
		s := &p.steps[0]
		p.steps = p.steps[1:]
		if s.verb == runVerb {
			p.shakes = s.shakes
			p.runEnd += int64(s.cycles)
		} else {
			p.waiting[s.packet.from] = append(p.waiting[s.packet.from], p.sealer.copyOf(s.packet))
		}
	}
}

func (p *tapePlayer) next(input int, _ int64) *packet { return shift(&p.waiting[input]) }

// drainFor has every packet begin, and arrive. If so many cycles are enough for that, it takes no more,
// so that what follows keeps its time.
func (p *tapePlayer) drainFor(cycles int, shakes handshakes) {
	timing := func() handshakes { return shakes }
	p.sync()
	for since := p.now; p.going() && !p.allBegun() && p.quiet(since) < p.Timeout; p.sync() {
		p.step(since, p.next, timing)
	}
	clear(p.waiting)
	p.halted = true
	p.advance(cycles, nobody, timing)
	p.sync()
	p.halted = false
	if !p.going() || !p.drained() || !p.allTaken() {
		p.drainInto(shakes.wary != 0)
	}
}

func (p *tapePlayer) allBegun() bool {
	for input := range p.inputs {
		if len(p.waiting[input])+len(p.inputs[input].pushed) > int(p.offering>>input&1) {
			return false
		}
	}
	return true
}

// countPassing follows a packet that has left.
func (p *tapePlayer) countPassing(left *packet) {
	if p.oldest == nil || p.oldest.gone {
		stillInside := slices.DeleteFunc(p.oldestOfEach(), func(q *packet) bool { return q.gone })
		p.oldest, p.passers = oldest(stillInside), 0
	} else if left.offered > p.oldest.offered {
		p.passers++
	}
}

func (p *tapePlayer) checkPassers() {
	p.sync()
	if p.oldest != nil && !p.oldest.gone && p.waits(p.oldest) {
		p.checkPassed(p.oldest, p.passers, "leave other outputs")
	}
}

// block stalls a lane, and makes sure that the packets of the others pass.
func (p *tapePlayer) block(lane int) {
	blocked := p.streamsOf(lane)
	for since := p.now; p.going() && !p.waives(laneBlocking, loss); {
		p.step(since, p.next, stalling(blocked))
		p.sync()
		waiting := oldest(slices.DeleteFunc(p.oldestOfEach(), func(q *packet) bool { return blocked>>q.to&1 != 0 }))
		if waiting == nil {
			return
		}
		if p.quiet(since) > p.Timeout {
			p.found(p.blockedBy(waiting, lane))
		}
	}
}

// copyOf returns a packet that the scoreboard has not seen, with the same content.
func (s *stimulus) copyOf(p *packet) *packet {
	c := &packet{from: p.from, to: p.to, also: p.also, tdest: p.tdest, beats: p.beats, traits: p.traits, created: -1}
	c.beats.Words = slices.Clone(p.beats.Words)
	s.seal(c)
	return c
}

// traceHang gives a violation that has no waveform that of the same run once more. A hang is found long after it began.
func traceHang(result cosim.Result, err error, runUntil func(cycle int64) error) {
	v, ok := errors.AsType[*cosim.Violation](err)
	if !ok || v.Frames.Words != nil {
		return
	}
	v.First, v.Frames = v.Cycle, v.Bus.Frames(0)
	again := runUntil(min(v.Cycle+tracedCycles/4, result.Cycles))
	if t, ok := errors.AsType[*traced](again); ok {
		v.First, v.Frames = t.first, t.frames
	}
}

func (t *Tape) String() string {
	var packets, beats int
	for _, s := range t.steps {
		if s.verb == sendVerb {
			packets++
			beats += s.packet.beats.Len()
		}
	}
	return fmt.Sprintf("%s (%s)", count(packets, "packet"), countBeats(beats))
}
