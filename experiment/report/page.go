// Package report writes what runs measured as tidy CSV, as figures, and as a page that holds them all.
package report

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"hwsim/experiment/figure"
	"hwsim/internal/cache"
	"hwsim/internal/fault"
	"hwsim/scenario"
)

// Rate is the unit of load and throughput.
const Rate = "(flits per source per cycle)"

// Origin tells what made a report.
type Origin struct {
	Command string // as it was typed
	Version string
}

// Section gives the command, the version, and the scenario with every key.
func (o Origin) Section(s *scenario.Scenario, remark string) (figure.Section, error) {
	text, err := s.Encode()
	for _, path := range s.Files() {
		digest, problem := cache.DigestFile(path)
		remark, err = remark+fmt.Sprintf(" It reads %s, whose digest is %s.", path, digest), errors.Join(err, problem)
	}
	return figure.Section{Title: "Scenario and version", Text: fmt.Sprintf("Made by hwsim %s. %s", o.Version, remark), Code: "# " + strings.ReplaceAll(o.Command, "\n", "\n# ") + "\n\n" + text}, err
}

// LatencyAxis is logarithmic if the latencies differ much.
func LatencyAxis(name string, series []figure.Series) figure.Axis {
	low, high := math.Inf(1), 0.0
	for _, s := range series {
		for _, p := range s.Points {
			if !p.Saturated && p.Y > 0 {
				low, high = min(low, p.Y), max(high, p.Y)
			}
		}
	}
	return figure.Axis{Label: name + " (cycles)", Log: high > 10*low}
}

// MostLines is the number of lines that one figure has colours for.
const MostLines = 7

// mostFigures bounds those of one kind on a page.
const mostFigures = 6

// Split draws lines in as many figures as they need. Along named ticks they become bars.
func Split(name, caption string, lines figure.Lines) (panels []figure.Panel) {
	all := lines.Series
	if shown := MostLines * mostFigures; len(all) > shown {
		caption, all = caption+fmt.Sprintf(" Only the first %d of %d are drawn; the CSV files hold all.", shown, len(all)), all[:shown]
	}
	count := (len(all) + MostLines - 1) / MostLines
	for i := range count {
		lines.Series = all[i*len(all)/count : (i+1)*len(all)/count]
		panel := figure.Panel{File: name + ".svg", Caption: caption, Figure: lines}
		if i > 0 {
			panel.File = fmt.Sprintf("%s-%d.svg", name, i+1)
		}
		if lines.X.IsNamed() {
			panel.Figure = figure.Bars{Title: lines.Title, X: lines.X, Y: lines.Y, Series: lines.Series}
		}
		panels = append(panels, panel)
	}
	return panels
}

// Files holds a report's tables, by the names of their files.
type Files map[string][][]string

// Check refuses a folder that cannot take a report, or in which the report would replace one of these files.
func Check(folder string, others ...string) error {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() || errors.Is(err, syscall.ENOTDIR) {
		return fault.BadInput.Errorf("--out %s is not a folder", folder)
	}
	for _, name := range []string{figure.PageName, "results.csv", "summary.csv", "saturation.csv", "series.csv", "distribution.csv", "usage.csv"} {
		path, _ := filepath.Abs(filepath.Join(folder, name))
		existing, _ := os.Stat(path)
		for _, other := range others {
			absolute, _ := filepath.Abs(other)
			if info, _ := os.Stat(other); absolute == path || os.SameFile(info, existing) {
				return fault.BadInput.Errorf("--out %s: the report would overwrite %s, which has another use; name another folder", folder, other)
			}
		}
	}
	return nil
}

var ownFile = regexp.MustCompile(`<code class="file">([\w-]+\.(?:svg|csv))</code>`)

// Write puts a report in a folder. Of an earlier report there it removes the files that
// are not replaced, which could be taken for part of this one.
func Write(folder string, page figure.Page, tables Files) error {
	earlier, _ := os.ReadFile(filepath.Join(folder, figure.PageName))
	page.Files = slices.Sorted(maps.Keys(tables))
	for name, table := range tables {
		if err := writeCSV(folder, name, table); err != nil {
			return err
		}
	}
	err := page.Write(folder)
	if err != nil || !bytes.Contains(earlier, []byte(">results.csv</code>")) {
		return err
	}
	written := page.Files
	for _, panel := range page.Panels() {
		written = append(written, panel.File)
	}
	for _, match := range ownFile.FindAllSubmatch(earlier, -1) {
		if name := string(match[1]); !slices.Contains(written, name) {
			_ = os.Remove(filepath.Join(folder, name)) // it may be gone already
		}
	}
	return nil
}
