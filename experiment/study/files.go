package study

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	shipped "hwsim/examples/studies"
	"hwsim/experiment"
	"hwsim/experiment/figure"
	"hwsim/internal/atomicfile"
	"hwsim/internal/fault"
)

// scenarios returns a study's built-in files by name.
func scenarios(study string) map[string][]byte {
	files := map[string][]byte{}
	names, _ := fs.Glob(shipped.Files, study+"/*") // reading what is built in cannot fail
	for _, name := range names {
		files[path.Base(name)], _ = shipped.Files.ReadFile(name)
	}
	return files
}

// copyScenarios puts a study's files in the folder that it runs from. It keeps one that was edited.
func copyScenarios(study, folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fault.BadInput.Errorf("%w", err)
	}
	for name, text := range scenarios(study) {
		name = filepath.Join(folder, name)
		if old, err := os.ReadFile(name); err == nil && !bytes.Equal(old, text) {
			return fault.BadInput.Errorf("%s differs from the study's own, and would be overwritten; move it, or name another folder", name)
		} else if err = atomicfile.Write(name, func(w io.Writer) error { _, err := w.Write(text); return err }); err != nil {
			return err
		}
	}
	return nil
}

// write puts the study's tables, figures and page in its folder.
func (l *lab) write() error {
	claims := [][]string{claimColumns}
	for _, c := range l.claims {
		claims = append(claims, c.cells())
	}
	verdicts := Report{l.claims, l.options.Overrides}
	page := figure.Page{
		Title: l.study.Title, Text: l.study.Text,
		Sections: append([]figure.Section{{Title: "Claims", Text: verdicts.summary(), Table: claims}}, l.sections...),
	}
	page.Sections = append(page.Sections, figure.Section{
		Title: "Runs", Text: fmt.Sprintf("hwsim %s made %d runs of the files below. runs.csv has the settings and results of each.", l.options.Version, len(l.runs)),
	})
	files := scenarios(l.study.Name)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) == ".toml" {
			page.Sections = append(page.Sections, figure.Section{Title: name, Code: string(files[name])})
		}
	}
	runs, series := l.tables()
	return errors.Join(l.writeCSV("claims.csv", claims), l.writeCSV("runs.csv", runs), l.writeCSV("series.csv", series), page.Write(l.folder))
}

// tables returns a row for each group of each run, and one for each of its windows.
func (l *lab) tables() (runs, series [][]string) {
	runs = [][]string{{"scenario", "settings", "traffic", "digest", "completion", "offered", "accepted", "dropped", "fairness", "saturated", "latency", "latency_p99", "depth", "recovery_time"}}
	series = [][]string{{"scenario", "settings", "traffic", "cycle", "accepted", "latency"}}
	for _, t := range slices.SortedFunc(maps.Keys(l.runs), func(a, b trial) int { return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.settings, b.settings)) }) {
		r, _ := l.runs[t]() // an error would have ended the study
		for _, g := range r.Traffic {
			key := []string{t.file, experiment.CSVText(strings.Join(l.overrides(t), " ")), experiment.CSVText(g.Name)}
			var mean, p99, depth, time string
			if g.Latency != nil {
				mean, p99 = cell(&g.Latency.Mean), cell(&g.Latency.P99)
			}
			if g.Recovery != nil {
				depth, time = cell(&g.Recovery.Depth), cell(g.Recovery.Time)
			}
			runs = append(runs, append(key, r.Digest, cell(r.Completion), cell(&g.Offered), cell(&g.Accepted), cell(&g.Dropped), cell(&g.Fairness),
				strconv.FormatBool(g.Saturated), mean, p99, depth, time))
			for _, p := range g.Series {
				series = append(series, append(key, cell(&p.Cycle), cell(&p.Accepted), cell(p.Latency)))
			}
		}
	}
	return runs, series
}

// cell writes a number to six places, or nothing for nil.
func cell[T int64 | float64](number *T) string {
	if number == nil {
		return ""
	}
	return strconv.FormatFloat(math.Round(float64(*number)*1e6)/1e6, 'f', -1, 64)
}

// writeCSV leaves out a table that has only its header.
func (l *lab) writeCSV(name string, rows [][]string) error {
	if len(rows) == 1 {
		return nil
	}
	return atomicfile.Write(filepath.Join(l.folder, name), func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
}
