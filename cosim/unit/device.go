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

// Adapter turns a fabric's packets into a unit's pins and back. It holds the unit to the invariants alone,
// so the unit may be RTL that differs from the model. It may be a fabric.Buffers too.
type Adapter interface {
	// Arrive and Credit are those of a fabric.Device.
	Arrive(port int, p *hwmodel.Packet)
	Credit(port, lane, flits int)
	// Drive writes a cycle's inputs.
	Drive(cycle int64, in pins.Frame)
	// Observe follows Drive, with the unit's outputs. An error is a broken invariant.
	Observe(out pins.Frame) error
}

// ForPlace returns the instance at a place in a scenario's fabric.
func ForPlace(s *scenario.Scenario, place topology.Peer) (*Instance, error) {
	tapped := *s
	tapped.Tap = place.String()
	tapped.Unit = s.UnitAt(place)
	return For(&tapped)
}

// Plug puts the instance at its place in a fabric, with step to run it. It
// returns the cycles that reset and loading the registers take before the fabric's cycle 0.
func (n *Instance) Plug(f *fabric.Fabric, config *fabric.Config, place topology.Peer, step Stepper) (lead int) {
	d := &device{step: step}
	d.driveCycle = enabled(func(in pins.Frame) { d.Drive(d.cycle, in) })
	f.Plug(place, func(socket *fabric.Socket) fabric.Device {
		d.Adapter, d.setup = n.declared.NewAdapter(socket, config, place.Index)
		if buffers, ok := d.Adapter.(fabric.Buffers); ok {
			return bufferedDevice{d, buffers}
		}
		return d
	})
	return 1 + len(d.setup)
}

// device is a fabric.Device made of an Adapter and a Stepper.
type device struct {
	Adapter
	step       Stepper
	setup      []func(in pins.Frame) // the cycles that follow reset
	cycle      int64
	driveCycle func(in pins.Frame) // made once, since a closure in each cycle would be allocated
}

type bufferedDevice struct {
	*device
	fabric.Buffers
}

// enabled adds the clock enable to what drives a cycle.
func enabled(drive func(pins.Frame)) func(pins.Frame) {
	return func(in pins.Frame) {
		in[enableWord] = 1
		drive(in)
	}
}

func (d *device) Cycle(cycle int64) error {
	d.cycle = cycle
	if cycle == 0 {
		if err := d.start(); err != nil {
			return err
		}
	}
	out, err := d.step(d.driveCycle)
	if err != nil {
		return err
	}
	if err := d.Observe(out); err != nil {
		return fmt.Errorf("an invariant is broken: %w", err)
	}
	return nil
}

// start resets the unit and loads its registers.
func (d *device) start() error {
	reset := func(in pins.Frame) { in[resetWord] = 1 }
	for _, drive := range append([]func(pins.Frame){reset}, d.setup...) {
		if _, err := d.step(enabled(drive)); err != nil {
			return err
		}
	}
	return nil
}
