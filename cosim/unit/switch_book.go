package unit

import "hwsim/hwmodel"

// record is the monitor's note of a packet inside the switch.
type record struct {
	header, tag uint64 // as on the pins
	sum         uint64 // of the payload so far
	deadline    int64
	length      uint16
	in, out     uint8
	lane        uint8 // that it leaves on, once it is sent
	next        *record
}

// book lists the packets of one lane, or the NACKs, in order of arrival. It shares
// no queueing code with the model that it checks.
type book struct {
	class, lane, stepped int
	speculative, nacks   bool

	queues  []struct{ head, tail *record }
	stride  int                      // between the queues of one input; 0 if it has one
	wants   [hwmodel.MaxPorts]uint64 // by input, the outputs of its front packets
	holding uint64                   // the inputs that have any
	expired uint64                   // those whose front packet has outwaited its budget

	charged [hwmodel.MaxPorts]int32 // by output, the credits that the switch is out
	short   uint64                  // the outputs that may not start a packet
}

func newBooks(config *hwmodel.SwitchConfig) []book {
	lanes := config.Lanes
	books := make([]book, lanes.Count+1)
	for lane := range books {
		b := &books[lane]
		if b.nacks = lane == lanes.Count; !b.nacks {
			b.class, b.lane, b.stepped, b.speculative = lanes.ClassOf(lane), lane, lanes.Step(lane), lane >= lanes.Lossless()
		}
		if config.VOQ && lane < lanes.Lossless() {
			b.stride = config.Ports
		}
		b.queues = make([]struct{ head, tail *record }, config.Ports*max(b.stride, 1))
	}
	return books
}

func (b *book) push(in int, r *record) {
	q := &b.queues[int(r.out)*b.stride+in]
	if r.next = nil; q.head == nil {
		q.head = r
		b.wants[in&63] |= bit(int(r.out))
	} else {
		q.tail.next = r
	}
	q.tail = r
	b.holding |= bit(in)
}

func (b *book) pop(in, out int) *record {
	q := &b.queues[out*b.stride+in]
	r := q.head
	if q.head = r.next; q.head == nil {
		b.wants[in&63] &^= bit(out)
	} else if b.stride == 0 {
		b.wants[in&63] = bit(int(q.head.out))
	}
	b.holding &^= -flag(b.wants[in&63] == 0) & bit(in)
	return r
}
