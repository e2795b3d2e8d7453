package report

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/gofrs/flock"

	"hwsim/experiment/figure"
	"hwsim/fault"
	"hwsim/internal/batch"
)

// Files holds a report's tables, by the names of their files.
type Files map[string][][]string

var (
	// reserved matches the names of all tables, and of the figures of runs and sweeps.
	reserved = regexp.MustCompile(`^(report\.html|` +
		`(results|summary|saturation|(queue-|flow-)?series|distribution|slowdown|usage|lanes|claims)\.csv|` +
		`(point-\d+-)?((throughput|latency)(-series|-p99|-distribution)?|` +
		`(queue|flow)-series|(buffer|link)-use|dropped|completion|depth|recovery|saturation|slowdown)(-\d)?\.svg)$`)
	listed = regexp.MustCompile(`<code class="file">([\w-]+\.(?:svg|csv))</code>`)
)

// filesOf returns the files of a report, as its page lists them.
func filesOf(path string) []string {
	page, _ := os.ReadFile(path)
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
		parent, _ := os.Stat(there)
		inside := here == there || os.SameFile(info, parent)
		if inside && reserved.MatchString(filepath.Base(other)) {
			const inUse = "--out %s: the report would overwrite %s, which has another use; name another folder"
			return fault.BadInput.Errorf(inUse, folder, other)
		}
	}
	defer lock(folder)()
	if err := settle(folder); err != nil {
		return err
	}
	ours := filesOf(filepath.Join(folder, figure.PageName))
	if ours == nil && batch.Began(folder) {
		return nil // a sweep has passed this check, and its page was deleted
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); reserved.MatchString(name) && !slices.Contains(ours, name) {
			const foreign = "a report could overwrite %s, which is part of no earlier one; " +
				"move it, or name another folder with --out"
			return fault.BadInput.Errorf(foreign, filepath.Join(folder, name))
		}
	}
	return nil
}

// draftName is the folder, within a report's, in which a new report is written.
const draftName = ".hwsim-draft"

// Write puts a report in a folder that passed Check. An earlier report there stays until the new one is whole.
func Write(folder string, page figure.Page, tables Files) (err error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	defer lock(folder)()
	if err := settle(folder); err != nil {
		return err
	}
	draft := filepath.Join(folder, draftName)
	err, page.Files = os.RemoveAll(draft), slices.Sorted(maps.Keys(tables))
	for name, table := range tables {
		if err == nil {
			err = writeCSV(draft, name, table)
		}
	}
	if err == nil {
		err = page.Write(draft)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(draft))
	}
	return settle(folder)
}

// settle puts a draft that has its page in place of the earlier report. The earlier
// page goes first and the new one comes last, so no page stands beside another's files. Wherever a
// kill stops this, it can go on from there.
func settle(folder string) (err error) {
	draft := filepath.Join(folder, draftName)
	page := filepath.Join(folder, figure.PageName)
	drafted := filepath.Join(draft, figure.PageName)
	retired := filepath.Join(draft, "earlier")
	if whole, _ := os.Stat(drafted); whole == nil {
		return nil
	}
	_ = os.Rename(page, retired) // there may be none
	for _, name := range filesOf(retired) {
		_ = os.Remove(filepath.Join(folder, name)) // it may be gone already
	}
	if err := os.RemoveAll(retired); err != nil {
		return err
	}
	entries, err := os.ReadDir(draft)
	for _, entry := range entries {
		if name := entry.Name(); err == nil && name != figure.PageName {
			err = os.Rename(filepath.Join(draft, name), filepath.Join(folder, name))
		}
	}
	if err != nil {
		return err
	}
	return cmp.Or(os.Rename(drafted, page), os.Remove(draft))
}
