package axis

import (
	"context"
	"fmt"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/hwmodel/random"
	"hwsim/internal/fault"
)

// The bench learns what the design did a few batches late. Its sources hold more
// beats than can leave in that time, so that one which seems full never runs dry.
const (
	batchCycles = 256
	batchesSent = 3 // before the first is received
	sourceBeats = 1024
	resetCycles = 16
)

// sender returns the next packet of an input, or nil if there is none by that cycle.
type sender func(input int, now int64) *packet

// weather returns a cycle's pins pause, ready and wary.
type weather func() (pause, ready, wary uint64)

const all = ^uint64(0)

func calm() (_, _, _ uint64) { return 0, all, 0 }
func wary() (_, _, _ uint64) { return 0, all, all }

// bench drives a design. After the first error its methods do nothing.
type bench struct {
	*scoreboard
	ctx     context.Context
	session cosim.Session
	spec    *pins.Spec
	draws   random.Stream
	ones    pins.Frame
	err     error

	in, out pins.Frames
	sent    []bool // for each batch that is under way, whether it is a reset
	now     int64  // the next cycle to be sent
	resets  int64
	feeds   []feed
}

// feed is the packet that is being pushed into a source.
type feed struct {
	packet *packet
	beat   int
	serial int64
}

func newBench(ctx context.Context, board *scoreboard, spec *pins.Spec, session cosim.Session) *bench {
	cycles := min(batchCycles, cosim.BatchCycles(spec))
	return &bench{
		scoreboard: board, ctx: ctx, session: session, spec: spec, draws: random.New(board.seed, 1<<34), ones: spec.Inputs.Ones(),
		in: spec.Inputs.Frames(cycles), out: spec.Outputs.Frames(cycles), feeds: make([]feed, board.In.Ports),
	}
}

// going tells whether there is reason to send more packets.
func (b *bench) going() bool { return b.err == nil && b.suspect == nil }

// advance sends a batch. With a nil sender, only the packets that have begun go on.
func (b *bench) advance(next sender, w weather) {
	for i := range b.in.Len() {
		in := b.in.At(i)
		b.draws.Fill(in[waryWord+1:])
		in[resetWord], in[watchWord], in[pushWord] = 0, 1, 0
		in[pauseWord], in[readyWord], in[waryWord] = w()
		for word, ones := range b.ones {
			in[word] &= ones
		}
		for input := range b.feeds {
			b.push(in, input, next)
		}
		b.now++
	}
	b.send(b.in, false)
}

func (b *bench) push(in pins.Frame, input int, next sender) {
	f, book := &b.feeds[input], &b.inputs[input]
	if book.queued == sourceBeats {
		return
	} else if f.packet == nil {
		if next == nil {
			return
		} else if f.packet = next(input, b.now); f.packet == nil {
			return
		}
		f.packet.from, f.packet.serial, f.beat = input, f.serial, 0
		book.pushed = append(book.pushed, f.packet)
		f.serial++
		b.waiting++
	}
	b.drive(in, f.packet, f.beat)
	in[pushWord] |= 1 << input
	book.queued++
	b.queued++
	if f.beat++; f.beat == f.packet.beats {
		f.packet = nil
	}
}

func (b *bench) send(in pins.Frames, reset bool) {
	if b.err == nil {
		_ = b.session.Send(in) // if it fails, receiving finds out why
		b.sent = append(b.sent, reset)
	}
	b.receive(batchesSent - 1)
}

// receive follows the design until at most that many batches are under way.
func (b *bench) receive(left int) {
	for ; len(b.sent) > left && b.err == nil; b.sent = b.sent[1:] {
		out, reset := b.out, b.sent[0]
		if reset {
			out = out.Slice(0, resetCycles)
		}
		cycles, err := b.session.Receive(b.ctx, out)
		wrong := fault.KindOf(err) == fault.Wrong
		for i := range cycles {
			if v := b.observe(out.At(i), reset); v != nil && (!wrong || i < cycles-1) {
				b.fail(v)
				return
			}
		}
		if b.checkStarvation(); wrong {
			b.fail(b.violation(cosim.Assertion, "%v", err))
		} else if err != nil {
			b.err = fmt.Errorf("after %d cycles: %w", b.cycle, err)
		}
	}
}

func (b *bench) fail(v *cosim.Violation) {
	if b.err == nil {
		b.err = fault.Wrong.Errorf("%w", v)
	}
}

// reset forgets every packet that is under way. The design must be quiet in its second half.
func (b *bench) reset() {
	if b.receive(0); !b.going() {
		return
	}
	b.clear()
	for i := range b.feeds {
		b.feeds[i].packet = nil
	}
	in := b.in.Slice(0, resetCycles)
	clear(in.Words)
	for i := range resetCycles {
		in.At(i)[resetWord], in.At(i)[watchWord] = 1, uint64(2*i/resetCycles)
	}
	b.now += resetCycles
	b.resets++
	b.send(in, true)
	b.receive(0)
}

// moving tells whether anything has moved within the timeout, or since a cycle.
func (b *bench) moving(since int64) bool { return b.cycle-max(b.lastMove, since) < b.Timeout }

func (b *bench) empty() bool { return b.waiting == 0 && b.queued == 0 }

// wait sends no new packets, until all have arrived or nothing moves.
func (b *bench) wait(w weather) {
	for since := b.now; b.err == nil && !b.empty() && b.moving(since); {
		b.advance(nil, w)
	}
}

// drain makes sure that every packet arrives, and nothing else.
func (b *bench) drain() {
	if b.wait(calm); b.err == nil && !b.empty() {
		b.fail(b.stuck())
	} else if v := b.unfinished(); v != nil {
		b.fail(v)
	}
}

// rough returns weather that changes in spells: outputs that stall, briefly or for
// long, or wait for tvalid, and inputs that pause inside and between packets.
func (b *bench) rough() weather {
	var left, kind int
	var chosen, waiting uint64
	quarter := func() uint64 {
		half := b.draws.Uint64()
		return half & b.draws.Uint64()
	}
	return func() (_, _, _ uint64) {
		if left--; left <= 0 {
			if left = 1 + b.draws.Below(48); b.draws.OneIn(16) {
				left = b.draws.Below(2048)
			}
			kind, chosen, waiting = b.draws.Below(8), b.draws.Uint64(), quarter()
		}
		half, few := b.draws.Uint64(), quarter()
		spell := [8]struct{ pause, ready uint64 }{{0, all}, {0, half}, {half, all}, {few, half}, {0, few}, {chosen, ^few}, {0, chosen}, {0, 0}}[kind]
		return spell.pause, spell.ready, waiting
	}
}
