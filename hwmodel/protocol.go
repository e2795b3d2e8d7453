package hwmodel

import (
	"cmp"
	"math"
	"reflect"
)

// Protocol is a congestion control with its parameters, such as [SRP] or [ECN]. One value serves all NICs.
type Protocol interface {
	// Needs says what the protocol asks of a network whose largest packet has that many flits.
	Needs(maxPacket int) Needs
	// NewController returns one NIC's state, as after reset.
	NewController() Controller
}

// Controller is a protocol's part of one NIC. The NIC calls a method at each step in the life of a
// message. Embed [Plain], which does what a NIC without a protocol does, and replace the steps that differ.
//
// State may move only in the methods whose names begin with On, since idle cycles are skipped.
type Controller interface {
	// Admissible returns those of the queue pairs whose work request may join the active messages.
	// While none is active, the NIC takes any request without asking.
	Admissible(n *NIC, pairs Set, queues []Work) Set
	// OnRequest follows a work request's taking a slot. It may change when and how the message begins.
	OnRequest(n *NIC, now int64, s *Slot)
	// OnSend makes the packet of the slot whose turn it is, and says in the slot when the next may go.
	OnSend(n *NIC, now int64, s *Slot) *Packet

	// Refuses tells whether the destination discards a counted speculative packet, and answers with a NACK.
	Refuses(n *NIC, p *Packet, a *Assembly) bool
	// OnArrival returns the destination's reply to a packet, given the one that the NIC would send. It sees
	// each Reserve, and data that is marked or counted; see also Needs.EveryArrival. It changes no slot.
	OnArrival(n *NIC, now int64, p *Packet, a *Assembly, reply Reply) Reply
	// OnReply takes a reply at the source. An error means that a peer broke the protocol.
	OnReply(n *NIC, now int64, p *Packet) error

	// OnTimer runs in the cycle that [NIC.SetTimer] named, after its arrivals and before its send.
	OnTimer(n *NIC, now int64)

	// Hold tells an observer why a slot sends nothing, leaving credits aside.
	Hold(n *NIC, now int64, s *Slot) Hold
}

// Needs is what a protocol asks of the rest of the network. The zero value asks for nothing.
type Needs struct {
	// Classes of lanes.
	Replies     bool // the first, for replies
	Requests    bool // the second, for Reserve packets; it implies Replies
	Speculation bool // the last, whose packets may be dropped

	// Switches.
	Marking   Marking // when they mark a packet
	EarlyDrop bool    // as in SwitchConfig

	// NICs.
	Counting     bool // the protocol counts messages even where the network keeps order
	EveryArrival bool // OnArrival sees all data
	ChunkPackets int  // that a tag's Index must tell apart
	ValueBits    int  // that a tag's Value must have
	EntropyBits  int  // that it puts in a header's Via, so that a flow takes many paths under ecmp

	// Hosts.
	LongestRequest int // a longer lossless message is posted in pieces of this many flits; 0 is no limit
	LeastPiece     int // cutting a message into pieces of this many flits costs the protocol nothing

	// How software can keep the protocol idle, so that it starts late.
	IdleUnmarked bool // it does nothing while switches mark nothing
	IdleBelow    int  // it leaves a work request of fewer flits alone
}

// Twinned holds the protocols that the RTL has, by the value of its parameter Protocol.
var Twinned = map[string]Protocol{"none": nil, "ecn": ECN{}, "srp": SRP{}, "dcqcn": DCQCN{}, "nscc": NSCC{}}

// HasTwin tells whether the RTL has a NIC's protocol.
func (c *NICConfig) HasTwin() bool {
	for _, twinned := range Twinned {
		if reflect.TypeOf(twinned) == reflect.TypeOf(c.Protocol) {
			return true
		}
	}
	return false
}

// Needs returns those of the NIC's protocol.
func (c *NICConfig) Needs() Needs {
	if c.Protocol == nil {
		return Needs{}
	}
	return c.Protocol.Needs(c.MaxPacket)
}

// ControlClasses returns how many classes of lanes must come before those that carry data.
func (c *NICConfig) ControlClasses() int {
	needs := c.Needs()
	switch {
	case needs.Requests:
		return 2
	case needs.Replies || c.Counting: // a counted message ends with a reply
		return 1
	}
	return 0
}

// LongestRequest returns the most flits of a lossless message that a host posts at once.
func (c *NICConfig) LongestRequest() int { return cmp.Or(c.Needs().LongestRequest, math.MaxInt32) }

// LongestIdleRequest is LongestRequest while software keeps the protocol idle.
func (c *NICConfig) LongestIdleRequest() int {
	if c.Needs().IdleBelow > 0 {
		return c.MaxPacket
	}
	return c.LongestRequest()
}
