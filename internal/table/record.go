package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

var errOpenQuote = errors.New(`a quote opens here, and swallows the rows below; close it, or take it out`)

// check refuses a record whose values may have slipped into other columns, or that has taken in other rows.
func (h *header) check(record []string) error {
	if len(record) > len(h.spelled) && (slices.ContainsFunc(record[len(h.spelled):], filled) || h.mayBeCut(record)) {
		err := fmt.Errorf("the row has %d values, and the header names %d", len(record), len(h.spelled))
		if h.separator == ',' {
			err = fmt.Errorf("%w; write numbers without commas, and text that has one in quotes", err)
		}
		return err
	}
	for _, place := range h.unnamed {
		if place < len(record) && filled(record[place]) {
			return errUnnamed(record, place)
		}
	}
	// A separator at the end of the header makes no room for a number.
	for place := len(h.spelled) - 1; !filled(h.spelled[place]); place-- {
		if place < len(record) && beginsWithDigit(record[place]) {
			return errUnnamed(record, place)
		}
	}
	if slices.ContainsFunc(record, h.holdsRows) {
		return errOpenQuote
	}
	return nil
}

func errUnnamed(record []string, place int) error {
	return fmt.Errorf("%.40q is in column %d, which has no name", record[place], place+1)
}

// mayBeCut tells whether a comma in a number, as in 1,000, may have pushed an empty value past the header's end.
func (h *header) mayBeCut(record []string) bool {
	endsInValue := slices.ContainsFunc(h.picks, func(p pick) bool { return p.required && p.place == len(h.spelled)-1 })
	if h.separator != ',' || endsInValue {
		return false
	}
	for i, cell := range record[1:] {
		if beginsWithDigit(record[i]) && beginsWithDigit(cell) {
			return true
		}
	}
	return false
}

func beginsWithDigit(cell string) bool { return cell != "" && unicode.IsDigit(rune(cell[0])) }

// holdsRows tells a quote that reaches into other rows from a remark of several lines.
func (h *header) holdsRows(cell string) bool {
	if !strings.Contains(cell, "\n") {
		return false
	}
	separator := string(h.separator)
	if strings.Count(cell, separator) >= len(h.spelled)-1 {
		return true
	}
	for line := range strings.Lines(cell) {
		if h.fits(strings.Split(line, separator)) {
			return true
		}
	}
	return false
}
