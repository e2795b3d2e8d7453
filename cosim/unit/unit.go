// Package unit declares the modules that can be checked, and runs their models and stimulus.
//
// A unit is a module of RTL, a Twin in Go, and one Definition that is passed to Register. The built-in units are
// declared in just that way, in the packages below this one; importing hwsim/cosim registers them all.
// docs/new-unit.md walks through adding one.
package unit

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/fault"
	"hwsim/internal/suggest"
	"hwsim/scenario"
)

// Definition describes a unit. Its RTL is the module Name in Name.sv, with the inputs
// clk_i, rst_i and enable_i, and its other pins' names ending in _i and _o.
type Definition struct {
	Name, Summary string
	// Revision is 1 if not given. Raise it when the unit's behaviour changes.
	Revision int
	// Keys may give the unit a table of its own in scenario files, [Name]. It is a struct of the defaults,
	// as scenario.Table describes. scenario.Keys returns what a scenario makes of them.
	Keys any
	// Check may refuse a scenario that the unit cannot be tested with.
	Check func(*scenario.Scenario) error
	// Params sizes the unit for a scenario. It is nil if the module has no parameters.
	Params func(*scenario.Scenario) []pins.Param
	// Declare reads the parameters, declares the pins and sets the constructors.
	// It gets no scenario, since the parameters may come from a vector or a board.
	Declare func(*Declaration)
}

var (
	registered = map[string]*Definition{}
	plainName  = regexp.MustCompile(`^[a-z]\w{0,63}$`)
)

// Register adds a unit, which scenarios and vectors can then name. Call it from an init function.
// It panics if the name is taken or is not a plain word, or if Declare is missing.
func Register(d Definition) {
	if !plainName.MatchString(d.Name) || registered[d.Name] != nil {
		panic(fmt.Sprintf("unit: cannot register %q: want a new name in lower case", d.Name))
	}
	if d.Declare == nil {
		panic(fmt.Sprintf("unit: cannot register %q: it has no Declare", d.Name))
	}
	if d.Keys != nil {
		scenario.AddTable(scenario.Table{
			Path:       d.Name,
			Defaults:   d.Keys,
			InUse:      func(s *scenario.Scenario) bool { return s.Unit == d.Name },
			Needs:      fmt.Sprintf("unit = %q", d.Name),
			ChecksOnly: true,
		})
	}
	d.Revision = cmp.Or(d.Revision, 1)
	registered[d.Name] = &d
	scenario.Units = append(scenario.Units, d.Name)
}

// Names lists the units in alphabetical order.
func Names() []string { return slices.Sorted(maps.Keys(registered)) }

// Find returns the unit of that name.
func Find(name string) (*Definition, error) {
	name, err := suggest.Find("unit", name, Names())
	if err != nil {
		return nil, fault.BadInput.Errorf("%w", err)
	}
	return registered[name], nil
}

// Instance is a unit at one size.
type Instance struct {
	pins.Spec
	StateBits int64 // roughly what its RAMs hold

	declared *Declaration
}

// For returns the instance that a scenario tests.
func For(s *scenario.Scenario) (*Instance, error) {
	u, err := Find(s.Unit)
	if err != nil {
		return nil, err
	}
	config := s.Fabric()
	marksByProbability := s.Unit == "switch" && config.Switch.Marking.Span > 0 // only such protocols ask for that
	if !config.NIC.HasTwin() && !marksByProbability {
		return nil, fault.BadInput.Errorf("protocol %q has no RTL twin", s.NIC.Protocol)
	}
	if u.Check != nil {
		if err := u.Check(s); err != nil {
			return nil, fault.BadInput.Errorf("%w", err)
		}
	}
	if u.Params == nil {
		return u.New(nil)
	}
	return u.New(u.Params(s))
}

// New returns the unit with these parameters.
func (u *Definition) New(params []pins.Param) (*Instance, error) {
	d := &Declaration{spec: pins.Spec{Unit: u.Name, Revision: u.Revision, Params: params}}
	d.Input(pins.Pin{Name: "rst", Bits: 1})
	d.Input(pins.Pin{Name: "enable", Bits: 1})
	u.Declare(d)
	d.Require(d.NewTwin != nil && len(d.spec.Outputs) > 0, "it must declare an output, and set NewTwin")
	if d.err != nil {
		return nil, fault.BadInput.Errorf("unit %s: %w", u.Name, d.err)
	}
	return &Instance{Spec: d.spec, StateBits: d.StateBits, declared: d}, nil
}

// The words of a frame that hold every unit's first two inputs.
const (
	resetWord = iota
	enableWord
)
