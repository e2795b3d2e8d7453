package fpga

import (
	"path"

	"hwsim/cosim/board"
	"hwsim/cosim/board/soak"
	"hwsim/cosim/unit"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/firmware"
	"hwsim/internal/cache"
)

// Options says what a bitstream holds beside the unit, and whether its RTL is that of
// a checkout, which is expected to change.
type Options struct{ Player, Soak, Checkout bool }

// Design is a unit with the firmware around it, for a board.
type Design struct {
	board.Identity
	Board   *Board
	Sources *verilator.Sources // the RTL, the firmware and the top level

	instance *unit.Instance
}

// NewDesign writes the top level. It leaves out the soak engine of a unit that has none.
func NewDesign(b *Board, instance *unit.Instance, rtl *verilator.Sources, options Options) (*Design, error) {
	test, spec := soak.For(instance), &instance.Spec
	if revision := rtl.Revision(spec.Unit); revision != 0 && revision != spec.Revision {
		const text = "the RTL's %s is revision %d, and this hwsim models revision %d"
		return nil, fault.BadInput.Errorf(text, spec.Unit, revision, spec.Revision)
	} else if test == nil && !options.Player {
		return nil, fault.BadInput.Errorf("%s has no soak test", spec.Unit)
	} else if test == nil || !options.Soak {
		options.Soak, test = false, &soak.Test{Instance: instance, SpellBits: 1}
	}
	own, err := verilator.ReadSources("the firmware", firmware.Files)
	if err != nil {
		return nil, err
	}
	sources := &verilator.Sources{Origin: rtl.Origin, Files: own.Files}
	d := &Design{Board: b, instance: instance, Sources: sources, Identity: board.Identity{
		Board: b.Name, Unit: spec.Unit, Revision: spec.Revision, Settings: spec.Settings(),
		RTL:   rtl.Digest[:board.DigestDigits],
		Plays: options.Player, Soaks: options.Soak, Checkout: options.Checkout, Firmware: board.Firmware(),
		ClockHz: b.ClockHz(), Slots: b.Slots, SlotBytes: board.SlotBytes(spec),
		InputBytes: spec.Inputs.PackedBytes(), OutputBytes: spec.Outputs.PackedBytes(),
	}}
	for name, content := range rtl.Files {
		if own.Files[name] != nil || name == top+".sv" {
			const text = "RTL folder %s has a %s, and so has the firmware; rename or move it"
			return nil, fault.BadInput.Errorf(text, rtl.Origin, name)
		} else if path.Dir(name) == "." {
			own.Files[name] = content
		}
	}
	// The top level holds the build's hash, so it is written twice: once to be hashed, and once with the hash.
	files := d.Sources.Files
	files[top+".sv"], err = d.topLevel(test)
	if err == nil {
		d.Build = cache.Digest(files.Digest(), string(b.pins))[:board.DigestDigits]
		files[top+".sv"], err = d.topLevel(test)
	}
	d.Sources.Digest = files.Digest()
	return d, err
}
