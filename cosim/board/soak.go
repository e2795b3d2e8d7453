package board

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"sync"
	"time"

	"hwsim/cosim/board/link"
	"hwsim/cosim/board/soak"
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/fault"
	"hwsim/hwmodel/random"
)

// Soak describes a soak test. It runs in rounds, each from a reset and with a seed of
// its own, so that the model can check several at once and a failure replays quickly.
type Soak struct {
	Cycles   int64
	Round    int64              // cycles; 0 chooses
	Seed     int64              // of the first round; the others count up from it
	Jobs     int                // rounds that the model checks at once
	Progress func(cycles int64) // if not nil, gets the cycles checked since its last call, from any goroutine
}

// SoakResult says what the rounds that passed have exercised.
type SoakResult struct {
	Cycles      int64 `json:"cycles"`
	Signatures  int64 `json:"signatures"`
	Packets     int64 `json:"packets"`
	Drops       int64 `json:"drops"`
	FullBuffers int64 `json:"full_buffers"`
}

// Check refuses what is out of range.
func (s *Soak) Check() error {
	switch {
	case s.Cycles < 1 || s.Cycles > 1e15:
		return fault.BadInput.Errorf("a soak test of %d cycles: want 1 to 1e15", s.Cycles)
	case s.Round < 0 || s.Round > 1e10:
		return fault.BadInput.Errorf("a round of %d cycles: want 1 to 1e10", s.Round)
	case s.Seed < 0 || s.Seed > 9e18:
		return fault.BadInput.Errorf("seed %d: want 0 to 9e18", s.Seed)
	}
	return nil
}

// round is one round of a soak test, cut at checkpoints.
type round struct {
	seed       int64
	lengths    []int64  // from one checkpoint to the next
	signatures []uint64 // that the board gave
}

// noise returns the engine's first state.
func (r *round) noise() uint64 {
	stream := random.New(uint64(r.seed), 0)
	return stream.Uint64() | 1
}

// cut returns the lengths into which a stride cuts that many cycles.
func cut(cycles, stride int64) (lengths []int64) {
	for ; cycles > 0; cycles -= stride {
		lengths = append(lengths, min(cycles, stride))
	}
	return lengths
}

// checkpoint returns the cycles between signatures: the unit stands still while one
// is sent, and that should take under 2% of the time.
func (b *Board) checkpoint() int64 {
	const replyBits = 10 * 16
	return min(int64(1)<<bits.Len(uint(64*replyBits*b.ClockHz/b.Link.Baud)), maxCount)
}

// Soak runs a soak test. If the board differs from the model, the error is a *Divergence.
func (b *Board) Soak(ctx context.Context, s Soak) (result SoakResult, err error) {
	b.busy.Lock()
	defer b.busy.Unlock()
	test, err := b.soakTest()
	if err = cmp.Or(s.Check(), err); err != nil {
		return result, err
	}
	s.Round = cmp.Or(s.Round, max(1<<18, 2*b.checkpoint()))

	// The board runs ahead, since signatures take next to no room.
	rounds := make(chan *round, 4096)
	checking, abandon := context.WithCancel(ctx)
	defer abandon()
	running, stop := context.WithCancel(checking)
	defer stop()
	var first *Divergence
	var outcome sync.Mutex // guards result and first
	var checkers sync.WaitGroup
	for range max(s.Jobs, 1) {
		checkers.Go(func() {
			for r := range rounds {
				if running.Err() != nil {
					return
				}
				engine, d := compare(checking, test, r, s.Progress)
				outcome.Lock()
				if d == nil {
					result.add(r, engine)
				} else {
					stop()
					if first == nil || d.Seed < first.Seed {
						first = d
					}
				}
				outcome.Unlock()
			}
		})
	}
	plan := func(n int64) *round {
		return &round{seed: s.Seed + n, lengths: cut(min(s.Round, s.Cycles-n*s.Round), b.checkpoint())}
	}
	err = b.runRounds(running, (s.Cycles+s.Round-1)/s.Round, plan, func(r *round) {
		select {
		case rounds <- r:
		case <-running.Done():
		}
	})
	close(rounds)
	if err != nil && running.Err() == nil { // the link is lost, and the model may be minutes behind
		defer time.AfterFunc(time.Second, abandon).Stop()
	}
	checkers.Wait()
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	if first != nil {
		return result, b.locate(ctx, first)
	}
	return result, err
}

func (b *Board) soakTest() (*soak.Test, error) {
	u, err := unit.Find(b.Unit)
	var instance *unit.Instance
	if err == nil {
		instance, err = u.New(pins.ParseSettings(b.Settings))
	}
	switch {
	case err != nil || !b.holds(&instance.Spec):
		const text = "this hwsim does not model the board's %s of revision %d; build and flash it anew"
		return nil, b.named(fmt.Errorf(text, b.Unit, b.Identity.Revision))
	case soak.For(instance) == nil:
		return nil, b.named(fmt.Errorf("the board holds %s, which has no soak test; use `hwsim verify --on board`", b.Unit))
	case b.Firmware != Firmware():
		return nil, b.named(errors.New("its soak engine is that of another release of hwsim; build and flash it anew"))
	case !b.Soaks:
		const text = "the board holds the player, and no soak engine; build it with `hwsim board build --engine soak`"
		return nil, b.named(errors.New(text))
	}
	return soak.For(instance), nil
}

func (r *SoakResult) add(passed *round, engine *soak.Engine) {
	events := &engine.Model.Events
	r.Cycles += engine.Cycle
	r.Signatures += int64(len(passed.signatures))
	r.Packets += events.Packets
	r.Drops += events.Drops
	r.FullBuffers += events.FullBuffers
}

// runRounds runs them on the board without a pause. Only the last may have fewer checkpoints than the first.
func (b *Board) runRounds(ctx context.Context, count int64, plan func(int64) *round, finished func(*round)) error {
	if err := b.begin(ctx); err != nil {
		return err
	}
	const opening = 2 // requests: the seed, and the cycle of reset
	stride := int64(opening + len(plan(0).lengths))
	var sending, hearing *round
	request := func(i int64) link.Request {
		switch i % stride {
		case 0:
			sending = plan(i / stride)
			r := command(seedCommand, 1, 0)
			r.Body = binary.LittleEndian.AppendUint64(r.Body, sending.noise())
			return r
		case 1:
			return command(runCommand, 1, signatureBytes)
		}
		return command(runCommand, sending.lengths[i%stride-opening], signatureBytes)
	}
	requests := (count-1)*stride + int64(opening+len(plan(count-1).lengths))
	return b.exchange(ctx, requests, request, func(i int64, result []byte) error {
		if i%stride == 0 {
			hearing = plan(i / stride)
		} else if i%stride >= opening {
			hearing.signatures = append(hearing.signatures, binary.LittleEndian.Uint64(result))
			if len(hearing.signatures) == len(hearing.lengths) {
				finished(hearing)
			}
		}
		return nil
	})
}

// compare runs a round on the model, up to the first signature that differs, or until ctx ends.
func compare(ctx context.Context, test *soak.Test, r *round, progress func(int64)) (*soak.Engine, *Divergence) {
	engine := test.Start(r.noise())
	for i := 0; i < len(r.lengths) && ctx.Err() == nil; i++ {
		from, length := engine.Cycle, r.lengths[i]
		signature, err := engine.Run(length)
		if err != nil || signature != r.signatures[i] {
			return engine, &Divergence{Seed: r.seed, From: from, UpTo: from + length, test: test, model: err}
		} else if progress != nil {
			progress(length)
		}
	}
	return engine, nil
}
