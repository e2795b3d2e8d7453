package tool

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// Warnings picks those of a design out of what a tool prints, however much that is.
// It keeps the first from each place in the code.
type Warnings struct {
	Lines []string // each a place and a text

	places     []string
	unfinished []byte // the last line
}

const mostWarnings = 20

// warning matches one as Verilator, Icarus or yosys words it.
var warning = regexp.MustCompile(
	`(?:%Warning(?:-USERWARN)?|WARNING): (?P<place>\S+:\d+): (?P<text>.*)|^(?P<place>\S+:\d+): Warning: (?P<text>.*)`)

func (w *Warnings) Write(text []byte) (int, error) {
	for part := range bytes.Lines(text) {
		room := keptBytes - len(w.unfinished)
		w.unfinished = append(w.unfinished, part[:min(len(part), room)]...)
		if part[len(part)-1] == '\n' {
			w.read(w.unfinished)
			w.unfinished = w.unfinished[:0]
		}
	}
	return len(text), nil
}

func (w *Warnings) read(line []byte) {
	match := warning.FindSubmatchIndex(line)
	if match == nil || len(w.Lines) == mostWarnings {
		return
	}
	place := string(warning.Expand(nil, []byte("$place"), line, match))
	text := string(warning.Expand(nil, []byte("$text"), line, match))
	if !slices.Contains(w.places, place) {
		w.places = append(w.places, place)
		w.Lines = append(w.Lines, strings.TrimSpace(place+": "+text))
	}
}
