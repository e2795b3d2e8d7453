package hwmodel

import "math"

// VOQBuffer is the twin of rtl/voq_buffer.sv: numbered queues of packets. Credits
// bound what they hold together.
type VOQBuffer []Queue

// Queue holds packets in order of arrival. They form a ring, so that the many queues
// of a switch take a word each. Its zero value is empty.
type Queue struct{ tail *Packet }

// Push appends a packet.
func (q *Queue) Push(p *Packet) {
	if tail := q.tail; tail == nil {
		q.begin(p)
	} else {
		q.tail, p.next, tail.next = p, tail.next, p
	}
}

// begin is Push for a queue that is known to be empty.
func (q *Queue) begin(p *Packet) { q.tail, p.next = p, p }

// Empty tells whether it holds no packet.
func (q *Queue) Empty() bool { return q.tail == nil }

// Front returns the oldest packet, or nil.
func (q *Queue) Front() *Packet {
	if q.tail == nil {
		return nil
	}
	return q.tail.next
}

// Pop removes and returns the oldest packet. There must be one.
func (q *Queue) Pop() *Packet {
	tail := q.tail
	p := tail.next
	if p == tail {
		q.tail = nil
	} else {
		tail.next = p.next
	}
	return p
}

func (q *Queue) flits() int { return q.flitsUpTo(math.MaxInt) }

// flitsUpTo counts them until it has reached a limit.
func (q *Queue) flitsUpTo(limit int) (sum int) {
	for p := q.Front(); p != nil && sum < limit; p = p.next {
		if sum += int(p.Length); p == q.tail {
			break
		}
	}
	return sum
}
