package generate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"al.essio.dev/pkg/shellescape"

	"hwsim/cosim"
	"hwsim/fault"
	"hwsim/internal/outfile"
	"hwsim/verify/strength"
	"hwsim/verify/target"
)

// Shrunk describes a short vector.
type Shrunk struct {
	*cosim.Shrunk
	File  string `json:"file"`
	Rerun string `json:"rerun"`
}

// Shrink cuts a vector that a design fails to a short one that it fails the same way, and writes that.
func Shrink(
	ctx context.Context, options target.Options, on target.Name, from, to string, limit time.Duration,
) (*Shrunk, error) {
	if err := outfile.Check([]string{from}, vectorFile(to)); err != nil {
		return nil, err
	}
	if isFolder(from) {
		return nil, fault.BadInput.Errorf("%s is a folder; name the vector that fails", from)
	}
	if on == target.Model {
		return nil, fault.BadInput.Errorf("shrink needs a target that runs RTL")
	}
	design, err := options.Open(ctx, on)
	if err != nil {
		return nil, err
	}
	defer design.Close()
	vectors, err := strength.Load(ctx, design.Target, from)
	if err != nil {
		return nil, err
	}
	if len(vectors) > 1 {
		return nil, fault.BadInput.Errorf("%s holds %d vectors; name the one that fails", from, len(vectors))
	}
	short, err := cosim.Checker{Target: design.Target}.Shrink(ctx, vectors[0], limit)
	if err != nil {
		return nil, err
	}
	if err := writeFile(to, short.Write); err != nil {
		return nil, err
	}
	rerun := slices.Concat([]string{"hwsim", "verify", "--vectors", to}, design.Flags)
	return &Shrunk{short, to, shellescape.QuoteCommand(rerun)}, nil
}

// String gives the short vector's failure, and the command that shows it again.
func (s *Shrunk) String() string {
	ending := ""
	if !s.Finished {
		ending = " Time ran out; shrink the new vector to go on."
	}
	const text = "Shrank %d cycles to %d in %d tries.%s\n%svector: %s\nrerun:  %s"
	return fmt.Sprintf(text, s.From, s.Cycles, s.Tries, ending, s.Mismatch.Report(), s.File, s.Rerun)
}
