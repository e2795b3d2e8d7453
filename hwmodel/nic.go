package hwmodel

// Limits on a NIC.
const (
	MaxSlots        = 4096 // messages in progress
	MaxPairs        = 64   // queue pairs
	MaxChunkPackets = 64
)

// ReceiveDelay runs from a packet's last flit on a NIC's pins to the first
// decision that knows of the packet.
const ReceiveDelay = 2

// replyLane carries all replies.
const replyLane = 0

// NICConfig holds the parameters of rtl/nic.sv that affect its decisions.
type NICConfig struct {
	Link
	Slots    int
	Ordered  bool     // the network keeps each lane's packets in order
	Counting bool     // some messages are counted at their receiver, so lane 0 carries replies
	Budget   int      // of a speculative packet
	Protocol Protocol // nil for no congestion control
	Tags     TagFormat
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

	// Messages in progress.
	slots    []Slot
	line     line    // of the active slots: those that still have packets to send or resend
	vacant   int16   // slots
	draining int16   // the slot that is done when the packet on the link has been read, or noSlot
	used     slotSet // the slots that hold a message

	// The link.
	freeAt  int64 // the first cycle after the packet on it
	open    Set   // the lanes with credits for the largest packet
	replies Queue

	// The protocol. Without one the NIC calls Plain directly, which is faster.
	controller   Controller
	timer        int64
	everyArrival bool

	posting   RRArbiter // of the queue pairs
	lossless  uint8     // lanes
	maxPacket int32     // the configuration's, near at hand
	Address   uint32
	pool      *Pool
	credits   perLane[int32]
}

// NewNIC returns a NIC as after reset, which takes its packets from pool.
func NewNIC(config *NICConfig, address uint32, pool *Pool) NIC {
	n := NIC{
		NICConfig: config, Address: address, pool: pool,
		lossless: uint8(config.Lanes.Lossless()), maxPacket: int32(config.MaxPacket),
		line: line{noSlot, noSlot}, vacant: int16(config.Slots), draining: noSlot, timer: Never,
	}
	if config.Protocol != nil {
		n.controller = config.Protocol.NewController()
		n.everyArrival = config.Needs().EveryArrival
	}
	for lane := range config.Lanes.Count {
		n.Credit(lane, config.Buffer)
	}
	return n
}

// Lossless tells whether a lane never drops.
func (n *NIC) Lossless(lane uint8) bool { return lane < n.lossless }

// SpeculativeLane returns the first lane of the class that Needs.Speculation asks for.
func (n *NIC) SpeculativeLane() uint8 { return n.lossless }

// RequestLane returns the first lane of the class that Needs.Requests asks for.
func (n *NIC) RequestLane() uint8 {
	first, _ := n.Lanes.Span(1)
	return uint8(first)
}

// SetTimer has the controller's OnTimer called in a later cycle, or Never. It replaces the earlier setting.
func (n *NIC) SetTimer(cycle int64) { n.timer = cycle }

// Timer returns that cycle. It is Never once the timer has run out.
func (n *NIC) Timer() int64 { return n.timer }

// Wake returns the next cycle after now in which Choose or Issue may have
// something to do, unless a packet or credit comes first.
func (n *NIC) Wake(now int64, queues []Work) int64 {
	offered, wake := offers(now, queues)
	if n.mayDecline() || n.canReply() {
		wake = min(wake, n.nextIssue(offered != 0))
		offered = n.admissible(offered, queues)
	}
	if offered != 0 {
		return now + 1
	}
	return max(min(wake, n.timer), now+1)
}

func divideUp(dividend, divisor int) int { return (dividend + divisor - 1) / divisor }
