package strength

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/internal/cache"
	"hwsim/internal/parallel"
	"hwsim/internal/verilog"
)

// RTLCoverage is what ran of the RTL, in any instance and at any size.
type RTLCoverage struct {
	Lines         int      `json:"lines"` // those that begin a block, a generate block or a branch
	MissedLines   []Line   `json:"missed_lines"`
	Bits          int      `json:"bits"`
	Toggled       int      `json:"toggled"`
	MissedToggles []Signal `json:"missed_toggles"`
	NotRun        int      `json:"not_run"` // vectors of large designs, which had no line left to reach
	Source        string   `json:"source"`
	Tool          string   `json:"tool"`
}

// Line is a piece of code that never ran.
type Line struct {
	verilog.Place
	Kind string `json:"kind"` // block, if, else, or generate block
	Text string `json:"text"`
}

// Signal is one with bits that never changed.
type Signal struct {
	verilog.Place
	Signal string `json:"signal"`
	Bits   int    `json:"bits"`
	Still  int    `json:"still"`
}

// point is one of Verilator's counters, whatever the instance.
type point struct {
	verilog.Place
	column int
	toggle bool
	name   string // a kind of line, or a bit of a signal
}

// Verilator counts nothing in a generate block that no size builds, so each block
// gets this mark, and one whose mark never ran is missed.
const mark = `initial $c("");`

// CoverRTL adds the lines and toggles that the vectors reach in Verilator. They must pass.
// Large designs count only lines, and run only if the others miss some.
func (c *Coverage) CoverRTL(ctx context.Context, target *verilator.Target, vectors []*cosim.Recording, jobs int) error {
	design, err := readDesign(target.RTL, vectors)
	if err != nil {
		return err
	}
	marked, reached := design.WithMarks(mark), map[point]bool{}
	textOf := func(p verilog.Place) string { return lineOf(target.RTL.Files[p.File], p.Line) }
	count := func(vectors []*cosim.Recording, kinds ...string) error {
		runs, err := parallel.Map(ctx, jobs, vectors, func(ctx context.Context, r *cosim.Recording) (string, error) {
			return countsOf(ctx, target, r, marked, kinds)
		})
		for _, counts := range runs {
			parseCounts(counts, reached)
		}
		maps.DeleteFunc(reached, func(p point, _ bool) bool { return design.Elaborates(p.Place) })
		c.RTL = &RTLCoverage{Source: target.RTL.String(), Tool: target.Tools.Verilator.Short()}
		c.RTL.sum(maps.Clone(reached), design.Blocks, textOf)
		return err
	}
	var small, large []*cosim.Recording
	for _, r := range slices.Concat(byBuild(design, vectors)...) {
		if isLarge(r) {
			large = append(large, r)
		} else {
			small = append(small, r)
		}
	}
	err = count(small, "--coverage-line", "--coverage-toggle")
	complete := len(c.RTL.MissedLines) == 0 && slices.Equal(unitsOf(small), unitsOf(vectors))
	if err != nil || complete {
		c.RTL.NotRun = len(large)
		return err
	}
	return count(large, "--coverage-line")
}

// isLarge tells whether a design has too many instances of its ports' modules to count
// toggles in. Those of a plain build share their code, but counters keep them apart.
func isLarge(r *cosim.Recording) bool {
	const mostPorts = 8
	return slices.ContainsFunc(r.Params, func(p pins.Param) bool {
		ports, _ := strconv.Atoi(p.Value)
		return p.Name == "Ports" && ports > mostPorts && (r.Unit == "switch" || r.Unit == "system")
	})
}

// countingFlags keep blocks whole. One that Verilator splits may count a branch with the wrong values.
var countingFlags = []string{"-fno-split", "-fno-reorder"}

// countsOf returns the text of the counters that a vector leaves.
func countsOf(ctx context.Context, target *verilator.Target, r *cosim.Recording, marked map[string][]byte,
	kinds []string) (string, error) {
	p := programOf(target, r, marked)
	p.Flags = slices.Concat(p.Flags, kinds, countingFlags)
	// The counters make for much code that runs briefly, which does not repay optimizing.
	program, err := target.Compile(ctx, unoptimized(p))
	if err != nil {
		return "", err
	}
	work, remove, err := cache.Scratch(ctx)
	if err != nil {
		return "", err
	}
	defer remove()
	path := filepath.Join(work, "counts")
	session, err := target.Launch(ctx, program, &r.Spec, r.Seed, "+coverage="+path)
	if err != nil {
		return "", err
	}
	defer session.Close()
	if err := r.Replay(ctx, session); err != nil {
		return "", fails(r, err)
	}
	if err := session.Finish(); err != nil {
		return "", err
	}
	counts, err := os.ReadFile(path)
	return string(counts), err
}

var (
	counter = regexp.MustCompile(`(?m)^C '\x01(.*)' (\d+)$`)
	scope   = regexp.MustCompile(`^.*\.|:[01]->[01]$`)
)

func parseCounts(text string, reached map[point]bool) {
	for _, m := range counter.FindAllStringSubmatch(text, -1) {
		keys := map[string]string{}
		for pair := range strings.SplitSeq(m[1], "\x01") {
			key, value, _ := strings.Cut(pair, "\x02")
			keys[key] = value
		}
		p := point{toggle: strings.HasPrefix(keys["page"], "v_toggle"), name: scope.ReplaceAllString(keys["o"], "")}
		p.File = strings.TrimPrefix(keys["f"], "rtl/")
		p.Line, _ = strconv.Atoi(keys["l"])
		p.column, _ = strconv.Atoi(keys["n"])
		reached[p] = reached[p] || strings.Trim(m[2], "0") != ""
	}
}

func (c *RTLCoverage) sum(reached map[point]bool, blocks []verilog.Place, textOf func(verilog.Place) string) {
	built := map[verilog.Place]bool{}
	for p := range reached {
		built[p.Place] = true
	}
	for _, place := range blocks {
		if !built[place] {
			reached[point{Place: place, name: "generate block"}] = false
		}
	}
	var signals []Signal
	for _, p := range slices.SortedFunc(maps.Keys(reached), func(a, b point) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.column-b.column, cmp.Compare(a.name, b.name))
	}) {
		if !p.toggle {
			c.Lines++
			if !reached[p] {
				c.MissedLines = append(c.MissedLines, Line{p.Place, p.name, textOf(p.Place)})
			}
			continue
		}
		name, _, _ := strings.Cut(p.name, "[")
		last := len(signals) - 1
		if last < 0 || signals[last].Place != p.Place || signals[last].Signal != name {
			signals = append(signals, Signal{Place: p.Place, Signal: name})
		}
		s := &signals[len(signals)-1]
		s.Bits++
		c.Bits++
		if reached[p] {
			c.Toggled++
		} else {
			s.Still++
		}
	}
	c.MissedToggles = slices.DeleteFunc(signals, func(s Signal) bool { return s.Still == 0 })
}

func lineOf(text []byte, number int) string {
	lines := strings.Split(string(text), "\n")
	if 0 < number && number <= len(lines) {
		return strings.TrimSpace(lines[number-1])
	}
	return fmt.Sprint("line ", number)
}
