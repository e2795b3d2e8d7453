package pins

import (
	"fmt"
	"math/big"
	"strings"
)

// Frame holds one cycle of a Bus.
type Frame []uint64

func mask(bits int) uint64 { return ^uint64(0) >> ((64 - bits) & 63) }

// Get returns 1 to 64 bits, starting at a bit.
func (f Frame) Get(at, bits int) uint64 {
	w := NewWindow(at, bits)
	return w.Get(f)
}

// Or sets the bits of a value, starting at a bit.
func (f Frame) Or(at int, value uint64) {
	w := NewWindow(at, 64)
	w.Or(f, value)
}

// Copy replaces any number of bits by those of another frame.
func (f Frame) Copy(at int, from Frame, fromAt, count int) {
	for done := 0; done < count; done += 64 {
		f.Put(at+done, min(count-done, 64), from.Get(fromAt+done, min(count-done, 64)))
	}
}

// Put replaces 1 to 64 bits by a value that fits them.
func (f Frame) Put(at, bits int, value uint64) {
	w := NewWindow(at, bits)
	w.Put(f, value)
}

// Get returns an element of up to 64 bits.
func (p *Pin) Get(f Frame, element int) uint64 { return f.Get(p.At(element), p.Bits) }

// Of returns the words of the whole pin.
func (p *Pin) Of(f Frame) []uint64 { return f[p.Word : p.Word+p.Words()] }

// Append appends an element of any width to words, low word first.
func (p *Pin) Append(words []uint64, f Frame, element int) []uint64 {
	at := p.At(element)
	for left := p.Bits; left > 0; left, at = left-64, at+64 {
		words = append(words, f.Get(at, min(left, 64)))
	}
	return words
}

// Value returns an element of any width.
func (p *Pin) Value(f Frame, element int) *big.Int {
	value := new(big.Int)
	for i, word := range p.Append(nil, f, element) {
		value.Or(value, new(big.Int).Lsh(new(big.Int).SetUint64(word), uint(64*i)))
	}
	return value
}

// Hex gives an element as a number such as 0x1f.
func (p *Pin) Hex(f Frame, element int) string { return "0x" + p.Value(f, element).Text(16) }

// FieldValues returns the value of each of an element's fields.
func (p *Pin) FieldValues(f Frame, element int) (values []uint64) {
	for _, field := range p.FieldWindows(element) {
		values = append(values, field.Get(f))
	}
	return values
}

// Describe gives an element by its fields if it has any, and otherwise as Hex does.
func (p *Pin) Describe(f Frame, element int) string {
	if len(p.Fields) == 0 {
		return p.Hex(f, element)
	}
	var words []string
	for i, value := range p.FieldValues(f, element) {
		words = append(words, fmt.Sprintf("%s=%d", p.Fields[i].Name, value))
	}
	return strings.Join(words, " ")
}

// Frames holds consecutive cycles of a Bus, back to back.
type Frames struct {
	Words  []uint64
	Stride int
}

// Frames returns that many zero frames.
func (b Bus) Frames(cycles int) Frames { return Frames{make([]uint64, cycles*b.Words()), b.Words()} }

// Len returns the number of cycles.
func (f Frames) Len() int { return len(f.Words) / f.Stride }

// At returns one cycle.
func (f Frames) At(cycle int) Frame { return f.Words[cycle*f.Stride:][:f.Stride] }

// Slice returns the cycles from first until before end, within the capacity.
func (f Frames) Slice(first, end int) Frames {
	return Frames{f.Words[first*f.Stride : end*f.Stride], f.Stride}
}
