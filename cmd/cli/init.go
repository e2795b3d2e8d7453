package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"hwsim/cosim/dut"
	"hwsim/fault"
)

func initCommand(flags *common) *cobra.Command {
	var top, out string
	command := &cobra.Command{
		Use:   "init FILE...",
		Short: "Write a design file to start from, for your own RTL",
		Long: "Read Verilog, SystemVerilog, VHDL, file lists, FuseSoC cores or folders of sources; find the top module, " +
			"its clocks, resets and streams, or an arbiter's pins; and write a design file. It overwrites nothing.",
		Example: "  hwsim init examples/designs/my_switch.sv\n  hwsim init rtl/*.sv --top my_arbiter -o arbiter.toml",
		Args:    cobra.MinimumNArgs(1),

		ValidArgsFunction: files("v", "sv", "vhd", "vhdl", "f", "core"),
		RunE: func(command *cobra.Command, sources []string) error {
			draft, err := dut.NewDraft(command.Context(), sources, top, out)
			if err != nil {
				return err
			}
			if err := writeNew(draft.Path, draft.Text); err != nil {
				return err
			}
			return flags.print(draft, line(describeDraft(draft)))
		},
	}
	command.Flags().StringVar(&top, "top", "", "the top `module`, if the sources have several")
	command.Flags().StringVarP(&out, "out", "o", "", "the design `file` (default: the top's name with .toml)")
	complete(command, "out", files("toml"))
	return command
}

// writeNew writes a file only if there is none of its name.
func writeNew(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fault.BadInput.Errorf("%s exists, and init overwrites nothing; name another file with -o", path)
	} else if err != nil {
		return fault.BadInput.Errorf("%w", err)
	}
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func describeDraft(draft *dut.Draft) string {
	text := fmt.Sprintf("Wrote %s for %s: %s.\n", draft.Path, draft.Top, draft.Found)
	if len(draft.Guesses) > 0 {
		text += "The sources do not tell all, so look at the lines marked CHECK:\n"
	}
	for _, guess := range draft.Guesses {
		text += "  " + guess + "\n"
	}
	if draft.Problem != "" {
		text += "It needs an edit first: " + draft.Problem + "\n"
	}
	return text + "Next: hwsim verify --dut " + shellescape.Quote(draft.Path)
}
