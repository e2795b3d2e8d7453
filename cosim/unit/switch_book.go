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

// carry books the next word of its payload.
func (r *record) carry(word uint64) { r.sum = fold(r.sum, word) }

// book lists the packets of one lane, or the NACKs, in order of arrival. It shares
// no queueing code with the model that it checks.
type book struct {
	lane               uint8
	speculative, nacks bool
	straight, stepped  *book // of the lane that its packets leave on
	class              *class

	queues  []recordQueue
	stride  int    // between the queues of one input; 0 if it has one
	holding uint64 // the inputs that have any packet
	expired uint64 // those whose front packet has outwaited its budget
	short   uint64 // the outputs that may not start a packet

	wants   [hwmodel.MaxPorts]uint64 // by input, the outputs of its front packets
	charged [hwmodel.MaxPorts]int32  // by output, the credits that the switch is out
}

type recordQueue struct{ head, tail *record }

// class holds the books of one priority.
type class struct {
	books []*book
	used  ports // on the plane that is being checked, in this cycle
}

// newBooks returns one for each lane, and at NoLane one for the NACKs.
func newBooks(config *hwmodel.SwitchConfig) (books [hwmodel.NoLane + 1]*book, classes []class) {
	lanes := config.Lanes
	classes = make([]class, lanes.Classes())
	open := func(b *book) *book {
		b.queues, b.class = make([]recordQueue, config.Ports*max(b.stride, 1)), &classes[lanes.ClassOf(int(b.lane))]
		if !b.nacks || lanes.Speculative {
			b.class.books = append(b.class.books, b)
		}
		return b
	}
	for lane := range lanes.Count {
		lossless := lane < lanes.Lossless()
		books[lane] = open(&book{lane: uint8(lane), speculative: !lossless, stride: config.Ports * int(flag(config.VOQ && lossless))})
	}
	for lane, b := range books[:lanes.Count] {
		b.straight, b.stepped = b, books[lanes.Step(lane)]
	}
	books[hwmodel.NoLane] = open(&book{nacks: true, straight: books[0], stepped: books[0]})
	return books, classes
}

func (b *book) queue(in, out int) *recordQueue { return &b.queues[out*b.stride+in] }

func (b *book) push(in int, r *record) {
	q := b.queue(in, int(r.out))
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
	q := b.queue(in, out)
	r := q.head
	if q.head = r.next; q.head == nil {
		b.wants[in&63] &^= bit(out)
		b.holding &^= flag(b.wants[in&63] == 0) << (in & 63)
	} else if b.stride == 0 {
		b.wants[in&63] = bit(int(q.head.out))
	}
	return r
}

// stalled returns an input, and the outputs to which it could send although neither is taken.
func (b *book) stalled(taken ports, steps *[hwmodel.MaxPorts]uint64) (in int, outputs uint64) {
	straight, stepped := ^(taken.outputs | b.straight.short), ^(taken.outputs | b.stepped.short)
	for rest := b.holding &^ b.expired &^ taken.inputs; rest != 0 && outputs == 0; rest &= rest - 1 {
		in = lowest(rest)
		outputs = b.wants[in] & (straight&^steps[in] | stepped&steps[in])
	}
	return in, outputs
}
