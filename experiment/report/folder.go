package report

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/gofrs/flock"

	"hwsim/experiment/batch"
	"hwsim/experiment/figure"
	"hwsim/internal/fault"
)

// Files holds a report's tables, by the names of their files.
type Files map[string][][]string

var (
	// reserved matches the names of all tables, and of the figures of runs and sweeps.
	reserved = regexp.MustCompile(`^(report\.html|(results|summary|saturation|series|distribution|usage|claims)\.csv|` +
		`(point-\d+-)?((throughput|latency)(-series|-p99|-distribution)?|(buffer|link)-use|dropped|completion|depth|recovery|saturation)(-\d)?\.svg)$`)
	listed = regexp.MustCompile(`<code class="file">([\w-]+\.(?:svg|csv))</code>`)
)

// earlier returns the files of the report in a folder, as its page lists them.
func earlier(folder string) []string {
	page, _ := os.ReadFile(filepath.Join(folder, figure.PageName))
	names := []string{figure.PageName}
	for _, match := range listed.FindAllSubmatch(page, -1) {
		names = append(names, string(match[1]))
	}
	if !slices.Contains(names, "results.csv") {
		return nil
	}
	return names
}

// lock makes commands take turns at a folder's report.
func lock(folder string) (release func()) {
	l := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	_ = l.Lock()                    // a file system that has no locks may still have reports
	return func() { _ = l.Close() } // it wrote nothing
}

// Check refuses a folder that cannot take a report, or in which the report could replace one of
// these files, or any that no report wrote.
func Check(folder string, others ...string) error {
	info, err := os.Stat(folder)
	if err == nil && !info.IsDir() || errors.Is(err, syscall.ENOTDIR) {
		return fault.BadInput.Errorf("--out %s is not a folder", folder)
	}
	for _, other := range others {
		here, _ := filepath.Abs(folder)
		there, _ := filepath.Abs(filepath.Dir(other))
		if parent, _ := os.Stat(there); (here == there || os.SameFile(info, parent)) && reserved.MatchString(filepath.Base(other)) {
			return fault.BadInput.Errorf("--out %s: the report would overwrite %s, which has another use; name another folder", folder, other)
		}
	}
	defer lock(folder)()
	ours := earlier(folder)
	if ours == nil && batch.Began(folder) {
		return nil // it passed this check, and may have been killed while it wrote
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); reserved.MatchString(name) && !slices.Contains(ours, name) {
			return fault.BadInput.Errorf("a report could overwrite %s, which is part of no earlier one; move it, or name another folder with --out", filepath.Join(folder, name))
		}
	}
	return nil
}

// Write puts a report in a folder that passed Check. An earlier report there goes first and
// the new page comes last, so files of two reports never stand together.
func Write(folder string, page figure.Page, tables Files) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	defer lock(folder)()
	for _, name := range slices.Backward(earlier(folder)) {
		_ = os.Remove(filepath.Join(folder, name)) // it may be gone already
	}
	page.Files = slices.Sorted(maps.Keys(tables))
	for name, table := range tables {
		if err := writeCSV(folder, name, table); err != nil {
			return err
		}
	}
	return page.Write(folder)
}
