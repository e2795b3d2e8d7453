// Package suggest helps with names that users mistype.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Find returns the known name that equals name but for letter case and
// separators. Failing that, the error offers the nearest.
func Find(what, name string, known []string) (string, error) {
	plain := strings.NewReplacer("-", "", "_", "", " ", "")
	distance := func(candidate string) int {
		return levenshtein.ComputeDistance(plain.Replace(strings.ToLower(fmt.Sprintf("%.64s", name))), plain.Replace(strings.ToLower(candidate)))
	}
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) == 0 {
		return nearest, nil
	}
	if distance(nearest) <= max(len(nearest)/2, 2) {
		return "", fmt.Errorf("unknown %s %.64q; did you mean %q?", what, name, nearest)
	}
	return "", fmt.Errorf("unknown %s %.64q; want one of: %s", what, name, strings.Join(known, ", "))
}
