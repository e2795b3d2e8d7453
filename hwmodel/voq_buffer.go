package hwmodel

// VOQBuffer is the twin of rtl/voq_buffer.sv: numbered queues of packets. Credits
// bound what they hold together.
type VOQBuffer []Queue

// Queue holds packets in order of arrival. Its zero value is empty.
type Queue struct{ head, tail *Packet }

// Push appends a packet.
func (q *Queue) Push(p *Packet) {
	p.next = nil
	if q.head == nil {
		q.head = p
	} else {
		q.tail.next = p
	}
	q.tail = p
}

// Front returns the oldest packet, or nil.
func (q *Queue) Front() *Packet { return q.head }

// Pop removes and returns the oldest packet. There must be one.
func (q *Queue) Pop() *Packet {
	p := q.head
	q.head = p.next
	return p
}
