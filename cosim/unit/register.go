package unit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

// Definition describes a program's own unit. Its RTL is the module Name in Name.sv, with
// the inputs clk_i, rst_i and enable_i, and its other pins' names ending in _i and _o.
type Definition struct {
	Name, Summary string
	Revision      int // 1 if not given; raise it when the unit's behaviour changes
	// Params sizes the unit for a scenario. It may be nil.
	Params func(*scenario.Scenario) []pins.Param
	// Declare reads the parameters, declares the pins and sets the constructors.
	Declare func(*Declaration)
}

// Declaration is a unit at one size, while it is being declared.
type Declaration struct {
	NewTwin func() Twin
	// NewStimulus may be nil: every input is then random in every cycle.
	NewStimulus func(*scenario.Scenario, *random.Stream) Stimulus

	instance *Instance
}

// Twin is a unit's golden model at its pins.
type Twin interface {
	// Reset is a clock edge in reset.
	Reset()
	// Eval writes this cycle's outputs to a zero frame, and changes no state.
	Eval(in, out pins.Frame)
	// Tick is an enabled clock edge, after Eval. An error is a broken invariant.
	Tick(in, out pins.Frame) error
}

// Stimulus plays a unit's surroundings. Resets and pauses of the clock are added to it.
type Stimulus interface {
	// Reset follows the unit into reset.
	Reset()
	// Drive turns a frame of random bits into lawful inputs.
	Drive(in pins.Frame)
	// Observe follows Drive, with the twin's outputs. An error is a broken invariant.
	Observe(out pins.Frame) error
}

var plainName = regexp.MustCompile(`^[a-z]\w{0,63}$`)

// Register adds a unit, which scenarios and vectors can then name. Call it from
// an init function. It panics if the name is taken, or is not a plain word.
func Register(d Definition) {
	if !plainName.MatchString(d.Name) || slices.Contains(Names(), d.Name) {
		panic(fmt.Sprintf("unit: cannot register %q: want a new name in lower case", d.Name))
	}
	scenario.Units = append(scenario.Units, d.Name)
	all = append(all, &Unit{Name: d.Name, Summary: d.Summary, Revision: cmp.Or(d.Revision, 1), params: d.params, declare: d.declare})
}

func (d Definition) params(s *scenario.Scenario) (pairs []any) {
	if d.Params != nil {
		for _, p := range d.Params(s) {
			pairs = append(pairs, p.Name, p.Value)
		}
	}
	return pairs
}

func (d Definition) declare(n *Instance) {
	declared := &Declaration{instance: n}
	d.Declare(declared)
	n.require(declared.NewTwin != nil && len(n.Outputs) > 0, "it must declare an output, and set NewTwin")
	n.newTwin = func() twin { return &ownTwin{Twin: declared.NewTwin()} }
	n.newStimulus = func(s *scenario.Scenario, spells *spells) stimulus {
		if declared.NewStimulus == nil {
			return noise{}
		}
		return ownStimulus{declared.NewStimulus(s, &spells.Stream)}
	}
}

// Number returns a parameter. One that is out of range is an error, and reads as within it.
func (d *Declaration) Number(name string, low, high int) int {
	return d.instance.number(name, low, high)
}

// Input declares a pin, and returns it with its place in a frame. Count is 1 if not given.
func (d *Declaration) Input(p pins.Pin) pins.Pin { return d.add(&d.instance.Inputs, p) }

// Output is Input for an output.
func (d *Declaration) Output(p pins.Pin) pins.Pin { return d.add(&d.instance.Outputs, p) }

func (d *Declaration) add(bus *pins.Bus, p pins.Pin) pins.Pin {
	p.Count = cmp.Or(p.Count, 1)
	valid := bus.Find(p.When)
	d.instance.require(plainName.MatchString(p.Name) && bus.Find(p.Name) == nil && p.Count > 0 && p.Bits > 0, "pin %q: want a new name in lower case, and some bits", p.Name)
	d.instance.require(p.When == "" || valid != nil && valid.Width() == p.Count && p.Count <= 64, "pin %s: %s must be an earlier pin with a bit for each element", p.Name, p.When)
	return bus.Add(p)
}

// ownTwin counts no events, so any change of its outputs is taken for work.
type ownTwin struct {
	Twin
	last    pins.Frame
	changes int64
}

func (t *ownTwin) reset(pins.Frame)        { t.Reset() }
func (t *ownTwin) work() int64             { return t.changes }
func (t *ownTwin) eval(in, out pins.Frame) { t.Eval(in, out) }

func (t *ownTwin) tick(in, out pins.Frame, _ *Events) error {
	t.changes += int64(flag(t.last != nil && !slices.Equal(t.last, out)))
	t.last = append(t.last[:0], out...)
	if err := t.Tick(in, out); err != nil {
		return broken("%w", err)
	}
	return nil
}

type ownStimulus struct{ Stimulus }

func (s ownStimulus) reset()                       { s.Reset() }
func (s ownStimulus) drive(in pins.Frame)          { s.Drive(in) }
func (s ownStimulus) observe(out pins.Frame) error { return s.Observe(out) }

// noise leaves the inputs as they were drawn.
type noise struct{}

func (noise) reset()                   {}
func (noise) drive(pins.Frame)         {}
func (noise) observe(pins.Frame) error { return nil }
