package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"hwsim/boards"
	"hwsim/cosim/fpga"
)

func boardCommand(flags *common) *cobra.Command {
	command := &cobra.Command{
		Use:   "board",
		Short: "Build, flash, soak-test and emulate FPGA boards",
		Example: `  hwsim board build hx8k examples/hx8k.toml
  hwsim board flash hx8k hwsim-out/hx8k-hx8k.bin
  hwsim verify --vectors --on board --port /dev/ttyUSB1`,
		Args: cobra.NoArgs,
		RunE: needsSubcommand,
	}
	command.AddCommand(boardListCommand(flags), boardBuildCommand(flags), boardFlashCommand(flags),
		boardSoakCommand(flags), boardEmulateCommand(flags))
	return command
}

func boardListCommand(flags *common) *cobra.Command {
	var udev bool
	command := &cobra.Command{
		Use:               "list [BOARD.toml...]",
		Short:             "Show the known boards, and those that are attached",
		Example:           "  hwsim board list\n  hwsim board list --udev",
		ValidArgsFunction: files("toml"),
		RunE: func(_ *cobra.Command, files []string) error {
			if udev {
				_, err := fmt.Print(boards.UdevRules)
				return err
			}
			known := fpga.Known()
			for _, file := range files {
				b, err := fpga.FindBoard(file)
				if err != nil {
					return err
				}
				known = append(known, b)
			}
			attached := fpga.Attached(os.DirFS("/sys"), known)
			document := map[string]any{"boards": known, "attached": attached}
			return flags.print(document, func(to io.Writer) error { return writeBoards(to, known, attached) })
		},
	}
	command.Flags().BoolVar(&udev, "udev", false, "print udev rules that grant access to boards")
	return command
}

func writeBoards(to io.Writer, known []*fpga.Board, attached []fpga.Bridge) error {
	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "board\t\tFPGA\tLUTs\tclock\tbaud\tUSB id")
	for _, b := range known {
		mhz := float64(b.ClockHz()) / 1e6
		fmt.Fprintf(w, "%s\t%s\t%s %s\t%d\t%g MHz\t%d\t%s\n", b.Name, b.Title, b.Family, b.Device, b.LUTs, mhz, b.Baud, b.USB)
	}
	if len(attached) == 0 {
		fmt.Fprintln(w, "\nNo board with such a USB id is seen attached.")
	} else {
		fmt.Fprintln(w, "\nattached\tserial\tproduct\tports (the UART is the last)\tmay be")
	}
	for _, a := range attached {
		ports, boards := strings.Join(a.Ports, " "), strings.Join(a.Boards, ", ")
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", a.USB, a.Serial, a.Product, ports, boards)
	}
	return w.Flush()
}

func boardFlashCommand(flags *common) *cobra.Command {
	var serial string
	var permanent bool
	command := &cobra.Command{
		Use:               "flash BOARD BITSTREAM",
		Short:             "Program a board, with openFPGALoader",
		Example:           "  hwsim board flash icebreaker hwsim-out/icebreaker-icebreaker.bin",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: inOrder(boardNames, files("bin", "bit")),
		RunE: func(command *cobra.Command, args []string) error {
			b, err := fpga.FindBoard(args[0])
			if err != nil {
				return err
			}
			loading := fpga.Loading{
				Bitstream: args[1], Serial: serial, Permanent: permanent, Sys: os.DirFS("/sys"), Log: os.Stderr,
			}
			if err := b.Flash(command.Context(), loading); err != nil {
				return err
			}
			return flags.print(map[string]string{"board": b.Name, "bitstream": args[1]}, line(b.Name+" holds "+args[1]))
		},
	}
	command.Flags().StringVar(&serial, "serial", "", "the serial `number` of the board's USB bridge")
	command.Flags().BoolVar(&permanent, "permanent", false,
		"write the board's flash memory, as always on a board that has no other way")
	return command
}
