// Package soak is the twin of the firmware's soak engine: it makes the same stimulus
// as the chip does, runs the golden model on it, and sums the outputs up in the same
// signatures. Each file is the twin of the modules firmware/soak*.sv that it names.
package soak

import (
	"fmt"
	"math/bits"
	"strconv"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/hwmodel"
)

// Test is the soak test of one unit at one size.
type Test struct {
	Instance  *unit.Instance
	Laws      []Law
	SpellBits int // weather holds for 2^SpellBits cycles
	Folds     []Fold

	noisy  []word  // the words of inputs that no law binds
	pieces []piece // of the folds
}

// Fold is up to 64 bits of an element of an output. A cycle enters the signature as the
// XOR of all folds, each rotated left by its Turn. No two elements of a pin have the
// same, or a packet on the wrong port would count as on the right one.
type Fold struct {
	Packed, Bits, Turn int // Packed is its first bit in a packed frame
	at                 int // and this in a frame
}

// piece is the bits of one word of a frame that enter the signature with one rotation.
type piece struct {
	ones     uint64
	at, turn int32
}

// Law is a module of the firmware that turns noise into lawful values of some inputs.
// Its ports are named after the unit's pins.
type Law struct {
	Module          string
	Params          []pins.Param
	Drives, Watches []string

	start func() twin
}

// twin writes a law's inputs of the next cycle, which are zero, given this cycle's outputs.
type twin func(w *weather, out, next pins.Frame)

// word is one of a frame.
type word struct {
	at   int
	ones uint64
}

// laws holds those of each unit that has a soak test. Any inputs are lawful for an arbiter.
var laws = map[string]func(sizes) []Law{
	"switch":     func(s sizes) []Law { return []Law{neighbours(s)} },
	"nic":        func(s sizes) []Law { return []Law{mirror(s), hosts(s, 1<<s.get("AddrBits"))} },
	"system":     func(s sizes) []Law { return []Law{hosts(s, s.get("Ports"))} },
	"voq_buffer": func(s sizes) []Law { return []Law{queues(s)} },
	"rr_arbiter": nil, "islip": nil, "pim": nil, "wavefront": nil, "reservation_arbiter": nil,
}

// For returns an instance's soak test, or nil if its unit has none.
func For(instance *unit.Instance) *Test {
	declare, ok := laws[instance.Unit]
	if !ok {
		return nil
	}
	// A spell can fill every buffer, and outlasts a budget.
	s := sizes{&instance.Spec}
	t := &Test{Instance: instance, SpellBits: min(max(6, bitsFor(4*s.get("Buffer")*s.get("Lanes")+4*s.get("Depth")), s.get("BudgetBits")+1), 16)}
	bound := map[string]bool{"rst": true, "enable": true}
	if declare != nil {
		t.Laws = declare(s)
	}
	for _, law := range t.Laws {
		for _, name := range law.Drives {
			bound[name] = true
		}
	}
	ones := instance.Inputs.Ones()
	for _, p := range instance.Inputs {
		for at := p.Word; at < p.Word+p.Words() && !bound[p.Name]; at++ {
			t.noisy = append(t.noisy, word{at: at, ones: ones[at]})
		}
	}
	t.Folds = folds(instance.Outputs)
	t.pieces = pieces(t.Folds)
	return t
}

func folds(outputs pins.Bus) (all []Fold) {
	packed, turn := 0, 0
	for _, p := range outputs {
		for element := range p.Count {
			for done := 0; done < p.Bits; done += 64 {
				all = append(all, Fold{packed + done, min(p.Bits-done, 64), (turn + done/64) % 64, p.At(element) + done})
			}
			packed, turn = packed+p.Bits, turn+(p.Bits|1) // odd steps come round only after 64
		}
	}
	return all
}

func pieces(folds []Fold) (all []piece) {
	for _, f := range folds {
		for done := 0; done < f.Bits; {
			at := f.at + done
			bits := min(f.Bits-done, 64-at%64)
			p := piece{hwmodel.Mask(bits) << (at % 64), int32(at / 64), int32(f.Turn-f.at) & 63}
			if last := len(all) - 1; last >= 0 && all[last].at == p.at && all[last].turn == p.turn {
				all[last].ones |= p.ones
			} else {
				all = append(all, p)
			}
			done += bits
		}
	}
	return all
}

// Engine runs a round of a test: the twin of soak.sv.
type Engine struct {
	*Test
	Model *unit.Model
	Cycle int64 // the next

	weather       weather
	twins         []twin
	in, out, next pins.Frame // of the last cycle, and the inputs of the next
}

// Start returns the engine as after the reset that follows a seed, which must not be zero.
func (t *Test) Start(seed uint64) *Engine {
	n := t.Instance
	e := &Engine{
		Test: t, Model: n.NewModel(), weather: weather{noise: seed},
		in: n.Inputs.Frames(1).At(0), next: n.Inputs.Frames(1).At(0), out: n.Outputs.Frames(1).At(0),
	}
	for _, law := range t.Laws {
		e.twins = append(e.twins, law.start())
	}
	return e
}

func (e *Engine) step() error {
	const enableWord = 1
	e.in, e.next = e.next, e.in
	e.in[enableWord] = 1
	if err := e.Model.Step(e.in, e.out); err != nil {
		return fmt.Errorf("cycle %d: %w", e.Cycle, err)
	}
	w := &e.weather
	clear(e.next)
	for _, n := range e.noisy {
		e.next[n.at] = w.draw(n.at) & n.ones
	}
	for _, drive := range e.twins {
		drive(w, e.out, e.next)
	}
	if e.Cycle++; e.Cycle&(1<<(e.SpellBits&63)-1) == 0 {
		w.spell = w.noise
	}
	w.noise = xorshift(w.noise)
	return nil
}

// Run runs that many cycles, and returns their signature.
func (e *Engine) Run(cycles int64) (signature uint64, err error) {
	for ; cycles > 0 && err == nil; cycles-- {
		err = e.step()
		signature = xorshift(signature) ^ sum(e.pieces, e.out)
	}
	return signature, err
}

//go:noinline
func sum(pieces []piece, out pins.Frame) (folded uint64) {
	for _, p := range pieces {
		folded ^= bits.RotateLeft64(out[p.at]&p.ones, int(p.turn))
	}
	return folded
}

// Record runs that many cycles, and returns their pins.
func (e *Engine) Record(cycles int) (in, out pins.Frames, err error) {
	in, out = e.Instance.Inputs.Frames(cycles), e.Instance.Outputs.Frames(cycles)
	for i := 0; i < cycles && err == nil; i++ {
		err = e.step()
		copy(in.At(i), e.in)
		copy(out.At(i), e.out)
	}
	return in, out, err
}

func xorshift(state uint64) uint64 {
	state ^= state << 13
	state ^= state >> 7
	return state ^ state<<17
}

// sizes reads an instance's parameters.
type sizes struct{ *pins.Spec }

func (s sizes) word(name string) string {
	for _, p := range s.Params {
		if p.Name == name {
			return p.Value
		}
	}
	return ""
}

// get returns a number, or 0 if the unit has no such parameter.
func (s sizes) get(name string) int {
	value, _ := strconv.Atoi(s.word(name))
	return value
}

// pass returns the parameters that a law shares with the unit.
func (s sizes) pass(names ...string) (params []pins.Param) {
	for _, name := range names {
		params = append(params, pins.Param{Name: name, Value: s.word(name)})
	}
	return params
}

func param(name string, value int) pins.Param {
	return pins.Param{Name: name, Value: strconv.Itoa(value)}
}
