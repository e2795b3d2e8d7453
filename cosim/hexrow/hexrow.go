// Package hexrow converts between frames and rows of hex numbers, which is much of the
// work of reading, writing and exporting vectors. Such text has the same shape in every
// row, so it is converted whole, as one long number in which every other character is a
// zero digit. The pins' bits are then moved between that number and the frames.
package hexrow

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"hwsim/cosim/pins"
)

// Cell is a number in a row, with leading zeros.
type Cell struct {
	Before   string // the text that precedes it
	Output   bool   // it is in the frame of outputs, not of inputs
	At, Bits int
}

// Digits returns how many hold that many bits.
func Digits(bits int) int { return (bits + 3) / 4 }

// Format converts one row at a time.
type Format struct {
	length int
	blocks []block
	number []uint64  // a word for each block
	moves  [2][]move // for the inputs, and for the outputs
}

// block describes 16 characters, as two words.
type block [2]struct {
	used  uint64 // the bits of each digit that a pin has
	blank uint64 // the text if every pin is zero
}

const blockBytes = 16

// move carries bits between a word of the number and a word of a frame. Moves are
// in the order of the frame's bits, so a word is whole after the last of its own.
type move struct {
	mask     uint64 // in the frame's word
	number   uint32
	frame    uint16
	rotation uint8 // from the number's word to the frame's
	carry    int8  // all ones if the move before filled part of the same word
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
			b := &f.blocks[i][half]
			b.used, b.blank = spread(uint32(f.number[i]>>(32*(1-half)))), binary.BigEndian.Uint64(blank[blockBytes*i+8*half:])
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
		*moves = append(*moves, move{ones << (to % 64), uint32(word), uint16(to / 64), uint8(to - from), -int8(min(to%64, 1))})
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
	format(text[len(text):cap(text)], f.number, f.blocks)
	return text[:len(text)+f.length]
}

// Parse reads a row, if it is exactly what Append would write. The cells must be
// all the elements of the pins, in order.
func (f *Format) Parse(text []byte, inputs, outputs pins.Frame) (ok bool) {
	if len(text) != f.length {
		return false
	}
	var rest [blockBytes]byte
	whole := len(text) / blockBytes
	copy(rest[:], text[blockBytes*whole:])
	if convert(f.number[:whole], text, f.blocks)|convert(f.number[whole:], rest[:], f.blocks[whole:]) != 0 {
		return false
	}
	scatter(inputs, f.number, f.moves[0])
	scatter(outputs, f.number, f.moves[1])
	return true
}

// Inlined, each of these loops would lose registers to its caller.

//go:noinline
func collect(number []uint64, frame pins.Frame, moves []move) {
	for i := range moves {
		m := &moves[i]
		number[m.number] |= bits.RotateLeft64(frame[m.frame]&m.mask, -int(m.rotation))
	}
}

//go:noinline
func scatter(frame pins.Frame, number []uint64, moves []move) {
	var word uint64
	for i := range moves {
		m := &moves[i]
		word = word&uint64(m.carry) | bits.RotateLeft64(number[m.number], int(m.rotation))&m.mask
		frame[m.frame] = word
	}
}

//go:noinline
func format(text []byte, number []uint64, blocks []block) {
	blocks = blocks[:len(number)]
	for i, word := range number {
		b, to := &blocks[i], text[blockBytes*i:blockBytes*(i+1)]
		binary.BigEndian.PutUint64(to, spelt.of(uint32(word>>32))^b[0].blank)
		binary.BigEndian.PutUint64(to[8:], spelt.of(uint32(word))^b[1].blank)
	}
}

// convert returns zero if the text is sound.
//
//go:noinline
func convert(number []uint64, text []byte, blocks []block) (wrong uint64) {
	const zeros = '0' * eachByte
	blocks = blocks[:len(number)]
	for i := range number {
		b, from := &blocks[i], text[blockBytes*i:blockBytes*(i+1)]
		high, low := binary.BigEndian.Uint64(from), binary.BigEndian.Uint64(from[8:])
		highDigits, lowDigits := values(high)&b[0].used, values(low)&b[1].used
		wrong |= (spell(highDigits) - zeros + b[0].blank ^ high) | (spell(lowDigits) - zeros + b[1].blank ^ low)
		number[i] = gather(highDigits, lowDigits)
	}
	return wrong
}
