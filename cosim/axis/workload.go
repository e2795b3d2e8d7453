package axis

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"hwsim/fault"
	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// defaultLongest is the length, in beats, up to which packets go unless the design file or the scenario says.
const defaultLongest = 300

// workload is a scenario's traffic, between the ports that the switch has.
type workload struct {
	*scenario.Scenario
	groups  []traffic.Group
	longest int  // beats of a packet; longer messages are cut
	whole   bool // every message must be sent, however long that takes
}

func (s *Switch) newWorkload(sc *scenario.Scenario) (*workload, error) {
	if sc.Unit != "switch" || sc.Network.Topology != "single" {
		const text = `a check of packets needs a scenario with unit = "switch" and network.topology = "single"`
		return nil, fault.BadInput.Errorf(text)
	}
	inputs, outputs := s.Links(s.In), s.Links(s.Out)
	ports := max(inputs, outputs)
	if sc.Switch.Ports < ports && !sc.Given("switch.ports") {
		larger, err := sc.Build(fmt.Sprint("switch.ports=", ports))
		if err != nil {
			return nil, err
		}
		sc = larger
	}
	if sc.Switch.Ports < ports {
		const text = "the design has %d inputs and %d outputs, and the scenario %d ports; add --set switch.ports=%d"
		return nil, fault.BadInput.Errorf(text, inputs, outputs, sc.Switch.Ports, ports)
	}
	own := *sc
	w := &workload{Scenario: &own, groups: sc.LoneGroups(sc.Switch.Ports), longest: s.Longest}
	for i := range w.groups {
		if !s.confine(&w.groups[i]) {
			const text = "traffic %s does not fit the design's %d inputs and %d outputs"
			return nil, fault.BadInput.Errorf(text, sc.Traffic[i].Name, inputs, outputs)
		}
	}
	switch {
	case !s.has("tlast") || s.Unframed:
		w.longest = 1
	case s.Drop.LongerThan > 0:
		w.longest = s.Drop.LongerThan
	case w.longest == 0:
		w.longest = max(defaultLongest, w.largestMessage())
	}
	w.longest = max(min(w.longest, s.LongestCounted())/s.Grain(), 1) * s.Grain()
	return w, w.fitTraces()
}

// confine keeps a group to the ports that exist, and tells whether it still makes sense.
func (s *Switch) confine(g *traffic.Group) bool {
	below := func(nodes []int, end int) []int {
		return slices.DeleteFunc(slices.Clone(nodes), func(node int) bool { return node >= end })
	}
	senders := len(g.Sources)
	g.Sources, g.Destinations = below(g.Sources, s.Links(s.In)), below(g.Destinations, s.Links(s.Out))
	g.Sources = slices.DeleteFunc(g.Sources, func(link int) bool { return s.Reach != nil && s.Reach[link] == 0 })
	g.RandomLengths = false
	if g.Trace == nil {
		return len(g.Sources) > 0 && len(g.Destinations) > 0 && g.Check() == nil
	}
	strays := func(m traffic.Message) bool { return m.Destination >= s.Links(s.Out) }
	return senders > 0 && len(g.Sources) == senders && !slices.ContainsFunc(slices.Concat(g.Trace...), strays)
}

func (w *workload) largestMessage() (flits int) {
	for _, g := range w.groups {
		if g.Trace == nil {
			flits = max(flits, g.Largest())
		}
		for _, m := range slices.Concat(g.Trace...) {
			flits = max(flits, m.Flits)
		}
	}
	return flits
}

// fitTraces makes a scenario of traces alone last as long as they could, unless it gives its own length.
func (w *workload) fitTraces() error {
	warmup, cycles := w.LeftToTraces()
	if warmup {
		w.Warmup = 0
	}
	if !cycles {
		return nil
	}
	const latency = 1000 // cycles, for the last message
	var messages []traffic.Message
	for _, g := range w.groups {
		messages = append(messages, slices.Concat(g.Trace...)...)
	}
	slices.SortFunc(messages, func(a, b traffic.Message) int { return int(a.Created - b.Created) })
	var end int64 // were there one link for all of them
	for _, m := range messages {
		end = max(end, m.Created) + int64(m.Flits)
	}
	w.whole = true
	w.Cycles = max(end-w.Warmup, 0) + latency
	return w.CheckCycles(w.Cycles)
}

// queue is a source of messages, which are cut into packets.
type queue struct {
	traffic.Source
	sent int // flits of Front
}

// player sends the workload, each input's oldest message first.
type player struct {
	*workload
	stimulus *stimulus
	queues   [][]queue // by input link
	start    int64     // the bench's cycle at the workload's cycle 0
	joined   []uint64  // for each output, the inputs that have sent to it

	flits, beats int64 // of the messages so far, and of their packets, which may have had to be longer
}

func (w *workload) newPlayer(st *stimulus, start int64) *player {
	p := &player{workload: w, stimulus: st, start: start}
	p.queues, p.joined = make([][]queue, st.In.Ports), make([]uint64, st.Out.Ports)
	for place, g := range w.groups {
		for rank, source := range traffic.NewSources(g, place, uint64(w.Seed)) {
			input := g.Sources[rank]
			p.queues[input] = append(p.queues[input], queue{Source: source})
		}
	}
	return p
}

func (p *player) next(input int, now int64) *packet {
	var q *queue
	queues := p.queues[p.stimulus.link(input)]
	for i := range queues {
		if other := &queues[i]; q == nil || other.Front.Created < q.Front.Created {
			q = other
		}
	}
	if q == nil || q.Front.Created > min(now-p.start, p.End()-1) {
		return nil
	}
	output, flits := p.stimulus.outputFor(input, q.Front.Destination), min(q.Front.Flits-q.sent, p.longest)
	made := p.stimulus.newPacket(input, output, flits)
	p.joined[output] |= 1 << input
	p.flits += int64(flits)
	p.beats += int64(made.length())
	q.sent += flits
	if q.sent == q.Front.Flits {
		made.created, q.sent = p.start+q.Front.Created, 0
		q.Pop()
	}
	return made
}

// outputFor returns the stream by which an input's message for a link leaves. If the design does not
// join the two, it is the next that the input does reach.
func (s *stimulus) outputFor(input, link int) int {
	outputs := s.outputsOf[input]
	return bits.TrailingZeros64(cmp.Or(outputs&^hwmodel.Mask(link*s.channels()), outputs))
}

// play sends the scenario's traffic undisturbed, and measures it.
func (r *run) play() {
	p := r.workload.newPlayer(r.stimulus, r.now)
	m := &r.measured
	m.from, m.to = p.start+p.Warmup, p.start+p.End()
	beatsBefore := r.playUntil(p, m.from)
	m.accepted = r.playUntil(p, m.to) - beatsBefore
	if p.beats > p.flits {
		m.accepted = int64(float64(m.accepted) * float64(p.flits) / float64(p.beats))
	}
	if p.whole {
		r.driveUntil(r.allTaken, unlimited, p.next, calm)
	}
	r.drain()
	if r.going() && !slices.ContainsFunc(p.joined, func(inputs uint64) bool { return inputs != 0 }) {
		r.err = fault.BadInput.Errorf("the scenario sends no packet, so there is nothing to check")
	}
	r.chooseReach(p.joined)
}

// playUntil plays up to a cycle, and returns how many beats have passed the design by then.
// Those that it adds, such as null ones, do not count.
func (r *run) playUntil(p *player, end int64) int64 {
	for since := r.now; r.now < end && r.going() && !r.hung(since); {
		cycles := min(end-r.now, max((r.now-p.start)/8, usualBatch), longestBatch)
		r.stride(int(cycles), p.next, calm)
		r.checkStarvation()
		r.progress(cycles / 2) // the other parts take about as long
	}
	r.sync()
	var taken int64
	for i := range r.inputs {
		taken += r.inputs[i].taken
	}
	return min(taken, r.beatsOut*int64(r.widening()))
}
