// Package property checks an arbiter or a matcher by what every lawful one does, whatever its policy:
// it grants only what is requested, one at most for each port, never idles when asked, keeps nobody
// waiting for ever, and shares fairly. docs/arbiters.md has the rules.
package property

import (
	"fmt"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
)

// Arbiter describes a design. It grants pairs of an input and an output. A matcher has several
// inputs, and a plain arbiter has one, whose outputs are its requesters.
type Arbiter struct {
	Inputs, Outputs int         // 1 to 64
	Latency         int         // cycles from a request to its grant
	Advances        bool        // a grant is taken only while its pin advance is high; else every grant is
	Held            []unit.Held // inputs of the bench that keep one value

	Maximal    bool     // it leaves no requested pair of ports free
	Patience   int64    // see LongestWait; 0 for the default
	ShareRatio float64  // see Ratio; 0 for the default
	Weights    []int    // of a plain arbiter's requesters; nil if they are equal
	Waived     []string // of Waivers
	Unchecked  []string // parts of the design that the check does not reach, for its report
}

// The rules that a design must keep, which are the kinds of violation.
const (
	Unrequested = "unrequested"
	Conflict    = "conflict"
	Index       = "index"
	Idle        = "idle"
	NotMaximal  = "not_maximal"
	Starvation  = "starvation"
	Shares      = "shares"
)

// The stimulus that a design must take.
const (
	Withdrawals = "withdrawals"
	resets      = "resets"
)

// Waivers lists the names that a design file may waive.
var Waivers = []string{Unrequested, Conflict, Index, Idle, Starvation, Shares, Withdrawals, resets}

// Waives tells whether a rule is off. A design that may starve a requester owes it no share,
// and one that may idle need not be maximal.
func (a *Arbiter) Waives(name string) bool {
	implied := name == Shares && a.Waives(Starvation) || name == NotMaximal && (!a.Maximal || a.Waives(Idle))
	return implied || slices.Contains(a.Waived, name)
}

// IsMatcher tells whether it has several inputs.
func (a *Arbiter) IsMatcher() bool { return a.Inputs > 1 }

// Weight returns that of a requester.
func (a *Arbiter) Weight(requester int) int {
	if a.Weights == nil {
		return 1
	}
	return a.Weights[requester]
}

// round returns the grants within which each requester is due one.
func (a *Arbiter) round() (grants int) {
	for requester := range a.Outputs {
		grants += a.Weight(requester)
	}
	return grants * a.Inputs
}

// LongestWait returns the cycles in which others may be served while one keeps asking.
// By default that is so many rounds that a fair lottery stays within it.
func (a *Arbiter) LongestWait() int64 {
	const rounds = 32
	if a.Patience > 0 {
		return a.Patience
	}
	return rounds * int64(a.round())
}

// Ratio returns the most that one's share may be of another's, while so many of all rivals keep asking.
// By default they get equal shares. But a matcher's may divide the turns of the absent in any way, and
// three of an arbiter's four as a tree does.
func (a *Arbiter) Ratio(asking, rivals int) float64 {
	switch {
	case a.ShareRatio > 0:
		return a.ShareRatio
	case a.IsMatcher():
		return float64(rivals - asking + 1)
	case asking == 3 && rivals == 4:
		return 2
	}
	return 1
}

// Spec returns the pins of the design inside its bench. The outputs show what the design sees, too.
func (a *Arbiter) Spec() *pins.Spec {
	spec := &pins.Spec{Unit: "arbiter", Params: unit.Params("Ports", a.Outputs)}
	if a.IsMatcher() {
		spec = &pins.Spec{Unit: "matcher", Params: unit.Params("Inputs", a.Inputs, "Outputs", a.Outputs)}
	}
	bit := func(name string) pins.Pin { return pins.Pin{Name: name, Count: 1, Bits: 1} }
	pairs := func(name string) pins.Pin { return pins.Pin{Name: name, Count: a.Inputs, Bits: a.Outputs} }
	seed := pins.Pin{Name: "seed", Count: 1, Bits: 32}
	for _, p := range []pins.Pin{bit("rst"), pairs("request"), bit("stay"), bit("advance"), seed} {
		spec.Inputs.Add(p)
	}
	for _, p := range []pins.Pin{bit("rst"), pairs("request"), bit("advance"), pairs("grant"), bit("misnamed")} {
		spec.Outputs.Add(p)
	}
	return spec
}

// name says who asks for a pair.
func (a *Arbiter) name(input, output int) string {
	if a.IsMatcher() {
		return fmt.Sprintf("input %d's request for output %d", input, output)
	}
	return fmt.Sprint("requester ", output)
}
