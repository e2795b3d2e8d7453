package prove

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"hwsim/fault"
)

// Report is the outcome of some proofs.
type Report struct {
	Proved    int       `json:"proved"`
	Failed    int       `json:"failed"`
	Undecided int       `json:"undecided"`
	Tools     string    `json:"tools"`
	RTL       string    `json:"rtl"`
	Waived    []string  `json:"waived,omitempty"` // by a design file
	Results   []*Result `json:"results"`
}

// Add counts a result.
func (r *Report) Add(result *Result) {
	switch result.Status {
	case Proved:
		r.Proved++
	case Failed:
		r.Failed++
	case Undecided:
		r.Undecided++
	}
	r.Results = append(r.Results, result)
}

// Kind sums up the report.
func (r *Report) Kind() fault.Kind {
	if r.Failed > 0 {
		return fault.Wrong
	}
	if r.Undecided > 0 {
		return fault.Unchecked
	}
	return fault.None
}

// String gives each result, and sums up.
func (r *Report) String() string {
	var text strings.Builder
	for _, result := range r.Results {
		fmt.Fprintf(&text, "%s %s (%s)\n", strings.ToUpper(string(result.Status)), result.Name, result.Parameters)
		if result.Status != Proved {
			fmt.Fprintf(&text, "  %s\n", result.Message)
			w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
			for _, row := range result.Trace {
				fmt.Fprintf(w, "\t%s\t\n", strings.Join(row, "\t"))
			}
			_ = w.Flush() // a Builder cannot fail
			continue
		}
		for _, promise := range result.Promises {
			fmt.Fprintf(&text, "  always:  %s\n", promise)
		}
		for _, cover := range slices.Sorted(maps.Keys(result.Covers)) {
			fmt.Fprintf(&text, "  reached: %s, in cycle %d\n", cover, result.Covers[cover])
		}
	}
	if r.Waived != nil {
		fmt.Fprintf(&text, "waived: %s\n", strings.Join(r.Waived, ", "))
	}
	fmt.Fprintf(&text, "%d proved, %d failed, %d undecided: RTL from %s, with %s",
		r.Proved, r.Failed, r.Undecided, r.RTL, r.Tools)
	return text.String()
}
