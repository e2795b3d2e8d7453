package fabric

import (
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric/internal/engine"
)

// Choice says which data packets to follow.
type Choice struct {
	Groups, Sources, Destinations []int // nil for any
	From                          int64 // the first cycle in which one may leave its source
	Every                         int   // of each group's packets that qualify, one in so many,
	Count                         int   // and at most so many
}

// Journey is the life of a packet, from the making of its message to the arrival of its last flit, or its drop.
type Journey struct {
	Group, Source, Destination, Flits int
	Created, Ended                    int64
	Outcome                           Outcome
	Steps                             timeline
}

// Outcome says how a Journey ended.
type Outcome string

// The outcomes.
const (
	Delivered Outcome = "delivered"
	Dropped   Outcome = "dropped"
	UnderWay  Outcome = "under way" // when the run ended
)

// Step is a stretch of a Journey. It lasts until the next begins.
type Step struct {
	Start  int64
	Reason Reason
	Link   int // for Fabric.Link: the one that the packet is on, or will take next
}

type timeline []Step

// mark says what holds from a cycle on, in place of all that was expected for then.
func (t *timeline) mark(cycle int64, reason Reason, link int) {
	steps := *t
	for len(steps) > 0 && steps[len(steps)-1].Start >= cycle {
		steps = steps[:len(steps)-1]
	}
	if last := len(steps) - 1; last < 0 || steps[last].Reason != reason || steps[last].Link != link {
		steps = append(steps, Step{cycle, reason, link})
	}
	*t = steps
}

// follower watches hosts and switches from outside, after each cycle in which they run.
type follower struct {
	*Fabric
	Choice
	tell     func(*Journey)
	met      []int                    // by group, the packets that qualified
	waiting  []map[messageKey]*unsent // by node
	underWay []*traveller
}

// messageKey tells a message from others of its node, in the packets and slots that have no record of it.
type messageKey struct {
	created     int64
	destination uint32
	group       uint8
}

// unsent is what the next packet of a message has waited for so far.
type unsent struct {
	steps timeline
	from  int64 // the first cycle in which it could have gone
	seen  int64 // the last cycle in which the message was found at its host
}

// traveller is a packet that is in a switch, or on its way to one.
type traveller struct {
	*Journey
	packet *hwmodel.Packet
	by     *engine.Link
	lands  int64
}

// Follow asks, before the run begins, to be told of chosen packets once their ends are known. After the run,
// rest tells of those still under way. No result changes, but the fabric runs on one thread.
// No device may take the place of a unit.
func (f *Fabric) Follow(choice Choice, tell func(*Journey)) (rest func()) {
	f.follower = &follower{
		Fabric: f, Choice: choice, tell: tell,
		met: make([]int, len(f.config.Groups)), waiting: make([]map[messageKey]*unsent, len(f.nodes)),
	}
	f.engine.Watch(f.follower.watchSwitches)
	return f.follower.tellRest
}

func (w *follower) tellRest() {
	for _, t := range w.underWay {
		t.Ended = max(w.config.End(), t.Steps[len(t.Steps)-1].Start+1)
		t.Outcome = UnderWay
		w.tell(t.Journey)
	}
}

func among(chosen []int, value int) bool { return chosen == nil || slices.Contains(chosen, value) }

func (w *follower) wants(key messageKey) bool {
	group := int(key.group)
	return group < len(w.met) && w.met[group]/w.Every < w.Count &&
		among(w.Groups, group) && among(w.Destinations, int(w.nodeOf[key.destination]))
}

// watchNodes follows their step.
func (w *follower) watchNodes(nodes []*node) {
	for _, n := range nodes {
		if among(w.Sources, int(n.number)) {
			w.noteDeparture(n)
			w.noteWaits(n)
		}
	}
}

func (w *follower) uplink(n *node) int { return w.engine.Uplink(int(n.number)) }

// unsentAt returns the record of a message at its host.
func (w *follower) unsentAt(n *node, key messageKey) *unsent {
	if w.waiting[n.number] == nil {
		w.waiting[n.number] = map[messageKey]*unsent{}
	}
	u := w.waiting[n.number][key]
	if u == nil {
		u = w.newUnsent(n, key, key.created+1, SourceQueue)
		w.waiting[n.number][key] = u
	}
	return u
}

func (w *follower) newUnsent(n *node, key messageKey, from int64, before Reason) *unsent {
	u := &unsent{from: from, seen: -1}
	u.steps.mark(key.created, Pipeline, w.uplink(n))
	u.steps.mark(key.created+1, before, w.uplink(n))
	return u
}

// noteWaits marks why each message that a NIC holds or sees goes no further.
func (w *follower) noteWaits(n *node) {
	note := func(key messageKey, reason Reason) {
		if !w.wants(key) {
			return
		}
		// Of a message in several pieces, one that is ready counts, or else the first.
		if u := w.unsentAt(n, key); u.seen != w.now || reason == BusyLink {
			u.seen = w.now
			u.steps.mark(max(w.now, u.from), reason, w.uplink(n))
		}
	}
	for m := range n.nic.InProgress(w.now) {
		if m.Hold != hwmodel.AwaitsDone {
			note(messageKey{m.Created, m.Destination, m.Group}, holdReasons[m.Hold])
		}
	}
	for pair := range n.host.Pairs {
		q := &n.host.Pairs[pair]
		if m := q.Oldest(); q.Due(w.now) || n.shaper != nil && m.Created != hwmodel.Never {
			note(messageKey{m.Created, w.nodes[m.Destination].nic.Address, uint8(q.Group.Place)}, w.headReason(n, pair))
		}
	}
	for key, u := range w.waiting[n.number] {
		if u.seen != w.now {
			delete(w.waiting[n.number], key)
		}
	}
}

// noteDeparture begins a Journey, if a NIC has started a packet that is chosen.
func (w *follower) noteDeparture(n *node) {
	p := w.engine.Sent(n.port.Uplink, w.now+hwmodel.DepartureDelay)
	if p == nil || p.Kind != hwmodel.Data {
		return
	}
	key := messageKey{p.Created, p.Destination, p.Group}
	if !w.wants(key) {
		return
	}
	u := w.unsentAt(n, key)
	steps := u.steps
	*u = *w.newUnsent(n, key, w.now+int64(p.Length), EarlierPackets)
	if w.now+hwmodel.DepartureDelay < w.From {
		return
	}
	w.met[p.Group]++
	if w.met[p.Group]%w.Every != 0 {
		return
	}
	t := &traveller{packet: p, Journey: &Journey{
		Group: int(p.Group), Source: int(n.number), Destination: int(w.nodeOf[p.Destination]), Flits: int(p.Length),
		Created: p.Created, Steps: steps,
	}}
	w.leave(t, w.now, hwmodel.DepartureDelay, 0, w.uplink(n))
	w.underWay = append(w.underWay, t)
}

// leave puts a traveller on a link, for which it was chosen in cycle now.
func (w *follower) leave(t *traveller, now, departure, buffered int64, link int) {
	pins := now + departure
	t.Steps.mark(now, Pipeline, link)
	if buffered > 0 { // the buffer adds a cycle even when it is empty
		t.Steps.mark(pins+1, BusyLink, link)
	}
	t.Steps.mark(pins+buffered, Wire, link)
	t.by = &w.links[link]
	t.lands = pins + buffered + int64(t.by.Latency) + hwmodel.ArrivalDelay
}

// watchSwitches follows their steps.
func (w *follower) watchSwitches(d engine.Decisions) {
	w.underWay = slices.DeleteFunc(w.underWay, func(t *traveller) bool {
		here := d.First <= t.by.Unit && t.by.Unit < d.End && t.lands <= d.Cycle
		if !here || !w.advance(t, &d) {
			return false
		}
		w.tell(t.Journey)
		return true
	})
}

// advance notes what a traveller's switch has done with it, and tells whether its Journey has ended.
func (w *follower) advance(t *traveller, decided *engine.Decisions) (ended bool) {
	now := decided.Cycle
	s, in := w.switches[t.by.Unit], int(t.by.Port)
	link := int(t.by.Unit)*w.ports + s.ExitOf(in, t.packet).Out
	if now == t.lands {
		t.Steps.mark(now-hwmodel.ArrivalDelay, Pipeline, link)
	}
	isIt := func(d hwmodel.Departure) bool { return d.Packet == t.packet }
	if slices.ContainsFunc(decided.Dropped, isIt) {
		t.Ended, t.Outcome = now, Dropped
		return true
	}
	sent := slices.IndexFunc(decided.Sent, isIt)
	if sent < 0 {
		t.Steps.mark(now, stallReasons[s.StallOf(in, t.packet)], link)
		return false
	}
	w.leave(t, now, s.Departure(), int64(decided.Sent[sent].Delay), link)
	if !w.toNode(t.by) {
		return false
	}
	head := t.lands - hwmodel.ArrivalDelay
	t.Ended, t.Outcome = head+int64(t.Flits)-1, Delivered
	if t.Flits > 1 {
		t.Steps.mark(head, Tail, link)
	}
	return true
}
