// Package literal reads the values that users type for pins.
package literal

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

var (
	verilog = regexp.MustCompile(`^(?i)(\d*)'(s?)([bodh])([\da-f][\da-f_]*)$`)
	plain   = regexp.MustCompile(`^(?:0([xb])([\da-f][\da-f_]*)|(-?(?:0|[1-9][\d_]*))(?:[.,]00?)?)$`)
	bases   = map[string]int{"b": 2, "o": 8, "d": 10, "h": 16, "x": 16, "": 10}
	words   = map[string]string{"true": "1", "false": "0", "'0": "0", "'1": "-1"}
)

// IsVerilog tells whether a text is a number such as 8'hff.
func IsVerilog(text string) bool { return verilog.MatchString(text) }

// Parse reads a value of that many bits: 255, 0xff, 0b1010, 8'hff, true or false. As in
// Verilog, -1 and '1 set every bit. It refuses 0101, which may have been meant as binary.
func Parse(text string, bits int) (*big.Int, error) {
	lower := strings.ToLower(strings.TrimSpace(text))
	if other, ok := words[lower]; ok {
		lower = other
	}
	var base, digits string
	size, signed := 0, false
	if m := verilog.FindStringSubmatch(lower); m != nil {
		size, _ = strconv.Atoi(m[1]) // it may have none
		signed, base, digits = m[2] != "", m[3], m[4]
	} else if m := plain.FindStringSubmatch(lower); m != nil {
		base, digits = m[1], m[2]+m[3]
	}
	const most = 1 << 20 // digits, far above any pin's
	number, ok := new(big.Int).SetString(strings.ReplaceAll(digits[:min(len(digits), most)], "_", ""), bases[base])
	if !ok || len(digits) > most {
		return nil, fmt.Errorf("want a whole number such as 12, 0xc or 0b1100, not %.40q", text)
	}
	if size > 0 && number.BitLen() > size {
		return nil, fmt.Errorf("%.40s does not fit in its own %d bits", text, size)
	}
	if signed && size > 0 && number.BitLen() == size {
		number.Sub(number, new(big.Int).Lsh(big.NewInt(1), uint(size)))
	}
	if number.BitLen() > bits {
		return nil, fmt.Errorf("%.40s does not fit in %d bits", text, bits)
	}
	if number.Sign() < 0 {
		number.Add(number, new(big.Int).Lsh(big.NewInt(1), uint(bits)))
	}
	return number, nil
}

// Words returns a value that is not negative as that many words, the lowest first.
func Words(value *big.Int, count int) []uint64 {
	words := make([]uint64, count)
	for i := range words {
		words[i] = new(big.Int).Rsh(value, uint(64*i)).Uint64()
	}
	return words
}
