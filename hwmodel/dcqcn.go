package hwmodel

// DCQCN is the congestion control of RoCE (Zhu and others, SIGCOMM 2015). A source keeps a rate for each flow, cuts it
// on a notice, and recovers it in steps. The numbered steps are those of docs/transports.md.
type DCQCN struct {
	RateRules
	Marking      Marking // for the switches
	NoticePeriod int     // the fewest cycles between two notices to a flow
	Flows        int     // that a source keeps, as many as its slots
}

// leastGap is the cycles that the hardware needs to work out a gap, which is thus no shorter.
const leastGap = 2

// Needs asks for step 1, in which switches mark, and for a class for the notices. A tag's Index names the flow.
func (d DCQCN) Needs(int) Needs {
	return Needs{Marking: d.Marking, Replies: true, ChunkPackets: d.Flows}
}

// NewController returns one as after reset.
func (d DCQCN) NewController() Controller { return &dcqcnController{DCQCN: d} }

type dcqcnController struct {
	oneMessagePerFlow
	flows      flowTable[dcqcnFlow]
	lastNotice map[remoteFlow]uint32 // the cycle, which wraps
	DCQCN
}

type dcqcnFlow struct {
	Rate
	begun   bool // it has sent a packet
	noticed bool // since its last packet
	sendAt  int64
}

// remoteFlow is a flow as its destination knows it.
type remoteFlow struct{ source, index uint32 }

// OnRequest makes a new message wait out its flow's gap.
func (c *dcqcnController) OnRequest(n *NIC, _ int64, s *Slot) {
	s.SendAt = c.flows.hold(n, s, &dcqcnFlow{}).sendAt
}

// OnArrival is step 2: the destination reports a mark, unless it has lately done so for that flow.
func (c *dcqcnController) OnArrival(n *NIC, now int64, p *Packet, _ *Assembly, reply Reply) Reply {
	if p.Kind != Data || !p.Mark {
		return reply
	}
	flow := remoteFlow{p.Source, uint32(n.Tags.Index(p.Tag))}
	last, known := c.lastNotice[flow]
	if known && !hasPassed(c.NoticePeriod, last, now) {
		return reply
	}
	if c.lastNotice == nil {
		c.lastNotice = map[remoteFlow]uint32{}
	}
	c.lastNotice[flow] = uint32(now)
	return reply.Echo(p)
}

// OnReply is step 3: the source notes a notice, unless the flow's entry has gone to another destination.
func (c *dcqcnController) OnReply(n *NIC, now int64, p *Packet) error {
	entry := n.Tags.Index(p.Tag)
	if p.Mark && entry < len(c.flows.keys) && c.flows.keys[entry].destination() == p.Source {
		c.flows.entries[entry].state.noticed = true
	}
	return c.Plain.OnReply(n, now, p)
}

// OnSend is steps 4 and 5: the rate is cut or recovers, and sets the gap to the flow's next packet.
func (c *dcqcnController) OnSend(n *NIC, now int64, s *Slot) *Packet {
	p := c.Plain.OnSend(n, now, s)
	p.Tag |= n.Tags.index.of(uint64(c.flows.ofSlot[s.Number]))
	flow := c.flows.of(s)
	if !flow.begun {
		flow.begun = true
		flow.Rate = NewRate(now)
	}
	paced := flow.noticed || flow.Current < LineRate
	gap := c.Send(&flow.Rate, now, int(p.Length), flow.noticed)
	flow.noticed = false
	if paced {
		flow.sendAt = now + int64(max(gap, leastGap))
		s.SendAt = flow.sendAt
	}
	if !s.active {
		c.flows.release(s)
	}
	return p
}
