// Package board checks a unit on an FPGA, through the firmware in firmware/: as a
// cosim.Target, and in soak tests at the full clock rate.
package board

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"hwsim/cosim"
	"hwsim/cosim/board/link"
	"hwsim/cosim/pins"
)

// Board is a programmed board at the end of a link. It runs one check at a time.
type Board struct {
	Identity
	Link *link.Link

	port string
	busy sync.Mutex
}

// Connect asks the board what it holds. The port's name is for messages.
func Connect(ctx context.Context, port string, line *link.Link) (*Board, error) {
	b := &Board{Link: line, port: port}
	var err error
	b.Identity, err = b.greet(ctx)
	if err != nil {
		line.Close()
		return nil, err
	}
	return b, nil
}

// Close releases the link.
func (b *Board) Close() { b.Link.Close() }

func (b *Board) String() string {
	return fmt.Sprintf("the %s bitstream %s on %s", b.Board, b.Build, b.port)
}

func (b *Board) named(err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", b.port, err)
	}
	return nil
}

func (b *Board) greet(ctx context.Context) (identity Identity, err error) {
	hello, err := b.Link.Greet(ctx)
	if err == nil {
		identity, err = parseHello(string(hello))
	}
	return identity, b.named(err)
}

// begin starts afresh, whatever was left unfinished.
func (b *Board) begin(ctx context.Context) error {
	identity, err := b.greet(ctx)
	if err == nil && identity != b.Identity {
		return b.named(errors.New("the board was programmed anew during the check"))
	}
	return err
}

// Revision returns that of the unit that the board holds, and 0 for any other.
func (b *Board) Revision(unit string) int {
	if unit != b.Unit {
		return 0
	}
	return b.Identity.Revision
}

// Lacks says why the board cannot play a unit's vectors, or returns nil.
func (b *Board) Lacks(spec *pins.Spec) *cosim.AbsentError {
	build := []string{"hwsim", "board", "build", b.Board}
	if !b.holds(spec) {
		return &cosim.AbsentError{Reason: "the board holds " + b.contrast(spec), Build: build}
	} else if !b.Plays {
		return &cosim.AbsentError{Reason: "the board holds the soak engine, and no player", Build: build}
	}
	return nil
}

// Start resets the unit, unless the board Lacks it.
func (b *Board) Start(ctx context.Context, spec *pins.Spec, _ int64) (cosim.Session, error) {
	if absent := b.Lacks(spec); absent != nil {
		return nil, absent
	} else if !b.busy.TryLock() {
		return nil, b.named(errors.New("the board is busy with another check"))
	}
	s := &session{b, spec, cosim.NewQueue()}
	reset := pins.Frames{Words: cosim.FirstReset(spec), Stride: spec.Inputs.Words()}
	err := b.begin(ctx)
	if err == nil {
		_, err = b.step(ctx, spec, &reset, spec.Outputs.Frames(1))
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// contrast says in a few words how the board's unit differs from another.
func (b *Board) contrast(spec *pins.Spec) string {
	if b.Unit != spec.Unit {
		return fmt.Sprintf("%s, not %s", b.Unit, spec.Unit)
	}
	for i, held := range pins.ParseSettings(b.Settings) {
		if i < len(spec.Params) && held != spec.Params[i] && held.Name == spec.Params[i].Name {
			return fmt.Sprintf("%s with %s=%s, not %s", b.Unit, held.Name, held.Value, spec.Params[i].Value)
		}
	}
	return b.Unit + " with other parameters or pins"
}

type session struct {
	board *Board
	spec  *pins.Spec
	cosim.Queue
}

func (s *session) Receive(ctx context.Context, outputs pins.Frames) (int, error) {
	inputs := <-s.Queue
	return s.board.step(ctx, s.spec, &inputs, outputs)
}

func (s *session) Close() { s.board.busy.Unlock() }
