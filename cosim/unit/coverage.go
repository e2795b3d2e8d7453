package unit

import (
	"math"
	"slices"

	"hwsim/cosim/pins"
)

// Corner is a named situation that tests of a unit should reach, and how often they did.
type Corner struct {
	Unit string `json:"unit"`
	Name string `json:"name"`
	Hits int64  `json:"hits"`
}

// Coverage is a Model that counts corners. All sizes of a unit have the same ones, though a size that
// lacks a feature cannot reach all. A corner's test runs after the clock edge, and may read these fields.
type Coverage struct {
	Corners []Corner

	Now     Cycle // that has just been stepped
	Last    Cycle // the enabled cycle before it, or zeros after a reset
	InReset bool
	// Remember may be set to keep notes for the tests. It follows them in each enabled cycle.
	Remember func()

	model       *Model
	unit        string
	open        []cornerTest // of the corners that are still counted
	mostHits    int64        // at which counting stops
	unreachable []string     // at this size
}

// Cycle holds the pins of one.
type Cycle struct{ inputs, outputs pins.Frame }

// In returns the first word of an input.
func (c *Cycle) In(p *pins.Pin) uint64 { return c.inputs[p.Word] }

// Out returns the first word of an output.
func (c *Cycle) Out(p *pins.Pin) uint64 { return c.outputs[p.Word] }

// Inputs returns the whole frame.
func (c *Cycle) Inputs() pins.Frame { return c.inputs }

// Outputs returns the whole frame.
func (c *Cycle) Outputs() pins.Frame { return c.outputs }

type cornerTest struct {
	corner int
	held   bool // it is for the cycles in reset or a pause, and not for the others
	holds  func() bool
}

// NewCoverage returns the instance's golden model, with no corner reached.
func (n *Instance) NewCoverage() *Coverage { return n.cover(n.NewModel(), math.MaxInt64) }

// cover has a new model count its corners, each up to that many hits.
func (n *Instance) cover(m *Model, mostHits int64) *Coverage {
	blank := func() Cycle { return Cycle{n.Inputs.Frames(1).Words, n.Outputs.Frames(1).Words} }
	c := &Coverage{Now: blank(), Last: blank(), Remember: func() {}, model: m, unit: n.Unit, mostHits: mostHits}
	m.coverage = c
	m.watching = true
	onlyInFabrics := n.declared.NewStimulus == nil && n.declared.NewAdapter != nil
	if !onlyInFabrics { // a fabric neither resets nor pauses
		c.WhenHeld("reset after work", func() bool { return c.InReset && c.Last.inputs[enableWord] != 0 })
		c.WhenHeld("pause", func() bool { return !c.InReset })
	}
	if source, ok := m.Twin.(CornerSource); ok {
		source.Corners(c)
	}
	return c
}

// When adds a corner that is tested in each enabled cycle outside reset.
func (c *Coverage) When(name string, test func() bool) { c.add(name, false, test) }

// WhenHeld adds one that is tested in all other cycles.
func (c *Coverage) WhenHeld(name string, test func() bool) { c.add(name, true, test) }

// Counted adds one that is reached in each cycle in which a counter rises.
func (c *Coverage) Counted(name string, counter *int64) {
	before := *counter
	c.When(name, func() bool {
		rose := *counter > before
		before = *counter
		return rose
	})
}

func (c *Coverage) add(name string, held bool, test func() bool) {
	c.open = append(c.open, cornerTest{len(c.Corners), held, test})
	c.Corners = append(c.Corners, Corner{Unit: c.unit, Name: name})
}

// OnlyIf names corners that a size can reach only if it has some feature, so that a PASS does not miss them in others.
func (c *Coverage) OnlyIf(hasFeature bool, names ...string) {
	if !hasFeature {
		c.unreachable = append(c.unreachable, names...)
	}
}

// Step runs one cycle.
func (c *Coverage) Step(in pins.Frame) error { return c.model.Step(in, c.Now.outputs) }

// count follows a cycle of the model. It tells whether any corner is left to count.
func (c *Coverage) count(in, out pins.Frame) bool {
	copy(c.Now.inputs, in)
	copy(c.Now.outputs, out)
	c.InReset = in[resetWord] != 0
	held := c.InReset || in[enableWord] == 0
	for i, test := range slices.Backward(c.open) {
		if test.held != held || !test.holds() {
			continue
		}
		corner := &c.Corners[test.corner]
		corner.Hits++
		if corner.Hits == c.mostHits {
			c.open = slices.Delete(c.open, i, i+1)
		}
	}
	if c.InReset {
		clear(c.Last.inputs)
		clear(c.Last.outputs)
	} else if !held {
		c.Remember()
		c.Now, c.Last = c.Last, c.Now
	}
	return len(c.open) > 0
}
