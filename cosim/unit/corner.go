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

// Coverage is a Model that counts corners. All sizes of a unit have the same ones,
// though a size that lacks a feature cannot reach all.
type Coverage struct {
	Corners []Corner

	model    *Model
	open     []cornerTest // of the corners that are still counted
	most     int64        // the hits at which counting stops
	spec     *pins.Spec
	absent   []string // the corners that this size cannot reach
	remember func()   // follows the tests in an enabled cycle

	now, last cycle // last is the enabled cycle before, or zero after reset
	before    Events
	rst, held bool // this cycle is in reset; it is in reset or a pause
}

// cornerTest tells whether a cycle that has just been stepped is in a corner.
type cornerTest struct {
	corner int
	holds  func() bool
}

// cycle holds both frames of one.
type cycle struct {
	spec            *pins.Spec
	inputs, outputs pins.Frame
}

// in returns an input's first word, and out an output's.
func (c cycle) in(pin string) uint64  { return c.inputs[c.spec.Inputs.Find(pin).Word] }
func (c cycle) out(pin string) uint64 { return c.outputs[c.spec.Outputs.Find(pin).Word] }

// cornered is a twin that names corners of its own.
type cornered interface{ corners(*Coverage) }

// NewCoverage returns the instance's golden model, with no corner reached.
func (n *Instance) NewCoverage() *Coverage { return n.cover(n.NewModel(), math.MaxInt64) }

// cover has a new model count its corners, each up to that many hits.
func (n *Instance) cover(m *Model, most int64) *Coverage {
	blank := func() cycle { return cycle{&n.Spec, n.Inputs.Frames(1).Words, n.Outputs.Frames(1).Words} }
	c := &Coverage{model: m, most: most, spec: &n.Spec, now: blank(), last: blank(), remember: func() {}}
	m.coverage, m.watching = c, true
	if n.newStimulus != nil { // a fabric neither resets nor pauses
		c.whenHeld("reset after work", func() bool { return c.rst && c.last.in("enable") != 0 })
		c.whenHeld("pause", func() bool { return !c.rst })
	}
	if t, ok := c.model.twin.(cornered); ok {
		t.corners(c)
	}
	return c
}

// when adds a corner that is tested in each enabled cycle outside reset.
func (c *Coverage) when(name string, test func() bool) {
	c.add(name, func() bool { return !c.held && test() })
}

// whenHeld adds one that is tested in all other cycles.
func (c *Coverage) whenHeld(name string, test func() bool) {
	c.add(name, func() bool { return c.held && test() })
}

// counted adds one that the model counts as an event.
func (c *Coverage) counted(name string, event func(*Events) int64) {
	c.when(name, func() bool { return c.rose(event) })
}

func (c *Coverage) rose(event func(*Events) int64) bool {
	return event(&c.model.Events) > event(&c.before)
}

func (c *Coverage) add(name string, test func() bool) {
	c.open = append(c.open, cornerTest{len(c.Corners), test})
	c.Corners = append(c.Corners, Corner{Unit: c.spec.Unit, Name: name})
}

// onlyIf names corners that a size can reach only if it has some feature, so that a PASS does not miss them in others.
func (c *Coverage) onlyIf(has bool, names ...string) {
	if !has {
		c.absent = append(c.absent, names...)
	}
}

// Step runs one cycle.
func (c *Coverage) Step(in pins.Frame) error { return c.model.Step(in, c.now.outputs) }

// count follows a cycle of the model. It tells whether any corner is left to count.
func (c *Coverage) count(in, out pins.Frame) bool {
	copy(c.now.inputs, in)
	copy(c.now.outputs, out)
	c.rst = in[resetWord] != 0
	c.held = c.rst || in[enableWord] == 0
	for i, test := range slices.Backward(c.open) {
		if !test.holds() {
			continue
		}
		corner := &c.Corners[test.corner]
		corner.Hits++
		if corner.Hits == c.most {
			c.open = slices.Delete(c.open, i, i+1)
		}
	}
	if c.rst {
		clear(c.last.inputs)
		clear(c.last.outputs)
	} else if !c.held {
		c.remember()
		c.now, c.last = c.last, c.now
	}
	c.before = c.model.Events
	return len(c.open) > 0
}

// anyOf tells whether a test holds for some member of a mask. It tests all.
func anyOf(mask uint64, test func(int) bool) (found bool) {
	for member := range members(mask) {
		found = test(member) || found
	}
	return found
}

func fullBuffers(e *Events) int64 { return e.FullBuffers }
func grants(e *Events) int64      { return e.Grants }
func drops(e *Events) int64       { return e.Drops }
func marks(e *Events) int64       { return e.Marks }
func packets(e *Events) int64     { return e.Packets }
