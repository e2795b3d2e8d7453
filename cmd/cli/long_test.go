//go:build long

package cli

import "testing"

// TestLongScripts runs the transcripts that build many designs, place and route, or prove.
func TestLongScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, "testdata/long")
}
