package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"hwsim/cosim/fpga"
	"hwsim/cosim/unit"
	"hwsim/cosim/vector"
	"hwsim/experiment/regress"
	"hwsim/internal/fault"
	"hwsim/internal/suggest"
	"hwsim/scenario"
)

// designFlags holds those that say what goes on a board.
type designFlags struct {
	rtlFlags
	overrides []string
	engine    string
}

func (f *designFlags) add(command *cobra.Command) {
	f.addRTL(command)
	addSetFlag(command, &f.overrides)
	command.Flags().StringVar(&f.engine, "engine", "auto", "`which` goes beside the unit: player, soak, both, or auto for both if they fit and else the player")
	command.Flags().IntVar(&f.baud, "baud", 0, "the UART's `rate` (default: the board's)")
}

func (f *designFlags) board(name string) (*fpga.Board, error) {
	b, err := fpga.FindBoard(name)
	if err == nil && f.baud != 0 {
		if err = b.SetBaud(f.baud); err != nil {
			return nil, fault.BadInput.Errorf("--baud: %w", err)
		}
	}
	return b, err
}

// design puts the unit of a scenario, or of a vector, on a board.
func (f *designFlags) design(b *fpga.Board, path string) (*fpga.Design, error) {
	var err error
	if f.engine, err = suggest.Find("engine", f.engine, []string{"auto", "both", "player", "soak"}); err != nil {
		return nil, fault.BadInput.Errorf("--engine: %w", err)
	}
	instance, err := f.instance(path)
	if err != nil {
		return nil, err
	}
	rtl, err := f.findRTL()
	if err != nil {
		return nil, err
	}
	return fpga.NewDesign(b, instance, rtl, fpga.Options{Player: f.engine != "soak", Soak: f.engine != "player", Checkout: f.inCheckout()})
}

func (f *designFlags) instance(path string) (*unit.Instance, error) {
	if !strings.EqualFold(filepath.Ext(path), ".hwv") {
		s, err := scenario.Load(path, f.overrides...)
		if err != nil {
			return nil, err
		}
		return unit.For(s)
	} else if len(f.overrides) > 0 {
		return nil, fault.BadInput.Errorf("--set needs a scenario, and %s is a vector", path)
	}
	file, err := regress.OpenVector(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader, err := vector.NewReader(path, file)
	if err != nil {
		return nil, err
	}
	u, err := unit.Find(reader.Unit)
	if err != nil {
		return nil, err
	}
	return u.New(reader.Params)
}

func announceTool(name string) { fmt.Fprintf(os.Stderr, "Running %s.\n", name) }

func boardBuildCommand(flags *common) *cobra.Command {
	var f designFlags
	command := &cobra.Command{
		Use:   "build BOARD (SCENARIO | VECTOR)",
		Short: "Build a bitstream that holds a unit and the firmware",
		Example: `  hwsim board build hx8k examples/hx8k.toml --out build
  hwsim board build my_board.toml vectors/boards/icebreaker.hwv --rtl my_rtl`,
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			b, err := f.board(args[0])
			if err != nil {
				return err
			}
			build, err := f.build(command.Context(), b, args[1])
			if err != nil {
				return err
			} else if flags.json {
				return printJSON(build)
			}
			_, err = fmt.Print(describeBuild(b, build))
			return err
		},
	}
	f.add(command)
	command.Flags().StringVarP(&f.out, "out", "o", defaultOut, "the `folder` for the bitstream, netlist and logs")
	return command
}

func (f *designFlags) build(ctx context.Context, b *fpga.Board, path string) (*fpga.Build, error) {
	design, err := f.design(b, path)
	if err != nil {
		return nil, err
	}
	stem := func(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
	name := stem(b.Name) + "-" + stem(strings.ReplaceAll(path, ":", "/"))
	if f.engine == "soak" {
		name += "-soak"
	}
	build, err := design.Make(ctx, filepath.Join(f.out, name), announceTool)
	if misfit, ok := errors.AsType[*fpga.Misfit](err); ok && misfit.Narrowly && f.engine == "auto" && design.Soaks {
		fmt.Fprintf(os.Stderr, "%s. Leaving out the soak engine, which `--engine soak` builds apart.\n", misfit.Problem)
		f.engine = "player"
		return f.build(ctx, b, path)
	}
	return build, err
}

func describeBuild(b *fpga.Board, build *fpga.Build) string {
	engines := map[[2]bool]string{{true, true}: "the player and the soak engine", {true, false}: "the player", {false, true}: "the soak engine"}
	text := fmt.Sprintf("build %s for %s, with %s, at %d baud\n", build.Hash, b.Name, engines[[2]bool{build.Player, build.Soak}], build.Baud)
	text += fmt.Sprintf("LUTs        %d of %d\nblock RAMs  %d of %d\n", build.LUTs, b.LUTs, build.RAMs, b.RAMs)
	if build.Bitstream == nil {
		return text + fmt.Sprintf("Synthesized only, so there is no bitstream, and timing is unknown: %s.\nWhere it is installed, run: %s\n",
			build.Unplaced, shellescape.QuoteCommand([]string{"sh", filepath.Join(build.Folder, "place.sh")}))
	}
	check := map[bool]string{true: "hwsim verify --vectors --on board", false: "hwsim board soak"}[build.Player]
	return text + fmt.Sprintf("timing      met: %.1f MHz, for a clock of %g MHz\nbitstream   %s\nflash with  %s\ncheck with  %s --baud %d --port PORT\n",
		*build.FmaxMHz, build.ClockMHz, *build.Bitstream, shellescape.QuoteCommand([]string{"hwsim", "board", "flash", b.Name, *build.Bitstream}), check, build.Baud)
}
