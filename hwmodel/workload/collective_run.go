package workload

import (
	"fmt"
	"slices"

	"hwsim/hwmodel/host"
	"hwsim/hwmodel/traffic"
)

// CollectiveRun is the Job of a Collective. It keeps counts and no lists, so its memory does not grow with the steps.
type CollectiveRun struct {
	*Collective
	group    *host.Group
	ranks    []rank
	channels []*channel
	left     int64 // messages
}

// rank is the state of one.
type rank struct {
	walkers []*walker
	repeats int   // that it has begun,
	begun   int64 // and the cycle of the last
	open    int   // its strands and messages of that repeat which have not ended

	delivered int64 // the cycle of its latest message
	lost      int64 // see Delay
}

// walker goes through a strand.
type walker struct {
	rank        *rank
	stages      []wiredStage
	stage, step int
	free        int64 // the cycle until which it computes
}

// wiredStage is a stage with its channels.
type wiredStage struct {
	steps, flits int
	in, out      []*channel
}

// channel numbers the messages from one strand to another.
type channel struct {
	number           int
	from, to         int // ranks
	sender, receiver *walker
	idleLatency      int64
	lost             int64

	posted, sent   int
	arrived, taken int   // without a gap in their numbers
	early          []int // the numbers of those that have arrived beyond a gap
}

const (
	// channelBits is the part of a message's ID that holds its channel's number. Its own number is above.
	channelBits = 24
	// mostUnsent is the messages of a channel that may wait for the NIC: enough to hide a host's delays.
	mostUnsent = 32
)

// Start has all ranks begin.
func (c *Collective) Start(g *host.Group) host.Job {
	r := &CollectiveRun{Collective: c, group: g, ranks: make([]rank, c.Ranks)}
	r.wire()
	for i := range r.ranks {
		r.begin(&r.ranks[i], g.Start)
	}
	return r
}

// wire makes the walkers, and the channels between them.
func (r *CollectiveRun) wire() {
	known := map[[3]int]*channel{}
	between := func(from, to, tag int) *channel {
		key, nodes := [3]int{from, to, tag}, r.group.Sources
		if known[key] == nil {
			latency := r.group.IdleLatency(nodes[from], nodes[to])
			known[key] = &channel{number: len(r.channels), from: from, to: to, idleLatency: latency}
			r.channels = append(r.channels, known[key])
		}
		return known[key]
	}
	for number := range r.ranks {
		for _, strand := range r.strands(number) {
			w := &walker{rank: &r.ranks[number]}
			w.rank.walkers = append(w.rank.walkers, w)
			for _, s := range strand.stages {
				wired := wiredStage{steps: s.steps, flits: s.flits}
				for _, from := range s.from {
					in := between(from, number, strand.tag)
					in.receiver = w
					wired.in = append(wired.in, in)
				}
				for _, to := range s.to {
					out := between(number, to, strand.tag)
					out.sender = w
					wired.out = append(wired.out, out)
				}
				w.stages = append(w.stages, wired)
				r.left += int64(r.Repeats) * int64(s.steps*len(s.to))
			}
		}
	}
}

// begin starts a rank's next repeat in a cycle.
func (r *CollectiveRun) begin(rank *rank, cycle int64) {
	rank.repeats++
	rank.begun, rank.open = cycle, len(rank.walkers)
	for _, w := range rank.walkers {
		w.stage, w.free = 0, cycle
	}
	for _, w := range rank.walkers {
		r.advance(w)
	}
}

// closeOne notes the end of one of a rank's strands or messages.
func (r *CollectiveRun) closeOne(rank *rank) {
	rank.open--
	if rank.open == 0 && rank.repeats < r.Repeats {
		r.begin(rank, max(r.group.Now(), rank.begun)+r.Pause)
	}
}

// advance takes all steps that can be taken.
func (r *CollectiveRun) advance(w *walker) {
	for w.stage < len(w.stages) && w.stages[w.stage].ready() {
		s := &w.stages[w.stage]
		r.take(w, s)
		w.step++
		if w.step == s.steps {
			w.stage, w.step = w.stage+1, 0
		}
		if w.stage == len(w.stages) {
			r.closeOne(w.rank)
		}
	}
}

func (s *wiredStage) ready() bool {
	for _, in := range s.in {
		if in.taken == in.arrived {
			return false
		}
	}
	for _, out := range s.out {
		if out.posted-out.sent == mostUnsent {
			return false
		}
	}
	return true
}

// take does one step.
func (r *CollectiveRun) take(w *walker, s *wiredStage) {
	for _, in := range s.in {
		in.taken++
	}
	if len(s.in) > 0 {
		w.free = max(w.free, r.group.Now()) + r.Compute
	}
	nodes := r.group.Sources
	for _, out := range s.out {
		id := out.posted<<channelBits | out.number
		out.posted++
		w.rank.open++
		r.group.Post(nodes[out.from], traffic.Message{ID: id, Created: w.free, Destination: nodes[out.to], Flits: s.flits})
	}
}

func (r *CollectiveRun) channelOf(m traffic.Message) *channel {
	return r.channels[m.ID&(1<<channelBits-1)]
}

// Sent makes room for a further message.
func (r *CollectiveRun) Sent(_ *host.QueuePair, m traffic.Message) {
	c := r.channelOf(m)
	wasFull := c.posted-c.sent == mostUnsent
	c.sent++
	if wasFull {
		r.advance(c.sender)
	}
}

// Ended lets the receiver go on.
func (r *CollectiveRun) Ended(_ *host.QueuePair, m traffic.Message, outcome host.Outcome) {
	c := r.channelOf(m)
	sender := c.sender.rank
	late := outcome.Cycle - max(m.Created+c.idleLatency, sender.delivered) - int64(m.Flits)
	c.lost += late
	sender.lost += late
	sender.delivered = outcome.Cycle
	r.left--
	c.arrive(m.ID >> channelBits)
	r.advance(c.receiver)
	r.closeOne(sender)
}

func (c *channel) arrive(number int) {
	c.early = append(c.early, number)
	for {
		next := slices.Index(c.early, c.arrived)
		if next < 0 {
			return
		}
		c.early = slices.Delete(c.early, next, next+1)
		c.arrived++
	}
}

// Unfinished counts messages.
func (r *CollectiveRun) Unfinished() int64 { return r.left }

// Waiting has something to name only if an algorithm is at fault.
func (r *CollectiveRun) Waiting() string {
	for _, c := range r.channels {
		w := c.receiver
		if w.stage < len(w.stages) && c.taken == c.arrived && slices.Contains(w.stages[w.stage].in, c) {
			return fmt.Sprintf("rank %d waits for message %d from rank %d", c.to, c.arrived+1, c.from)
		}
	}
	return "no rank waits"
}

// Straggler returns the rank whose messages have lost the most time.
func (r *CollectiveRun) Straggler() (worst int) {
	for i := range r.ranks {
		if r.ranks[i].lost > r.ranks[worst].lost {
			worst = i
		}
	}
	return worst
}

// Delay returns the cycles that a rank's messages took beyond those on an idle network, where they would wait only
// for each other. The peer is the rank to which they lost the most.
func (r *CollectiveRun) Delay(rank int) (cycles int64, peer int) {
	var worst *channel
	for _, c := range r.channels {
		if c.from == rank && (worst == nil || c.lost > worst.lost) {
			worst = c
		}
	}
	if worst == nil {
		return 0, rank
	}
	return r.ranks[rank].lost, worst.to
}
