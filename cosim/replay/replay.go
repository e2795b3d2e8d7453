// Package replay saves the stimulus of a check of packets or of properties that has failed, plays it again, and
// shrinks it. Such a check has no expected outputs, so its file is no vector. docs/replay.md has the format.
package replay

import (
	"context"
	"errors"
	"fmt"
	"io"

	"hwsim/cosim"
	"hwsim/scenario"
)

// Target is a design whose check can be saved.
type Target interface {
	cosim.PacketTarget
	// NewStimulus returns an empty one, for the design at a scenario's size and from the first state of its seed.
	NewStimulus(ctx context.Context, s *scenario.Scenario) (Stimulus, error)
}

// Stimulus is what a check does to a design.
type Stimulus interface {
	// Record fills it with what the scenario's check does, up to its verdict.
	Record(ctx context.Context) error
	// Play returns a *cosim.Violation if the design is wrong.
	Play(ctx context.Context) (cosim.Result, error)
	// Simplify makes a round of changes to a stimulus with a fault of that kind. It keeps each
	// after which fails, which plays it, is true.
	Simplify(kind string, fails func() bool)

	// Shape describes the ports that it is for, on one line.
	Shape() string
	// Add takes the words of the next line of a file.
	Add(words []string) error
	// Close follows the last line.
	Close() error
	// Write gives those lines.
	Write(to io.Writer) error
	// String says how large it is.
	String() string
}

// File is a stimulus, with the keys of a scenario that size the design for it.
type File struct {
	Stimulus
	settings []string
}

// mostWords bounds the memory of a stimulus, in words of 64 bits.
const mostWords = 1 << 24

// ErrTooLong is for a stimulus that is past the limit.
var ErrTooLong = fmt.Errorf("the stimulus takes over %d MiB", mostWords>>17)

// Budget counts the words that a stimulus holds.
type Budget int

// Spend tells whether there is room for so many more.
func (b *Budget) Spend(words int) bool {
	*b += Budget(words)
	return *b <= mostWords
}

// Capture runs a check that has failed once more, and returns its stimulus if that alone fails in the same way.
func Capture(ctx context.Context, target Target, s *scenario.Scenario, kind string) (*File, error) {
	s, err := s.Build()
	if err != nil {
		return nil, err
	}
	stimulus, err := target.NewStimulus(ctx, s)
	if err != nil {
		return nil, err
	}
	if err := stimulus.Record(ctx); err != nil {
		return nil, err
	}
	_, err = stimulus.Play(ctx)
	if v := violationOf(err); v == nil || v.Kind != kind {
		return nil, errors.New("this verdict comes from a measurement, which only the whole check repeats")
	}
	return &File{stimulus, settingsOf(s)}, nil
}

func violationOf(err error) *cosim.Violation {
	v, _ := errors.AsType[*cosim.Violation](err)
	return v
}

// settingsOf returns the keys from which a design takes its parameters, and its bench its habits.
func settingsOf(s *scenario.Scenario) []string {
	return []string{
		fmt.Sprint("unit=", s.Unit), fmt.Sprint("seed=", s.Seed),
		fmt.Sprint("switch.ports=", s.Switch.Ports), fmt.Sprint("switch.width=", s.Switch.Width),
		fmt.Sprint("switch.buffer=", s.Switch.Buffer), fmt.Sprint("switch.iterations=", s.Switch.Iterations),
		fmt.Sprint("nic.packet=", s.NIC.Packet), fmt.Sprint("stimulus.stalls=", s.Stimulus.Stalls),
	}
}
