package unit

import (
	"hwsim/cosim/pins"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

// Stimulus plays a unit's surroundings. Resets and pauses of the clock are added to it. It sees the model's
// outputs only, never those of a design under test. It may embed Spells, and may be a Pauser, a Driver or
// a TrafficPlayer too.
type Stimulus interface {
	// Reset follows the unit into reset.
	Reset()
	// Drive turns a frame of random bits into legal inputs. It leaves them wherever they mean nothing.
	Drive(in pins.Frame)
	// Observe follows Drive, with the twin's outputs. An error is a broken invariant.
	Observe(out pins.Frame) error
}

// Pauser is a stimulus that aims the random inputs of a pause, so that they would do harm if they counted.
type Pauser interface{ Pause(in pins.Frame) }

// Driver is a stimulus that names the pins which Drive always sets whole, so that they need no random bits.
type Driver interface{ Driven() []*pins.Pin }

// TrafficPlayer is a stimulus that plays the scenario's traffic.
type TrafficPlayer interface {
	// HasSent tells whether a group has sent to or from the unit, at least since the last reset.
	HasSent(group int) bool
	// HasTrace is false if there is none, or if it is for a fabric of another size.
	HasTrace() bool
	// TraceEnded tells whether all its messages are through the unit. Amid other traffic, it is enough that they are in.
	TraceEnded() bool
}

// newStimulus returns the instance's, with its Spells filled in.
func (n *Instance) newStimulus(s *scenario.Scenario, spells Spells) Stimulus {
	if n.declared.NewStimulus == nil {
		return unconstrained{}
	}
	stimulus := n.declared.NewStimulus(s, spells.Stream)
	if embeds, ok := stimulus.(interface{ setSpells(Spells) }); ok {
		embeds.setSpells(spells)
	}
	return stimulus
}

// unconstrained leaves the inputs as they were drawn.
type unconstrained struct{}

func (unconstrained) Reset()                   {}
func (unconstrained) Drive(pins.Frame)         {}
func (unconstrained) Observe(pins.Frame) error { return nil }

// Spells is embedded in a stimulus that keeps one behaviour for a stretch of time, a spell. Most spells are short,
// and some are long enough to fill the buffers. It is filled in before the first Reset, and no Reset may clear it.
type Spells struct {
	*random.Stream // the one that NewStimulus got
	timer          *spellTimer
}

type spellTimer struct {
	longest int   // cycles of a long spell
	left    int   // cycles of this spell
	deck    []int // the kinds of the coming long spells, so that none is left out for long
}

func (s *Spells) setSpells(to Spells) { *s = to }

// NextCycle counts one. If a spell begins, it returns its kind, from 0 to kinds-1.
func (s *Spells) NextCycle(kinds int) (kind int, begins bool) {
	t := s.timer
	t.left--
	if t.left > 0 {
		return 0, false
	}
	if !s.OneIn(8) {
		t.left = 1 + s.Below(24)
		return s.Below(kinds), true
	}
	if len(t.deck) == 0 {
		for kind := range kinds {
			t.deck = append(t.deck, kind)
		}
		random.Shuffle(s.Stream, t.deck)
	}
	t.left = t.longest/2 + s.Below(t.longest/2+1)
	top := len(t.deck) - 1
	kind = t.deck[top]
	t.deck = t.deck[:top]
	return kind, true
}

// IsLong tells whether the spell that has just begun lasts as long as the long ones do.
func (s *Spells) IsLong() bool { return s.timer.left >= s.timer.longest/2 }

// Sparse draws a word in which a bit is set once in 2^halvings.
func (s *Spells) Sparse(halvings int) uint64 {
	word := ^uint64(0)
	for range halvings {
		word &= s.Uint64()
	}
	return word
}

// restart ends this spell, and sets the most cycles of the long ones that follow.
func (t *spellTimer) restart(longest int) { *t = spellTimer{longest: longest} }
