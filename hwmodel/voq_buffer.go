package hwmodel

// VOQBuffer is the twin of rtl/voq_buffer.sv: numbered first-in, first-out
// queues of packets. Credits bound what they hold together.
type VOQBuffer []struct{ head, tail *Packet }

// Push appends p to a queue.
func (b VOQBuffer) Push(queue int, p *Packet) {
	q := &b[queue]
	p.next = nil
	if q.head == nil {
		q.head = p
	} else {
		q.tail.next = p
	}
	q.tail = p
}

// Front returns a queue's oldest packet, or nil.
func (b VOQBuffer) Front(queue int) *Packet { return b[queue].head }

// Pop removes and returns the oldest packet of a queue that is not empty.
func (b VOQBuffer) Pop(queue int) *Packet {
	q := &b[queue]
	p := q.head
	q.head = p.next
	return p
}
