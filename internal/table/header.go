package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

const maxTitleLines = 100

// header is the line that names the columns. It also shows the separator.
type header struct {
	line      int
	separator rune
	spelled   []string
	picks     []pick
	others    []other
	unnamed   []int // columns that must be empty
}

// pick is a column that is read.
type pick struct {
	name     string
	place    int // -1 if the file lacks it
	unit     string
	required bool
}

// other is a column that is not.
type other struct {
	place int
	used  bool // some row has a value in it
}

// matcher recognises a header.
type matcher interface {
	// match sets the picks if the line is one. If it could as well be a title or a remark, it is doubtful.
	match(h *header, doubtful bool) error
	// lack says what is wrong with a file in which no line was.
	lack() string
}

// findHeader reads up to the header. If there is none, what it returns has no picks.
func findHeader(t *text, columns matcher) (header, error) {
	var titles []string
	buffer := bufio.NewReader(nil)
	split := func(line string, separator rune) []string {
		buffer.Reset(strings.NewReader(line))
		cells, _ := newCSV(buffer, separator).Read() // a title need not be sound as CSV
		return cells
	}
	for len(titles) < maxTitleLines {
		line, err := t.line()
		if err == io.EOF {
			break
		}
		if strings.ContainsRune(line, 0) {
			err = errors.New("this is not text; save the table as CSV in UTF-8")
		}
		if err != nil {
			return header{line: len(titles) + 1}, err
		}
		names, remark := strings.CutPrefix(line, "# ")
		for _, separator := range ",;\t| " {
			h := header{line: len(titles) + 1, separator: separator, spelled: split(names, separator)}
			if err := columns.match(&h, remark || separator == ' '); err != nil {
				return h, err
			}
			if h.picks == nil || remark && !t.atNumbers() {
				continue
			}
			if i := slices.IndexFunc(titles, func(title string) bool { return h.fits(split(title, separator)) }); i >= 0 {
				return header{line: i + 1}, fmt.Errorf("this row is above the header, which is in line %d", h.line)
			}
			return h, nil
		}
		titles = append(titles, line)
	}
	return header{}, nil
}

// fits tells whether a line is more like a row than a title: of the columns that are read, several
// hold one word that ends in a digit, and the others nothing.
func (h *header) fits(cells []string) bool {
	numbers := 0
	for _, p := range h.picks {
		if p.place < 0 || p.place >= len(cells) || !filled(cells[p.place]) {
			continue
		}
		cell := strings.TrimSpace(cells[p.place])
		if strings.Contains(cell, " ") || !unicode.IsDigit(rune(cell[len(cell)-1])) {
			return false
		}
		numbers++
	}
	return numbers > 1 && !isRemark(cells[0])
}

// pick fills a row from a record.
func (h *header) pick(row []Cell, record []string, line int) {
	for i, p := range h.picks {
		row[i] = Cell{Column: p.name, Line: line, unit: p.unit, commaDecimal: h.separator == ';'}
		if 0 <= p.place && p.place < len(record) {
			row[i].Text = strings.TrimSpace(record[p.place])
		}
	}
	for i := range h.others {
		other := &h.others[i]
		other.used = other.used || other.place < len(record) && filled(record[other.place])
	}
}

// passedOver names the columns that hold something and are not read.
func (h *header) passedOver() (names []string) {
	for _, other := range h.others {
		name := strings.TrimSpace(h.spelled[other.place])
		switch {
		case other.used && name == "":
			names = append(names, fmt.Sprintf("column %d (no name)", other.place+1))
		case other.used:
			names = append(names, fmt.Sprintf("%.40q", name))
		}
	}
	return names
}
