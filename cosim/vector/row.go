package vector

import (
	"bytes"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"hwsim/cosim/hexrow"
	"hwsim/cosim/pins"
)

// rowFormat converts between frames and the text that follows a row's cycle number.
type rowFormat struct {
	*hexrow.Format
	spec *pins.Spec
}

func hexDigits(p *pins.Pin) int { return hexrow.Digits(p.Bits) }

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
	var cells []hexrow.Cell
	eachValue(spec, func(side int, p *pins.Pin, element int, before string) {
		cells = append(cells, hexrow.Cell{Before: before, Output: side == 1, At: p.At(element), Bits: p.Bits})
	})
	return &rowFormat{hexrow.New(cells), spec}
}

// parse reads a row's values into frames. They are complete only after the next Flush.
func (f *rowFormat) parse(text []byte, inputs, outputs pins.Frame) error {
	if f.Parse(text, inputs, outputs) {
		return nil
	}
	tidied, err := f.tidy(text)
	if err == nil {
		f.Parse(tidied, inputs, outputs)
	}
	return err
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
			tidied = append(append(tidied, before...), values[0]...)
			values = values[1:]
		}
	})
	if err == nil && len(values) > 0 {
		err = fmt.Errorf("%.20q follows the last pin", values[0])
	}
	return tidied, err
}

func valueProblem(p *pins.Pin, value []byte) string {
	const hex = "0123456789abcdef"
	digits := bytes.TrimLeft(value, "0")
	switch {
	case len(bytes.Trim(value, hex)) > 0:
		return "is not a hex number"
	case len(digits) > 0 && 4*(len(digits)-1)+bits.Len(uint(strings.IndexByte(hex, digits[0]))) > p.Bits:
		return fmt.Sprintf("is too wide for its %d bits", p.Bits)
	case len(value) != hexDigits(p):
		return fmt.Sprintf("should have %d digits: it is truncated or altered", hexDigits(p))
	}
	return ""
}
