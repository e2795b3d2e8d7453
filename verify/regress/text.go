package regress

import (
	"fmt"
	"strings"

	"hwsim/cosim"
)

// String gives a pass in short, and anything else in full.
func (r *Result) String() string {
	if r.Status == Pass {
		return r.pass() + r.warnings()
	}
	verdict := strings.ToUpper(strings.ReplaceAll(string(r.Status), "_", " "))
	return fmt.Sprintf("%s %s%s\n  %s", verdict, r.Name, r.warnings(), strings.ReplaceAll(r.explanation(), "\n", "\n  "))
}

func (r *Result) pass() string {
	text := fmt.Sprintf("PASS %s: %d cycles", r.Name, r.Cycles)
	if r.Events == nil {
		return text + "; the vector is for another revision, so the model was not asked"
	}
	mention := func(count int64, what string) {
		if count > 0 {
			text += fmt.Sprintf(", %d %s", count, what)
		}
	}
	mention(r.Events.Packets, "packets")
	mention(r.Events.Messages, "messages")
	mention(r.Events.Grants, "grants")
	mention(r.Events.Drops, "drops")
	text += r.goals()
	if r.Performance != nil {
		text += "\n" + r.Performance.String()
	}
	if r.Arbitration != nil {
		text += "\n" + r.Arbitration.String()
	}
	return text
}

// explanation says what went wrong, and how to see it again.
func (r *Result) explanation() string {
	if r.Status != Fail {
		return r.Message
	}
	if r.details != "" {
		return r.details
	}
	text := fmt.Sprintf("%s %s\n", r.Unit, r.Parameters)
	if m := r.Mismatch; m == nil {
		text += r.Message + "\n"
	} else {
		text += m.Report()
		if r.Remark != "" {
			text += r.Remark + "\n"
		}
		if m.Side == cosim.ModelSide && m.Line > 0 {
			text += "The model has changed since this vector was made. " +
				"If that is meant, raise the unit's revision, and make the vector anew.\n"
		}
		if m.Line > 0 {
			text += fmt.Sprintf("vector:   %s:%d\n", r.Name, m.Line)
		}
	}
	if r.Waveform != "" {
		text += fmt.Sprintf("waveform: %s\n", r.Waveform)
	}
	if r.Inner != "" {
		text += fmt.Sprintf("inner:    %s\n", r.Inner)
	}
	if r.Vector != "" {
		text += fmt.Sprintf("vector:   %s\n", r.Vector)
	}
	if r.Shrink != "" {
		text += fmt.Sprintf("shrink:   %s\n", r.Shrink)
	}
	return text + "rerun:    " + r.Rerun
}

// String says how much was compared, with what.
func (r *Report) String() string {
	text := r.missedByVectors() + r.failuresByUnit() + fmt.Sprintf("%d passed, %d failed", r.Passed, r.Failed)
	if r.Errors > 0 {
		text += fmt.Sprintf(", %d could not be checked", r.Errors)
	}
	if r.NotRun > 0 {
		text += fmt.Sprintf(", %d not run", r.NotRun)
	}
	text += fmt.Sprintf("\n%d cycles and %d output bits compared: ", r.Cycles, r.Bits)
	if r.Tool == "" {
		return text + "the model alone; no RTL ran"
	}
	return text + fmt.Sprintf("the model, and RTL from %s in %s", r.RTL, r.Tool)
}
