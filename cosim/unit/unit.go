// Package unit declares the units that can be tested: for each, its parameters
// and pins, its twin at those pins, and stimulus for it.
package unit

import (
	"fmt"
	"slices"
	"strconv"

	"hwsim/cosim/pins"
	"hwsim/fault"
	"hwsim/hwmodel/fabric"
	"hwsim/internal/suggest"
	"hwsim/scenario"
)

// Unit is a module of the RTL that has a Go twin.
type Unit struct {
	Name     string
	Summary  string
	Revision int

	// params sizes the unit for a scenario, as pairs of name and value.
	params func(*scenario.Scenario) []any
	// declare reads the parameters, declares the pins and sets the constructors.
	declare func(*Instance)
}

var all = []*Unit{switchUnit, nicUnit, systemUnit, rrArbiterUnit, islipUnit, pimUnit, wavefrontUnit, voqBufferUnit, reservationUnit}

// Names lists the units.
func Names() (names []string) {
	for _, u := range all {
		names = append(names, u.Name)
	}
	return names
}

// Find returns the unit of that name.
func Find(name string) (*Unit, error) {
	names := Names()
	name, err := suggest.Find("unit", name, names)
	if err != nil {
		return nil, fault.BadInput.Errorf("%w", err)
	}
	return all[slices.Index(names, name)], nil
}

// Instance is a unit at one size.
type Instance struct {
	pins.Spec
	StateBits int64 // roughly what its RAMs hold

	newTwin     func() twin
	newStimulus func(*scenario.Scenario, *spells) stimulus
	newDevice   func(*fabric.Socket, *fabric.Config, int) (adapter, []func(in pins.Frame))
	err         error // the first bad parameter
}

// Every unit's first two inputs.
const (
	resetWord = iota
	enableWord
)

// For returns the instance that a scenario tests.
func For(s *scenario.Scenario) (*Instance, error) {
	u, err := Find(s.Unit)
	if err != nil {
		return nil, err
	}
	if config := s.Fabric(); !config.NIC.HasTwin() {
		return nil, fault.BadInput.Errorf("protocol %q has no RTL twin", s.NIC.Protocol)
	}
	if u == systemUnit && s.Network.Topology != "single" {
		return nil, fault.BadInput.Errorf(`unit system has one switch, so network.topology must be "single"`)
	}
	if u == switchUnit && s.Tap != "" && s.NIC.LabelBits < 16 {
		return nil, fault.BadInput.Errorf("a switch inside a fabric needs nic.label_bits = 16, by which its packets are told apart")
	}
	var params []pins.Param
	for pair := range slices.Chunk(u.params(s), 2) {
		params = append(params, pins.Param{Name: fmt.Sprint(pair[0]), Value: fmt.Sprint(pair[1])})
	}
	return u.New(params)
}

// New returns the unit with these parameters.
func (u *Unit) New(params []pins.Param) (*Instance, error) {
	n := &Instance{Spec: pins.Spec{Unit: u.Name, Revision: u.Revision, Params: params}}
	n.input("rst", 1)
	n.input("enable", 1)
	if u.declare(n); n.err != nil {
		return nil, fault.BadInput.Errorf("unit %s: %w", u.Name, n.err)
	}
	return n, nil
}

func (n *Instance) require(holds bool, format string, args ...any) {
	if !holds && n.err == nil {
		n.err = fmt.Errorf(format, args...)
	}
}

func (n *Instance) word(name string) string {
	for _, p := range n.Params {
		if p.Name == name {
			return p.Value
		}
	}
	return ""
}

// number returns a parameter. One that is out of range is noted, and reads as low.
func (n *Instance) number(name string, low, high int) int {
	value, err := strconv.Atoi(n.word(name))
	n.require(err == nil && low <= value && value <= high, "parameter %s is %q, want %d to %d", name, n.word(name), low, high)
	return min(max(value, low), high)
}

func (n *Instance) input(name string, bits int) pins.Pin {
	return n.Inputs.Add(pins.Pin{Name: name, Count: 1, Bits: bits})
}

func (n *Instance) output(name string, bits int) pins.Pin {
	return n.Outputs.Add(pins.Pin{Name: name, Count: 1, Bits: bits})
}
