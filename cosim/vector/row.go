package vector

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/internal/hexword"
)

// rowFormat converts between frames and the text that follows a row's cycle
// number. That text has the same shape in every row, so it is converted whole, as
// one long hex number in which each separator is a zero digit. The pins' bits are
// then moved between that number and the frames.
type rowFormat struct {
	spec     *pins.Spec
	template []byte    // the row in which every pin is zero
	blocks   []block   // the last 16 characters first
	moves    [2][]move // for the inputs, and for the outputs

	number []uint64 // a word per block
	padded []byte   // the row, with zeros before it up to whole blocks
}

// block describes 16 characters as two words, each with its first character in the top byte.
type block [2]struct {
	used       uint64 // the bits of each digit that a pin has
	separators uint64 // turns '0' into the separator, where there is one
}

// move carries bits between a word of the number and a word of a frame. Moves are
// in the order of the frame's bits, so a word is whole after the last of its own.
type move struct {
	mask     uint64 // in the frame's word
	number   uint32
	frame    uint16
	rotation uint8 // from the number's word to the frame's
	carry    int8  // all ones if the move before filled part of the same word
}

func hexDigits(p *pins.Pin) int { return (p.Bits + 3) / 4 }

// eachValue visits a row's values in order, with the text that comes before each.
func eachValue(spec *pins.Spec, visit func(side int, p *pins.Pin, element int, before string)) {
	before := " "
	for side, bus := range []pins.Bus{spec.Inputs, spec.Outputs} {
		for i := range bus {
			for element := range bus[i].Count {
				visit(side, &bus[i], element, before)
				before = ","
			}
			before = " "
		}
		before = " | "
	}
}

func newRowFormat(spec *pins.Spec) *rowFormat {
	f := &rowFormat{spec: spec}
	var ends []int
	eachValue(spec, func(_ int, p *pins.Pin, _ int, before string) {
		f.template = append(append(f.template, before...), bytes.Repeat([]byte{'0'}, hexDigits(p))...)
		ends = append(ends, len(f.template))
	})
	words := (len(f.template) + 15) / 16
	f.blocks, f.number, f.padded = make([]block, words), make([]uint64, words), bytes.Repeat([]byte{'0'}, 16*words)
	eachValue(spec, func(side int, p *pins.Pin, element int, _ string) {
		from, to := 4*(len(f.template)-ends[0]), p.At(element)
		for left := p.Bits; left > 0; {
			n := min(left, 64-from%64, 64-to%64)
			ones := ^uint64(0) >> (64 - n)
			f.moves[side] = append(f.moves[side], move{ones << (to % 64), uint32(from / 64), uint16(to / 64), uint8(to - from), -int8(min(to%64, 1))})
			f.number[from/64] |= ones << (from % 64)
			left, from, to = left-n, from+n, to+n
		}
		ends = ends[1:]
	})
	f.pad(f.template)
	for i := range f.blocks {
		text, b := f.padded[len(f.padded)-16*(i+1):], &f.blocks[i]
		for half := range b {
			b[half].used = hexword.Spread(f.number[i] >> (32 * (1 - half)))
			b[half].separators = binary.BigEndian.Uint64(text[8*half:]) ^ '0'*hexword.EachByte
		}
	}
	return f
}

func (f *rowFormat) pad(text []byte) { copy(f.padded[len(f.padded)-len(text):], text) }

// append appends a cycle's values to a row.
func (f *rowFormat) append(row []byte, inputs, outputs pins.Frame) []byte {
	number, text := f.number, f.padded
	clear(number)
	for side, frame := range [2]pins.Frame{inputs, outputs} {
		for _, m := range f.moves[side] {
			number[m.number] |= bits.RotateLeft64(frame[m.frame]&m.mask, -int(m.rotation))
		}
	}
	for i, word := range number {
		b, to := &f.blocks[i], (*[16]byte)(text[len(text)-16*(i+1):])
		binary.BigEndian.PutUint64(to[:], hexword.Spell(hexword.Spread(word>>32))^b[0].separators)
		binary.BigEndian.PutUint64(to[8:], hexword.Spell(hexword.Spread(word))^b[1].separators)
	}
	return append(row, text[len(text)-len(f.template):]...)
}

// parse reads a row's values into frames.
func (f *rowFormat) parse(text []byte, inputs, outputs pins.Frame) error {
	if !f.convert(text) {
		tidied, err := f.tidy(text)
		if err != nil {
			return err
		}
		f.convert(tidied)
	}
	scatter(inputs, f.number, f.moves[0])
	scatter(outputs, f.number, f.moves[1])
	return nil
}

// Inlined, its loop would lose registers to its caller.
//
//go:noinline
func scatter(frame pins.Frame, number []uint64, moves []move) {
	var word uint64
	for i := range moves {
		m := &moves[i]
		word = word&uint64(m.carry) | bits.RotateLeft64(number[m.number], int(m.rotation))&m.mask
		frame[m.frame] = word
	}
}

// convert fills number, and tells whether the text is exactly what append would write.
func (f *rowFormat) convert(text []byte) bool {
	if len(text) != len(f.template) {
		return false
	}
	f.pad(text)
	var wrong uint64
	rest, number := f.padded, f.number[:len(f.blocks)]
	for i := len(number) - 1; i >= 0 && len(rest) >= 16; i, rest = i-1, rest[16:] {
		b := &f.blocks[i]
		high, low := binary.BigEndian.Uint64(rest), binary.BigEndian.Uint64(rest[8:])
		highDigits, lowDigits := hexword.Values(high)&b[0].used, hexword.Values(low)&b[1].used
		wrong |= (hexword.Spell(highDigits) ^ b[0].separators ^ high) | (hexword.Spell(lowDigits) ^ b[1].separators ^ low)
		number[i] = hexword.Gather(highDigits, lowDigits)
	}
	return wrong == 0
}

// tidy rewrites a row that is spaced or capitalised in another way, or says what is wrong with it.
func (f *rowFormat) tidy(text []byte) (tidied []byte, err error) {
	values := bytes.FieldsFunc(bytes.ToLower(text), func(r rune) bool { return slices.Contains([]rune(" \t,;|"), r) })
	eachValue(f.spec, func(_ int, p *pins.Pin, element int, before string) {
		if err != nil {
			return
		} else if len(values) == 0 {
			err = fmt.Errorf("the row ends before %s: it is truncated", p.ElementName(element))
		} else if problem := valueProblem(p, values[0]); problem != "" {
			err = fmt.Errorf("%s is %.140q, which %s", p.ElementName(element), values[0], problem)
		} else {
			tidied, values = append(append(tidied, before...), values[0]...), values[1:]
		}
	})
	if err == nil && len(values) > 0 {
		err = fmt.Errorf("%.20q follows the last pin", values[0])
	}
	return tidied, err
}

func valueProblem(p *pins.Pin, value []byte) string {
	digits := bytes.TrimLeft(value, "0")
	switch {
	case len(bytes.Trim(value, "0123456789abcdef")) > 0:
		return "is not a hex number"
	case len(digits) > 0 && 4*(len(digits)-1)+bits.Len64(hexword.Values(uint64(digits[0]))) > p.Bits:
		return fmt.Sprintf("is too wide for its %d bits", p.Bits)
	case len(value) != hexDigits(p):
		return fmt.Sprintf("should have %d digits: it is truncated or altered", hexDigits(p))
	}
	return ""
}
