package experiment

import (
	"hwsim/fault"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// finite tells whether a group's messages run out: it is a trace, has phases, or is a workload.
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
		return ledger.Software().Unfinished()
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

// lastEnded returns the cycle in which a group's latest message, or other work, did.
func lastEnded(ledger *fabric.GroupLedger) int64 {
	return max(ledger.LastEnded, ledger.Software().BusyUntil)
}

// completion returns the cycle in which all finite work ended, if it has.
func completion(groups []traffic.Group, ledger *fabric.Ledger) (cycle *int64) {
	for i := range groups {
		g := &ledger.Groups[i]
		switch {
		case !finite(&groups[i]):
		case unfinished(&groups[i], g) > 0:
			return nil
		case cycle == nil || lastEnded(g) > *cycle:
			cycle = new(lastEnded(g))
		}
	}
	return cycle
}

// checkJobs blames the input for a schedule, or another job, that can never finish.
func checkJobs(s *scenario.Scenario, ledger *fabric.Ledger) error {
	for i, t := range s.Traffic {
		if err := ledger.Groups[i].Software().Stuck(); err != nil {
			return fault.BadInput.Errorf("traffic.%s: %w", t.Name, err)
		}
	}
	return nil
}
