package workload

import (
	"fmt"

	"hwsim/hwmodel/host"
	"hwsim/hwmodel/traffic"
)

// Matrix is a list of flows, each of which starts at a time or when others have ended, as htsim has them.
type Matrix struct {
	File     string // that the lines are of
	Flows    []Flow
	Triggers []Trigger
}

// NoTrigger stands where a flow has none.
const NoTrigger = -1

// Flow is one message of a Matrix. It names triggers by their places in the list.
type Flow struct {
	traffic.Message // whose ID is the flow's place
	Source, Line    int

	StartedBy      int // in place of Created
	OnReceived     int // fires when the last flit has arrived
	OnAcknowledged int // fires when word of that could be back at the source
}

// Trigger starts flows when it has been fired often enough.
type Trigger struct {
	Name  string
	Count int   // the firing that starts all of its flows; with 0, each firing starts the next
	Flows []int // that it starts, in order
}

// needs returns the firing that starts the trigger's nth flow.
func (t *Trigger) needs(nth int) int {
	if t.Count == 0 {
		return nth + 1
	}
	return t.Count
}

// matrixRun is the Job of a Matrix.
type matrixRun struct {
	*Matrix
	group   *host.Group
	agenda  *agenda
	firings []int // by trigger
	started []int // flows, by trigger
	ended   int
}

// Start posts the flows that have times.
func (m *Matrix) Start(g *host.Group) host.Job {
	r := &matrixRun{Matrix: m, group: g, firings: make([]int, len(m.Triggers)), started: make([]int, len(m.Triggers))}
	r.agenda = newAgenda(g, r.handle)
	for place, flow := range m.Flows {
		if flow.StartedBy == NoTrigger {
			r.agenda.add(flow.Created, flowStarts, place)
		}
	}
	r.agenda.run()
	return r
}

// The kinds of event of a Matrix.
const (
	triggerFires = iota
	flowStarts
)

func (r *matrixRun) handle(e event) {
	if e.kind == flowStarts {
		r.group.Post(r.Flows[e.item].Source, r.Flows[e.item].Message)
		return
	}
	trigger, started := &r.Triggers[e.item], &r.started[e.item]
	r.firings[e.item]++
	for *started < len(trigger.Flows) && trigger.needs(*started) <= r.firings[e.item] {
		r.agenda.add(e.cycle, flowStarts, trigger.Flows[*started])
		*started++
	}
}

func (r *matrixRun) Sent(*host.QueuePair, traffic.Message) {}

func (r *matrixRun) Ended(_ *host.QueuePair, m traffic.Message, _ host.Outcome) {
	flow, now := &r.Flows[m.ID], r.group.Now()
	r.ended++
	if flow.OnReceived != NoTrigger {
		r.agenda.add(now, triggerFires, flow.OnReceived)
	}
	if flow.OnAcknowledged != NoTrigger {
		r.agenda.add(now+r.group.IdleLatency(flow.Destination, flow.Source)+1, triggerFires, flow.OnAcknowledged)
	}
	r.agenda.run()
}

func (r *matrixRun) Unfinished() int64 { return int64(len(r.Flows) - r.ended) }

// Waiting names the first flow that has not started.
func (r *matrixRun) Waiting() string {
	first := len(r.Flows)
	for place, trigger := range r.Triggers {
		if waiting := trigger.Flows[r.started[place]:]; len(waiting) > 0 {
			first = min(first, waiting[0])
		}
	}
	flow := &r.Flows[first]
	place := flow.StartedBy
	trigger := &r.Triggers[place]
	const text = "%s:%d: the flow waits for firing %d of trigger %s, which has had %d"
	return fmt.Sprintf(text, r.File, flow.Line, trigger.needs(r.started[place]), trigger.Name, r.firings[place])
}
