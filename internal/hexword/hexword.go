// Package hexword converts hex digits eight at a time, in the bytes of one word. Such
// text is much of the work of reading, writing and exporting vectors.
package hexword

import "encoding/binary"

// EachByte has a one in every byte.
const EachByte = 0x0101010101010101

// Spread puts each digit of a word's low half in a byte of its own.
func Spread(value uint64) uint64 {
	value &= 0xffffffff
	value = (value | value<<16) & 0x0000ffff0000ffff
	value = (value | value<<8) & 0x00ff00ff00ff00ff
	return (value | value<<4) & (0x0f * EachByte)
}

// Gather is the reverse of Spread, for both halves of a word.
func Gather(high, low uint64) uint64 {
	const evenBytes, evenPairs = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff
	high, low = (high|high>>4)&evenBytes, (low|low>>4)&evenBytes
	high, low = (high|high>>8)&evenPairs, (low|low>>8)&evenPairs
	return (high|high>>16)<<32 | uint64(uint32(low|low>>16))
}

// Spell turns the digit in each byte into its character.
func Spell(digits uint64) uint64 {
	letters := (digits + 6*EachByte) >> 4 & EachByte
	return digits + '0'*EachByte + letters*('a'-'0'-10)
}

// Values is the reverse of Spell. Other characters give arbitrary values.
func Values(text uint64) uint64 { return text&(0x0f*EachByte) + 9*(text>>6&EachByte) }

// Append appends a value's last 1 to 16 digits.
func Append(text []byte, value uint64, digits int) []byte {
	end := len(text) + digits
	value <<= (64 - 4*digits) & 63
	text = binary.BigEndian.AppendUint64(text, Spell(Spread(value>>32)))
	if digits > 8 {
		text = binary.BigEndian.AppendUint64(text, Spell(Spread(value)))
	}
	return text[:end]
}
