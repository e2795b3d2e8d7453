package hwmodel

import (
	"maps"
	"slices"
)

// Requests asks a Matcher for a matching, and receives it. Its words are sets of ports: bit p stands for port p.
type Requests struct {
	Askers  *[MaxPorts]uint64 // by output, the inputs that hold a packet for it
	Inputs  uint64            // the inputs that may be matched
	Outputs uint64            // the outputs that may be matched

	InputOf [MaxPorts]uint8 // the answer, for each matched output

	grants perPort[Set] // for the built-in matchers: by input, the outputs that grant it; empty between calls
}

func (r *Requests) set(requesters *portSets, inputs, outputs Set) {
	r.Askers = (*[MaxPorts]uint64)(requesters)
	r.Inputs = uint64(inputs)
	r.Outputs = uint64(outputs)
}

// requesters returns Askers as sets.
func (r *Requests) requesters() *portSets { return (*portSets)(r.Askers) }

// Matcher pairs inputs with outputs. Its state moves only when a pair that may
// be matched is requested, so an idle switch needs no steps.
type Matcher interface {
	// Match fills in r.InputOf and returns the matched outputs.
	Match(r *Requests) (matched uint64)
	// Reset restores the state after reset. Only matchers that draw use the seed.
	Reset(seed uint32)
}

// Watcher is a Matcher that also wants to know how long the queues are.
type Watcher interface {
	// Queued says that flits of its class have joined the queue from an input to an
	// output or, if negative, have left it.
	Queued(in, out, flits int)
}

// Matchers makes matchers by name, as after reset. Those listed here have RTL
// twins; a program may add its own before it reads a scenario.
var Matchers = map[string]func(ports, iterations int) Matcher{
	"islip":     func(_, iterations int) Matcher { return &ISLIP{Iterations: iterations} },
	"pim":       func(ports, iterations int) Matcher { return NewPIM(ports, iterations) },
	"wavefront": func(ports, _ int) Matcher { return &Wavefront{Ports: ports} },
}

// HasTwin tells whether the RTL has a switch's matcher and routing.
func (c *SwitchConfig) HasTwin() bool {
	return slices.Contains(twinnedMatchers, c.Matcher) && slices.Contains(twinnedRoutings, c.Routing)
}

// The names from before any program has added its own.
var (
	twinnedMatchers = slices.Collect(maps.Keys(Matchers))
	twinnedRoutings = slices.Collect(maps.Keys(Routings))
)
