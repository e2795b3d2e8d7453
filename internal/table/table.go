// Package table reads CSV files as people save them.
package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"hwsim/internal/suggest"
)

// Limits on a CSV file.
const (
	maxBytes      = 1 << 30
	maxRows       = 20_000_000
	maxTitleLines = 100
)

// Read calls visit for each row of a CSV file that is not empty, with the values of
// the columns that were asked for, in that order. The header is the first line that
// names all required columns, in any order and letter case; it also shows the
// separator. An optional column that is missing reads as "".
func Read(path string, required, optional []string, visit func(row []string) error) error {
	lacks := func(names []string) bool {
		return slices.ContainsFunc(required, func(name string) bool { return !slices.Contains(names, name) })
	}
	isHeader := func(names []string) (bool, error) { return !lacks(names), nil }
	return read(path, slices.Concat(required, optional), "the columns "+strings.Join(required, ", "), isHeader, visit)
}

// ReadKnown is Read for a file that may have any of the known columns, and no others.
// The header is the first line that names one.
func ReadKnown(path string, known []string, visit func(row []string) error) error {
	isHeader := func(names []string) (bool, error) {
		if !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(known, name) }) {
			return false, nil
		}
		for i, name := range names {
			if name != "" && !slices.Contains(known, name) {
				var err error
				if names[i], err = suggest.Find("column", name, known); err != nil {
					return false, err
				}
			}
		}
		return true, nil
	}
	return read(path, known, "a column such as "+strings.Join(known[:min(len(known), 8)], ", "), isHeader, visit)
}

func read(path string, wanted []string, description string, isHeader func(names []string) (bool, error), visit func(row []string) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && (info.Size() > maxBytes || !info.Mode().IsRegular()) {
		return fmt.Errorf("%s: want a plain file of at most %d bytes", path, maxBytes)
	}
	text := bufio.NewReaderSize(transform.NewReader(bufio.NewReaderSize(file, 1<<16), unicode.BOMOverride(transform.Nop)), 1<<16)
	if start, _ := text.Peek(text.Size()); !slices.Contains(start, '\n') { // lines may end in a bare carriage return
		text = bufio.NewReader(transform.NewReader(text, runes.Map(returnToNewline)))
	}
	header, separator, above, err := findHeader(text, isHeader)
	if err != nil {
		return fmt.Errorf("%s:%d: %w", path, above, err)
	} else if header == nil {
		return fmt.Errorf("%s: no header line names %s", path, description)
	}
	places := make([]int, len(wanted))
	for i, name := range wanted {
		if places[i] = slices.Index(header, name); places[i] >= 0 && slices.Contains(header[places[i]+1:], name) {
			return fmt.Errorf("%s:%d: two columns are named %s", path, above, name)
		}
	}
	rows, row := newCSV(text, separator), make([]string, len(wanted))
	for count := 0; ; count++ {
		record, err := rows.Read()
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("%s:%d: %w", path, above+syntax.StartLine, syntax.Err)
		} else if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		filled := func(cell string) bool { return strings.TrimSpace(cell) != "" }
		// A spreadsheet's #N/A is no remark.
		if remark := strings.HasPrefix(record[0], "# ") || record[0] == "#"; remark || !slices.ContainsFunc(record, filled) {
			continue
		}
		for i, place := range places {
			if row[i] = ""; 0 <= place && place < len(record) {
				row[i] = strings.TrimSpace(record[place])
			}
		}
		if count >= maxRows {
			err = fmt.Errorf("the file is past the limit of %d rows", maxRows)
		} else if len(record) > len(header) && slices.ContainsFunc(record[len(header):], filled) {
			err = fmt.Errorf("the row has %d values, and the header names %d", len(record), len(header))
		} else {
			err = visit(row)
		}
		if line, _ := rows.FieldPos(0); err != nil {
			return fmt.Errorf("%s:%d: %w", path, above+line, err)
		}
	}
}

func returnToNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

func newCSV(text io.Reader, separator rune) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return r
}

// findHeader reads up to the header, and returns its names in lower case and its line.
// It returns no names if there is none.
func findHeader(text *bufio.Reader, isHeader func([]string) (bool, error)) (names []string, separator rune, line int, err error) {
	for line = 1; line <= maxTitleLines && err == nil; line++ {
		var bytes []byte
		bytes, err = text.ReadSlice('\n')
		for _, separator := range ",;\t|" {
			names, _ := newCSV(strings.NewReader(strings.ToLower(string(bytes))), separator).Read()
			for i := range names {
				names[i] = strings.TrimSpace(names[i])
			}
			if found, err := isHeader(names); found || err != nil {
				return names, separator, line, err
			}
		}
	}
	return nil, 0, 0, nil
}

// Whole reads a cell that holds a whole number, as a spreadsheet may write it.
func Whole(column, cell string, low, high int64) (int64, error) {
	number, err := strconv.ParseFloat(cell, 64)
	_, fraction, _ := strings.Cut(cell, ".")
	switch {
	case cell == "":
		return 0, fmt.Errorf("%s is missing", column)
	case len(fraction) == 3 && strings.Trim(fraction, "0123456789") == "":
		return 0, fmt.Errorf("%s is %.40q, which may have a separator of thousands; write it without", column, cell)
	case err != nil || number != math.Trunc(number):
		return 0, fmt.Errorf("%s is %.40q, want a whole number", column, cell)
	case number < float64(low) || number > float64(high):
		return 0, fmt.Errorf("%s is %.40s, want %d to %d", column, cell, low, high)
	}
	return int64(number), nil
}
