package generate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"al.essio.dev/pkg/shellescape"

	"hwsim/cosim"
	"hwsim/cosim/replay"
	"hwsim/fault"
	"hwsim/internal/outfile"
	"hwsim/verify/regress"
	"hwsim/verify/strength"
	"hwsim/verify/target"
)

// Shrunk describes a short vector.
type Shrunk struct {
	*cosim.Shrunk
	File  string `json:"file"`
	Rerun string `json:"rerun"`
}

// ShortName returns the usual name of what Shrink makes of a file.
func ShortName(from string) string {
	if replay.IsFile(from) {
		return regress.Stem(from) + "-short" + replay.Extension
	}
	return regress.Stem(from) + "-short.hwv"
}

// Shrink cuts a vector or a replay that a design fails to a short one that it fails the same way, and writes that.
func Shrink(
	ctx context.Context, options target.Options, on target.Name, from, to string, limit time.Duration,
) (fmt.Stringer, error) {
	output := vectorFile(to)
	if replay.IsFile(from) {
		output.Kind = replayKind
	}
	if replay.IsFile(from) != replay.IsFile(to) {
		return nil, fault.BadInput.Errorf("-o %s: only a replay's name ends in %s, and it must", to, replay.Extension)
	}
	if err := outfile.Check([]string{from}, output); err != nil {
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
	rerun := shellescape.QuoteCommand(slices.Concat([]string{"hwsim", "verify", "--vectors", to}, design.Flags))
	if replay.IsFile(from) {
		return shrinkReplay(ctx, design.Target, from, output, limit, rerun)
	}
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
	return &Shrunk{short, to, rerun}, nil
}

// String gives the short vector's failure, and the command that shows it again.
func (s *Shrunk) String() string {
	const text = "Shrank %d cycles to %d in %d tries.%s\n%svector: %s\nrerun:  %s"
	return fmt.Sprintf(text, s.From, s.Cycles, s.Tries, ending(s.Finished), s.Mismatch.Report(), s.File, s.Rerun)
}

func ending(finished bool) string {
	if finished {
		return ""
	}
	return " Time ran out; shrink the new vector to go on."
}

var replayKind = outfile.NewKind("replay", `(\s*#.*\n)*\s*`+replay.Magic+`\s`)

// ShrunkReplay describes a short replay.
type ShrunkReplay struct {
	*replay.Shrunk
	File  string `json:"file"`
	Rerun string `json:"rerun"`
}

func shrinkReplay(
	ctx context.Context, design cosim.Target, from string, to outfile.File, limit time.Duration, rerun string,
) (*ShrunkReplay, error) {
	file, err := regress.LoadReplay(ctx, design, from)
	if err != nil {
		return nil, err
	}
	short, err := file.Shrink(ctx, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", from, err)
	}
	if err := to.Write(file.Write); err != nil {
		return nil, fmt.Errorf("%s was not written: %w", to.Path, err)
	}
	return &ShrunkReplay{short, to.Path, rerun}, nil
}

// String gives the short replay's failure, and the command that shows it again.
func (s *ShrunkReplay) String() string {
	const text = "Shrank %s to %s in %d tries.%s\n%v\nvector: %s\nrerun:  %s"
	return fmt.Sprintf(text, s.Before, s.After, s.Tries, ending(s.Finished), s.Violation, s.File, s.Rerun)
}
