// Package hexrow converts between frames and rows of hex numbers, which is much of the
// work of reading, writing and exporting vectors. All rows have the same shape. So a row is
// converted at once, as one long hex number in which each separator counts as a zero digit.
// The pins' bits are then moved between that number and the frames.
package hexrow

import (
	"encoding/binary"
	"slices"
	"strings"
	"unsafe"

	"hwsim/cosim/pins"
)

// Cell is a number in a row, with leading zeros.
type Cell struct {
	Before   string // the text that precedes it
	Output   bool   // it is in the frame of outputs, not of inputs
	At, Bits int
}

// Digits returns how many hex digits hold that many bits.
func Digits(bits int) int { return (bits + 3) / 4 }

// Format converts rows of one shape. It holds scratch space, so each goroutine needs its own.
type Format struct {
	length int
	blocks []block
	moves  [2][]move // for the inputs, and for the outputs
	number []uint64  // a word for each block

	frames  [2][group]pins.Frame // of the rows that Parse has yet to store
	waiting int
	words   [][group]uint64 // those of one side, word by word
}

// group is how many rows Parse stores at once, so that they share the reading of each move.
const group = 8

// block describes 16 characters as two words, each with its first in the low byte.
type block struct {
	blank  [2]uint64     // the text if every pin is zero
	unused [2]uint64     // of the digits in those bytes, the bits that no pin has
	number [group]uint64 // in each row that waits
}

const blockBytes = 16

// move carries bits between a word of the number and a word of a frame.
type move struct {
	mask     uint64 // in the frame's word
	number   uint32
	frame    uint16
	rotation uint8 // from the number's word to the frame's
}

// New returns the format of rows with these cells.
func New(cells []Cell) *Format {
	var blank []byte
	for _, c := range cells {
		blank = append(append(blank, c.Before...), strings.Repeat("0", Digits(c.Bits))...)
	}
	words := (len(blank) + blockBytes - 1) / blockBytes
	f := &Format{blocks: make([]block, words), number: make([]uint64, words)}
	for _, c := range cells {
		f.length += len(c.Before) + Digits(c.Bits)
		f.place(c)
	}
	blank = append(blank, make([]byte, blockBytes)...)
	for i := range f.blocks {
		for half := range 2 {
			b := &f.blocks[i]
			b.blank[half] = binary.LittleEndian.Uint64(blank[blockBytes*i+8*half:])
			b.unused[half] = ^spread(uint32(f.number[i] >> (32 * (1 - half))))
		}
	}
	return f
}

// place adds the moves of the cell that ends the row so far, and sets its bits in the number.
func (f *Format) place(c Cell) {
	moves := &f.moves[0]
	if c.Output {
		moves = &f.moves[1]
	}
	for done := 0; done < c.Bits; {
		fromTop, to := 4*f.length-1-done, c.At+done
		word, from := fromTop/64, 63-fromTop%64
		n := min(c.Bits-done, 64-from, 64-to%64)
		ones := ^uint64(0) >> (64 - n)
		*moves = append(*moves, move{ones << (to % 64), uint32(word), uint16(to / 64), uint8(to - from)})
		f.number[word] |= ones << from
		done += n
	}
}

// Append appends a cycle's row.
func (f *Format) Append(text []byte, inputs, outputs pins.Frame) []byte {
	clear(f.number)
	collect(f.number, inputs, f.moves[0])
	collect(f.number, outputs, f.moves[1])
	text = slices.Grow(text, blockBytes*len(f.blocks))
	format(blocksOf(text[len(text):cap(text)]), f.number, f.blocks)
	return text[:len(text)+f.length]
}

// Parse reads a row, if it is exactly what Append would write. The frames are filled by the
// next Flush at the latest.
func (f *Format) Parse(text []byte, inputs, outputs pins.Frame) (ok bool) {
	if len(text) != f.length {
		return false
	}
	var rest [1][blockBytes]byte
	whole, row := len(text)/blockBytes, f.waiting%group
	copy(rest[0][:], text[blockBytes*whole:])
	if convert(f.blocks[:whole], blocksOf(text), row)|convert(f.blocks[whole:], rest[:], row) != 0 {
		return false
	}
	f.frames[0][row], f.frames[1][row] = inputs, outputs
	f.waiting++
	if f.waiting == group {
		f.Flush()
	}
	return true
}

// Flush fills the frames of all the rows that were parsed.
func (f *Format) Flush() {
	for side := 0; side < 2 && f.waiting > 0; side++ {
		f.words = append(f.words[:0], make([][group]uint64, len(f.frames[side][0]))...)
		scatter(f.words, f.blocks, f.moves[side])
		for row, frame := range f.frames[side][:f.waiting] {
			extract(frame, f.words, row)
		}
	}
	f.waiting = 0
}

// blocksOf returns the whole blocks of a text, without copying.
func blocksOf(text []byte) [][blockBytes]byte {
	return unsafe.Slice((*[blockBytes]byte)(unsafe.Pointer(unsafe.SliceData(text))), len(text)/blockBytes)
}
