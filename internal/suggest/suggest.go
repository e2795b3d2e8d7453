// Package suggest helps with names that users mistype.
package suggest

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Plain returns a name without letter case and separators.
func Plain(name string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func isSeparator(r rune) bool { return r == '-' || r == '_' || unicode.IsSpace(r) }

// Same tells whether two names are equal but for letter case and separators.
func Same(a, b string) bool {
	return a == b || initial(a) == initial(b) && Plain(a) == Plain(b) // most names differ at once, and Plain allocates
}

// initial returns the first letter of a name's Plain form, or 0.
func initial(name string) rune {
	for _, r := range name {
		if !isSeparator(r) {
			return unicode.ToLower(r)
		}
	}
	return 0
}

// Distance returns the letters by which two names differ.
func Distance(a, b string) int {
	const longest = 100 // that is worth comparing
	return levenshtein.ComputeDistance(fmt.Sprintf("%.*s", longest, Plain(a)), fmt.Sprintf("%.*s", longest, Plain(b)))
}

// Find returns the known name that is the same. Failing that, the error offers the nearest.
func Find(what, name string, known []string) (string, error) {
	if i := slices.IndexFunc(known, func(other string) bool { return Same(name, other) }); i >= 0 {
		return known[i], nil
	}
	name = fmt.Sprintf("%.64s", name)
	nearest := slices.MinFunc(known, func(a, b string) int { return Distance(name, a) - Distance(name, b) })
	if Distance(name, nearest) <= max(len(nearest)/2, 2) {
		return "", fmt.Errorf("unknown %s %q; did you mean %q?", what, name, nearest)
	}
	return "", fmt.Errorf("unknown %s %q; want one of: %.2000s", what, name, strings.Join(known, ", "))
}
