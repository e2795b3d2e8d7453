package netfile

import (
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hwsim/internal/quantity"
	"hwsim/internal/table"
	"hwsim/internal/textfile"
)

// Reader reads one form of file.
type Reader func(path string) (*File, error)

var byExtension = map[string]Reader{".dot": readDOT, ".gv": readDOT, ".anynet": readAnynet}

// Lines that only one form has.
var (
	dotStart    = regexp.MustCompile(`^(?i)(strict\s+)?(di)?graph(\s+("[^"]*"|[\pL\pN_.]+))?\s*\{`)
	anynetStart = regexp.MustCompile(`^(?i)(router|node)\s+\d+\s+(router|node)\s+\d+`)
)

// ReaderFor tells a file's form from its name or its first lines. It returns nil for a table with a header.
func ReaderFor(path string) (Reader, error) {
	extension := strings.ToLower(filepath.Ext(textfile.PlainName(path)))
	if reader, ok := byExtension[extension]; ok {
		return reader, nil
	}
	lines, err := firstLines(path)
	if err != nil {
		return nil, err
	}
	rows := slices.DeleteFunc(slices.Clone(lines), isComment)
	switch {
	case slices.ContainsFunc(lines, ibRecord.MatchString):
		return readIBNetDiscover, nil
	case len(rows) == 0:
		return nil, nil
	case startsDOT(rows):
		return readDOT, nil
	case allNumbers(strings.Fields(withoutComment(rows[0])), 3) && slices.ContainsFunc(rows, isNS3Link):
		return readNS3, nil
	case slices.ContainsFunc(lines, isHeader):
		return nil, nil
	case slices.ContainsFunc(rows, anynetStart.MatchString):
		return readAnynet, nil
	case (extension == ".csv" || extension == ".tsv") && !allNumbers(fieldsOf(rows[0]), 2):
		return nil, nil // its header may be misspelt, and is not to be taken for a link
	}
	return readEdgeList, nil
}

func firstLines(path string) (lines []string, err error) {
	const most, longest = 100, 1 << 10
	err = table.Lines(path, func(_ int, line string) error {
		lines = append(lines, strings.Clone(line[:min(len(line), longest)]))
		if len(lines) == most {
			return io.EOF
		}
		return nil
	})
	return lines, err
}

func isComment(line string) bool {
	return line[0] == '#' || line[0] == '%' || strings.HasPrefix(line, "//")
}

// withoutComment cuts one off the end of a line.
func withoutComment(line string) string {
	if isComment(line) {
		return ""
	}
	line, _, _ = strings.Cut(line, "#")
	line, _, _ = strings.Cut(line, " //")
	return line
}

// fieldsOf splits a row at any separator that a table may have.
func fieldsOf(row string) []string {
	return strings.FieldsFunc(row, func(r rune) bool { return strings.ContainsRune(" \t\u00a0,;|\"", r) })
}

// isHeader tells whether a line names the columns of a link's ends. A comment does so only if it begins with them.
func isHeader(line string) bool {
	line, _, _ = strings.Cut(line, " # ")
	words := fieldsOf(strings.ToLower(line))
	if isComment(line) {
		words = words[min(1, len(words)):min(3, len(words))]
	}
	has := func(names []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) })
	}
	return has(From) && has(To)
}

// startsDOT looks for the opening of a graph, whose brace may be on the next line.
func startsDOT(rows []string) bool {
	text := strings.TrimSpace(blankComments(strings.Join(rows, "\n")))
	return dotStart.MatchString(text)
}

func allNumbers(fields []string, count int) bool {
	return len(fields) == count && !slices.ContainsFunc(fields, func(field string) bool { return !IsNumber(field) })
}

func isNS3Link(row string) bool {
	fields := strings.Fields(row)
	return len(fields) >= 4 && allNumbers(fields[:2], 2) && isRate(fields[2])
}

func isRate(text string) bool {
	_, err := quantity.Gbps(text)
	return err == nil
}

func isTime(text string) bool {
	_, err := quantity.Nanoseconds(text)
	return err == nil
}
