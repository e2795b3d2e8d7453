package hwmodel

import "fmt"

// This file is the twin of rtl/nic_receiver.sv.

// Assembly is a receiver's state for one slot of one sender. A sender keeps a
// counted message's slot until it hears Done, so the receiver never runs out.
type Assembly struct {
	missing  uint32 // flits, once the last packet has told the total; before that, below zero
	Reserved uint32 // the protocol's own count of flits; the message's end clears it
}

// Receipt says what a NIC did with a packet.
type Receipt struct {
	Credits  int  // returned at once; a packet that gets a reply keeps one until that leaves
	Stored   bool // its payload went to host memory
	Complete bool // and finished a message
	Wake     bool // the NIC must be stepped in this cycle
}

// Reply is a destination's answer to a packet.
type Reply struct {
	Kind Kind   // or NoReply
	Mark bool   // for its header
	Tag  uint64 // that of the packet, unless the protocol has something to say in it
}

// NoReply is the Kind of a Reply that is not sent.
const NoReply = Data

// Echo returns the reply with a data packet's mark. If there would be none, a mark gets a Notice.
func (r Reply) Echo(p *Packet) Reply {
	if p.Kind != Data || !p.Mark {
		return r
	}
	r.Mark = true
	if r.Kind == NoReply {
		r.Kind = Notice
	}
	return r
}

// Receive takes a packet whose last flit was on the pins ReceiveDelay before cycle now. The owner
// keeps the packet, and the Assembly for its source and slot if the NIC is Counting.
// An error means that the sender broke the protocol.
func (n *NIC) Receive(now int64, p *Packet, a *Assembly) (Receipt, error) {
	receipt := Receipt{Credits: int(p.Length)}
	switch {
	case p.Kind == Data && !isCounted(p.Tag) && !p.Mark && !n.everyArrival: // it is only stored
		receipt.Stored = true
		receipt.Complete = isLast(p.Tag)
		return receipt, nil
	case p.Kind == Data || p.Kind == Reserve:
		return n.answer(now, p, a)
	}
	receipt.Wake = true
	if n.controller == nil {
		return receipt, Plain{}.OnReply(n, now, p)
	}
	return receipt, n.controller.OnReply(n, now, p)
}

// answer takes a packet that may need a reply.
func (n *NIC) answer(now int64, p *Packet, a *Assembly) (Receipt, error) {
	receipt := Receipt{Credits: int(p.Length)}
	counted := isCounted(p.Tag)
	// A reply to a packet in the replies' own class could deadlock.
	amongReplies := n.Lanes.ClassOf(int(p.Lane)) == 0
	if counted && (amongReplies || !n.Counting) {
		return receipt, unanswerable(p)
	}

	// Store the data, and choose the NIC's own reply.
	reply := Reply{Kind: NoReply, Tag: p.Tag}
	switch {
	case p.Kind == Reserve:
	case !counted:
		receipt.Stored = true
		receipt.Complete = isLast(p.Tag)
	case n.Refuses(p, a):
		reply.Kind = Nack
	default:
		receipt.Stored = true
		receipt.Complete = a.count(p, &n.Tags)
		if receipt.Complete {
			reply.Kind = Done
		} else if !n.Lossless(p.Lane) {
			reply.Kind = Ack
		}
	}

	// The protocol has the last word.
	if n.controller != nil {
		timer := n.timer
		reply = n.controller.OnArrival(n, now, p, a, reply)
		receipt.Wake = n.timer != timer
	}
	if counted && receipt.Complete {
		a.Reserved = 0
	}
	switch {
	case reply.Kind == NoReply && p.Kind == Data:
		return receipt, nil
	case reply.Kind == NoReply || amongReplies:
		return receipt, unanswerable(p)
	}
	n.queueReply(p, reply)
	receipt.Credits--
	receipt.Wake = true
	return receipt, nil
}

func unanswerable(p *Packet) error {
	return fmt.Errorf("a packet of kind %d on lane %d that this NIC cannot answer", p.Kind, p.Lane)
}

// Refuses tells whether a data packet's payload is discarded. Only a counted speculative one can be sent again.
func (n *NIC) Refuses(p *Packet, a *Assembly) bool {
	return isCounted(p.Tag) && !n.Lossless(p.Lane) && n.controller != nil && n.controller.Refuses(n, p, a)
}

func (n *NIC) queueReply(to *Packet, reply Reply) {
	p := n.pool.Get()
	p.Answer(to, reply.Kind)
	p.Source = n.Address
	p.Tag = reply.Tag
	p.Mark = reply.Mark
	p.port = to.Lane
	n.replies.Push(p)
}

// count adds a counted message's packet, in any order, and tells whether the message is complete.
func (a *Assembly) count(p *Packet, tags *TagFormat) (complete bool) {
	flits := uint32(p.Length)
	if isLast(p.Tag) {
		total := tags.Value(p.Tag) + flits
		a.missing += total
	}
	a.missing = tags.Wrap(a.missing - flits)
	return a.missing == 0
}
