package scenario

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hwsim/hwmodel/traffic"
	"hwsim/internal/table"
	"hwsim/internal/textfile"
)

// traceForm is a kind of file that the pattern "trace" takes.
type traceForm struct {
	name      string
	extension string
	begins    *regexp.Regexp // its first two lines that are no comments
	keys      string         // that a group with another form may not have
	read      func(s *Scenario, path string, t *Traffic, g *traffic.Group) error
}

var traceForms = []traceForm{
	{"a table", ".csv", nil, "", (*Scenario).readTrace},
	{"a connection matrix", ".cm", regexp.MustCompile(`(?i)^(nodes|connections)\s+\d+\n`), "sources time_unit",
		(*Scenario).readMatrix},
	{"a schedule", ".goal", regexp.MustCompile(`^num_ranks\b`), "sources eager", (*Scenario).readSchedule},
	{"a flow list", ".ns3", regexp.MustCompile(`^\d+\n\d+\s+\d+\s`), "", (*Scenario).readFlowList},
}

// formOf tells a file's form from its name, or else from its first lines.
func formOf(path string) (traceForm, error) {
	for _, form := range traceForms {
		if strings.EqualFold(filepath.Ext(textfile.PlainName(path)), form.extension) {
			return form, nil
		}
	}
	var head []string
	err := table.Lines(path, func(_ int, line string) error {
		if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//") {
			head = append(head, line)
		}
		if len(head) == 2 {
			return io.EOF
		}
		return nil
	})
	for _, form := range traceForms[1:] {
		if form.begins.MatchString(strings.Join(head, "\n")) {
			return form, err
		}
	}
	return traceForms[0], err
}

// buildTrace fills in a group from its file.
func (s *Scenario) buildTrace(t *Traffic, g *traffic.Group) *keyError {
	path := textfile.Resolve(s.folder, t.File)
	form, err := formOf(path)
	if err != nil {
		return blameFile("file", err)
	}
	given := map[string]bool{"sources": t.Sources != nil, "time_unit": t.TimeUnit != "", "eager": t.Eager != nil}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if given[key] && !strings.Contains(form.keys, key) {
			return blame(key, "a trace from %s takes no %s", form.name, key)
		}
	}
	g.Start = t.Start
	if t.Sources != nil {
		g.Sources, err = s.nodesOf(t.Sources)
		if err != nil {
			return blame("sources", "%w", err)
		}
	}
	if err := form.read(s, path, t, g); err != nil {
		return blameFile("file", err)
	}
	return nil
}

// whole reads a word of a line as a whole number. The name is for errors.
func whole(name, word string, low, high int64) (int64, error) {
	return table.Cell{Column: name, Text: word}.Whole(low, high)
}

// flitsOfBytes reads a word as a message's bytes. An empty message takes a flit too.
func (s *Scenario) flitsOfBytes(word string) (int, error) {
	bytes, err := whole("the size", word, 0, s.mostBytes())
	return max(s.Flits(int(bytes)), 1), err
}

// cyclesOfTime reads a word as a time, in a unit of that many nanoseconds.
func (s *Scenario) cyclesOfTime(name, word string, unit float64) (int64, error) {
	time, err := table.Cell{Column: name, Text: word}.Number(0, 1e18)
	if err == nil && s.roundToCycles(time*unit) > maxCycle {
		err = fmt.Errorf("%s is %.40s, which is past the limit of %.0f cycles", name, word, maxCycle)
	}
	return s.cycles(time * unit), err
}

// setSizes gives a plan's group the sizes of its messages, each with its count. The hardware is sized by them.
func setSizes(g *traffic.Group, counts map[int]float64) {
	g.Sizes = slices.Sorted(maps.Keys(counts))
	g.Weights = nil
	for _, size := range g.Sizes {
		g.Weights = append(g.Weights, counts[size])
	}
	if g.Sizes == nil { // a schedule may only compute
		g.Sizes, g.Weights = []int{1}, []float64{1}
	}
}
