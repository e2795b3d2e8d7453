package hwmodel

// MaxSlots bounds a NIC's messages in progress, its queue pairs, and the packets of a chunk.
const MaxSlots = 64

// ReceiveDelay runs from a packet's last flit on a NIC's pins to the first
// decision that knows of the packet.
const ReceiveDelay = 2

// Protocol is a NIC's congestion control.
type Protocol uint8

// The protocols.
const (
	NoControl Protocol = iota
	ECN
	SRP
)

// Protocols names them.
var Protocols = []string{"none", "ecn", "srp"}

// NICConfig holds the parameters of rtl/nic.sv that affect its decisions.
type NICConfig struct {
	Link
	Slots    int
	Ordered  bool // the network keeps each lane's packets in order
	Counting bool // some messages are counted at their receiver, so lane 0 carries replies
	Budget   int  // of a speculative packet
	Protocol Protocol
	SRP      SRPConfig
	ECN      ECNConfig
	Tags     TagFormat
}

// SRPConfig holds the parameters of the Speculative Reservation Protocol.
type SRPConfig struct {
	MinFlits      int // a shorter message needs no reservation
	ChunkPackets  int // covered by one reservation
	Epsilon       Epsilon
	TimeBits      int  // of the reservation arbiter
	NackOvertaken bool // refuse a speculative packet that overtook its reservation
}

// Work is a work request at the head of a queue pair.
type Work struct {
	Created     int64 // the cycle from which the host offers it, or Never
	Destination uint32
	Flits       uint32
	Label       uint16 // reaches the receiver's host
	Lane        uint8  // on a speculative lane it is sent once, and never acknowledged

	Group uint8 // copied to its packets, like Created
	Ref   uint32
}

// NIC is the twin of rtl/nic.sv. In each cycle that matters its owner hands it the
// packets and credits that have come, and then calls Choose, Admit and Issue.
type NIC struct {
	*NICConfig
	used, active uint64 // masks of slots; an active one still has packets to send or resend
	allSlots     uint64
	freeAt       int64  // the first cycle after the packet on the link
	draining     uint64 // the slot that is done when that packet has been read
	turn         uint64 // counts the times that a slot went to the back of the line
	slots        []slot
	open         uint32 // the lanes with credits for the largest packet
	posting      RRArbiter
	Address      uint32
	lossless     uint8 // lanes
	replies      Queue
	pool         *Pool

	// Completed has a bit for each slot whose message is done. The owner clears it.
	Completed uint64

	credits   [MaxLanes]int32
	arbiter   ReservationArbiter
	throttles throttles
}

// NewNIC returns a NIC as after reset, which takes its packets from pool.
func NewNIC(config *NICConfig, address uint32, pool *Pool) NIC {
	n := NIC{
		NICConfig: config, Address: address, pool: pool, allSlots: Mask(config.Slots), lossless: uint8(config.Lanes.Lossless()),
		arbiter: ReservationArbiter{TimeBits: config.SRP.TimeBits},
	}
	for lane := range config.Lanes.Count {
		n.Credit(lane, config.Buffer)
	}
	return n
}

// Credit returns flits of the next hop's buffer, and tells whether that opens the lane.
func (n *NIC) Credit(lane, flits int) (unblocked bool) {
	before := n.open
	if n.credits[lane&15] += int32(flits); int(n.credits[lane&15]) >= n.MaxPacket {
		n.open |= 1 << (lane & 15)
	}
	return n.open != before
}

// Choose returns the queue pair whose work request is taken at the clock edge
// before cycle now, and the slot that it gets. Queue pairs take turns.
func (n *NIC) Choose(now int64, queues []Work) (pair, place int, ok bool) {
	if now >= n.freeAt {
		n.used, n.Completed, n.draining = n.used&^n.draining, n.Completed|n.draining, 0
	}
	var takers uint64
	for i := range queues {
		takers |= uint64(queues[i].Created-now) >> 63 << (i & 63) // if it is offered
	}
	if n.choosy() {
		takers &^= n.refused(now, queues)
	}
	return n.posting.Grant(takers), lowest(^n.used), takers != 0
}

// choosy tells whether the NIC might refuse a work request.
func (n *NIC) choosy() bool { return n.active != 0 || n.used == n.allSlots }

// refused returns the queue pairs whose work request was offered before cycle now, and must wait.
func (n *NIC) refused(now int64, queues []Work) (pairs uint64) {
	for i := range queues {
		if w := &queues[i]; w.Created < now && (n.used == n.allSlots || !n.accepts(i, w)) {
			pairs |= bit(i)
		}
	}
	return pairs
}

// accepts tells whether a work request may join the active ones. A queue pair's messages
// go one at a time, unless congestion control may hold one back: then only those
// for one destination do. A destination has one reservation at a time.
func (n *NIC) accepts(pair int, w *Work) bool {
	for rest := n.active; rest != 0; rest &= rest - 1 {
		s, reserves := &n.slots[lowest(rest)], n.reserves(w)
		samePair, sameDestination := int(s.pair) == pair, s.Destination == w.Destination
		if samePair && (sameDestination || !reserves && !s.reserved && n.Protocol != ECN) || sameDestination && reserves && s.reserved {
			return false
		}
	}
	return true
}

func (n *NIC) reserves(w *Work) bool {
	return n.Protocol == SRP && int(w.Flits) >= n.SRP.MinFlits && w.Lane < n.lossless
}

// Admit takes the work request that Choose named.
func (n *NIC) Admit(pair, place int, w *Work) {
	if place >= len(n.slots) {
		n.slots = append(n.slots, slot{})
	}
	s := &n.slots[place]
	n.posting.Advance(pair)
	n.used |= bit(place)
	n.active |= bit(place)
	n.turn++
	s.Work, s.turn, s.todo, s.sendAt = *w, n.turn, 1, 0
	s.progress = progress{pair: uint8(pair), sendLane: w.Lane}
	if n.Counting || len(n.throttles) > 0 {
		n.control(s)
	}
}

// control puts a new message under the protocol.
func (n *NIC) control(s *slot) {
	s.reserved = n.reserves(&s.Work)
	s.counted = s.reserved || !n.Ordered && int(s.Flits) > n.MaxPacket && s.Lane < n.lossless
	if s.reserved {
		n.beginChunk(s)
	} else {
		s.sendAt = n.throttles.idleUntil(s.Destination)
	}
}

// Issue returns the packet that the NIC starts in cycle now, or nil. Replies go
// first, then the lowest class, and within it the slot that has waited longest.
// A reply repays one credit of a lane, on the pins in the next cycle.
func (n *NIC) Issue(now int64) (p *Packet, repaid int) {
	if now < n.freeAt {
		return nil, NoLane
	} else if n.canReply() {
		p = n.replies.Pop()
		n.start(now, p.Lane, int(p.Length))
		return p, int(p.port)
	} else if n.active == 0 {
		return nil, NoLane
	}
	place := lowest(n.active)
	if n.active != bit(place) {
		place = n.foremost(now)
	}
	if s := &n.slots[place]; n.readyAt(s) <= now {
		return n.packetOf(now, s, place), NoLane
	}
	return nil, NoLane
}

func (n *NIC) canReply() bool { return n.replies.tail != nil && n.open&1 != 0 }

// start takes the link and the credits for a packet.
func (n *NIC) start(now int64, lane uint8, flits int) {
	n.freeAt = now + int64(flits)
	if n.credits[lane&15] -= int32(flits); int(n.credits[lane&15]) < n.MaxPacket {
		n.open &^= 1 << (lane & 15)
	}
}

// foremost returns the active slot whose turn it is, if any of them is ready.
func (n *NIC) foremost(now int64) (place int) {
	place = lowest(n.active)
	best := uint64(Never)
	for rest := n.active; rest != 0; rest &= rest - 1 {
		s := &n.slots[lowest(rest)]
		if rank := uint64(n.Lanes.ClassOf(int(s.sendLane)))<<58 | s.turn; rank < best && n.readyAt(s) <= now {
			place, best = lowest(rest), rank
		}
	}
	return place
}

// readyAt returns the first cycle in which a slot may send, as far as is known.
func (n *NIC) readyAt(s *slot) int64 {
	if s.todo == 0 || n.open>>(s.sendLane&15)&1 == 0 {
		return Never
	}
	return s.sendAt
}

// Busy tells whether a message has packets to send or resend.
func (n *NIC) Busy() bool { return n.active != 0 }

// Wake returns the next cycle after now in which Choose or Issue may have
// something to do, unless a packet or credit comes first.
func (n *NIC) Wake(now int64, queues []Work) int64 {
	wake, refused := int64(Never), uint64(0)
	if n.choosy() || n.canReply() {
		refused = n.refused(now, queues)
		wake = n.nextIssue(refused != 0)
	}
	for i := range queues {
		if refused&bit(i) == 0 {
			wake = min(wake-1, queues[i].Created) + 1
		}
	}
	return max(wake, now+1)
}

// nextIssue returns when a packet may start or, if one is wanted, a slot gets free.
func (n *NIC) nextIssue(wanted bool) int64 {
	if n.canReply() || wanted && n.draining != 0 && n.used == n.allSlots {
		return n.freeAt
	}
	ready := int64(Never)
	for rest := n.active; rest != 0; rest &= rest - 1 {
		ready = min(ready, n.readyAt(&n.slots[lowest(rest)]))
	}
	return max(ready, n.freeAt)
}
