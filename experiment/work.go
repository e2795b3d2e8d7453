package experiment

import (
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
)

// finite tells whether a group's messages run out: it is a trace, has phases, or is a plugged-in workload.
func finite(group *traffic.Group) bool {
	return group.Trace != nil || group.Phases > 0 || group.Workload != ""
}

// ends tells whether a group's messages come to an end: it is finite, or has a stop.
func ends(group *traffic.Group) bool { return finite(group) || group.Stop < hwmodel.Never/2 }

// openLoop tells whether a group makes messages at its load, whatever becomes of them.
func openLoop(group *traffic.Group) bool { return !finite(group) && group.Outstanding == 0 }

// messagesOf returns those of a finite group.
func messagesOf(group *traffic.Group) int64 {
	if group.Trace == nil {
		return int64(group.Phases) * int64(group.Flows) * int64(len(group.Sources))
	}
	return group.TraceMessages()
}

// unfinished counts the messages that have not ended. Those of a finite group count even if they are not due yet.
func unfinished(group *traffic.Group, ledger *fabric.GroupLedger) int64 {
	if group.Workload != "" {
		return ledger.Pending()
	}
	if finite(group) {
		return messagesOf(group) - ledger.Ended
	}
	return ledger.Made - ledger.Ended
}

// acceptedFlits returns those that a group's sources got through in the measured cycles.
func acceptedFlits(ledger *fabric.GroupLedger) (flits float64) {
	for _, ofSource := range ledger.Accepted {
		flits += float64(ofSource)
	}
	return flits
}

// completion returns the cycle in which the last message of all traces and phases ended, if it has.
func completion(groups []traffic.Group, ledger *fabric.Ledger) (cycle *int64) {
	for i := range groups {
		g := &ledger.Groups[i]
		switch {
		case !finite(&groups[i]):
		case unfinished(&groups[i], g) > 0:
			return nil
		case cycle == nil || g.LastEnded > *cycle:
			cycle = &g.LastEnded
		}
	}
	return cycle
}
