package switches

import (
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
)

// entry is the scoreboard's note of a packet inside the switch.
type entry struct {
	header, tag uint64 // as on the pins
	sum         uint64 // of the payload so far
	deadline    int64
	length      uint16
	in, out     uint8
	back        uint8 // in a pipeline, the output for its NACK
	lane        uint8 // that it leaves on, once it is sent
	next        *entry
}

type entryQueue struct{ head, tail *entry }

// laneQueues lists the packets of one lane, or the NACKs, in order of arrival. It shares
// no queueing code with the model that it checks.
type laneQueues struct {
	lane               uint8
	speculative, nacks bool
	straight, stepped  *laneQueues // the lane that its packets leave on, without a step and with one
	fallen             *laneQueues // and with a fall
	class              *class

	queues  []entryQueue
	stride  int    // between the queues of one input; 0 if it has one
	holding uint64 // the inputs that have any packet
	expired uint64 // those whose front packet has outwaited its budget
	doomed  uint64 // in a pipeline, those stand here instead, since they may still be sent
	short   uint64 // the outputs that lack the credits to start a packet

	wants   [hwmodel.MaxPorts]uint64 // by input, the outputs of its front packets
	charged [hwmodel.MaxPorts]int32  // by output, the credits that the switch has spent
}

// class holds the lanes of one priority.
type class struct {
	lanes []*laneQueues
	used  ports // on the plane that is being checked, in this cycle
}

// newLaneQueues returns those of each lane, and at NoLane those of the NACKs.
func newLaneQueues(config *hwmodel.SwitchConfig) (all [hwmodel.NoLane + 1]*laneQueues, classes []class) {
	lanes := config.Lanes
	classes = make([]class, lanes.Classes())
	for lane := range lanes.Count {
		l := &laneQueues{lane: uint8(lane), speculative: lane >= lanes.Lossless(), class: &classes[lanes.ClassOf(lane)]}
		if config.VOQ && !l.speculative {
			l.stride = config.Ports
		}
		l.queues = make([]entryQueue, config.Ports*max(l.stride, 1))
		l.class.lanes = append(l.class.lanes, l)
		all[lane] = l
	}
	for lane, l := range all[:lanes.Count] {
		l.straight, l.stepped = l, all[lanes.Step(lane)]
		l.fallen = all[lanes.Fall(lane)]
	}

	first := all[0] // NACKs leave on it
	nacks := &laneQueues{nacks: true, straight: first, stepped: first, fallen: first, class: first.class}
	nacks.queues = make([]entryQueue, config.Ports)
	if lanes.Speculative {
		first.class.lanes = append(first.class.lanes, nacks)
	}
	all[hwmodel.NoLane] = nacks
	return all, classes
}

func (l *laneQueues) queue(in, out int) *entryQueue { return &l.queues[out*l.stride+in] }

// front returns the oldest packet at an input that has one queue.
func (l *laneQueues) front(in int) *entry { return l.queues[in].head }

func (l *laneQueues) push(in int, e *entry) {
	q := l.queue(in, int(e.out))
	e.next = nil
	if q.head == nil {
		q.head = e
		l.wants[in&63] |= mask.Of(int(e.out))
	} else {
		q.tail.next = e
	}
	q.tail = e
	l.holding |= mask.Of(in)
}

func (l *laneQueues) pop(in, out int) *entry {
	q := l.queue(in, out)
	e := q.head
	q.head = e.next
	if q.head == nil {
		l.wants[in&63] &^= mask.Of(out)
		l.holding &^= mask.If(l.wants[in&63] == 0, in)
	} else if l.stride == 0 {
		l.wants[in&63] = mask.Of(int(q.head.out))
	}
	return e
}

// stalled returns an input, and the outputs to which it could send although neither is taken.
func (l *laneQueues) stalled(taken ports, registers *hwmodel.Registers) (in int, outputs uint64) {
	straight := ^(taken.outputs | l.straight.short)
	stepped := ^(taken.outputs | l.stepped.short)
	fallen := ^(taken.outputs | l.fallen.short)
	for rest := l.holding &^ l.expired &^ taken.inputs; rest != 0 && outputs == 0; rest &= rest - 1 {
		in = mask.Lowest(rest)
		steps, falls := registers.Steps[in], registers.FallsOf(in)
		outputs = l.wants[in] & ((straight&^steps|stepped&steps)&^falls | fallen&falls)
	}
	return in, outputs
}
