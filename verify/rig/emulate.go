package rig

import (
	"context"
	"fmt"
	"os"
	"regexp"

	"hwsim/cosim/board"
	"hwsim/cosim/board/link"
	"hwsim/cosim/fpga"
	"hwsim/fault"
)

// Emulated says how long an emulated board was in use.
type Emulated struct {
	Cycles int64 `json:"cycles"`
}

// String says so in a sentence.
func (e Emulated) String() string {
	return fmt.Sprintf("%d cycles of the oscillator passed from the first byte on the line to the last.", e.Cycles)
}

// Emulate runs the board until ctx ends, with a link to its serial port at a path. A bitstream, if one is named,
// runs in place of the sources, and the plan then needs no Source. Each signal on presses is a press of the button.
func (p Plan) Emulate(ctx context.Context, bitstream, path string, presses <-chan os.Signal) (Emulated, error) {
	if err := clearLink(path); err != nil {
		return Emulated{}, err
	}
	emulator, err := p.start(ctx, bitstream)
	if err != nil {
		return Emulated{}, err
	}
	if err := os.Symlink(emulator.Port, path); err != nil {
		_, _ = emulator.Stop() // the first error says enough
		return Emulated{}, fault.BadInput.Errorf("--link: %w", err)
	}
	p.Logf("The emulated board is at %s, until you stop this program.\n", path)
	for running := true; running; {
		select {
		case <-presses:
			running = emulator.Press() == nil
		case <-ctx.Done():
			running = false
		case <-emulator.Ended():
			running = false
		}
	}
	if port, _ := os.Readlink(path); port == emulator.Port {
		_ = os.Remove(path) // the next emulator replaces one that is left
	}
	cycles, err := emulator.Stop()
	return Emulated{cycles}, err
}

func (p *Plan) start(ctx context.Context, bitstream string) (*fpga.Emulator, error) {
	b, err := p.board()
	if err != nil {
		return nil, err
	}
	var design *fpga.Design
	if p.Source != "" || bitstream == "" {
		design, err = p.design(ctx, b)
		if err != nil {
			return nil, err
		}
	}
	simulator, err := p.Verilator(ctx)
	if err != nil {
		return nil, err
	}
	if bitstream == "" {
		return design.Emulate(ctx, simulator)
	}
	emulator, err := b.EmulateBitstream(ctx, simulator, bitstream, p.announce)
	if err != nil || design == nil {
		return emulator, err
	}
	// A bitstream that does not answer is emulated all the same, as a wrongly programmed board.
	if held, err := board.Connect(ctx, bitstream, link.New(link.Port(emulator.Port), fpga.Bauds[0])); err == nil {
		held.Close()
		if held.Unit != design.Unit || held.Settings != design.Settings {
			_, _ = emulator.Stop() // the error below says enough
			const text = "%s does not hold the unit of %s, but %s %s"
			return nil, fault.BadInput.Errorf(text, bitstream, p.Source, held.Unit, held.Settings)
		}
	}
	return emulator, nil
}

var terminal = regexp.MustCompile(`^/(proc/\d+/fd/|dev/pts/|dev/ttys)\d+$`)

// clearLink removes the link that a killed emulator leaves, and refuses any other file.
func clearLink(path string) error {
	if info, _ := os.Lstat(path); info == nil {
		return nil
	}
	port, _ := os.Readlink(path)
	if _, gone := os.Stat(path); gone != nil && terminal.MatchString(port) {
		return os.Remove(path)
	}
	return fault.BadInput.Errorf("--link %s: it exists; remove it, or name a new path", path)
}
