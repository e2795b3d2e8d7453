package regress

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// failuresByUnit says in a line what broke, since the failures themselves may have scrolled away.
func (r *Report) failuresByUnit() string {
	if r.Failed == 0 || len(r.Results) == 1 {
		return ""
	}
	failed, checked := map[string]int{}, map[string]int{}
	for _, result := range r.Results {
		checked[result.Unit]++
		if result.Status == Fail {
			failed[result.Unit]++
		}
	}
	var counts []string
	for _, unit := range slices.Sorted(maps.Keys(failed)) {
		counts = append(counts, fmt.Sprintf("%s %d of %d", unit, failed[unit], checked[unit]))
	}
	return "Failures by unit: " + strings.Join(counts, ", ") + "\n"
}
