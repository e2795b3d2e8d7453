package hwmodel

import "math"

// Limits on a NIC.
const (
	MaxSlots        = 4096 // messages in progress
	MaxPairs        = 64   // queue pairs
	MaxChunkPackets = 64
	maxThrottles    = 64 // destinations that ECN slows at one time
)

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
	Window        int // a reserved message waits while those active for its destination have this many flits
	Epsilon       Epsilon
	TimeBits      int  // of the reservation arbiter
	NackOvertaken bool // refuse a speculative packet that overtook its reservation
}

// pipelines tells whether a destination may have several of a source's reservations at a time.
func (c *SRPConfig) pipelines() bool { return c.Window > 1 }

// LongestRequest returns the flits of the longest lossless work request that keeps the link full. A slot has one
// reservation at a time, so with a window a host posts a longer message in pieces.
func (c *NICConfig) LongestRequest() int {
	if !c.SRP.pipelines() {
		return math.MaxInt32
	}
	chunk := c.SRP.ChunkPackets * c.MaxPacket
	chunks := max((c.SRP.MinFlits+chunk-1)/chunk, 1) // a piece must be long enough to be reserved
	return chunks * chunk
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
	slots    []slot
	line     line    // of the active slots: those that still have packets to send or resend
	used     slotSet // the slots that hold a message
	freeAt   int64   // the first cycle after the packet on the link
	vacant   int16   // slots
	draining int16   // the slot that is done when that packet has been read, or noSlot
	open     uint32  // the lanes with credits for the largest packet
	posting  RRArbiter
	lossless uint8 // lanes
	Address  uint32
	replies  Queue
	pool     *Pool

	credits   [MaxLanes]int32
	arbiter   ReservationArbiter
	throttles throttles
}

// NewNIC returns a NIC as after reset, which takes its packets from pool.
func NewNIC(config *NICConfig, address uint32, pool *Pool) NIC {
	n := NIC{
		NICConfig: config, Address: address, pool: pool, lossless: uint8(config.Lanes.Lossless()),
		line: line{noSlot, noSlot}, vacant: int16(config.Slots), draining: noSlot,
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
func (n *NIC) Busy() bool { return n.line.front != noSlot }

// Used returns one word of the mask of slots that hold a message.
func (n *NIC) Used(word int) uint64 { return n.used.word(word) }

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
