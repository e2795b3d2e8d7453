package hexrow

import (
	"bytes"
	"slices"
	"testing"

	"hwsim/cosim/pins"
)

// Whatever byte stands anywhere in a row, the row is taken only if it is spelt as Append spells it.
func TestOnlyTheExactSpellingIsParsed(t *testing.T) {
	f := New([]Cell{{" ", false, 0, 1}, {",", false, 1, 70}, {" | ", true, 0, 7}})
	rows := []string{" 0,000000000000000000 | 00", " 1,3f9a0123456789abcf | 7f", " 1,3fffffffffffffffff | 7a"}
	for _, row := range rows {
		for at := range row {
			for character := range 256 {
				text := []byte(row)
				text[at] = byte(character)
				highest := " 1,3fffffffffffffffff | 7f"[at]
				holdsDigit := highest != ' ' && highest != ',' && highest != '|'
				isDigit := slices.Contains([]byte("0123456789abcdef"), text[at])
				want := text[at] == highest || holdsDigit && isDigit && text[at] < highest

				in, out := make(pins.Frame, 3), make(pins.Frame, 2)
				got := f.Parse(text, in, out)
				f.Flush()
				if got != want || got && !bytes.Equal(f.Append(nil, in, out), text) {
					t.Fatalf("%q: parsed %t as %x and %x, want %t", text, got, in, out, want)
				}
			}
		}
	}
}
