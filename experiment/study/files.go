package study

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	shipped "hwsim/examples/studies"
	"hwsim/experiment"
	"hwsim/experiment/figure"
	"hwsim/experiment/report"
	"hwsim/fault"
	"hwsim/internal/atomicfile"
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
	if err := report.Check(folder); err != nil {
		return err
	}
	for name, text := range scenarios(study) {
		file := filepath.Join(folder, name)
		if old, err := os.ReadFile(file); err == nil && !bytes.Equal(old, text) {
			const edited = "%s differs from the study's own, and would be overwritten; move it, or name another folder"
			return fault.BadInput.Errorf(edited, file)
		}
		err := atomicfile.Write(file, func(w io.Writer) error {
			_, err := w.Write(text)
			return err
		})
		if err != nil {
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
	const made = "Made by hwsim %s, from %d runs of the files below. results.csv has the settings and results of each."
	origin := figure.Section{Title: "Runs", Text: fmt.Sprintf(made, l.options.Version, len(l.runs))}
	origin.Text += " " + l.depthNote()
	page.Sections = append(page.Sections, origin)
	files := scenarios(l.study.Name)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) == ".toml" {
			page.Sections = append(page.Sections, figure.Section{Title: name, Code: string(files[name])})
		}
	}
	runs, series := l.rows()
	tables := report.Files{"claims.csv": claims, "results.csv": report.Table(runs)}
	if series != nil {
		tables["series.csv"] = report.Table(series)
	}
	return report.Write(l.folder, page, tables)
}

// rows returns one for each group of each run, and one for each of its windows.
func (l *lab) rows() (runs, series []report.Row) {
	order := func(a, b trial) int { return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.settings, b.settings)) }
	for _, t := range slices.SortedFunc(maps.Keys(l.runs), order) {
		r, _ := l.runs[t]() // an error would have ended the study
		settings := strings.Join(l.overrides(t), " ")
		first := report.Row{{Column: "scenario", Value: t.file}, {Column: "settings", Value: settings}}
		for i, g := range r.Traffic {
			runs = append(runs, slices.Concat(first, report.RowOf(r, i)))
			series = append(series, report.SeriesRows(first, g.Name, g.Series)...)
		}
	}
	return runs, series
}

func (l *lab) depthNote() string {
	var results []*experiment.Result
	for _, result := range l.runs {
		r, _ := result() // an error would have ended the study
		results = append(results, r)
	}
	return experiment.DepthNote(results...)
}
