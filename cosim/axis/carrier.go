package axis

import (
	"cmp"
	"context"
	"fmt"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/fault"
	"hwsim/hwmodel/fabric"
)

// carrier runs a design in lock-step with a fabric. A flit is a beat, whose content is drawn here.
type carrier struct {
	*bench
	spec     *pins.Spec
	stimulus *stimulus
	lead     int

	waiting      [][]*packet         // by input, until they are pushed
	entering     [][]*fabric.Transit // by input, until they are taken whole
	transits     map[*packet]*fabric.Transit
	taken, given []*fabric.Transit
	stalledAt    int64 // the last cycle in which an output was not ready
	result       cosim.Result
}

// Carrier starts a design for a place in a fabric.
func (s *Switch) Carrier(
	ctx context.Context, needs cosim.Needs, seed int64, start func() (cosim.Session, error),
) (cosim.Carrier, error) {
	if lack := s.lacks(needs); lack != "" {
		return nil, fault.BadInput.Errorf("%s", lack)
	}
	session, err := start()
	if err != nil {
		return nil, err
	}
	c := &carrier{
		spec: s.Spec(), transits: map[*packet]*fabric.Transit{},
		waiting: make([][]*packet, s.In.Ports), entering: make([][]*fabric.Transit, s.In.Ports),
	}
	c.result = cosim.Result{Spec: c.spec, Events: &unit.Events{}}
	c.bench, c.stimulus = s.bareBench(ctx, session, seed, c.delivered)
	c.fullReset()
	c.sync()
	c.lead = int(c.now)
	return c, nil
}

// lacks says why a design does not suit a place, or returns "".
func (s *Switch) lacks(needs cosim.Needs) string {
	longest := min(cmp.Or(s.Longest, LongestAllowed), cmp.Or(s.Drop.LongerThan, LongestAllowed), s.LongestCounted())
	if !s.has("tlast") {
		longest = 1
	}
	for _, rule := range []string{loss, duplication, corruption, misrouting, stall, backpressure, longStalls} {
		if s.waives(rule) {
			return fmt.Sprintf("the design file waives %s, which a fabric's lossless links do not allow", rule)
		}
	}
	switch {
	case s.channels() < needs.Lanes:
		const text = "the fabric needs %d lanes, and the design has %d: packets that share one could deadlock the " +
			"network. A fat tree or a mesh with minimal routing and no protocol needs only one"
		return fmt.Sprintf(text, needs.Lanes, s.channels())
	case needs.Task != "":
		return fmt.Sprintf("this fabric's switches must %s, and a stream design does not", needs.Task)
	case min(s.Links(s.In), s.Links(s.Out)) < needs.Ports:
		const text = "the switch has %d ports, and the design %s and %s"
		return fmt.Sprintf(text, needs.Ports, count(s.Links(s.In), "input"), count(s.Links(s.Out), "output"))
	case longest < needs.Longest:
		const text = "the fabric's packets have up to %d flits, and the design takes %s; add --set nic.packet=%d"
		return fmt.Sprintf(text, needs.Longest, countBeats(longest), longest)
	case !s.Out.stalls():
		return "the design's outputs cannot be held up, and a link must be when it runs out of credits"
	case s.Drop.WhenHolding > 0:
		return "the design drops packets when it is full, and a fabric is lossless"
	case s.broadcasts():
		return "the design sends each packet to every output, and a fabric's packets have one"
	case s.Resizes():
		return "the design's inputs and outputs differ in width, and a fabric's links do not"
	case s.AnyLane && s.channels() > 1:
		return "the design may change a packet's lane, and a fabric's routes choose those"
	}
	return ""
}

func (c *carrier) Lanes() int       { return c.channels() }
func (c *carrier) Spec() *pins.Spec { return c.spec }
func (c *carrier) Lead() int        { return c.lead }

func (c *carrier) Offer(t *fabric.Transit) error {
	if !c.reaches(t.In, t.Out) {
		const text = "a packet is routed from input %d to output %d, which the design's `reach` leaves out"
		c.err = fault.BadInput.Errorf(text, c.link(t.In), c.link(t.Out))
		return c.err
	}
	p := c.stimulus.packetOf(randomWords, t.In, t.Out, t.Flits)
	// A packet that looked like another would be held until the scoreboard could tell them apart.
	if c.data.bits < c.headerBits()+32 {
		for index := range p.length() {
			c.stimulus.sign(p.beats.At(index), t.In)
		}
		c.stimulus.seal(p)
	}
	c.transits[p] = t
	c.waiting[t.In] = append(c.waiting[t.In], p)
	c.entering[t.In] = append(c.entering[t.In], t)
	return nil
}

func (c *carrier) next(input int, _ int64) *packet { return shift(&c.waiting[input]) }

func (c *carrier) Step(ready uint64) (taken, given []*fabric.Transit, err error) {
	c.taken, c.given = c.taken[:0], c.given[:0]
	c.advance(1, c.next, stalling(^ready))
	c.sync()
	for input := range members(c.latest()[c.sReady]) {
		if c.inputs[input].beat == 0 && !c.stopped() {
			c.taken = append(c.taken, shift(&c.entering[input]))
		}
	}
	if ready != all {
		c.stalledAt = c.cycle
	}
	if !c.going() || !c.drained() && c.quiet(c.stalledAt) > c.Timeout {
		c.drain() // which finds the verdict
	}
	return c.taken, c.given, c.outcome()
}

func (c *carrier) delivered(d departure) {
	c.given = append(c.given, c.transits[d.packet])
	delete(c.transits, d.packet)
	c.result.Events.Packets++
	c.result.Bits += int64(d.packet.length() * c.data.bits)
}

func (c *carrier) Finish() (cosim.Result, error) {
	c.result.Cycles = c.cycle
	if c.ctx.Err() == nil {
		c.drain()
		c.sync()
	}
	if c.verdict != nil && c.verdict.Frames.Words == nil { // a hang, whose start is long past
		c.verdict.First, c.verdict.Frames = c.trace()
	}
	if c.verdict != nil {
		c.phrase(c.verdict)
	}
	if c.result.Events.Packets == 0 {
		c.result.NotReached = []string{unit.AnyWork}
	}
	err := c.result.Finish(c.session, c.outcome())
	return c.result, err
}

// shift takes the first of a queue, or returns nil.
func shift[T any](queue *[]*T) *T {
	if len(*queue) == 0 {
		return nil
	}
	first := (*queue)[0]
	*queue = (*queue)[1:]
	return first
}

// bareBench returns one that runs no parts, and the maker of packets for it.
func (s *Switch) bareBench(
	ctx context.Context, session cosim.Session, seed int64, onDelivery func(departure),
) (*bench, *stimulus) {
	spec := s.Spec()
	f := newFormat(s, spec)
	b := newBench(ctx, newScoreboard(s, f, spec, onDelivery), spec, session, uint64(seed))
	st := newStimulus(s, f, uint64(seed))
	b.behind = st.following
	return b, st
}

// outcome returns why a bench has stopped, or nil.
func (b *bench) outcome() error {
	if b.verdict == nil || b.traceUntil > 0 {
		return cmp.Or(b.err, b.gaveUp)
	}
	return fault.Wrong.Errorf("%w", b.verdict.Violation)
}
