package rig

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"hwsim/cosim/board"
	"hwsim/fault"
	"hwsim/internal/atomicfile"
	"hwsim/verify/regress"
	"hwsim/verify/target"
)

// Soaked is the outcome of a soak test.
type Soaked struct {
	RTL    string         `json:"rtl"`
	Status regress.Status `json:"status"`
	Board  board.Identity `json:"board"`
	board.SoakResult
	Seconds float64 `json:"seconds"`
	*board.Divergence
	Vector   string `json:"vector,omitempty"`
	Waveform string `json:"waveform,omitempty"`
	Rerun    string `json:"rerun,omitempty"`

	on *target.Target
}

// Soak tests the board at the options' port, and saves a failure's vector and waveform in a folder.
func Soak(ctx context.Context, options target.Options, test board.Soak, folder string) (*Soaked, error) {
	if err := test.Check(); err != nil {
		return nil, err
	}
	on, err := options.Open(ctx, target.Board)
	if err != nil {
		return nil, err
	}
	defer on.Close()
	b, start := on.Target.(*board.Board), time.Now()
	s := &Soaked{Status: regress.Pass, RTL: on.RTL, Board: b.Identity, on: on}
	s.SoakResult, err = b.Soak(ctx, test)
	s.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	if d, diverged := errors.AsType[*board.Divergence](err); diverged {
		s.Status, s.Divergence, err = regress.Fail, d, nil
		s.save(filepath.Join(folder, fmt.Sprintf("soak-%s-%d", s.Board.Build, d.Seed)))
	}
	return s, err
}

func (s *Soaked) save(stem string) {
	rerun := []string{"hwsim", "verify", "--vectors", stem + ".hwv"}
	if s.Board.Plays {
		rerun = append(rerun, s.on.Flags...)
	}
	s.Vector, s.Rerun = stem+".hwv", shellescape.QuoteCommand(rerun)
	if err := atomicfile.Write(s.Vector, s.WriteVector); err != nil {
		s.Vector, s.Rerun = "not written: "+err.Error(), ""
	}
	if s.Mismatch != nil {
		s.Waveform = stem + ".vcd"
		if err := atomicfile.Write(s.Waveform, s.Mismatch.WriteVCD); err != nil {
			s.Waveform = "not written"
		}
	}
}

// Kind sums up the test.
func (s *Soaked) Kind() fault.Kind {
	if s.Divergence != nil {
		return fault.Wrong
	}
	return fault.None
}

// String gives a pass in two lines and a failure in full, and says what ran.
func (s *Soaked) String() string {
	if s.Divergence == nil {
		const text = "PASS %d cycles of %s in %.1f s: %d signatures equal the model's\n" +
			"%d packets, %d drops, %d full buffers\n%s"
		return fmt.Sprintf(text, s.Cycles, s.Board.Unit, s.Seconds, s.Signatures, s.Packets, s.Drops, s.FullBuffers, s.on)
	}
	details := s.Error() + "\n"
	if s.Mismatch != nil {
		details = fmt.Sprintf("%swaveform: %s\n", s.Mismatch.Report(), s.Waveform)
	}
	details = fmt.Sprintf("%s %s\n%s", s.Board.Unit, s.Board.Settings, details)
	details += fmt.Sprintf("vector:   %s\nrerun:    %s", s.Vector, s.Rerun)
	return fmt.Sprintf("FAIL soak round with seed %d\n  %s\n%s", s.Seed, strings.ReplaceAll(details, "\n", "\n  "), s.on)
}
