package unit

import (
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// tracer is a stimulus that can play a scenario's traces.
type tracer interface {
	// hasTrace is false if there is none, or if it is for a fabric of another size.
	hasTrace() bool
	// traceEnded tells whether all its messages are through the unit. Amid other traffic, it is enough that they are in.
	traceEnded() bool
}

// traceReplay plays a trace from its start after each reset, since a reset loses what is under way.
type traceReplay struct {
	newStimulus func() stimulus
	ended       bool // between some two resets
	quiet       int  // cycles for which it has seemed to be over
}

// newTraceReplay returns nil for a stimulus that plays no trace.
func (n *Instance) newTraceReplay(s *scenario.Scenario, first stimulus, spells *spells) *traceReplay {
	if t, ok := first.(tracer); !ok || !t.hasTrace() {
		return nil
	}
	reseeded := *s
	return &traceReplay{newStimulus: func() stimulus {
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
	case g.stimulus.(tracer).traceEnded():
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
		var messages int64
		for _, ofSource := range groups[i].Trace {
			messages += int64(len(ofSource))
		}
		if ledger.Groups[i].Ended < messages {
			return false
		}
	}
	return true
}

func (s *nicStimulus) hasTrace() bool { return slices.ContainsFunc(s.config.Groups, IsTrace) }

func (s *nicStimulus) traceEnded() bool {
	return s.fabric != nil && TracesEnded(s.config.Groups, s.fabric.Ledger)
}

func (s *switchStimulus) hasTrace() bool {
	return slices.ContainsFunc(s.hosts, func(h plainHost) bool {
		return slices.ContainsFunc(h.senders, func(s sender) bool { return s.Trace != nil })
	})
}

func (s *switchStimulus) traceEnded() bool {
	var traced, shared uint64 // lanes: of traces, and of other traffic
	for h := range s.hosts {
		for i := range s.hosts[h].senders {
			sender := &s.hosts[h].senders[i]
			lanes := hwmodel.Mask(sender.lanes) << sender.firstLane
			switch {
			case sender.Trace == nil:
				shared |= lanes
			case sender.Front.Created != hwmodel.Never:
				return false
			default:
				traced |= lanes
			}
		}
	}
	return !anyOf(traced&^shared, func(lane int) bool {
		inSwitch := slices.ContainsFunc(s.hosts, func(h plainHost) bool { return h.spent[lane] > 0 })
		return inSwitch || s.owing[lane] != 0
	})
}

func (s *systemStimulus) hasTrace() bool {
	return slices.ContainsFunc(s.hosts, func(h systemHost) bool {
		return slices.ContainsFunc(h.sources, func(s traffic.Source) bool { return s.Trace != nil })
	})
}

func (s *systemStimulus) traceEnded() bool {
	busy, shared := len(s.open) > 0, false
	for node := range s.hosts {
		h := &s.hosts[node]
		busy = busy || h.memory.used != 0
		for pair := range h.sources {
			if h.sources[pair].Trace == nil {
				shared = true
			} else if h.queues[pair].Created != hwmodel.Never {
				return false
			}
		}
	}
	return shared || !busy
}
