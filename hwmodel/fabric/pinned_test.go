package fabric_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"hwsim/experiment"
)

var update = flag.Bool("update", false, "draw the pinned scenarios anew, and store their digests")

// pinnedFile has a line for each scenario: its digest, and then its keys.
const pinnedFile = "testdata/digests.txt"

func digestOf(text string) string {
	s, err := parse(text)
	if err != nil {
		return err.Error()
	}
	r, err := experiment.Run(context.Background(), s, experiment.Options{})
	if err != nil {
		return err.Error()
	}
	return r.Digest
}

func pin(t *testing.T, count int) {
	var lines strings.Builder
	for seed := uint64(0); count > 0; seed++ {
		text := varied(t, seed, seed%3 == 0)
		if digest := digestOf(text); strings.Trim(digest, "0") != "" {
			fmt.Fprintln(&lines, digest, text)
			count--
		}
	}
	if err := os.WriteFile(pinnedFile, []byte(lines.String()), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestPinnedDigests(t *testing.T) {
	const count = 400
	if *update {
		pin(t, count)
	}
	pinned, err := os.ReadFile(pinnedFile)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(pinned)), "\n")
	if len(lines) != count {
		t.Errorf("%d scenarios are pinned, not %d", len(lines), count)
	}
	for i, line := range lines {
		want, text, _ := strings.Cut(line, " ")
		if got := digestOf(text); got != want {
			t.Errorf("%s:%d: the digest is %s, not %s: %s", pinnedFile, i+1, got, want, text)
		}
	}
}
