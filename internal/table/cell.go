package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"hwsim/internal/quantity"
)

// Cell is a value, without the spaces around it.
type Cell struct {
	Column string // of its names, the one that the file has
	Text   string
	Line   int

	unit         string // that the header gives
	commaDecimal bool   // the file has semicolons, so a point or a comma may mark decimals or thousands
}

// Split returns a cell of the number alone, and its unit: the cell's own, as in "1us", or else
// the column's, as in "Delay (ns)". It is empty if neither has one.
func (c Cell) Split() (number Cell, unit string) {
	if c.Text == "" || c.Text[len(c.Text)-1] <= '9' { // which spares plain numbers the slower reading
		return c, c.unit
	}
	if text, own := quantity.Split(c.Text); own != "" && strings.ContainsAny(text, "0123456789") {
		c.Text = text
		return c, own
	}
	return c, c.unit
}

// Whole reads a whole number, as a spreadsheet may write it.
func (c Cell) Whole(low, high int64) (int64, error) {
	if whole, err := strconv.ParseInt(c.Text, 10, 64); err == nil && low <= whole && whole <= high {
		return whole, nil
	}
	number, err := c.parse("a whole number", true, float64(low), float64(high))
	if err == nil && number != math.Trunc(number) {
		err = fmt.Errorf("%s is %.40q, want a whole number", c.Column, c.Text)
	}
	return int64(number), err
}

// Number reads one that may have a fraction.
func (c Cell) Number(low, high float64) (float64, error) {
	return c.parse("a number", c.commaDecimal, low, high)
}

var grouped = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)

func (c Cell) parse(want string, mayBeGrouped bool, low, high float64) (float64, error) {
	text := c.Text
	if c.commaDecimal {
		text = strings.Replace(text, ",", ".", 1)
	}
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case c.Text == "":
		return 0, fmt.Errorf("%s is missing", c.Column)
	case mayBeGrouped && grouped.MatchString(text):
		const doubt = "%s is %.40q, which may have a separator of thousands; write it without, or with a fourth decimal"
		return 0, fmt.Errorf(doubt, c.Column, c.Text)
	case err != nil || math.IsNaN(number):
		return 0, fmt.Errorf("%s is %.40q, want %s", c.Column, c.Text, want)
	case number < low || number > high:
		return 0, fmt.Errorf("%s is %.40s, want %.0f to %.0f", c.Column, c.Text, low, high)
	}
	return number, nil
}
