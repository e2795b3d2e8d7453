package fabric

import (
	"slices"

	"hwsim/hwmodel"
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
	met      []int                   // by group, the packets that qualified
	waiting  []map[messageID]*unsent // by node
	underWay []*traveller
}

type messageID struct {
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
	by     *link
	lands  int64
}

// Follow asks, before the run begins, to be told of chosen packets once their ends are known. After the run,
// rest tells of those still under way. No result changes, but the fabric runs on one thread.
// No device may take the place of a unit.
func (f *Fabric) Follow(choice Choice, tell func(*Journey)) (rest func()) {
	f.follower = &follower{
		Fabric: f, Choice: choice, tell: tell,
		met: make([]int, len(f.config.Groups)), waiting: make([]map[messageID]*unsent, len(f.hosts)),
	}
	f.outboxes = f.outboxes[:1]
	for _, t := range f.tiles {
		t.follower = f.follower
	}
	return f.follower.tellRest
}

func (w *follower) tellRest() {
	for _, t := range w.underWay {
		t.Ended, t.Outcome = max(w.config.End(), t.Steps[len(t.Steps)-1].Start+1), UnderWay
		w.tell(t.Journey)
	}
}

func among(chosen []int, value int) bool { return chosen == nil || slices.Contains(chosen, value) }

func (w *follower) wants(id messageID) bool {
	group := int(id.group)
	return group < len(w.met) && w.met[group]/w.Every < w.Count &&
		among(w.Groups, group) && among(w.Destinations, int(w.nodeOf[id.destination]))
}

// watchHosts follows their step.
func (w *follower) watchHosts(hosts []*host) {
	for _, h := range hosts {
		if among(w.Sources, int(h.node)) {
			w.noteDeparture(h)
			w.noteWaits(h)
		}
	}
}

func (w *follower) uplink(h *host) int { return len(w.switches)*w.ports + int(h.node) }

// unsentAt returns the record of a message at its host.
func (w *follower) unsentAt(h *host, id messageID) *unsent {
	if w.waiting[h.node] == nil {
		w.waiting[h.node] = map[messageID]*unsent{}
	}
	u := w.waiting[h.node][id]
	if u == nil {
		u = w.newUnsent(h, id, id.created+1, SourceQueue)
		w.waiting[h.node][id] = u
	}
	return u
}

func (w *follower) newUnsent(h *host, id messageID, from int64, before Reason) *unsent {
	u := &unsent{from: from, seen: -1}
	u.steps.mark(id.created, Pipeline, w.uplink(h))
	u.steps.mark(id.created+1, before, w.uplink(h))
	return u
}

// noteWaits marks why each message that a NIC holds or sees goes no further.
func (w *follower) noteWaits(h *host) {
	note := func(id messageID, reason Reason) {
		if !w.wants(id) {
			return
		}
		// Of a message in several pieces, one that is ready counts, or else the first.
		if u := w.unsentAt(h, id); u.seen != w.now || reason == BusyLink {
			u.seen = w.now
			u.steps.mark(max(w.now, u.from), reason, w.uplink(h))
		}
	}
	for m := range h.nic.InProgress(w.now) {
		if m.Hold != hwmodel.AwaitsDone {
			note(messageID{m.Created, m.Destination, m.Group}, holdReasons[m.Hold])
		}
	}
	for pair := range h.pairs {
		if q := &h.pairs[pair]; q.due(w.now) || w.software != nil && q.Front.Created != hwmodel.Never {
			note(messageID{q.Front.Created, w.addresses[q.Front.Destination], q.group}, w.headReason(h, pair))
		}
	}
	for id, u := range w.waiting[h.node] {
		if u.seen != w.now {
			delete(w.waiting[h.node], id)
		}
	}
}

// departure returns the packet that a NIC has started in this cycle, or nil.
func (w *follower) departure(h *host) *hwmodel.Packet {
	l := h.uplink
	lands := w.now + hwmodel.DepartureDelay + int64(l.latency) + hwmodel.ArrivalDelay
	for _, a := range w.wheel.outbox.at(l.tile, lands).packets {
		if a.unit == l.unit && a.port == l.port {
			return a.packet
		}
	}
	return nil
}

// noteDeparture begins a Journey, if a NIC has started a packet that is chosen.
func (w *follower) noteDeparture(h *host) {
	p := w.departure(h)
	if p == nil || p.Kind != hwmodel.Data {
		return
	}
	id := messageID{p.Created, p.Destination, p.Group}
	if !w.wants(id) {
		return
	}
	u := w.unsentAt(h, id)
	steps := u.steps
	*u = *w.newUnsent(h, id, w.now+int64(p.Length), EarlierPackets)
	if w.now+hwmodel.DepartureDelay < w.From {
		return
	}
	w.met[p.Group]++
	if w.met[p.Group]%w.Every != 0 {
		return
	}
	t := &traveller{packet: p, Journey: &Journey{
		Group: int(p.Group), Source: int(h.node), Destination: int(w.nodeOf[p.Destination]), Flits: int(p.Length),
		Created: p.Created, Steps: steps,
	}}
	w.leave(t, w.now, 0, w.uplink(h))
	w.underWay = append(w.underWay, t)
}

// leave puts a traveller on a link, for which it was chosen in cycle now.
func (w *follower) leave(t *traveller, now, buffered int64, link int) {
	pins := now + hwmodel.DepartureDelay
	t.Steps.mark(now, Pipeline, link)
	if buffered > 0 { // the buffer adds a cycle even when it is empty
		t.Steps.mark(pins+1, BusyLink, link)
	}
	t.Steps.mark(pins+buffered, Wire, link)
	t.by = &w.links[link]
	t.lands = pins + buffered + int64(t.by.latency) + hwmodel.ArrivalDelay
}

// watchTile follows the steps of its switches, before what they have sent departs.
func (w *follower) watchTile(tile *tile, now int64) {
	if tile.err != nil {
		return
	}
	w.underWay = slices.DeleteFunc(w.underWay, func(t *traveller) bool {
		if t.by.tile != tile.number || t.lands > now || !w.advance(t, tile, now) {
			return false
		}
		w.tell(t.Journey)
		return true
	})
}

// advance notes what a traveller's switch has done with it in cycle now, and tells whether its Journey has ended.
func (w *follower) advance(t *traveller, tile *tile, now int64) (ended bool) {
	s, in := w.switches[t.by.unit], int(t.by.port)
	link := int(t.by.unit)*w.ports + s.ExitOf(in, t.packet).Out
	if now == t.lands {
		t.Steps.mark(now-hwmodel.ArrivalDelay, Pipeline, link)
	}
	isIt := func(d hwmodel.Departure) bool { return d.Packet == t.packet }
	if slices.ContainsFunc(tile.pool.Dropped, isIt) {
		t.Ended, t.Outcome = now, Dropped
		return true
	}
	sent := slices.IndexFunc(tile.pool.Sent, isIt)
	if sent < 0 {
		t.Steps.mark(now, stallReasons[s.StallOf(in, t.packet)], link)
		return false
	}
	w.leave(t, now, int64(tile.pool.Sent[sent].Delay), link)
	if t.by.tile != hostTile {
		return false
	}
	head := t.lands - hwmodel.ArrivalDelay
	t.Ended, t.Outcome = head+int64(t.Flits)-1, Delivered
	if t.Flits > 1 {
		t.Steps.mark(head, Tail, link)
	}
	return true
}
