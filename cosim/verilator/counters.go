package verilator

import (
	"bytes"
	"regexp"

	"hwsim/internal/cache"
)

var (
	lineCounter = regexp.MustCompile(`(?m)^.*__vlCoverInsert\(.*(__Vcoverage(?:\[| \+ )\d+\b).*"v_(?:line|branch)/.*$`)
	anyCounter  = regexp.MustCompile(`__Vcoverage(?:\[| \+ )(\d+)\b`)
)

// dropDeadCounters takes out of a build's coverage the lines that its parameters leave out.
// Verilator declares a counter for each, but no code that counts in it.
func dropDeadCounters(code cache.Files) {
	declares := func(text []byte) bool { return bytes.Contains(text, []byte("__vlCoverInsert")) }
	counting := map[string]bool{}
	for _, text := range code {
		if !bytes.Contains(text, []byte("__Vcoverage")) {
			continue
		}
		for _, m := range anyCounter.FindAllSubmatch(lineCounter.ReplaceAll(text, nil), -1) {
			counting[string(m[1])] = true
		}
	}
	for name, text := range code {
		if !declares(text) {
			continue
		}
		code[name] = lineCounter.ReplaceAllFunc(text, func(declaration []byte) []byte {
			if counting[string(anyCounter.FindSubmatch(declaration)[1])] {
				return declaration
			}
			return nil
		})
	}
}
