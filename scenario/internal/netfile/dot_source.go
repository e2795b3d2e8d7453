package netfile

import (
	"fmt"
	"regexp"
	"strings"

	"hwsim/internal/table"
)

// Limits on a file in DOT, which is parsed whole.
const (
	maxDOTBytes = 8 << 20
	maxDOTDepth = 32 // of subgraphs
)

// stringOrComment matches both, so that neither is looked for within the other.
var stringOrComment = regexp.MustCompile(`"(?s:\\.|[^"\\])*"|/\*(?s:.*?)\*/|//.*|(?m:^#.*)`)

// dotSource is the text of a graph. The parser keeps no places, so they are found again in the order of the text.
type dotSource struct {
	text string
	rest string // what has not been passed, without comments
	line int    // at which that begins
}

func readDOTSource(path string) (*dotSource, error) {
	var text strings.Builder
	lines := 1
	err := table.Lines(path, func(number int, line string) error {
		if text.Len()+number-lines+len(line) > maxDOTBytes {
			return fmt.Errorf("a file in DOT is past the limit of %d bytes; write it as an edge list", maxDOTBytes)
		}
		text.WriteString(strings.Repeat("\n", number-lines))
		text.WriteString(line)
		lines = number
		return nil
	})
	if err != nil {
		return nil, err
	}
	s := &dotSource{text: text.String() + "\n", rest: blankComments(text.String()), line: 1}
	return s, s.checkSize(path)
}

// blankComments leaves only their line breaks.
func blankComments(text string) string {
	return stringOrComment.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return " " + strings.Repeat("\n", strings.Count(match, "\n"))
	})
}

// checkSize refuses what would take the parser too deep, and an arrow in a graph without directions,
// which the parser refuses without its line.
func (s *dotSource) checkSize(path string) error {
	bare := stringOrComment.ReplaceAllStringFunc(s.rest, func(match string) string {
		return strings.Repeat("\n", strings.Count(match, "\n"))
	})
	opening, _, _ := strings.Cut(bare, "{")
	directed := strings.Contains(strings.ToLower(opening), "digraph")
	depth, edges, number := 0, 0, 0
	for line := range strings.Lines(bare) {
		number++
		edges += strings.Count(line, "--") + strings.Count(line, "->")
		deepest := depth
		for _, r := range line {
			switch r {
			case '{':
				depth++
			case '}':
				depth--
			}
			deepest = max(deepest, depth)
		}
		switch {
		case deepest > maxDOTDepth:
			return blame(path, number, "subgraphs are past the limit of %d within each other", maxDOTDepth)
		case edges > MaxLinks:
			return blame(path, number, "%v", errTooManyLinks)
		case !directed && strings.Contains(line, "->") && !strings.Contains(line, "<"):
			return blame(path, number, "a graph joins its vertices by --; only a digraph has ->")
		}
	}
	return nil
}

// pass moves on to just after a word. If that was broken across lines, and is not found, the line stays as it is.
func (s *dotSource) pass(word string) {
	before, after, found := strings.Cut(s.rest, word)
	if found {
		s.line += strings.Count(before, "\n") + strings.Count(word, "\n")
	}
	s.rest = after
}
