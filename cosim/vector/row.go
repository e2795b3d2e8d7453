package vector

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"hwsim/cosim/pins"
)

// column says how one pin is written in a row. An element's digits come in
// groups of eight, after a leading group of one to eight.
type column struct {
	pins.Pin
	valid      int // the word that holds its valid bits, or -1 if it is always written
	groups     int // after the leading one
	leadBits   int
	leadDigits int
}

// newColumns lays out a bus. Inputs are always written, garbage included.
func newColumns(bus pins.Bus, outputs bool) (columns []column) {
	for _, p := range bus {
		c := column{Pin: p, valid: -1, groups: (p.Bits - 1) / 32}
		c.leadBits = p.Bits - 32*c.groups
		c.leadDigits = (c.leadBits + 3) / 4
		if outputs && p.When != "" {
			c.valid = bus.Find(p.When).Word
		}
		columns = append(columns, c)
	}
	return columns
}

func (c *column) written(f pins.Frame) uint64 {
	if c.valid < 0 {
		return ^uint64(0)
	}
	return f[c.valid]
}

// appendValues appends a frame's part of a row.
func appendValues(row []byte, columns []column, f pins.Frame) []byte {
	for i := range columns {
		c := &columns[i]
		written, separator := c.written(f), byte(' ')
		for element := range c.Count {
			row, separator = append(row, separator), ','
			if written>>(element&63)&1 == 0 {
				row = append(row, '-')
				continue
			}
			at := c.At(element) + 32*c.groups
			lead := encodeHex(f.Get(at, c.leadBits)) << ((64 - 8*c.leadDigits) & 63)
			row = binary.BigEndian.AppendUint64(row, lead)[:len(row)+c.leadDigits]
			for range c.groups {
				at -= 32
				row = binary.BigEndian.AppendUint64(row, encodeHex(f.Get(at, 32)))
			}
		}
	}
	return row
}

var isSeparator = [256]bool{' ': true, '\t': true, ',': true, ';': true, '|': true}

// rowPadding follows a row in memory, so that a word can be loaded at any place in it.
const rowPadding = "\n\n\n\n\n\n\n\n\n"

// parseValues reads a frame's part of a padded row into a zero frame. It starts
// at a separator, and returns the position after the last value.
func parseValues(row []byte, next int, columns []column, f pins.Frame) (int, error) {
	for i := range columns {
		c := &columns[i]
		written, unused := c.written(f), (64-8*c.leadDigits)&63
		for element := range c.Count {
			for isSeparator[row[next]] {
				next++
			}
			start := next
			var wrong uint64
			if written>>(element&63)&1 == 0 {
				wrong, next = uint64(row[next]^'-'), next+1
			} else {
				at := c.At(element) + 32*c.groups
				digits, strange := digitValues(binary.BigEndian.Uint64(row[next:]))
				lead := packDigits(digits >> unused)
				wrong, next = strange>>unused|lead>>(c.leadBits&63), next+c.leadDigits
				f.Or(at, lead)
				for groups := c.groups; groups > 0 && wrong == 0; groups-- {
					digits, wrong = digitValues(binary.BigEndian.Uint64(row[next:]))
					at, next = at-32, next+8
					f.Or(at, packDigits(digits))
				}
			}
			if wrong != 0 || !isSeparator[row[next]] && row[next] != '\n' {
				return 0, c.explain(row[start:], element, written>>(element&63)&1 != 0)
			}
		}
	}
	return next, nil
}

// explain says what is wrong with the value at the start of text.
func (c *column) explain(text []byte, element int, written bool) error {
	value := text[:bytes.IndexFunc(text, func(r rune) bool { return r == '\n' || r < 256 && isSeparator[r] })]
	name, digits := c.ElementName(element), c.leadDigits+8*c.groups
	switch {
	case len(value) == 0:
		return fmt.Errorf("the row ends before %s: it is truncated", name)
	case !written:
		return fmt.Errorf("%s is %.40q, but must be - while %s is low", name, value, c.When)
	case len(bytes.Trim(value, "0123456789abcdefABCDEF")) > 0:
		return fmt.Errorf("%s is %.40q, which is not a hex number", name, value)
	case len(value) < digits || len(value) > digits && value[0] == '0':
		return fmt.Errorf("%s is %.40q, but must have %d hex digits", name, value, digits)
	}
	return fmt.Errorf("%s is %.140q, which is too wide for its %d bits", name, value, c.Bits)
}
