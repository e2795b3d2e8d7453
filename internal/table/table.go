// Package table reads CSV files as people save them. docs/limits.md gives the rules.
package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Column is one that a file may have.
type Column struct {
	Names []string // the most preferred first
	// IsUnit tells what may follow a name, as in "Delay (ns)" or "delay_ns". Nothing may if it is nil.
	IsUnit func(unit string) bool
	// Guarded refuses a file that lacks the column, and has one whose name is much like its first.
	Guarded bool
}

// Read calls visit for each row that is not empty, with a cell for each column that was asked
// for, in that order. The header is the first line that names all that are required.
// An optional column that is missing gives empty cells. It returns the other columns that hold something.
func Read(path string, required, optional []Column, visit func(row []Cell) error) (unread []string, err error) {
	h, err := read(path, &wanted{required: required, optional: optional}, visit)
	return h.passedOver(), err
}

// ReadKnown is Read for a file that may have any of the known columns, and remarks, but no
// others. The header is the first line that names a known one. A row has a cell for each that it names.
func ReadKnown(path string, known, remarks []string, visit func(row []Cell) error) error {
	_, err := read(path, newVocabulary(known, remarks), visit)
	return err
}

func read(path string, columns matcher, visit func(row []Cell) error) (header, error) {
	text, err := open(path)
	if err != nil {
		return header{}, err
	}
	defer text.Close()
	h, err := findHeader(text, columns)
	if err != nil {
		return h, fmt.Errorf("%s:%d: %w", path, h.line, err)
	}
	if h.picks == nil {
		return h, fmt.Errorf("%s: %s", path, columns.lack())
	}
	rows := &rows{header: h, text: text, records: newCSV(text.Reader, h.separator), above: h.line}
	row := make([]Cell, len(h.picks))
	for {
		record, line, err := rows.next()
		if err == io.EOF {
			return h, nil
		}
		if err == nil {
			err = h.check(record)
		}
		if err == nil {
			h.pick(row, record, line)
			err = visit(row)
		}
		if err != nil {
			return h, fmt.Errorf("%s:%d: %w", path, line, err)
		}
	}
}

// newCSV reads no further than each record, since a csv.Reader adds no buffer to one that it is given.
func newCSV(text *bufio.Reader, separator rune) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return r
}

// rows is the part of a file below its header.
type rows struct {
	header
	text    *text
	records *csv.Reader
	above   int // lines that records has not counted
}

// next passes over remarks, empty rows, and the header if it comes again, as in files that were joined.
func (r *rows) next() (record []string, line int, err error) {
	for {
		r.text.allowRow()
		if r.text.atRemark() {
			r.above++
			if _, err := r.text.line(); err != nil {
				return nil, r.above, err
			}
			continue
		}
		start := r.records.InputOffset()
		record, err = r.records.Read()
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			line, err = syntax.StartLine, explain(syntax)
		} else if err == nil {
			line, _ = r.records.FieldPos(0)
		}
		if r.records.InputOffset()-start > maxRowBytes {
			err = errLongRow
		}
		if err != nil || slices.ContainsFunc(record, filled) && !isRemark(record[0]) && !slices.Equal(record, r.spelled) {
			return record, r.above + line, err
		}
	}
}

func explain(syntax *csv.ParseError) error {
	if errors.Is(syntax.Err, csv.ErrQuote) && syntax.Line > syntax.StartLine {
		return errOpenQuote
	}
	return syntax.Err
}

func filled(cell string) bool { return strings.TrimSpace(cell) != "" }

// isRemark takes the start of a row. A spreadsheet's #N/A is no remark.
func isRemark(start string) bool { return start == "#" || strings.HasPrefix(start, "# ") }
