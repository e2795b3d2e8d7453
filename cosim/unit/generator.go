package unit

import (
	"cmp"
	"fmt"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

// Generator makes a scenario's stimulus, and the model's answer to it.
type Generator struct {
	*Model
	Held []Held // overrides what the stimulus draws
	Err  error  // that the model or the stimulus ended with

	spec          *pins.Spec
	stimulus      Stimulus
	usual, rush   Stimulus // what a TrafficPlayer is in turn: that of the scenario, and that at full load
	options       scenario.Stimulus
	all, undriven []randomWord
	draws         random.Stream
	cycle         int64
	resets        resets
	trace         *traceReplay // nil unless the stimulus plays one
	tally         tally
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
	spells := Spells{new(random.New(uint64(s.Seed), spellStream)), &spellTimer{longest: longestSpell(s)}}
	g := &Generator{
		Model:    n.NewModel(),
		spec:     &n.Spec,
		stimulus: n.newStimulus(s, spells),
		options:  s.Stimulus,
		draws:    random.New(uint64(s.Seed), generatorStream),
		resets:   newResets(s.Stimulus.Resets, s.End(), spells.timer),
		tally:    tally{sent: make([]bool, len(s.Traffic))},
	}
	player, playsTraffic := g.stimulus.(TrafficPlayer)
	if playsTraffic && player.HasTrace() {
		g.trace = n.newTraceReplay(s, spells)
	}
	if playsTraffic && !slices.ContainsFunc(s.Fabric().Groups, IsTrace) {
		g.usual = g.stimulus
		g.rush = n.newStimulus(s.AtFullLoad(), spells)
		g.resets.canRush = true
	}
	g.all, g.undriven = randomWords(n.Inputs, g.stimulus)
	return g
}

// longestSpell returns the cycles of one that can fill every lane's buffer, and outlasts a wrap of the timers.
func longestSpell(s *scenario.Scenario) int {
	config := s.Fabric().Switch
	cycles := max(8*int64(config.Buffer*config.Lanes.Count), 64)
	if config.Lanes.Speculative {
		cycles = max(cycles, 8<<BitsFor(s.Switch.TTW+1))
	}
	return int(min(cycles, s.End()/5) + 1)
}

// randomWord is a word of the inputs. Word n takes a cycle's nth draw, so leaving some out changes no other.
type randomWord struct {
	word int
	ones uint64
	lead random.Stream // how far its draw is ahead of the cycle's first
}

// randomWords lists all words of the inputs, and those that need random bits in an enabled cycle.
func randomWords(inputs pins.Bus, stimulus Stimulus) (all, undriven []randomWord) {
	ones := inputs.Ones()
	for word := range ones {
		all = append(all, randomWord{word, ones[word], random.Stream(0).After(word)})
	}
	if driver, ok := stimulus.(Driver); ok {
		for _, p := range driver.Driven() {
			clear(p.Of(ones))
		}
	}
	for _, w := range all[enableWord+1:] {
		if ones[w.word] != 0 {
			undriven = append(undriven, w)
		}
	}
	return all, undriven
}

// randomize fills these words. Inlined, its loop would lose registers to its caller.
//
//go:noinline
func randomize(words []randomWord, in pins.Frame, draws random.Stream) {
	for i := range words {
		w := &words[i]
		own := draws + w.lead
		in[w.word] = own.Uint64() & w.ones
	}
}

// Next writes the next cycle. In reset, and while the clock is disabled, every other input is random.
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
		randomize(g.all, in, draws)
		in[resetWord] = 1
		in[enableWord] |= Bit(!g.options.Pauses)
		g.resetStimulus()
		return g.step(in, out)
	}
	if g.options.Pauses && g.draws.OneIn(32) {
		randomize(g.all, in, draws)
		in[resetWord], in[enableWord] = 0, 0
		if pauser, ok := g.stimulus.(Pauser); ok {
			pauser.Pause(in)
		}
		return g.step(in, out)
	}
	randomize(g.undriven, in, draws)
	in[resetWord], in[enableWord] = 0, 1
	g.stimulus.Drive(in)
	if err := g.step(in, out); err != nil {
		return err
	}
	if err := g.stimulus.Observe(out); err != nil {
		g.Err = brokenInvariant(err)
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
	g.stimulus.Reset()
}

func (g *Generator) step(in, out pins.Frame) error {
	for _, h := range g.Held {
		copy(h.Pin.Of(in), h.Value)
	}
	g.Err = g.Step(in, out)
	if g.cycle <= widthCycles {
		// Stray bits come first, since they may be what Step has refused.
		g.Err = cmp.Or(checkWidths("input", g.spec.Inputs, in), checkWidths("output", g.spec.Outputs, out), g.Err)
	}
	return g.Err
}

// widthCycles is the number of a run's first cycles in which checkWidths is worth its time.
const widthCycles = 4096

// checkWidths finds a slip of a new stimulus or twin: a value with more bits than its pin.
func checkWidths(direction string, bus pins.Bus, f pins.Frame) error {
	for i := range bus {
		p := &bus[i]
		topBits := (p.Width()-1)%64 + 1
		if top := f[p.Word+p.Words()-1]; top>>topBits != 0 {
			return brokenInvariant(fmt.Errorf("%s %s is given more than its %d bits", direction, p.Name, p.Width()))
		}
	}
	return nil
}
