package regress

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hwsim/cosim"
	"hwsim/cosim/unit"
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

// goals gives the lines that follow a PASS. A vector aims at few goals, so those of all are given in one summary.
func (r *Result) goals() string {
	if r.ofVector {
		return ""
	}
	var reached []string
	for _, name := range slices.Sorted(maps.Keys(r.Reached)) {
		goal := fmt.Sprintf("%s %d", name, r.Reached[name])
		if r.Reached[name] == unit.Plenty {
			goal += "+"
		}
		reached = append(reached, goal)
	}
	return list("  reached", reached) + list("  not reached", r.NotReached) + list("  waived", r.Waived)
}

// missedByVectors gives a line for each unit with goals that none of its passed vectors has reached.
func (r *Report) missedByVectors() (text string) {
	missed, reached := map[string][]string{}, map[[2]string]bool{}
	for _, result := range r.Results {
		if !result.ofVector || result.Status != Pass {
			continue
		}
		missed[result.Unit] = append(missed[result.Unit], result.NotReached...)
		if !slices.Contains(result.NotReached, unit.AnyWork) {
			reached[[2]string{result.Unit, unit.AnyWork}] = true
		}
		for name := range result.Reached {
			reached[[2]string{result.Unit, name}] = true
		}
	}
	for _, of := range slices.Sorted(maps.Keys(missed)) {
		slices.Sort(missed[of])
		names := slices.DeleteFunc(slices.Compact(missed[of]), func(name string) bool {
			return reached[[2]string{of, name}]
		})
		if len(names) > 0 {
			text += strings.TrimPrefix(list("Not reached by any vector of "+of, names), "\n") + "\n"
		}
	}
	return text
}

// warnings gives a line for each of the design's.
func (r *Result) warnings() (text string) {
	for _, warning := range r.Warnings {
		text += "\n  warning: " + warning
	}
	return text
}

// list gives the items under a label, on lines of their own, or nothing if there are none.
func list(label string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	lines := []string{fmt.Sprintf("%s: %s", label, items[0])}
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
