package cosim

import (
	"fmt"
	"strings"
)

// Arbitration is what a passed check of properties has measured.
type Arbitration struct {
	LongestWait int64  `json:"longest_wait"` // cycles in which others were served while one kept asking
	LeastFair   *Split `json:"least_fair"`   // among the subsets of requesters; nil if shares are waived
}

// Split says how a design divides something among rivals that keep asking for it.
type Split struct {
	Of     string    `json:"of"` // such as "output 2"
	Among  []int     `json:"among"`
	Shares []float64 `json:"shares"`
	Ratio  float64   `json:"ratio"` // of the largest share to the least, for their weights
}

func (s Split) String() string {
	among, shares := fmt.Sprint(s.Among), fmt.Sprintf("%.3f", s.Shares)
	return fmt.Sprintf("the shares of %s among %s are %s", s.Of, strings.Trim(among, "[]"), strings.Trim(shares, "[]"))
}

// String gives lines that follow a PASS.
func (a *Arbitration) String() string {
	text := fmt.Sprintf("  the longest wait is for %d other grants", a.LongestWait)
	if a.LeastFair == nil {
		return text
	}
	if a.LeastFair.Ratio <= 1.02 {
		return text + "\n  shares are even, within 2%, in every subset that was tried"
	}
	return text + "\n  in the least fair subset, " + a.LeastFair.String()
}
