package vector

// Rows are much of the work of checking a file, so hex digits are converted eight
// at a time, in the bytes of one word.

const eachByte = 0x0101010101010101

// spread puts each digit of a word's low half in a byte of its own.
func spread(value uint64) uint64 {
	value &= 0xffffffff
	value = (value | value<<16) & 0x0000ffff0000ffff
	value = (value | value<<8) & 0x00ff00ff00ff00ff
	return (value | value<<4) & (0x0f * eachByte)
}

// gather is the reverse of spread, for both halves of a word.
func gather(high, low uint64) uint64 {
	const evenBytes, evenPairs = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff
	high, low = (high|high>>4)&evenBytes, (low|low>>4)&evenBytes
	high, low = (high|high>>8)&evenPairs, (low|low>>8)&evenPairs
	return (high|high>>16)<<32 | uint64(uint32(low|low>>16))
}

// spell turns the digit in each byte into its character.
func spell(digits uint64) uint64 {
	letters := (digits + 6*eachByte) >> 4 & eachByte
	return digits + '0'*eachByte + letters*('a'-'0'-10)
}

// digitValues is the reverse of spell. Other characters give arbitrary values.
func digitValues(text uint64) uint64 { return text&(0x0f*eachByte) + 9*(text>>6&eachByte) }
