package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"hwsim/cosim/board"
	"hwsim/internal/atomicfile"
	"hwsim/internal/fault"
)

type soakFlags struct {
	*common
	rtlFlags
	board.Soak
}

type soakReport struct {
	RTL    string         `json:"rtl"`
	Status string         `json:"status"`
	Board  board.Identity `json:"board"`
	board.SoakResult
	Seconds float64 `json:"seconds"`
	*board.Divergence
	Vector   string `json:"vector,omitempty"`
	Waveform string `json:"waveform,omitempty"`
	Rerun    string `json:"rerun,omitempty"`
}

func boardSoakCommand(shared *common) *cobra.Command {
	f := soakFlags{common: shared}
	command := &cobra.Command{
		Use:     "soak --port PORT",
		Short:   "Check a board at its full clock rate, on stimulus that it makes itself",
		Example: "  hwsim board soak --port /dev/ttyUSB1 --cycles 1000000000",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return f.soak(command.Context()) },
	}
	flags := command.Flags()
	flags.Int64Var(&f.Cycles, "cycles", 100_000_000, "check this many cycles")
	flags.Int64Var(&f.Seed, "seed", 1, "the first round's; the others count up from it")
	flags.Int64Var(&f.Round, "round", 0, "the `cycles` from one reset to the next (default: 262144, or more on a slow line)")
	flags.StringVarP(&f.out, "out", "o", defaultOut, "the `folder` for the vector and waveform of a failure")
	flags.StringVar(&f.rtl, "rtl", "", "refuse a board that was not built from the RTL in this `folder`")
	f.addPort(command)
	return command
}

func (f *soakFlags) soak(ctx context.Context) error {
	if err := f.Check(); err != nil {
		return err
	}
	b, rtl, err := f.connect(ctx)
	if err != nil {
		return err
	}
	defer b.Close()
	bar, start := newProgress(f.Cycles), time.Now()
	f.Jobs, f.Progress = f.jobs, bar.add
	report := soakReport{Status: "pass", RTL: rtl, Board: b.Identity}
	report.SoakResult, err = b.Soak(ctx, f.Soak)
	bar.clear()
	report.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	text := fmt.Sprintf("PASS %d cycles of %s in %.1f s: %d signatures equal the model's\n%d packets, %d drops, %d full buffers",
		report.Cycles, b.Unit, report.Seconds, report.Signatures, report.Packets, report.Drops, report.FullBuffers)
	if d, diverged := errors.AsType[*board.Divergence](err); diverged {
		text = f.describe(d, &report)
	} else if err != nil {
		return err
	}
	var unwritten error
	if f.json {
		unwritten = printJSON(report)
	} else {
		_, unwritten = fmt.Printf("%s\nRTL from %s in %s\n", text, rtl, b)
	}
	if err == nil {
		return unwritten
	}
	return verdict(fault.Wrong)
}

// describe saves a failure's files, and completes the report.
func (f *soakFlags) describe(d *board.Divergence, r *soakReport) string {
	r.Status, r.Divergence = "fail", d
	stem := filepath.Join(f.out, fmt.Sprintf("soak-%s-%d", r.Board.Build, d.Seed))
	rerun := []string{"hwsim", "verify", "--vectors", stem + ".hwv"}
	if r.Board.Plays {
		rerun = append(rerun, f.boardFlags()...)
	}
	r.Vector, r.Rerun = stem+".hwv", shellescape.QuoteCommand(rerun)
	if err := atomicfile.Write(r.Vector, d.WriteVector); err != nil {
		r.Vector, r.Rerun = "not written: "+err.Error(), ""
	}
	details := d.Error() + "\n"
	if d.Mismatch != nil {
		if r.Waveform = stem + ".vcd"; atomicfile.Write(r.Waveform, d.Mismatch.WriteVCD) != nil {
			r.Waveform = "not written"
		}
		details = fmt.Sprintf("%swaveform: %s\n", d.Mismatch.Report(), r.Waveform)
	}
	details = fmt.Sprintf("%s %s\n%svector:   %s\nrerun:    %s", r.Board.Unit, r.Board.Settings, details, r.Vector, r.Rerun)
	return fmt.Sprintf("FAIL soak round with seed %d\n  %s", d.Seed, strings.ReplaceAll(details, "\n", "\n  "))
}
