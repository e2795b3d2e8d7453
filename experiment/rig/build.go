package rig

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"

	"hwsim/cosim/fpga"
	"hwsim/experiment/regress"
)

// Built is a build, and the board that it is for.
type Built struct {
	*fpga.Build
	board *fpga.Board
}

// Build makes the bitstream in a folder.
func (p Plan) Build(ctx context.Context, folder string) (*Built, error) {
	b, err := p.board()
	if err != nil {
		return nil, err
	}
	design, err := p.design(b)
	if err != nil {
		return nil, err
	}
	name := regress.Stem(b.Name) + "-" + regress.Stem(p.Source)
	if p.Engine == "soak" {
		name += "-soak"
	}
	build, err := design.Make(ctx, filepath.Join(folder, name), p.announce)
	if misfit, ok := errors.AsType[*fpga.Misfit](err); ok && misfit.Narrowly && p.Engine == "auto" && design.Soaks {
		fmt.Fprintf(p.Log, "%s. Leaving out the soak engine, which `--engine soak` builds apart.\n", misfit.Problem)
		p.Engine = "player"
		return p.Build(ctx, folder)
	} else if err != nil {
		return nil, err
	}
	return &Built{build, b}, nil
}

// String gives the build's size and timing, and the commands that come next.
func (b *Built) String() string {
	engines, check := "the player", "hwsim verify --vectors --on board"
	if !b.Player {
		engines, check = "the soak engine", "hwsim board soak"
	} else if b.Soak {
		engines += " and the soak engine"
	}
	text := fmt.Sprintf("build %s for %s, with %s, at %d baud\n", b.Hash, b.board.Name, engines, b.Baud)
	text += fmt.Sprintf("LUTs        %d of %d\nblock RAMs  %d of %d\n", b.LUTs, b.board.LUTs, b.RAMs, b.board.RAMs)
	if b.Bitstream == nil {
		return text + fmt.Sprintf("Synthesized only, so there is no bitstream, and timing is unknown: %s.\nWhere it is installed, run: %s",
			b.Unplaced, shellescape.QuoteCommand([]string{"sh", filepath.Join(b.Folder, "place.sh")}))
	}
	return text + fmt.Sprintf("timing      met: %.1f MHz, for a clock of %g MHz\nbitstream   %s\nflash with  %s\ncheck with  %s --baud %d --port PORT",
		*b.FmaxMHz, b.ClockMHz, *b.Bitstream, shellescape.QuoteCommand([]string{"hwsim", "board", "flash", b.board.Name, *b.Bitstream}), check, b.Baud)
}
