package hwmodel

// SRP is the Speculative Reservation Protocol: a source books its destination's time, and hides that
// exchange behind packets that may be dropped. The numbered steps are those of docs/nic.md.
type SRP struct {
	MinFlits      int // a shorter message needs no reservation
	ChunkPackets  int // covered by one reservation
	Window        int // a reserved message waits while those active for its destination have this many flits
	Epsilon       Epsilon
	TimeBits      int  // of the reservation arbiter
	NackOvertaken bool // refuse a speculative packet that overtook its reservation
	EarlyDrop     bool // for the switches
}

// Needs asks for classes for replies, reservations and speculation.
func (srp SRP) Needs(maxPacket int) Needs {
	chunkFlits := srp.ChunkPackets * maxPacket
	needs := Needs{
		Requests: true, Speculation: true, EarlyDrop: srp.EarlyDrop,
		Counting: true, ChunkPackets: srp.ChunkPackets, ValueBits: srp.TimeBits,
		LeastPiece: max(chunkFlits, srp.MinFlits), IdleBelow: srp.MinFlits,
	}
	// A slot has one reservation at a time, so only several requests can fill a window.
	if srp.Window > 1 {
		needs.LongestRequest = divideUp(needs.LeastPiece, chunkFlits) * chunkFlits
	}
	return needs
}

// NewController returns one as after reset.
func (srp SRP) NewController() Controller {
	return &srpController{SRP: srp, arbiter: ReservationArbiter{TimeBits: srp.TimeBits}}
}

type srpController struct {
	Plain
	SRP
	chunks  []chunk            // as a source, by slot
	arbiter ReservationArbiter // as a destination
}

// chunk is the part of a reserved message that one reservation covers. It begins at its slot's Offset.
type chunk struct {
	unsent   Set // or dropped
	flying   Set // speculative packets that await an ACK or NACK
	askedAt  int64
	bookedAt int64
	flits    uint32
	phase    phase
	last     bool // of its message
	done     bool // the destination has the whole message
}

// phase says how far a chunk's reservation has got.
type phase uint8

const (
	asking      phase = iota // its Reserve has yet to go
	speculating              // until the first NACK, or the grant
	waiting                  // for the grant
	granted
)

// through tells whether every packet is acknowledged, or was sent losslessly.
func (ch *chunk) through() bool { return ch.unsent == 0 && ch.flying == 0 }

// reserves tells whether a message needs reservations. Any other is left to Plain.
func (c *srpController) reserves(n *NIC, w *Work) bool {
	return int(w.Flits) >= c.MinFlits && n.Lossless(w.Lane)
}

// Admissible keeps a queue pair's messages in order where they have the same destination or
// neither is reserved, and each destination's reserved messages within the window.
func (c *srpController) Admissible(n *NIC, pairs Set, queues []Work) Set {
	for s := range n.Active() {
		if pairs == 0 {
			return 0
		}
		reserved := c.reserves(n, &s.Work)
		if reserved && c.Window > 1 {
			continue // only the window holds others back
		}
		next := &queues[s.Pair]
		if next.Destination == s.Destination || !reserved && !c.reserves(n, next) {
			pairs.Remove(int(s.Pair))
		}
	}
	for pair := range pairs.All() {
		next := &queues[pair]
		if c.reserves(n, next) && c.windowFull(n, next.Destination) {
			pairs.Remove(pair)
		}
	}
	return pairs
}

// windowFull tells whether the active reserved messages for a destination leave no room for another.
func (c *srpController) windowFull(n *NIC, destination uint32) bool {
	flits := 0
	for s := range n.Active() {
		if s.Destination != destination || !c.reserves(n, &s.Work) {
			continue
		}
		flits += int(s.Flits)
		if flits >= c.Window {
			return true
		}
	}
	return false
}

// OnRequest begins a reserved message's first chunk.
func (c *srpController) OnRequest(n *NIC, _ int64, s *Slot) {
	if !c.reserves(n, &s.Work) {
		return
	}
	for int(s.Number) >= len(c.chunks) {
		c.chunks = append(c.chunks, chunk{})
	}
	s.Counted = true // dropped packets come late
	c.beginChunk(n, s)
}

func (c *srpController) beginChunk(n *NIC, s *Slot) {
	left := int(s.Flits - s.Offset)
	flits := min(left, c.ChunkPackets*n.MaxPacket)
	packets := Set(Mask(divideUp(flits, n.MaxPacket)))
	c.chunks[s.Number] = chunk{phase: asking, unsent: packets, flits: uint32(flits), last: flits == left}
	s.SendAt = 0
	s.SendLane = n.RequestLane()
}

// OnSend makes a chunk's Reserve, or the lowest of its packets that is unsent or was dropped.
func (c *srpController) OnSend(n *NIC, now int64, s *Slot) *Packet {
	if !c.reserves(n, &s.Work) {
		return c.Plain.OnSend(n, now, s)
	}
	ch := &c.chunks[s.Number]

	// Step 1: ask, and speculate meanwhile.
	if ch.phase == asking {
		p := n.ReservePacket(now, s, ch.flits)
		ch.phase = speculating
		ch.askedAt = now
		s.SendLane = n.SpeculativeLane()
		return p
	}

	// Steps 1 and 4: data goes on the speculative lane before the grant, and on the lossless one after it.
	index := ch.unsent.First()
	p := n.DataPacket(now, s, index, s.Offset+uint32(index*n.MaxPacket))
	ch.unsent.Remove(index)
	if ch.phase == speculating {
		ch.flying.Add(index)
	}
	c.advance(n, s, ch)
	return p
}

// Refuses a packet that overtook its reservation, if so configured.
func (c *srpController) Refuses(n *NIC, p *Packet, a *Assembly) bool {
	return c.NackOvertaken && n.Tags.Value(p.Tag) >= a.Reserved
}

// OnArrival is step 2: the destination books the time, and grants it. The NIC itself acknowledges speculative packets.
func (c *srpController) OnArrival(n *NIC, now int64, p *Packet, a *Assembly, reply Reply) Reply {
	if p.Kind != Reserve {
		return reply
	}
	tag := n.Tags.Unpack(p.Tag)
	flits := tag.Value
	if int(flits) > c.ChunkPackets*n.MaxPacket {
		return reply // none, which the NIC reports as the peer's fault
	}
	if c.NackOvertaken {
		a.Reserved = n.Tags.Wrap(a.Reserved + flits)
	}
	tag.Value = c.book(now-1, int(flits)) // the receiver works a cycle before the decisions
	return Reply{Kind: Grant, Tag: n.Tags.Pack(tag)}
}

// book returns how long a reservation must wait. One that the arbiter cannot take
// is told the longest wait, and goes unbooked.
func (c *srpController) book(now int64, flits int) (wait uint32) {
	start, booked := c.arbiter.Start(now)
	if !booked {
		return uint32(c.arbiter.LongestWait())
	}
	c.arbiter.Book(start, flits, c.Epsilon)
	return uint32(start - now)
}

// OnReply applies a reply to the chunk that it names.
func (c *srpController) OnReply(n *NIC, now int64, p *Packet) error {
	s, err := n.SlotOf(p)
	if s == nil {
		return err
	}
	if !c.reserves(n, &s.Work) {
		return c.Plain.OnReply(n, now, p)
	}
	ch := &c.chunks[s.Number]
	index := n.Tags.Index(p.Tag)
	wait := int64(n.Tags.Value(p.Tag))
	switch {
	case p.Kind == Ack && ch.flying.Has(index):
		ch.flying.Remove(index)

	// Step 3: the first NACK ends the speculation. The dropped packet must go again.
	case p.Kind == Nack && ch.flying.Has(index):
		ch.flying.Remove(index)
		ch.unsent.Add(index)
		if ch.phase == speculating {
			ch.phase = waiting
		}

	// Step 3: so does the grant. Its wait counts from the request, so no clock is shared.
	case p.Kind == Grant && (ch.phase == speculating || ch.phase == waiting) && wait <= c.arbiter.LongestWait():
		ch.phase = granted
		ch.bookedAt = ch.askedAt + wait
		s.SendLane = s.Lane

	// Done stands for the ACKs that are still to come.
	case p.Kind == Done && ch.last && ch.unsent == 0 && !ch.done:
		ch.flying = 0
		ch.done = true

	default:
		return s.Unawaited(p)
	}
	c.advance(n, s, ch)
	return nil
}

// advance works out what a slot does next, after its chunk has changed.
func (c *srpController) advance(n *NIC, s *Slot, ch *chunk) {
	// Step 4: what is left goes at the granted time.
	switch {
	case ch.unsent == 0 || ch.phase == waiting:
		s.SendAt = Never
	case ch.phase == granted:
		s.SendAt = ch.bookedAt
	}
	if !ch.through() {
		return
	}

	// Step 5: the next chunk waits for this one's grant. The next message does not.
	if !ch.last {
		if ch.phase == granted {
			s.Offset += ch.flits
			c.beginChunk(n, s)
		}
		return
	}
	n.Retire(s)
	if ch.done && ch.phase == granted { // no further reply can come
		n.Release(s)
	}
}

// Hold tells a wait for the grant from one for the granted time.
func (c *srpController) Hold(n *NIC, now int64, s *Slot) Hold {
	if !c.reserves(n, &s.Work) {
		return c.Plain.Hold(n, now, s)
	}
	ch := &c.chunks[s.Number]
	switch {
	case ch.through() && ch.last:
		return AwaitsDone
	case s.SendAt == Never:
		return AwaitsGrant
	case s.SendAt > now:
		return AwaitsBooking
	}
	return Ready
}
