package strength

import (
	"fmt"
	"strings"

	"hwsim/fault"
	"hwsim/internal/verilog"
	"hwsim/verify/prove/equivalence"
)

// Outcome is what became of a mutant.
type Outcome struct {
	*verilog.Mutant
	KilledBy   string `json:"killed_by,omitempty"`  // the first vector that failed
	Unbuilt    bool   `json:"unbuilt,omitempty"`    // it failed since the design does not build
	ByLuck     bool   `json:"by_luck,omitempty"`    // it failed only from another first state
	Reached    bool   `json:"reached"`              // some vector ran its code, or it changed some build
	Crashed    bool   `json:"crashed,omitempty"`    // a build or run of it crashed or hung, which is no kill
	Equivalent string `json:"equivalent,omitempty"` // why no vector can fail, if that is claimed
	Proof      *Proof `json:"proof,omitempty"`      // if one was tried
}

// Score is the outcome of a Mutation.
type Score struct {
	Mutants    int        `json:"mutants"`
	Killed     int        `json:"killed"`
	Unbuilt    int        `json:"unbuilt"`    // those of them that do not build
	ByLuck     int        `json:"by_luck"`    // those of them that failed only from another first state
	Equivalent int        `json:"equivalent"` // survivors that are listed as such
	Proved     int        `json:"proved"`     // those of them that are proved in every design
	Argued     int        `json:"argued"`     // the rest of them
	Survived   int        `json:"survived"`   // survivors that are not listed
	Refuted    int        `json:"refuted"`    // killed, though listed as equivalent
	Vectors    int        `json:"vectors"`
	Live       int        `json:"live"` // those of them that were made from scenarios
	Builds     int        `json:"builds"`
	Tool       string     `json:"tool"`
	Prover     string     `json:"prover,omitempty"`
	RTL        string     `json:"rtl"`
	Results    []*Outcome `json:"results"`

	// Of a user's design:
	Checks  []string        `json:"checks,omitempty"`   // in place of vectors
	LeftOut []verilog.Place `json:"left_out,omitempty"` // lines with logic in which no fault could be planted
}

func (s *Score) count() {
	for _, o := range s.Results {
		if o.Unbuilt {
			s.Unbuilt++
		}
		if o.ByLuck {
			s.ByLuck++
		}
		listed := o.Equivalent != ""
		switch {
		case o.KilledBy != "" && listed:
			s.Killed++
			s.Refuted++
		case o.KilledBy != "":
			s.Killed++
		case !listed:
			s.Survived++
		case o.isProved():
			s.Proved++
		default:
			s.Argued++
		}
	}
	s.Equivalent = s.Proved + s.Argued
}

// Kind is None if every mutant was killed, or is rightly listed as equivalent.
func (s *Score) Kind() fault.Kind {
	if s.Survived+s.Refuted > 0 {
		return fault.Wrong
	}
	return fault.None
}

// String lists the survivors by file and line, and sums up.
func (s *Score) String() string {
	var text strings.Builder
	for _, o := range s.Results {
		text.WriteString(o.report(s.Prover != ""))
	}
	equivalent, tools := fmt.Sprintf("%d listed as equivalent", s.Equivalent), s.Tool
	if s.Prover != "" {
		equivalent = fmt.Sprintf("%d proved equivalent, %d only argued", s.Proved, s.Argued)
		tools += ", proofs by " + s.Prover
	}
	fmt.Fprintf(&text, "%d mutants: %d killed (%s), %s, %d survived\n",
		s.Mutants, s.Killed, percent(s.Killed, s.Mutants), equivalent, s.Survived)
	if s.Unbuilt > 0 {
		fmt.Fprintf(&text, "%d of the killed do not build\n", s.Unbuilt)
	}
	if s.ByLuck > 0 {
		fmt.Fprintf(&text, "%d of the killed fail only from some first states\n", s.ByLuck)
	}
	if s.LeftOut != nil {
		fmt.Fprintf(&text, "no fault could be planted in parts of %s\n", strings.Trim(fmt.Sprint(s.LeftOut), "[]"))
	}
	if s.Checks != nil {
		return text.String() + ranLine(s.Checks, s.RTL, s.Tool)
	}
	text.WriteString(liveNote(s.Live))
	fmt.Fprintf(&text, "%d vectors on %d builds: RTL from %s in %s", s.Vectors, s.Builds, s.RTL, tools)
	return text.String()
}

// report returns the lines about a mutant, or none if all is well with it.
func (o *Outcome) report(proving bool) string {
	mutant, listed := fmt.Sprint(o.ID, " ", o.Mutant), o.Equivalent != ""
	switch {
	case o.KilledBy != "" && listed:
		return fmt.Sprintf("REFUTED %s\n  it is listed as equivalent, but %s kills it\n", mutant, o.KilledBy)
	case o.KilledBy != "", listed && (!proving || o.isProved()):
		return ""
	case listed && o.Crashed:
		return fmt.Sprintf("ARGUED %s\n  a run of it crashed or hung, so no proof is tried\n", mutant)
	case listed && o.Proof == nil:
		return fmt.Sprintf("ARGUED %s\n  no vector ran its code, so no proof is tried\n", mutant)
	case listed:
		return fmt.Sprintf("ARGUED %s\n  %s\n", mutant, o.Proof)
	case o.Proof != nil:
		return fmt.Sprintf("%s %s\n  %s\n", o.survival(), mutant, o.Proof)
	}
	return fmt.Sprintf("%s %s\n", o.survival(), mutant)
}

func (o *Outcome) isAlive() bool { return o.KilledBy == "" }

func (o *Outcome) isProved() bool { return o.Proof != nil && o.Proof.Verdict == equivalence.Proved }

// survival names the way in which a mutant stayed alive.
func (o *Outcome) survival() string {
	if o.Crashed {
		return "CRASHED"
	}
	if o.Reached {
		return "SURVIVED"
	}
	return "UNREACHED"
}

// percent rounds down, so that 100% means all.
func percent(part, whole int) string {
	return fmt.Sprintf("%.1f%%", float64(1000*part/max(whole, 1))/10)
}
