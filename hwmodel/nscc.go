package hwmodel

// NSCC is the sender's congestion control of Ultra Ethernet, as uet-htsim has it. A source keeps a window for each
// flow, moves it by marks and delay, and sprays its packets. The numbered steps are those of docs/transports.md.
//
// A data packet's tag has, as its Index, the tick in which it was sent and above that a request to acknowledge it.
// A reply keeps that, and has as its Value the packet's entropy and above that the flits which it acknowledges.
type NSCC struct {
	WindowRules
	Marking     Marking // for the switches
	EntropyBits int     // 0 unless the switches hash a header's Via
}

// Needs asks for marks, for every message to be counted, and for room in the header and the tag.
func (p NSCC) Needs(int) Needs {
	return Needs{
		Marking: p.Marking, Replies: true, Counting: true, EntropyBits: p.EntropyBits,
		ChunkPackets: 2 << p.TickBits,
		ValueBits:    p.EntropyBits + p.AckBits(),
	}
}

// NewController returns one as after reset.
func (p NSCC) NewController() Controller {
	return &nsccController{NSCC: p, fresh: nsccFlow{Window: p.NewWindow(), sender: noSlot}}
}

type nsccController struct {
	oneMessagePerFlow
	flows flowTable[nsccFlow]
	fresh nsccFlow

	newest   int16 // the slot that was taken last,
	newestAt int64 // and when
	NSCC
}

type nsccFlow struct {
	inFlight uint32 // flits
	requests uint32 // for an acknowledgement, that are still to be answered
	sender   int16  // the slot of its active message, or noSlot

	nextEntropy uint16 // in turn
	goodEntropy uint16 // of the last packet that came through unmarked,
	mayReuse    bool   // until it is used again
	Window
}

// full tells whether the window lacks room for the largest packet.
func (c *nsccController) full(flow *nsccFlow) bool {
	return flow.inFlight+uint32(c.Packet) > flow.Size/WindowUnit
}

// gate holds back a flow's message while its window is full, and an acknowledgement is sure to come.
func (c *nsccController) gate(flow *nsccFlow, s *Slot) {
	s.SendAt = 0
	if c.full(flow) && flow.requests > 0 {
		s.SendAt = Never
	}
}

func (c *nsccController) tick(now int64) uint32 {
	return uint32(now>>c.TickShift) & uint32(Mask(c.TickBits))
}

func (c *nsccController) requestsAck(n *NIC, tag uint64) bool {
	return n.Tags.Index(tag)>>c.TickBits != 0
}

// OnRequest has every lossless message counted, so that it holds its flow until all of it is acknowledged.
func (c *nsccController) OnRequest(n *NIC, now int64, s *Slot) {
	c.newest, c.newestAt = s.Number, now
	s.Counted = n.Lossless(s.Lane)
	if s.Counted {
		flow := c.flows.hold(n, s, &c.fresh)
		flow.sender = s.Number
		c.gate(flow, s)
	}
}

// OnSend is step 1: a packet takes room in the window, an entropy and the time.
func (c *nsccController) OnSend(n *NIC, now int64, s *Slot) *Packet {
	p := c.Plain.OnSend(n, now, s)
	if !s.Counted {
		return p
	}
	flow := c.flows.of(s)
	flow.inFlight += uint32(p.Length)
	p.Via = c.takeEntropy(flow)
	index := uint64(c.tick(now))
	if c.full(flow) || !s.active {
		flow.requests++
		index |= 1 << c.TickBits
	}
	p.Tag |= n.Tags.index.of(index)
	c.gate(flow, s)
	if !s.active {
		flow.sender = noSlot
	}
	return p
}

// takeEntropy reuses one whose path was unmarked, or else takes the next.
func (c *nsccController) takeEntropy(flow *nsccFlow) uint16 {
	if flow.mayReuse {
		flow.mayReuse = false
		return flow.goodEntropy
	}
	flow.nextEntropy = (flow.nextEntropy + 1) & uint16(Mask(c.EntropyBits))
	return flow.nextEntropy
}

// OnArrival is step 2: the destination acknowledges enough flits, a mark, a request, and the end of a message.
func (c *nsccController) OnArrival(n *NIC, _ int64, p *Packet, a *Assembly, reply Reply) Reply {
	if p.Kind != Data || !isCounted(p.Tag) {
		return reply
	}
	a.Reserved += uint32(p.Length) // the flits that are not yet acknowledged
	due := a.Reserved >= uint32(c.AckFlits) || p.Mark || c.requestsAck(n, p.Tag)
	if reply.Kind == NoReply {
		if !due {
			return reply
		}
		reply.Kind = Ack
	}
	tag := n.Tags.Unpack(p.Tag)
	tag.Value = a.Reserved<<c.EntropyBits | uint32(p.Via)&uint32(Mask(c.EntropyBits))
	a.Reserved = 0
	return Reply{Kind: reply.Kind, Mark: p.Mark, Tag: n.Tags.Pack(tag)}
}

// addsUp tells whether a destination can have sent an acknowledgement. It leaves a flit in flight for each request,
// and at least a packet's room in the largest window once none is left. So no count outgrows its register.
func (c *nsccController) addsUp(flow *nsccFlow, flits uint32, answersRequest bool) bool {
	inFlight, requests := int(flow.inFlight)-int(flits), int(flow.requests)
	if answersRequest {
		requests--
	}
	if int(flits) >= c.AckFlits+c.Packet || requests < 0 || inFlight < requests {
		return false
	}
	return requests > 0 || inFlight+c.Packet <= c.LargestWindow()
}

// OnReply is steps 3 and 4: an acknowledgement moves the window, and offers its entropy for reuse.
func (c *nsccController) OnReply(n *NIC, now int64, p *Packet) error {
	s, err := n.SlotOf(p)
	if s == nil {
		return err
	}
	flow, value := c.flows.of(s), n.Tags.Value(p.Tag)
	flits, answersRequest := value>>c.EntropyBits, c.requestsAck(n, p.Tag)
	awaited := p.Kind == Ack || p.Kind == Done && !s.active
	tooSoon := s.Number == c.newest && now <= c.newestAt+1 // its head came before the slot was taken
	if !awaited || tooSoon || !c.addsUp(flow, flits, answersRequest) {
		return s.Unawaited(p)
	}
	flow.inFlight -= flits
	if answersRequest {
		flow.requests--
	}
	c.Acknowledge(&flow.Window, Feedback{
		Now: c.tick(now), RoundTrip: c.since(uint32(n.Tags.Index(p.Tag)), c.tick(now)),
		Flits: flits, Marked: p.Mark, InFlight: flow.inFlight,
	})
	if !p.Mark {
		flow.goodEntropy = uint16(value) & uint16(Mask(c.EntropyBits))
		flow.mayReuse = true
	}
	if flow.sender != noSlot {
		c.gate(flow, &n.slots[flow.sender])
	}
	if p.Kind == Done {
		c.flows.release(s)
		n.Release(s)
	}
	return nil
}
