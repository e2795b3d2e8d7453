package pins

import "math/bits"

// Window is a place of 1 to 64 bits in a frame, worked out once for use in every cycle.
// Values that are written must fit it.
type Window struct {
	low, high uint64 // its bits in the word in which it begins, and in the next
	word      uint32
	shift     uint32
}

// NewWindow returns the one that begins at a bit.
func NewWindow(at, bits int) Window {
	return Window{mask(bits) << (at & 63), mask(bits) >> 1 >> (^at & 63), uint32(at >> 6), uint32(at & 63)}
}

// Windows returns those that hold any number of bits, the lowest first.
func Windows(at, bits int) (windows []Window) {
	for done := 0; done < bits; done += 64 {
		windows = append(windows, NewWindow(at+done, min(bits-done, 64)))
	}
	return windows
}

// Get returns the value.
func (w *Window) Get(f Frame) uint64 {
	word := uint(w.word)
	return bits.RotateLeft64(f[word+1]&w.high|f[word]&w.low, -int(w.shift))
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

// Add adds to the value.
func (w *Window) Add(f Frame, value uint64) {
	word, turned := uint(w.word), bits.RotateLeft64(value, int(w.shift))
	high := f[word+1] + turned&w.high
	low, carry := bits.Add64(f[word], turned&w.low, 0)
	f[word], f[word+1] = low, high+carry
}
