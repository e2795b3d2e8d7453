package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/spf13/cobra"

	"hwsim/cosim/board"
	"hwsim/cosim/board/link"
	"hwsim/cosim/fpga"
	"hwsim/cosim/verilator"
	"hwsim/internal/fault"
)

type emulateFlags struct {
	*common
	designFlags
	link, bitstream string
}

func boardEmulateCommand(shared *common) *cobra.Command {
	f := emulateFlags{common: shared}
	command := &cobra.Command{
		Use:   "emulate BOARD (SCENARIO | VECTOR | --bitstream FILE) --link PATH",
		Short: "Run a board's firmware in Verilator, behind a pseudo-terminal",
		Long:  "Run a board's firmware in Verilator, behind a pseudo-terminal, until stopped.\nPATH appears once it is ready. SIGUSR1 presses the board's button.",
		Example: `  hwsim board emulate hx8k examples/hx8k.toml --link board &
  hwsim verify --vectors --on board --port board`,
		Args: func(command *cobra.Command, args []string) error {
			if f.link == "" {
				return fmt.Errorf("--link must name the path that leads to the emulated board")
			} else if f.bitstream != "" {
				return cobra.RangeArgs(1, 2)(command, args)
			}
			return cobra.ExactArgs(2)(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error { return f.emulate(command.Context(), args) },
	}
	f.add(command)
	command.Flags().StringVar(&f.link, "link", "", "make this `path` a link to the board's serial port")
	command.Flags().StringVar(&f.bitstream, "bitstream", "", "run the netlist decompiled from this iCE40 bitstream `file`, in place of the sources")
	for _, name := range []string{"rtl", "set", "engine"} {
		command.MarkFlagsMutuallyExclusive("bitstream", name)
	}
	return command
}

func (f *emulateFlags) emulate(ctx context.Context, args []string) error {
	presses := make(chan os.Signal, 1)
	signal.Notify(presses, fpga.ButtonSignal)
	if err := clearLink(f.link); err != nil {
		return err
	}
	emulator, err := f.start(ctx, args)
	if err != nil {
		return err
	} else if err := os.Symlink(emulator.Port, f.link); err != nil {
		_, _ = emulator.Stop() // the first error says enough
		return fault.BadInput.Errorf("--link: %w", err)
	}
	fmt.Fprintf(os.Stderr, "The emulated board is at %s, until you stop this program.\n", f.link)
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
	if target, _ := os.Readlink(f.link); target == emulator.Port {
		_ = os.Remove(f.link) // the next emulator replaces one that is left
	}
	cycles, err := emulator.Stop()
	if err != nil {
		return err
	} else if f.json {
		return printJSON(map[string]int64{"cycles": cycles})
	}
	_, err = fmt.Printf("%d cycles of the oscillator passed from the first byte on the line to the last.\n", cycles)
	return err
}

func (f *emulateFlags) start(ctx context.Context, args []string) (*fpga.Emulator, error) {
	b, err := f.board(args[0])
	if err != nil {
		return nil, err
	}
	var design *fpga.Design
	if len(args) > 1 {
		if design, err = f.design(b, args[1]); err != nil {
			return nil, err
		}
	}
	f.timeout = verilator.DefaultTimeout
	simulator, err := f.verilator(ctx)
	if err != nil {
		return nil, err
	} else if f.bitstream == "" {
		return design.Emulate(ctx, simulator)
	}
	emulator, err := b.EmulateBitstream(ctx, simulator, f.bitstream, announceTool)
	if err != nil || design == nil {
		return emulator, err
	}
	// A bitstream that does not answer is emulated all the same, as a wrongly programmed board.
	if held, err := board.Connect(ctx, f.bitstream, link.New(link.Port(emulator.Port), fpga.Bauds[0])); err == nil {
		if held.Close(); held.Unit != design.Unit || held.Settings != design.Settings {
			_, _ = emulator.Stop() // the error below says enough
			return nil, fault.BadInput.Errorf("%s does not hold the unit of %s, but %s %s", f.bitstream, args[1], held.Unit, held.Settings)
		}
	}
	return emulator, nil
}

// clearLink removes the link that a killed emulator leaves, and refuses any other file.
func clearLink(path string) error {
	if info, _ := os.Lstat(path); info == nil {
		return nil
	}
	target, _ := os.Readlink(path)
	if _, gone := os.Stat(path); gone != nil && filepath.Dir(target) == "/dev/pts" {
		return os.Remove(path)
	}
	return fault.BadInput.Errorf("--link %s: it exists; remove it, or name a new path", path)
}
