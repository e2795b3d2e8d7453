package cli

import (
	"errors"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"hwsim/cosim/fpga"
	"hwsim/fault"
)

func boardEmulateCommand(flags *common) *cobra.Command {
	f := planFlags{targetFlags: newTargetFlags()}
	var link, bitstream string
	command := &cobra.Command{
		Use:   "emulate BOARD (SCENARIO | VECTOR | --bitstream FILE) --link PATH",
		Short: "Run a board's firmware in Verilator, behind a pseudo-terminal",
		Long: `Run a board's firmware in Verilator, behind a pseudo-terminal, until stopped.
PATH appears once it is ready. SIGUSR1 presses the board's button.`,
		Example: `  hwsim board emulate hx8k examples/hx8k.toml --link board &
  hwsim verify --vectors --on board --port board`,
		Args: func(command *cobra.Command, args []string) error {
			if link == "" {
				return errors.New("--link must name the path that leads to the emulated board")
			}
			if bitstream != "" {
				return cobra.RangeArgs(1, 2)(command, args)
			}
			return cobra.ExactArgs(2)(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error {
			presses := make(chan os.Signal, 1)
			signal.Notify(presses, fpga.ButtonSignal)
			emulated, err := f.plan(args).Emulate(command.Context(), bitstream, link, presses)
			if err != nil {
				return err
			}
			return flags.conclude(emulated, fault.None)
		},
	}
	f.add(command)
	command.Flags().StringVar(&link, "link", "", "make this `path` a link to the board's serial port")
	command.Flags().StringVar(&bitstream, "bitstream", "",
		"run the netlist decompiled from this iCE40 bitstream `file`, in place of the sources")
	complete(command, "bitstream", files("bin"))
	for _, name := range []string{"rtl", "set", "engine"} {
		command.MarkFlagsMutuallyExclusive("bitstream", name)
	}
	return command
}
