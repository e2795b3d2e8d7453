package unit

import (
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

// stimulus plays a unit's surroundings. It sees the model's outputs only, never
// those of a design under test.
type stimulus interface {
	// drive turns a frame of garbage into lawful inputs, leaving the garbage
	// wherever it means nothing.
	drive(in pins.Frame)
	// observe follows drive, with the same cycle's outputs. An error is a broken invariant.
	observe(out pins.Frame) error
	// reset follows the unit into reset.
	reset()
}

// pauser is a stimulus that aims the garbage of a pause, so that it would do harm if it counted.
type pauser interface{ pause(in pins.Frame) }

// driver is a stimulus that names pins which drive always sets whole, so that they need no garbage.
type driver interface{ driven() []*pins.Pin }

// Generator makes a scenario's stimulus, and the model's answer to it.
type Generator struct {
	*Model
	Held          []Held // overrides what the stimulus draws
	Err           error  // that the model or the stimulus ended with
	stimulus      stimulus
	usual, rush   stimulus // what it is in turn, if it plays traffic: the scenario's, and that at full load
	options       scenario.Stimulus
	all, undriven []garbage
	draws         random.Stream
	cycle         int64
	resets        resets
	trace         *traceReplay // nil unless the stimulus plays one
	tally         tally
}

// garbage is a word of the inputs. Word n takes a cycle's nth draw, so leaving some out changes no other.
type garbage struct {
	word int
	ones uint64
	lead random.Stream // how far its draw is ahead of the cycle's first
}

// strew fills these words with garbage. Inlined, its loop would lose registers to its caller.
//
//go:noinline
func strew(words []garbage, in pins.Frame, draws random.Stream) {
	for i := range words {
		g := &words[i]
		own := draws + g.lead
		in[g.word] = own.Uint64() & g.ones
	}
}

// Held is an input that keeps one value.
type Held struct {
	Pin   *pins.Pin
	Value []uint64 // its words in a frame
}

// Random streams of the stimulus, numbered clear of the traffic groups'.
const (
	generatorStream = 1<<32 + iota
	spellStream
)

// NewGenerator returns a generator at cycle 0, which is in reset.
func (n *Instance) NewGenerator(s *scenario.Scenario) *Generator {
	if s.Stimulus.Resets && s.End() > briefRun { // resets take time from the traffic
		s = s.StartingSooner(lastSpanShare)
	}
	// A long spell can fill every lane's buffer, and outlasts a wrap of the timers.
	config := s.Fabric().Switch
	long := max(8*int64(config.Buffer*config.Lanes.Count), 64)
	if config.Lanes.Speculative {
		long = max(long, 8<<bitsFor(s.Switch.TTW+1))
	}
	weather := &spells{Stream: random.New(uint64(s.Seed), spellStream), long: int(min(long, s.End()/5) + 1)}
	g := &Generator{
		Model: n.NewModel(), stimulus: n.newStimulus(s, weather), options: s.Stimulus,
		draws:  random.New(uint64(s.Seed), generatorStream),
		resets: newResets(s.Stimulus.Resets, s.End(), weather),
		tally:  tally{sent: make([]bool, len(s.Traffic))},
	}
	g.trace = n.newTraceReplay(s, g.stimulus, weather)
	if _, playsTraffic := g.stimulus.(tracer); playsTraffic && !slices.ContainsFunc(s.Fabric().Groups, IsTrace) {
		g.usual, g.rush = g.stimulus, n.newStimulus(s.AtFullLoad(), weather)
		g.resets.canRush = true
	}
	ones := n.Inputs.Ones()
	for word := range ones {
		g.all = append(g.all, garbage{word, ones[word], random.Stream(0).After(word)})
	}
	if d, ok := g.stimulus.(driver); ok {
		for _, p := range d.driven() {
			clear(p.Of(ones))
		}
	}
	g.undriven = slices.DeleteFunc(slices.Clone(g.all[enableWord+1:]), func(g garbage) bool { return ones[g.word] == 0 })
	return g
}

// Next writes the next cycle. In reset, and while the clock is disabled, every
// other input is garbage.
func (g *Generator) Next(in, out pins.Frame) error {
	draws := g.draws
	g.draws = draws.After(len(g.all))
	if g.cycle == g.resets.due {
		g.resets.plan(g.cycle, g.Work(), &g.draws)
	}
	inReset := g.resets.holds(g.cycle)
	if inReset {
		g.tallySpan()
	}
	if g.trace != nil {
		g.followTrace(inReset)
	}
	g.cycle++
	if inReset {
		strew(g.all, in, draws)
		in[resetWord] = 1
		in[enableWord] |= flag(!g.options.Pauses)
		g.resetStimulus()
		return g.step(in, out)
	}
	if g.options.Pauses && g.draws.OneIn(32) {
		strew(g.all, in, draws)
		in[resetWord], in[enableWord] = 0, 0
		if s, ok := g.stimulus.(pauser); ok {
			s.pause(in)
		}
		return g.step(in, out)
	}
	strew(g.undriven, in, draws)
	in[resetWord], in[enableWord] = 0, 1
	g.stimulus.drive(in)
	if err := g.step(in, out); err != nil {
		return err
	} else if err := g.stimulus.observe(out); err != nil {
		g.Err = broken("%w", err)
	}
	return g.Err
}

// resetStimulus chooses the one for the coming span.
func (g *Generator) resetStimulus() {
	if g.rush != nil {
		g.stimulus = g.usual
		if g.resets.rushes {
			g.stimulus = g.rush
		}
	}
	g.stimulus.reset()
}

func (g *Generator) step(in, out pins.Frame) error {
	for _, h := range g.Held {
		copy(h.Pin.Of(in), h.Value)
	}
	g.Err = g.Step(in, out)
	return g.Err
}
