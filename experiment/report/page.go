// Package report writes what runs measured as tidy CSV, as figures, and as a page that holds them all.
package report

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"hwsim/experiment/figure"
	"hwsim/internal/cache"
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
		remark += fmt.Sprintf(" It reads %s, whose digest is %s.", path, digest)
		err = errors.Join(err, problem)
	}
	return figure.Section{
		Title: "Scenario and version",
		Text:  fmt.Sprintf("Made by hwsim %s. %s", o.Version, remark),
		Code:  "# " + strings.ReplaceAll(o.Command, "\n", "\n# ") + "\n\n" + text,
	}, err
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
		caption += fmt.Sprintf(" Only the first %d of %d are drawn; the CSV files hold all.", shown, len(all))
		all = all[:shown]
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
