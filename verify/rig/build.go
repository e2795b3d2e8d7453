package rig

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"

	"hwsim/cosim/fpga"
	"hwsim/internal/tool"
	"hwsim/verify/regress"
)

// Built is a build, and the board that it is for.
type Built struct {
	*fpga.Build
	board *fpga.Board
	plan  Plan
}

// Build makes the bitstream in a folder.
func (p Plan) Build(ctx context.Context, folder string) (*Built, error) {
	b, err := p.board()
	if err != nil {
		return nil, err
	}
	design, err := p.design(ctx, b)
	if err != nil {
		return nil, err
	}
	name := regress.Stem(b.Name) + "-" + regress.Stem(p.Source)
	if p.Engine == "soak" {
		name += "-soak"
	}
	build, err := design.Make(ctx, filepath.Join(folder, name), p.announce)
	if misfit, ok := errors.AsType[*fpga.Misfit](err); ok && misfit.Narrowly && p.Engine == "auto" && design.Soaks {
		p.Logf("%s. Leaving out the soak engine, which `--engine soak` builds apart.\n", misfit.Problem)
		p.Engine = "player"
		return p.Build(ctx, folder)
	}
	if err != nil {
		return nil, err
	}
	return &Built{build, b, p}, nil
}

// String gives the build's size and timing, and the commands that come next.
func (b *Built) String() string {
	engines := "the player"
	if !b.Player {
		engines = "the soak engine"
	} else if b.Soak {
		engines += " and the soak engine"
	}
	text := fmt.Sprintf("build %s for %s, with %s, at %d baud\n", b.Hash, b.board.Name, engines, b.Baud)
	text += fmt.Sprintf("LUTs        %d of %d\nblock RAMs  %d of %d\n", b.LUTs, b.board.LUTs, b.RAMs, b.board.RAMs)
	if b.Bitstream == nil {
		place := shellescape.QuoteCommand([]string{"sh", tool.Operand(filepath.Join(b.Folder, "place.sh"))})
		text += fmt.Sprintf("Synthesized only, so there is no bitstream, and timing is unknown: %s.\n", b.Unplaced)
		return text + "Where it is installed, run: " + place
	}
	board, bitstream := tool.Operand(b.board.Name), tool.Operand(*b.Bitstream)
	flash := shellescape.QuoteCommand([]string{"hwsim", "board", "flash", board, bitstream})
	if b.board.Loader == "" {
		flash = "your own programmer, since the board file names no loader"
	}
	text += fmt.Sprintf("timing      met: %.1f MHz, for a clock of %g MHz\n", *b.FmaxMHz, b.ClockMHz)
	check := shellescape.QuoteCommand(b.check())
	return text + fmt.Sprintf("bitstream   %s\nflash with  %s\ncheck with  %s", *b.Bitstream, flash, check)
}

// check returns the command that checks the unit which was built.
func (b *Built) check() []string {
	command := []string{"hwsim", "verify", "--on", "board", tool.Operand(b.plan.Source)}
	for _, override := range b.plan.Overrides {
		command = append(command, "--set", override)
	}
	if !b.Player {
		command = []string{"hwsim", "board", "soak"}
	} else if regress.IsVector(b.plan.Source) {
		command = append(command, "--vectors")
	}
	if b.plan.RTL != "" {
		command = append(command, "--rtl", b.plan.RTL)
	}
	return append(command, "--baud", fmt.Sprint(b.Baud), "--port", "PORT")
}
