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
	Instance    *unit.Instance
	Constraints []Constraint
	SpellBits   int // the knobs hold for 2^SpellBits cycles
	Folds       []Fold

	noisy  []word  // the words of inputs that no constraint binds
	pieces []piece // of the folds
}

// Fold is up to 64 bits of an element of an output. A cycle enters the signature as the
// XOR of all folds, each rotated left by its Turn. The elements of a pin all have different
// Turns, since else a packet on the wrong port would give the right signature.
type Fold struct {
	Packed, Bits, Turn int // Packed is its first bit in a packed frame
	at                 int // and this in a frame
}

// piece is the bits of one word of a frame that enter the signature with one rotation.
type piece struct {
	ones     uint64
	at, turn int32
}

// Constraint is a module of the firmware that turns noise into legal values of some inputs.
// Its ports are named after the unit's pins.
type Constraint struct {
	Module          string
	Params          []pins.Param
	Drives, Watches []string

	start func() twin
}

// twin writes a constraint's inputs of the next cycle, which are zero, given this cycle's outputs.
type twin func(k *knobs, out, next pins.Frame)

// word is one of a frame.
type word struct {
	at   int
	ones uint64
}

// constraints holds those of each unit that has a soak test. An arbiter needs none.
var constraints = map[string]func(sizes) []Constraint{
	"switch":     func(s sizes) []Constraint { return []Constraint{neighbours(s)} },
	"nic":        func(s sizes) []Constraint { return []Constraint{mirror(s), hosts(s, 1<<s.get("AddrBits"))} },
	"system":     func(s sizes) []Constraint { return []Constraint{hosts(s, s.get("Ports"))} },
	"voq_buffer": func(s sizes) []Constraint { return []Constraint{queues(s)} },
	"rr_arbiter": nil, "islip": nil, "pim": nil, "wavefront": nil, "reservation_arbiter": nil,
}

// For returns an instance's soak test, or nil if its unit has none.
func For(instance *unit.Instance) *Test {
	declare, ok := constraints[instance.Unit]
	if !ok {
		return nil
	}
	// A spell can fill every buffer, and outlasts a budget.
	s := sizes{&instance.Spec}
	cycles := 4*s.get("Buffer")*s.get("Lanes") + 4*s.get("Depth")
	t := &Test{Instance: instance, SpellBits: min(max(6, bitsFor(cycles), s.get("BudgetBits")+1), 16)}
	bound := map[string]bool{"rst": true, "enable": true}
	if declare != nil {
		t.Constraints = declare(s)
	}
	for _, constraint := range t.Constraints {
		for _, name := range constraint.Drives {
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
			packed += p.Bits
			turn += p.Bits | 1 // odd steps come round only after 64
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

	knobs         knobs
	twins         []twin
	in, out, next pins.Frame // of the last cycle, and the inputs of the next
}

// Start returns the engine as after the reset that follows a seed, which must not be zero.
func (t *Test) Start(seed uint64) *Engine {
	n := t.Instance
	e := &Engine{
		Test: t, Model: n.NewModel(), knobs: knobs{noise: seed},
		in: n.Inputs.Frames(1).At(0), next: n.Inputs.Frames(1).At(0), out: n.Outputs.Frames(1).At(0),
	}
	for _, constraint := range t.Constraints {
		e.twins = append(e.twins, constraint.start())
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
	k := &e.knobs
	clear(e.next)
	for _, n := range e.noisy {
		e.next[n.at] = k.draw(n.at) & n.ones
	}
	for _, drive := range e.twins {
		drive(k, e.out, e.next)
	}
	e.Cycle++
	if e.Cycle&(1<<(e.SpellBits&63)-1) == 0 {
		k.spell = k.noise
	}
	k.noise = xorshift(k.noise)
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

// pass returns the parameters that a constraint shares with the unit.
func (s sizes) pass(names ...string) (params []pins.Param) {
	for _, name := range names {
		params = append(params, pins.Param{Name: name, Value: s.word(name)})
	}
	return params
}

func param(name string, value int) pins.Param {
	return pins.Param{Name: name, Value: strconv.Itoa(value)}
}
