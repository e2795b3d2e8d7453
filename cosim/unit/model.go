package unit

import (
	"slices"

	"hwsim/cosim/pins"
	"hwsim/fault"
)

// Model steps an instance's twin, and checks its inputs and its invariants. It starts as after a reset.
type Model struct {
	Events Events
	Twin   Twin

	inReset           bool
	span, longestSpan int64          // cycles without a reset
	changes           *changeCounter // nil if the twin counts its own work
	coverage          *Coverage      // nil unless corners are counted
	watching          bool           // some corner is still being counted
}

// NewModel returns the instance's golden model.
func (n *Instance) NewModel() *Model {
	m := new(Model)
	m.Twin = n.NewTwin(&m.Events)
	switch m.Twin.(type) {
	case Worker, counting:
	default:
		m.changes = new(changeCounter)
	}
	m.Twin.Reset()
	return m
}

// Step runs one cycle, and writes the outputs as they stand before its clock edge.
// After an error the model is of no more use.
func (m *Model) Step(in, out pins.Frame) error {
	clear(out)
	m.Twin.Eval(in, out)
	m.span++
	wasInReset := m.inReset
	m.inReset = in[resetWord] != 0
	if m.inReset {
		m.reset(wasInReset)
	} else if in[enableWord] != 0 {
		if m.changes != nil {
			m.changes.observe(out)
		}
		if err := m.Twin.Tick(in, out); err != nil {
			return blame(err)
		}
	}
	if m.watching {
		m.watching = m.coverage.count(in, out)
	}
	return nil
}

func (m *Model) reset(continued bool) {
	if !continued {
		m.Events.Resets++
	}
	m.longestSpan = max(m.longestSpan, m.span-1)
	m.span = 0
	m.Twin.Reset()
}

// blame puts an error of Tick down to the stimulus or to the model.
func blame(err error) error {
	if fault.KindOf(err) == fault.BadInput {
		return err
	}
	return brokenInvariant(err)
}

// Mend is Step for inputs that were legal in another place. It first removes what is not legal here, such as
// a packet without credits, and leaves legal inputs as they are. What it cannot put right is still an error.
func (m *Model) Mend(in, out pins.Frame) error {
	if mender, ok := m.Twin.(Mender); ok && in[resetWord] == 0 && in[enableWord] != 0 {
		clear(out)
		mender.Mend(in, out)
	}
	err := m.Step(in, out)
	if excuser, ok := m.Twin.(Excuser); ok && err != nil && excuser.Excuse(in) {
		return nil
	}
	return err
}

// Work counts what the unit is there for. A check without any has shown nothing. It is what a Worker says;
// else the packets, messages and grants of a twin with a Counter; else the changes of the outputs.
func (m *Model) Work() int64 {
	if worker, ok := m.Twin.(Worker); ok {
		return worker.Work()
	}
	if m.changes != nil {
		return m.changes.count
	}
	return m.Events.Packets + m.Events.Messages + m.Events.Grants
}

// changeCounter counts the enabled cycles whose outputs differ from those of the one before.
type changeCounter struct {
	last  pins.Frame
	count int64
}

func (c *changeCounter) observe(out pins.Frame) {
	if c.last != nil && !slices.Equal(c.last, out) {
		c.count++
	}
	c.last = append(c.last[:0], out...)
}
