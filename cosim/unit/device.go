package unit

import (
	"fmt"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/topology"
	"hwsim/scenario"
)

// Stepper runs a unit for one cycle: it has drive fill in a zero frame of inputs,
// and returns the outputs, which must last until the next call.
type Stepper func(drive func(in pins.Frame)) (out pins.Frame, err error)

// adapter turns a fabric's packets into a unit's pins and back. It holds the
// unit to the invariants alone, so the unit may be RTL that differs from the model.
type adapter interface {
	Arrive(port int, p *hwmodel.Packet)
	Credit(port, lane, flits int)
	drive(cycle int64, in pins.Frame)
	observe(out pins.Frame) error
}

// ForPlace returns the instance at a place in a scenario's fabric.
func ForPlace(s *scenario.Scenario, place topology.Peer) (*Instance, error) {
	tapped := *s
	tapped.Tap, tapped.Unit = place.String(), s.UnitAt(place)
	return For(&tapped)
}

// Plug puts the instance at its place in a fabric, with step to run it. It
// returns the cycles that reset and loading the registers take before the fabric's cycle 0.
func (n *Instance) Plug(f *fabric.Fabric, config *fabric.Config, place topology.Peer, step Stepper) (lead int) {
	d := &device{step: step}
	d.run = enabled(func(in pins.Frame) { d.drive(d.cycle, in) })
	f.Plug(place, func(socket *fabric.Socket) fabric.Device {
		d.adapter, d.setup = n.newDevice(socket, config, place.Index)
		if buffers, ok := d.adapter.(fabric.Buffers); ok {
			return struct {
				*device
				fabric.Buffers
			}{d, buffers}
		}
		return d
	})
	return 1 + len(d.setup)
}

// device is a fabric.Device made of an adapter and a Stepper.
type device struct {
	adapter
	step  Stepper
	setup []func(in pins.Frame) // the cycles that follow reset
	cycle int64
	run   func(in pins.Frame) // drives that cycle
}

// enabled adds the clock enable to what drives a cycle.
func enabled(drive func(pins.Frame)) func(pins.Frame) {
	return func(in pins.Frame) { in[enableWord] = 1; drive(in) }
}

func (d *device) Cycle(cycle int64) error {
	if d.cycle = cycle; cycle == 0 {
		for _, drive := range append([]func(pins.Frame){func(in pins.Frame) { in[resetWord] = 1 }}, d.setup...) {
			if _, err := d.step(enabled(drive)); err != nil {
				return err
			}
		}
	}
	out, err := d.step(d.run)
	if err != nil {
		return err
	} else if err = d.observe(out); err != nil {
		return fmt.Errorf("an invariant is broken: %w", err)
	}
	return nil
}
