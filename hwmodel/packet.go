package hwmodel

// Kind says what a packet is for. A switch carries all eight values alike.
type Kind uint8

// The kinds. All but Data are one flit long, with a payload of zero.
const (
	Data    Kind = iota
	Nack         // a speculative packet was dropped
	Ack          // a speculative packet arrived
	Reserve      // asks for a destination's time
	Grant        // answers Reserve
	Done         // all of a counted message has arrived
	Notice       // a packet arrived marked, and there was no other reply to say so
)

// Header is what travels beside a packet's first flit, with its tag.
type Header struct {
	Source      uint32 // an address
	Destination uint32
	Budget      uint32 // cycles that a speculative packet may still wait
	Length      uint16 // flits
	Via         uint16 // above 0: the packet is on a detour through region Via - 1. Under ecmp, its entropy
	Lane        uint8
	Kind        Kind
	Mark        bool // it met congestion
}

// Packet describes one packet in flight, in one cache line. It holds no payload.
type Packet struct {
	Tag uint64 // the sender's own; a reply brings it back
	Header

	// For the owner's accounts. Hardware has none of these.
	Injected uint32 // the low bits of the cycle in which its head left the source
	Created  int64  // when its message was made
	Ref      uint32 // finds its message or payload
	Group    uint8
	Hops     uint8
	back     uint8 // of a NACK: the dropped packet's length, less one. In a pipeline, the output for a packet's NACK

	port     uint8 // its output at this switch; in a NIC, the lane that a reply owes a credit
	deadline int64 // the last cycle in which it may be matched, if speculative
	next     *Packet
}

// DataFlits returns the flits of data that the packet carries or, for a NACK, reports lost.
func (p *Packet) DataFlits() int {
	switch p.Kind {
	case Data:
		return int(p.Length)
	case Nack:
		return int(p.back) + 1
	}
	return 0
}

// Answer makes p a reply to a packet. It keeps that packet's tag and accounts.
func (p *Packet) Answer(to *Packet, kind Kind) {
	*p = Packet{
		Tag:      to.Tag,
		Header:   Header{Source: to.Destination, Destination: to.Source, Length: 1, Kind: kind},
		Injected: to.Injected, Created: to.Created, Ref: to.Ref, Group: to.Group,
		back: uint8(to.Length - 1),
	}
}

// openAccounts is for a packet of a message that a NIC starts in cycle now.
func (p *Packet) openAccounts(now int64, w *Work) {
	p.Injected = uint32(now + DepartureDelay)
	p.Created = w.Created
	p.Ref = w.Ref
	p.Group = w.Group
	p.Hops = 0
}
