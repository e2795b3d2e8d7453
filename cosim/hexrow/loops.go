package hexrow

import (
	"encoding/binary"
	"math/bits"

	"hwsim/cosim/pins"
)

// These loops take most of the time. Inlined, each would lose registers to its caller.

// collect moves a frame's bits into a row's number.
//
//go:noinline
func collect(number []uint64, frame pins.Frame, moves []move) {
	for i := range moves {
		m := &moves[i]
		number[m.number] |= bits.RotateLeft64(frame[m.frame]&m.mask, -int(m.rotation))
	}
}

// scatter does the reverse for a whole group of rows, spelt out because Go unrolls no loop.
//
//go:noinline
func scatter(words [][group]uint64, blocks []block, moves []move) {
	for i := range moves {
		m := &moves[i]
		to, from, turn, mask := &words[m.frame], &blocks[m.number].number, int(m.rotation), m.mask
		to[0] |= bits.RotateLeft64(from[0], turn) & mask
		to[1] |= bits.RotateLeft64(from[1], turn) & mask
		to[2] |= bits.RotateLeft64(from[2], turn) & mask
		to[3] |= bits.RotateLeft64(from[3], turn) & mask
		to[4] |= bits.RotateLeft64(from[4], turn) & mask
		to[5] |= bits.RotateLeft64(from[5], turn) & mask
		to[6] |= bits.RotateLeft64(from[6], turn) & mask
		to[7] |= bits.RotateLeft64(from[7], turn) & mask
	}
}

// extract copies out one row's frame.
//
//go:noinline
func extract(frame pins.Frame, words [][group]uint64, row int) {
	words, row = words[:len(frame)], row&(group-1)
	for i := range frame {
		frame[i] = words[i][row]
	}
}

// format spells a row's number.
//
//go:noinline
func format(text [][blockBytes]byte, number []uint64, blocks []block) {
	text, blocks = text[:len(number)], blocks[:len(number)]
	for i, word := range number {
		binary.LittleEndian.PutUint64(text[i][:], spelt.of(uint32(word>>32))^blocks[i].blank[0])
		binary.LittleEndian.PutUint64(text[i][8:], spelt.of(uint32(word))^blocks[i].blank[1])
	}
}

// spellings holds, for each byte of a value, how its two characters differ from zeros.
type spellings [4][256]uint64

var spelt = func() (table spellings) {
	const digits = "0123456789abcdef"
	for place := range table {
		for value := range table[place] {
			table[place][value] = (uint64(digits[value>>4]^'0') | uint64(digits[value&15]^'0')<<8) << (16 * (3 - place))
		}
	}
	return table
}()

func (s *spellings) of(value uint32) uint64 {
	return s[0][uint8(value)] ^ s[1][uint8(value>>8)] ^ s[2][uint8(value>>16)] ^ s[3][value>>24]
}

// spread puts each digit of a value in a byte of its own, the first in the lowest.
func spread(value uint32) (digits uint64) {
	for range 8 {
		digits, value = digits<<8|uint64(value&15), value>>4
	}
	return digits
}

// As variables, these spare the loop from making each constant anew.
var (
	lowBits, sixes, sixteens uint64 = 0x0101010101010101, 0x0606060606060606, 0x1010101010101010
	evenBytes, evenPairs     uint64 = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff
	join                            = [3]uint64{1 | 1<<12, 1 | 1<<24, 1 | 1<<48}
)

// convert fills in a row's number, eight digits at a time. It returns zero if the text is sound.
//
//go:noinline
func convert(blocks []block, text [][blockBytes]byte, row int) (wrong uint64) {
	text = text[:len(blocks)]
	for i := range blocks {
		b := &blocks[i]
		high, misspelt := digitsOf(binary.LittleEndian.Uint64(text[i][:]) ^ b.blank[0])
		wrong |= (high | misspelt) & b.unused[0]
		b.number[row&(group-1)] = gather(high) << 32
		low, misspelt := digitsOf(binary.LittleEndian.Uint64(text[i][8:]) ^ b.blank[1])
		wrong |= (low | misspelt) & b.unused[1]
		b.number[row&(group-1)] |= gather(low)
	}
	return wrong
}

// digitsOf takes how eight characters differ from a blank row's. If a character is no hex digit,
// its byte is above 15 in one of the results.
func digitsOf(text uint64) (digits, misspelt uint64) {
	letters := text >> 6 & lowBits
	digits = text - letters*(('a'^'0')-10)
	return digits, (digits+sixes)&sixteens ^ letters<<4
}

// gather is the reverse of spread. Each multiplication joins neighbouring groups of digits into one.
func gather(digits uint64) uint64 {
	pairs := digits * join[0] >> 8 & evenBytes
	return pairs * join[1] >> 16 & evenPairs * join[2] >> 32
}
