package hexrow

import (
	"encoding/binary"
	"math/bits"

	"hwsim/cosim/pins"
)

// These loops take most of the time. Inlined, each would lose registers to its caller.

//go:noinline
func collect(number []uint64, frame pins.Frame, moves []move) {
	for i := range moves {
		m := &moves[i]
		number[m.number] |= bits.RotateLeft64(frame[m.frame]&m.mask, -int(m.rotation))
	}
}

// scatter stores the first frame last, so that it may stand in for missing ones.
//
//go:noinline
func scatter(frames *[group]pins.Frame, numbers [][group]uint64, moves []move) {
	var a, b, c, d uint64
	for i := range moves {
		m := &moves[i]
		from, turn := &numbers[m.number], int(m.rotation)
		a, b = a|bits.RotateLeft64(from[0], turn)&m.mask, b|bits.RotateLeft64(from[1], turn)&m.mask
		c, d = c|bits.RotateLeft64(from[2], turn)&m.mask, d|bits.RotateLeft64(from[3], turn)&m.mask
		if word := m.frame; m.last {
			frames[3][word], frames[2][word], frames[1][word], frames[0][word] = d, c, b, a
			a, b, c, d = 0, 0, 0, 0
		}
	}
}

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

// words holds constants as variables, which the processor can use straight from memory.
var words = struct{ ones, sixes, evenBytes, evenPairs, join uint64 }{
	0x0101010101010101, 0x0606060606060606, 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 1 | 1<<48,
}

// convert fills a row of the numbers, eight digits at a time. It returns zero if the text is sound.
//
//go:noinline
func convert(row int, numbers [][group]uint64, text [][blockBytes]byte, blocks []block) (wrong uint64) {
	var misspelt uint64
	text, blocks = text[:len(numbers)], blocks[:len(numbers)]
	for i := range numbers {
		high, notHigh := digitsOf(binary.LittleEndian.Uint64(text[i][:]) ^ blocks[i].blank[0])
		wrong, misspelt, high = wrong|high&blocks[i].unused[0], misspelt|notHigh, gather(high)
		low, notLow := digitsOf(binary.LittleEndian.Uint64(text[i][8:]) ^ blocks[i].blank[1])
		wrong, misspelt, low = wrong|low&blocks[i].unused[1], misspelt|notLow, gather(low)
		numbers[i][row&(group-1)] = high<<32 | low
	}
	return wrong | misspelt&words.ones
}

// digitsOf takes how characters differ from zeros. One that is no digit gives a byte above
// 15, or sets bit 0 of its byte in misspelt.
func digitsOf(text uint64) (digits, misspelt uint64) {
	letters := text >> 6 & words.ones
	digits = text - letters*(('a'^'0')-10)
	return digits, (digits+words.sixes)>>4 ^ letters
}

// gather is the reverse of spread. Each product sets a number beside the one that follows it.
func gather(digits uint64) uint64 {
	pairs := digits * (1 | 1<<12) >> 8 & words.evenBytes
	return pairs * (1 | 1<<24) >> 16 & words.evenPairs * words.join >> 32
}
