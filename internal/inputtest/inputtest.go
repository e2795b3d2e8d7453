// Package inputtest holds what the tests of hwsim's readers share.
package inputtest

import (
	"os"
	"path/filepath"
	"runtime/metrics"
	"testing"

	"hwsim/fault"
)

// Write makes a file, and any folders above it.
func Write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// Within fails the test if work allocates more than that many MiB, kept or not.
func Within(t testing.TB, mebibytes uint64, work func()) {
	t.Helper()
	before := allocated()
	work()
	if used := (allocated() - before) >> 20; used > mebibytes {
		t.Fatalf("it allocated %d MiB, want at most %d", used, mebibytes)
	}
}

func allocated() uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

// Refused tells whether there is an error. It fails the test unless that blames the
// input, in a message that is short enough to read.
func Refused(t testing.TB, err error) bool {
	t.Helper()
	if err != nil && (fault.KindOf(err) != fault.BadInput || len(err.Error()) > 1<<16) {
		t.Fatalf("want a short error of bad input, not one of kind %d: %.500v", fault.KindOf(err), err)
	}
	return err != nil
}
