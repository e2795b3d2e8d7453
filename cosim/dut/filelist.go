package dut

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hwsim/internal/textfile"
)

// addList reads a file list as simulators take it. Its paths may be relative to
// itself, to whatever led to it, or to the current folder.
func (l *sourceList) addList(path string, from []string) error {
	const maxDepth = 15
	ended, opened := l.lists[path]
	switch {
	case ended:
		return nil
	case opened:
		return errors.New("file lists include each other")
	case len(from) > maxDepth+1: // the design file's folder and the current one are no lists
		return fmt.Errorf("file lists are past the limit of %d within each other", maxDepth)
	}
	if len(from) == 1 { // the design file names this list
		from = []string{from[0], "."}
	}
	from = append([]string{filepath.Dir(path)}, from...)
	l.lists[path] = false
	if err := l.checkSize(); err != nil {
		return err
	}
	text, err := textfile.Read(path)
	if err != nil {
		return err
	}
	list := listScanner{rest: text, line: 1}
	for word := list.next(); word != ""; word = list.next() {
		if err := l.addEntry(word, &list, from); err != nil {
			return fmt.Errorf("%s:%d: %w", path, list.line, err)
		}
	}
	l.lists[path] = true
	return nil
}

// These options tell a simulator how to run or what to report, and change no source. The design file names the top.
var (
	harmlessWithValue = regexp.MustCompile(`^--?(timescale(-override)?|override_timescale|top(-module)?|s|` +
		`(default-)?language|x-(assign|initial)|o|l|log|logfile|work|access|Mdir|prefix|j|threads|CFLAGS|LDFLAGS)$`)
	harmless = regexp.MustCompile(`^(` +
		`--?(v|sv|sverilog|v2k|v200[15]|g20\d\d|W.*|O\d|q|quiet|full64|64bit|kdb|lca|debug.*|nocopyright|` +
		`cc|exe|build|binary|lint-only|assert|(no-)?timing|trace.*|coverage.*|relative-includes|` +
		`(timescale(-override)?|override_timescale|top(-module)?|Mdir)=.*)|` +
		`\+(v2k|sv|librescan|notimingchecks|nospecify|(acc|access|lint|warn|vcs|libext|timescale)([+=].*)?|` +
		`(systemverilog|verilog\d{4}|\d{4}-\d{4})ext\+.*)` +
		`)$`)
)

// addEntry takes a path or an option. It reads on if the option has a value.
func (l *sourceList) addEntry(word string, list *listScanner, from []string) error {
	switch {
	case slices.Contains([]string{"-y", "-I", "-incdir", "-f", "-F"}, word):
		path := unquote(list.next())
		if path == "" {
			return fmt.Errorf("it ends before the path of its last %s", word)
		}
		if strings.EqualFold(word, "-f") {
			return l.findList(path, from)
		}
		return l.addFolder(path, from...)
	case harmlessWithValue.MatchString(word):
		value := list.next()
		if value == "" {
			return fmt.Errorf("it ends before the value of its last %s", word)
		}
	case strings.HasPrefix(word, "+incdir+"):
		for _, folder := range plusValues(word) {
			if err := l.addFolder(unquote(folder), from...); err != nil {
				return err
			}
		}
	case strings.HasPrefix(word, "+define+"):
		l.defines = append(l.defines, plusValues(word)...)
	case strings.HasPrefix(word, "-I"):
		return l.addFolder(unquote(word[2:]), from...)
	case strings.HasPrefix(word, "-D"):
		l.defines = append(l.defines, word[2:])
	case strings.HasPrefix(word, "-G") || strings.HasPrefix(word, "-pvalue"):
		return fmt.Errorf("%.80s sets a parameter; move it to `parameters` in the design file", word)
	case strings.HasPrefix(word, "/*"):
		return errors.New("a comment begins with /* and has no end")
	case harmless.MatchString(word):
	case word[0] == '-' || word[0] == '+':
		return fmt.Errorf("hwsim does not know the option %.80s, which may change the design", word)
	default:
		return l.addFile(unquote(word), from...)
	}
	return nil
}

func (l *sourceList) findList(path string, from []string) error {
	found, err := find(path, from)
	if err != nil {
		return err
	}
	return l.addList(found[0], from)
}

func unquote(word string) string { return strings.ReplaceAll(word, `"`, "") }

// plusValues returns a and b of +option+a+b.
func plusValues(word string) []string {
	return strings.FieldsFunc(word, func(r rune) bool { return r == '+' })[1:]
}

// listScanner cuts a file list into words.
type listScanner struct {
	rest string
	line int // of the last word
}

var (
	listGap  = regexp.MustCompile(`^(?:\s+|(?://|#)[^\r\n]*|(?s:/\*.*?\*/))*`)
	listWord = regexp.MustCompile(`^(?:"[^"\r\n]*"|\S)*`)

	// Within a word /* is a wildcard, as in rtl/*.v, unless a whole file name, option or macro stands before it.
	beforeComment = regexp.MustCompile(`^(\+define\+.*?|-[^I/]+|.*?\.(?i:s?vh?|vlt|f))/\*`)
)

// next passes over comments and returns a word, or "" at the end.
func (s *listScanner) next() string {
	gap := listGap.FindString(s.rest)
	s.rest = s.rest[len(gap):]
	word := listWord.FindString(s.rest)
	if match := beforeComment.FindStringSubmatch(word); match != nil {
		word = match[1]
	}
	s.rest = s.rest[len(word):]
	if word != "" {
		s.line += strings.Count(gap, "\n")
	}
	return word
}
