package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"hwsim/experiment/figure"
)

func TestReportsWrittenAtOnceDoNotMix(t *testing.T) {
	folder := t.TempDir()
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			if err := Write(folder, figure.Page{}, Files{"results.csv": {{fmt.Sprint(i)}}, fmt.Sprint(i, ".csv"): nil}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	results, _ := os.ReadFile(filepath.Join(folder, "results.csv"))
	entries, _ := os.ReadDir(folder)
	if len(entries) != 3 || !slices.Contains(earlier(folder), string(results[:1])+".csv") {
		t.Errorf("results.csv has %q, the page lists %v, and the folder holds %v", results, earlier(folder), entries)
	}
}
