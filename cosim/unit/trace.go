package unit

import (
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// traceReplay plays a trace from its start after each reset, since a reset loses what is under way.
type traceReplay struct {
	newStimulus func() Stimulus
	ended       bool // between some two resets
	quiet       int  // cycles for which it has seemed to be over
}

func (n *Instance) newTraceReplay(s *scenario.Scenario, spells Spells) *traceReplay {
	reseeded := *s
	return &traceReplay{newStimulus: func() Stimulus {
		reseeded.Seed++ // so that other traffic does not repeat
		return n.newStimulus(&reseeded, spells)
	}}
}

// followTrace comes before each cycle.
func (g *Generator) followTrace(inReset bool) {
	const lastFlits = 512 // cycles in which the longest packet leaves, after its credits have
	t := g.trace
	switch {
	case inReset:
		g.stimulus = t.newStimulus()
		t.quiet = 0
	case t.ended:
	case g.stimulus.(TrafficPlayer).TraceEnded():
		t.quiet++
		t.ended = t.quiet > lastFlits
	default:
		t.quiet = 0
	}
}

// PlaysTrace tells whether the stimulus holds the scenario's traces.
func (g *Generator) PlaysTrace() bool { return g.trace != nil }

// TraceEnded tells whether they have passed the unit whole, with no reset in between.
func (g *Generator) TraceEnded() bool { return g.trace != nil && g.trace.ended }

// IsTrace tells whether a group is one.
func IsTrace(g traffic.Group) bool { return g.Trace != nil }

// TracesEnded tells whether every message of a fabric's traces has been delivered or lost.
func TracesEnded(groups []traffic.Group, ledger *fabric.Ledger) bool {
	for i := range groups {
		if ledger.Groups[i].Ended < groups[i].TraceMessages() {
			return false
		}
	}
	return true
}
