package vector

// Rows are most of the work of checking a file, so digits are converted eight at
// a time, in the bytes of one word. The first digit is the top byte.

const eachByte = 0x0101010101010101

// spell turns a digit value in each byte into its character.
func spell(digits uint64) uint64 {
	letters := (digits + 6*eachByte) >> 4 & eachByte
	return digits + '0'*eachByte + letters*('a'-'0'-10)
}

// encodeHex returns the eight characters of a 32-bit value.
func encodeHex(value uint64) uint64 {
	value = (value | value<<16) & 0x0000ffff0000ffff
	value = (value | value<<8) & 0x00ff00ff00ff00ff
	return spell((value | value<<4) & (0x0f * eachByte))
}

// digitValues returns the value of each character of either case, and a word
// that is not zero in the bytes that are no hex digit.
func digitValues(text uint64) (digits, wrong uint64) {
	letters := text >> 6 & eachByte
	digits = (text&(0x0f*eachByte) + 9*letters) & (0x0f * eachByte)
	return digits, spell(digits) ^ (text | letters<<5)
}

// packDigits joins a digit value in each byte into a 32-bit value.
func packDigits(digits uint64) uint64 {
	digits = (digits | digits>>4) & 0x00ff00ff00ff00ff
	digits = (digits | digits>>8) & 0x0000ffff0000ffff
	return (digits | digits>>16) & 0xffffffff
}
