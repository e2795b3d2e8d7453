package hexrow

// These convert eight digits at a time, in the bytes of a word. The first is in the top byte.

const eachByte = 0x0101010101010101

// spread puts each digit of a value in a byte of its own.
func spread(value uint32) uint64 {
	x := uint64(value)
	x = (x | x<<16) & 0x0000ffff0000ffff
	x = (x | x<<8) & 0x00ff00ff00ff00ff
	return (x | x<<4) & (0x0f * eachByte)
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

// values is the reverse of spell. Other characters give arbitrary values.
func values(text uint64) uint64 { return text&(0x0f*eachByte) + 9*(text>>6&eachByte) }

// spellings holds, for each byte of a value, how its two characters differ from zeros.
type spellings [4][256]uint64

var spelt = func() (table spellings) {
	for place := range table {
		for value := range table[place] {
			table[place][value] = spell(spread(uint32(value)<<(8*place))) ^ '0'*eachByte
		}
	}
	return table
}()

// of returns how a value's characters differ from zeros.
func (s *spellings) of(value uint32) uint64 {
	return s[0][uint8(value)] ^ s[1][uint8(value>>8)] ^ s[2][uint8(value>>16)] ^ s[3][value>>24]
}
