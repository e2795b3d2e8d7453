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

// Busy tells whether a message has packets to send or resend.
func (n *NIC) Busy() bool { return n.active != 0 }

// Wake returns the next cycle after now in which Choose or Issue may have
// something to do, unless a packet or credit comes first.
func (n *NIC) Wake(now int64, queues []Work) int64 {
	offered, wake := offers(now, queues)
	if n.choosy() || n.canReply() {
		wake, offered = min(wake, n.nextIssue(offered != 0)), n.acceptable(offered, queues)
	}
	if offered != 0 {
		wake = now
	}
	return max(wake, now+1)
}
