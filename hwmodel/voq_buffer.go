package hwmodel

import "math"

// VOQBuffer is the twin of rtl/voq_buffer.sv: numbered queues of packets. Credits
// bound what they hold together.
type VOQBuffer []Queue

// Queue holds packets in order of arrival. They form a ring, in which the tail leads to the front,
// so that the many queues of a switch take a word each. Its zero value is empty.
type Queue struct{ tail *Packet }

// Push appends a packet.
func (q *Queue) Push(p *Packet) {
	tail := q.tail
	if tail == nil {
		q.begin(p)
		return
	}
	p.next = tail.next
	tail.next = p
	q.tail = p
}

// begin is Push for a queue that is known to be empty. It need not read the queue, which may not be in the cache.
func (q *Queue) begin(p *Packet) {
	p.next = p
	q.tail = p
}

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

func (q *Queue) has(p *Packet) bool {
	for other := q.Front(); other != nil; other = other.next {
		if other == p || other == q.tail {
			return other == p
		}
	}
	return false
}

func (q *Queue) flits() int { return q.flitsUpTo(math.MaxInt) }

// flitsUpTo counts the flits in the queue, but stops once it has reached a limit.
func (q *Queue) flitsUpTo(limit int) (sum int) {
	for p := q.Front(); p != nil && sum < limit; p = p.next {
		sum += int(p.Length)
		if p == q.tail {
			break
		}
	}
	return sum
}
