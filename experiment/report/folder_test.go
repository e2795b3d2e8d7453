package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"hwsim/experiment/figure"
	"hwsim/internal/must"
)

func TestReportsWrittenAtOnceDoNotMix(t *testing.T) {
	folder := t.TempDir()
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			files := Files{"results.csv": {{fmt.Sprint(i)}}, fmt.Sprint(i, ".csv"): nil}
			if err := Write(folder, figure.Page{}, files); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	results, _ := os.ReadFile(filepath.Join(folder, "results.csv"))
	entries, _ := os.ReadDir(folder)
	listed := filesOf(filepath.Join(folder, figure.PageName))
	if len(entries) != 3 || !slices.Contains(listed, string(results[:1])+".csv") {
		t.Errorf("results.csv has %q, the page lists %v, and the folder holds %v", results, listed, entries)
	}
}

// holds gives the files of a folder, and the first line of each table.
func holds(folder string) (text string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		text += " " + entry.Name()
		if filepath.Ext(entry.Name()) == ".csv" {
			table, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
			text += "=" + strings.TrimSpace(string(table))
		}
	}
	return text
}

// Each case leaves the folder as a kill at some moment of Write would.
func TestAKilledReportLeavesTheEarlierOneOrTheNewOne(t *testing.T) {
	const earlier, later = " .hwsim-draft report.html results.csv=1 usage.csv=1", " report.html results.csv=2 series.csv=2"
	for moment, c := range map[string]struct{ moves, want string }{
		"while it is drafted":          {"draft/report.html>", earlier},
		"once it is drafted":           {"", later},
		"while the earlier is removed": {"report.html>draft/earlier usage.csv>", later},
		"while it is moved":            {"report.html> usage.csv> results.csv> draft/results.csv>results.csv", later},
	} {
		folder := t.TempDir()
		in := func(name string) string { return filepath.Join(folder, strings.Replace(name, "draft", draftName, 1)) }
		must.Succeed(Write(folder, figure.Page{}, Files{"results.csv": {{"1"}}, "usage.csv": {{"1"}}}))
		must.Succeed(Write(in("draft"), figure.Page{}, Files{"results.csv": {{"2"}}, "series.csv": {{"2"}}}))
		for move := range strings.FieldsSeq(c.moves) {
			if from, to, _ := strings.Cut(move, ">"); to == "" {
				must.Succeed(os.Remove(in(from)))
			} else {
				must.Succeed(os.Rename(in(from), in(to)))
			}
		}
		if err := Check(folder); err != nil || holds(folder) != c.want {
			t.Errorf("%s: the folder holds%s (%v), want%s", moment, holds(folder), err, c.want)
		}
		must.Succeed(Write(folder, figure.Page{}, Files{"results.csv": {{"3"}}}))
		if got := holds(folder); got != " report.html results.csv=3" {
			t.Errorf("%s: after the next report the folder holds%s", moment, got)
		}
	}
}
