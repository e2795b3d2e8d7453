package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hwsim/boards"
	"hwsim/cosim/board"
	"hwsim/cosim/board/link"
	"hwsim/cosim/fpga"
	"hwsim/internal/fault"
)

func init() {
	commands = append(commands, boardCommand)
	targets["board"] = openBoard
}

func boardCommand(flags *common) *cobra.Command {
	command := &cobra.Command{
		Use:   "board",
		Short: "Build, flash, soak-test and emulate FPGA boards",
		Example: `  hwsim board build hx8k examples/hx8k.toml
  hwsim board flash hx8k hwsim-out/hx8k-hx8k.bin
  hwsim verify --vectors --on board --port /dev/ttyUSB1`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return fault.BadInput.Errorf("name one of: list, build, flash, soak, emulate\nSee `%s --help`.", command.CommandPath())
		},
	}
	command.AddCommand(boardListCommand(flags), boardBuildCommand(flags), boardFlashCommand(flags), boardSoakCommand(flags), boardEmulateCommand(flags))
	return command
}

func boardListCommand(flags *common) *cobra.Command {
	var udev bool
	command := &cobra.Command{
		Use:     "list [BOARD.toml...]",
		Short:   "Show the known boards, and those that are attached",
		Example: "  hwsim board list",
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
			if flags.json {
				return printJSON(map[string]any{"boards": known, "attached": attached})
			}
			return printBoards(known, attached)
		},
	}
	command.Flags().BoolVar(&udev, "udev", false, "print udev rules that grant access to boards")
	return command
}

func printBoards(known []*fpga.Board, attached []fpga.Bridge) error {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "board\t\tFPGA\tLUTs\tclock\tbaud\tUSB id")
	for _, b := range known {
		fmt.Fprintf(w, "%s\t%s\t%s %s\t%d\t%g MHz\t%d\t%s\n", b.Name, b.Title, b.Family, b.Device, b.LUTs, float64(b.ClockHz())/1e6, b.Baud, b.USB)
	}
	if len(attached) == 0 {
		fmt.Fprintln(w, "\nNo board with such a USB id is seen attached.")
	} else {
		fmt.Fprintln(w, "\nattached\tserial\tproduct\tports (the UART is the last)\tmay be")
	}
	for _, a := range attached {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", a.USB, a.Serial, a.Product, strings.Join(a.Ports, " "), strings.Join(a.Boards, ", "))
	}
	return w.Flush()
}

func boardFlashCommand(flags *common) *cobra.Command {
	var serial string
	var permanent bool
	command := &cobra.Command{
		Use:     "flash BOARD BITSTREAM",
		Short:   "Program a board, with openFPGALoader",
		Example: "  hwsim board flash icebreaker hwsim-out/icebreaker-icebreaker.bin",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			b, err := fpga.FindBoard(args[0])
			if err != nil {
				return err
			} else if attached := fpga.Attached(os.DirFS("/sys"), []*fpga.Board{b}); len(attached) > 1 && serial == "" {
				return fault.BadInput.Errorf("%d attached devices may be %s; pick one with --serial (see `hwsim board list`)", len(attached), b.Name)
			} else if err = b.Flash(command.Context(), args[1], serial, permanent, os.Stderr); err != nil {
				return err
			} else if flags.json {
				return printJSON(map[string]string{"board": b.Name, "bitstream": args[1]})
			}
			_, err = fmt.Printf("%s holds %s\n", b.Name, args[1])
			return err
		},
	}
	command.Flags().StringVar(&serial, "serial", "", "the serial `number` of the board's USB bridge")
	command.Flags().BoolVar(&permanent, "permanent", false, "write the board's flash memory, as iCE40 boards always need")
	return command
}

func (f *rtlFlags) addPort(command *cobra.Command) {
	command.Flags().StringVar(&f.port, "port", "", "a board's serial `port`, or usb[:SERIAL[:CHANNEL]] for direct USB")
	command.Flags().IntVar(&f.baud, "baud", 0, "the `rate` that the board was built with (default: try the usual ones)")
}

// checkPort refuses a port that would go unused, since a pass would then be taken for the board's.
func (f *rtlFlags) checkPort(command *cobra.Command) error {
	used := false
	command.Flags().Visit(func(flag *pflag.Flag) {
		used = used || (flag.Name == "on" || flag.Name == "hil") && strings.Contains(strings.ToLower(flag.Value.String()), "board")
	})
	if !used && (f.port != "" || f.baud != 0) {
		return fault.BadInput.Errorf("--port is for a board, and so is --baud: add --on board to verify, or --hil UNIT=board to run")
	}
	return nil
}

// connect greets the board, and says where the RTL on it comes from.
func (f *rtlFlags) connect(ctx context.Context) (b *board.Board, rtl string, err error) {
	bauds := fpga.Bauds
	switch {
	case f.port == "":
		return nil, "", fault.BadInput.Errorf("a board needs --port; `hwsim board list` shows those that are attached")
	case f.sources != nil:
		return nil, "", fault.BadInput.Errorf("a board holds the design that it was programmed with, so --dut would go unchecked")
	case f.baud < 0:
		return nil, "", fault.BadInput.Errorf("--baud must be above 0")
	case f.baud > 0:
		bauds = []int{f.baud}
	}
	sources, err := f.findRTL()
	if err == nil {
		b, err = board.Connect(ctx, f.port, link.New(link.Port(f.port), bauds...))
	}
	switch {
	case err != nil:
		return nil, "", err
	case strings.HasPrefix(sources.Digest, b.RTL):
		return b, sources.String(), nil
	case f.rtl != "" || b.Checkout && f.inCheckout():
		b.Close()
		return nil, "", fmt.Errorf("%s was built from other RTL (%s) than that in %s; build and flash it anew", b, b.RTL, sources)
	}
	fmt.Fprintf(os.Stderr, "The board was built from other RTL than that in %s, so the verdict says nothing of that.\n", sources)
	return b, fmt.Sprintf("another folder (%s)", b.RTL), nil
}

func openBoard(ctx context.Context, f *rtlFlags) (*target, error) {
	b, rtl, err := f.connect(ctx)
	if err != nil {
		return nil, err
	}
	return &target{Target: b, tool: b.String(), rtl: rtl, flags: f.boardFlags(), jobs: 1, close: b.Close}, nil
}

// boardFlags returns those of verify that reach the same board.
func (f *rtlFlags) boardFlags() []string {
	flags := []string{"--on", "board", "--port", f.port}
	if f.baud > 0 {
		flags = append(flags, "--baud", fmt.Sprint(f.baud))
	}
	return flags
}
