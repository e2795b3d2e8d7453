package regress

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hwsim/cosim"
)

// lineWidth is where a list of goals goes on to the next line.
const lineWidth = 100

// setGoals copies those of a check. None is left nil, so that scripts never meet a null.
func (r *Result) setGoals(checked cosim.Result) {
	r.Reached = map[string]int64{}
	maps.Copy(r.Reached, checked.Reached)
	r.NotReached = append([]string{}, checked.NotReached...)
	r.Waived = append([]string{}, checked.Waived...)
}

// goals gives the lines that follow a PASS.
func (r *Result) goals() string {
	var reached []string
	for _, name := range slices.Sorted(maps.Keys(r.Reached)) {
		reached = append(reached, fmt.Sprintf("%s %d", name, r.Reached[name]))
	}
	return list("reached", reached) + list("not reached", r.NotReached) + list("waived", r.Waived)
}

// list gives the items under a label, on lines of their own, or nothing if there are none.
func list(label string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	lines := []string{fmt.Sprintf("  %s: %s", label, items[0])}
	for _, item := range items[1:] {
		last := &lines[len(lines)-1]
		*last += ","
		if len(*last)+len(" ")+len(item) < lineWidth {
			*last += " " + item
		} else {
			lines = append(lines, "    "+item)
		}
	}
	return "\n" + strings.Join(lines, "\n")
}
