package study

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"hwsim/fault"
)

// Kind says what rests on a claim.
type Kind string

// The kinds.
const (
	Target      Kind = "target"      // hwsim promises it
	Comparison  Kind = "comparison"  // it only sets a published result beside ours
	Calibration Kind = "calibration" // the model was fitted to it, so it is no evidence
)

// Claim is a statement, and its verdict.
type Claim struct {
	Study     string `json:"study"`
	Kind      Kind   `json:"kind"`
	Claim     string `json:"claim"`
	Published string `json:"published"`
	Measured  string `json:"measured"`
	Holds     bool   `json:"holds"`
	// Unchecked says that a tool was missing or failed, as Measured tells. The claim then does not hold.
	Unchecked bool `json:"unchecked,omitzero"`
}

// Report is what Reproduce found.
type Report struct {
	Claims    []Claim  `json:"claims"`
	Overrides []string `json:"overrides,omitempty"` // with any, these are not the studies as shipped
}

// Count returns the claims of a kind that hold, and all of that kind.
func (r *Report) Count(kind Kind) (holding, all int) {
	for _, c := range r.Claims {
		if c.Kind != kind {
			continue
		}
		all++
		if c.Holds {
			holding++
		}
	}
	return holding, all
}

// Verdict sums up the targets.
func (r *Report) Verdict() (kind fault.Kind) {
	for _, c := range r.Claims {
		if c.Unchecked {
			kind = kind.And(fault.Unchecked)
		} else if c.Kind == Target && !c.Holds {
			kind = kind.And(fault.Wrong)
		}
	}
	return kind
}

// WriteText writes a table for each study, and a summary.
func (r *Report) WriteText(to io.Writer) error {
	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	for i, c := range r.Claims {
		if i == 0 || c.Study != r.Claims[i-1].Study {
			fmt.Fprintf(w, "%s:\n  %s\n", c.Study, strings.Join(claimColumns, "\t"))
		}
		fmt.Fprintf(w, "  %s\n", strings.Join(c.cells(), "\t"))
		if i+1 == len(r.Claims) || c.Study != r.Claims[i+1].Study {
			fmt.Fprintln(w)
		}
	}
	fmt.Fprintln(w, r.summary())
	return w.Flush()
}

func (r *Report) summary() string {
	met, targets := r.Count(Target)
	agreeing, comparisons := r.Count(Comparison)
	text := fmt.Sprintf("%d of %d targets hold.", met, targets)
	if comparisons > 0 {
		text += fmt.Sprintf(" %d of %d comparisons agree.", agreeing, comparisons)
	}
	if fitting, calibrations := r.Count(Calibration); calibrations > 0 {
		text += fmt.Sprintf(" %d of %d rows of calibration fit.", fitting, calibrations)
	}
	if len(r.Overrides) > 0 {
		text += fmt.Sprintf(" Every run had %s.", strings.Join(r.Overrides, " and "))
	}
	return text
}

var claimColumns = []string{"kind", "claim", "published", "measured", "holds"}

func (c Claim) cells() []string {
	verdict := "NO"
	if c.Holds {
		verdict = "yes"
	} else if c.Unchecked {
		verdict = "UNCHECKED"
	} else if c.Kind != Target {
		verdict = "no"
	}
	return []string{string(c.Kind), c.Claim, c.Published, c.Measured, verdict}
}
