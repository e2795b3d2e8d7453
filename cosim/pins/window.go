package pins

import "math/bits"

// Window is a place of 1 to 64 bits in a frame, worked out once for use in every cycle.
// A value that is too wide is cut to its low bits.
type Window struct {
	low, high uint64 // its bits in the word in which it begins, and in the next
	word      uint32
	shift     uint32
}

// NewWindow returns the one that begins at a bit.
func NewWindow(at, bits int) Window {
	return Window{mask(bits) << (at & 63), mask(bits) >> 1 >> (^at & 63), uint32(at >> 6), uint32(at & 63)}
}

// Windows returns those that hold an element, the lowest first.
func (p *Pin) Windows(element int) (windows []Window) {
	for done := 0; done < p.Bits; done += 64 {
		windows = append(windows, NewWindow(p.At(element)+done, min(p.Bits-done, 64)))
	}
	return windows
}

// FieldWindows returns those of an element's fields.
func (p *Pin) FieldWindows(element int) (windows []Window) {
	at := p.At(element)
	for _, field := range p.Fields {
		windows = append(windows, NewWindow(at, field.Bits))
		at += field.Bits
	}
	return windows
}

// Get returns the value.
func (w *Window) Get(f Frame) uint64 {
	word := uint(w.word)
	return bits.RotateLeft64(f[word+1]&w.high|f[word]&w.low, -int(w.shift))
}

// Holds tells whether it has a value.
func (w *Window) Holds(f Frame, value uint64) bool {
	word, turned := uint(w.word), bits.RotateLeft64(value, int(w.shift))
	return (f[word+1]^turned)&w.high|(f[word]^turned)&w.low == 0
}

// Or sets the bits of a value.
func (w *Window) Or(f Frame, value uint64) {
	word, turned := uint(w.word), bits.RotateLeft64(value, int(w.shift))
	f[word+1] |= turned & w.high
	f[word] |= turned & w.low
}

// Put replaces the value.
func (w *Window) Put(f Frame, value uint64) {
	word, turned := uint(w.word), bits.RotateLeft64(value, int(w.shift))
	f[word+1] ^= (f[word+1] ^ turned) & w.high
	f[word] ^= (f[word] ^ turned) & w.low
}

// Add adds to the value. The sum must fit.
func (w *Window) Add(f Frame, value uint64) {
	word, turned := uint(w.word), bits.RotateLeft64(value, int(w.shift))
	high := f[word+1] + turned&w.high
	low, carry := bits.Add64(f[word], turned&w.low, 0)
	f[word], f[word+1] = low, high+carry
}
