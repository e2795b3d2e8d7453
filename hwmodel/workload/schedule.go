package workload

import (
	"cmp"
	"fmt"
	"slices"

	"hwsim/hwmodel/host"
	"hwsim/hwmodel/traffic"
)

// Schedule gives each rank operations that only their dependencies order, as the language GOAL does.
// The ranks are the group's sources, and a message's ID is the place of its operation.
type Schedule struct {
	File       string // that the lines are of
	Operations []Operation
	Processors int // of all ranks together
}

// Kind says what an Operation does. Of those that are ready together, the kinds go in this order.
type Kind uint8

// The kinds of Operation.
const (
	Send Kind = iota
	Receive
	Compute
)

// Any is the Peer or the Tag of a Receive that takes all.
const Any = -1

// Operation is one of a Schedule.
type Operation struct {
	Kind Kind
	// Rendezvous makes a Send last until it is matched. Any other ends when the NIC has taken its message.
	Rendezvous bool
	Rank, Peer int32
	Processor  int32 // which does one thing at a time
	Line       int32
	Tag        int64
	Length     int64 // flits of a Send, or cycles of a Compute
	Label      string
	Followers  []Follower
}

// Follower is an operation that waits for another to end, or to start.
type Follower struct {
	Place   int32
	OnStart bool
}

// Label returns that of a message's operation.
func (s *Schedule) Label(id int) string { return s.Operations[id].Label }

// progress is that of one operation.
type progress struct {
	waits          int32 // for that many others
	started, ended bool
}

// scheduleRun is the Job of a Schedule.
type scheduleRun struct {
	*Schedule
	group    *host.Group
	agenda   *agenda
	mail     *mail
	progress []progress
	busy     []bool  // by processor
	queued   [][]int // likewise: the operations that wait for it
	left     int64
}

// The kinds of event of a Schedule, besides an operation of some Kind being ready.
const (
	computeEnds    = -2
	receiveMatches = -1
)

// Start begins the operations that wait for nothing.
func (s *Schedule) Start(g *host.Group) host.Job {
	r := &scheduleRun{
		Schedule: s, group: g, progress: make([]progress, len(s.Operations)), left: int64(len(s.Operations)),
		busy: make([]bool, s.Processors), queued: make([][]int, s.Processors),
	}
	r.agenda = newAgenda(g, r.handle)
	r.mail = newMail(s.Operations, r.matched)
	for i := range s.Operations {
		for _, follower := range s.Operations[i].Followers {
			r.progress[follower.Place].waits++
		}
	}
	for place, p := range r.progress {
		if p.waits == 0 {
			r.agenda.add(g.Start, int(s.Operations[place].Kind), place)
		}
	}
	r.agenda.run()
	return r
}

func (r *scheduleRun) handle(e event) {
	processor := r.Operations[e.item].Processor
	switch e.kind {
	case int(Receive): // posting it needs no processor
		r.start(e.item)
		r.mail.post(e.item)
		return
	case computeEnds:
		r.busy[processor] = false
		r.group.BusyUntil = e.cycle
		r.end(e.item)
	default:
		r.queued[processor] = append(r.queued[processor], e.item)
	}
	for !r.busy[processor] && len(r.queued[processor]) > 0 {
		place := r.queued[processor][0]
		r.queued[processor] = r.queued[processor][1:]
		r.execute(place)
	}
}

// execute does what an operation needs its processor for.
func (r *scheduleRun) execute(place int) {
	switch op, nodes := &r.Operations[place], r.group.Sources; op.Kind {
	case Send:
		r.start(place)
		r.mail.send(place)
		r.group.Post(nodes[op.Rank], traffic.Message{ID: place, Destination: nodes[op.Peer], Flits: int(op.Length)})
	case Receive:
		r.end(place)
	case Compute:
		r.start(place)
		r.busy[op.Processor] = true
		r.agenda.add(r.group.Now()+op.Length, computeEnds, place)
	}
}

func (r *scheduleRun) matched(send, receive int) {
	r.agenda.add(r.group.Now(), receiveMatches, receive)
	if r.Operations[send].Rendezvous {
		r.end(send)
	}
}

func (r *scheduleRun) start(place int) {
	r.progress[place].started = true
	r.release(place, true)
}

func (r *scheduleRun) end(place int) {
	r.progress[place].ended = true
	r.left--
	r.release(place, false)
}

// release tells an operation's followers that it has started, or ended.
func (r *scheduleRun) release(place int, onStart bool) {
	for _, follower := range r.Operations[place].Followers {
		if follower.OnStart != onStart {
			continue
		}
		r.progress[follower.Place].waits--
		if r.progress[follower.Place].waits == 0 {
			r.agenda.add(r.group.Now(), int(r.Operations[follower.Place].Kind), int(follower.Place))
		}
	}
}

func (r *scheduleRun) Sent(_ *host.QueuePair, m traffic.Message) {
	if !r.Operations[m.ID].Rendezvous {
		r.end(m.ID)
		r.agenda.run()
	}
}

func (r *scheduleRun) Ended(_ *host.QueuePair, m traffic.Message, _ host.Outcome) {
	r.mail.arrive(m.ID)
	r.agenda.run()
}

func (r *scheduleRun) Unfinished() int64 { return r.left }

// Waiting begins at the first operation that has not ended, and follows what each waits for to the cause.
func (r *scheduleRun) Waiting() string {
	awaited := r.awaited()
	place := slices.IndexFunc(r.progress, func(p progress) bool { return !p.ended })
	for seen := map[int]bool{}; !seen[place]; {
		seen[place] = true
		next, known := awaited[place]
		if !known {
			break
		}
		place = next
	}
	op := &r.Operations[place]
	text := fmt.Sprintf("%s:%d: %s waits for ", r.File, op.Line, op)
	next, circular := awaited[place]
	switch {
	case circular:
		return text + fmt.Sprintf("%s in line %d, which in turn waits for it", &r.Operations[next], r.Operations[next].Line)
	case op.Kind == Send:
		return text + fmt.Sprintf("a receive with tag %d, which rank %d never posts", op.Tag, op.Peer)
	}
	const unsent = "a message from %s with %s, which is never sent"
	return text + fmt.Sprintf(unsent, orAny("rank", op.Peer), orAny("tag", op.Tag))
}

// awaited returns one operation that each unfinished one waits for, unless the schedule has none.
func (r *scheduleRun) awaited() map[int]int {
	awaited := map[int]int{}
	for place, p := range r.progress {
		for _, follower := range r.Operations[place].Followers {
			if !p.started || !p.ended && !follower.OnStart {
				awaited[int(follower.Place)] = place
			}
		}
		if !p.started {
			for _, partner := range r.mail.waitingFor(place) {
				awaited[partner] = place
			}
		}
	}
	return awaited
}

func (op *Operation) String() string {
	kind := [...]string{Send: "send", Receive: "recv", Compute: "calc"}[op.Kind]
	return fmt.Sprintf("rank %d's %s %.40s", op.Rank, kind, cmp.Or(op.Label, "with no label"))
}

func orAny[T int32 | int64](what string, number T) string {
	if number == Any {
		return "any " + what
	}
	return fmt.Sprint(what, " ", number)
}
