package unit

import (
	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

var voqBufferUnit = &Unit{
	Name: "voq_buffer", Summary: "linked queues in one shared RAM", Revision: 1,
	params: func(s *scenario.Scenario) []any {
		return []any{"Queues", s.Switch.Ports, "Depth", s.Switch.Buffer, "Width", s.Switch.Width}
	},
	declare: func(n *Instance) {
		p := voqPins{queues: n.number("Queues", 2, hwmodel.MaxPorts), depth: n.number("Depth", 1, 65536)}
		width := n.number("Width", 8, 512)
		p.push = n.input("push", 1)
		p.pushQueue = n.Inputs.Add(pins.Pin{Name: "push_queue", Count: 1, Bits: bitsFor(p.queues), When: "push"})
		p.pushData = n.Inputs.Add(pins.Pin{Name: "push_data", Count: 1, Bits: width, When: "push"})
		p.pop = n.input("pop", 1)
		p.popQueue = n.Inputs.Add(pins.Pin{Name: "pop_queue", Count: 1, Bits: bitsFor(p.queues), When: "pop"})
		p.occupied = n.output("occupied", p.queues)
		p.popValid = n.output("pop_valid", 1)
		p.popData = n.Outputs.Add(pins.Pin{Name: "pop_data", Count: 1, Bits: width, When: "pop_valid"})
		n.newTwin = func() twin { return &voqTwin{voqPins: p} }
		n.newStimulus = func(_ *scenario.Scenario, s *spells) stimulus { return &voqStimulus{voqPins: p, spells: s} }
	},
}

type voqPins struct {
	queues, depth                            int
	push, pushQueue, pushData, pop, popQueue pins.Pin
	occupied, popValid, popData              pins.Pin
}

type voqTwin struct {
	voqPins
	buffer   hwmodel.VOQBuffer
	cargo    cargo
	entries  int
	nonEmpty uint64
	popped   *hwmodel.Packet // in the last cycle
}

func (t *voqTwin) reset(pins.Frame) {
	*t = voqTwin{voqPins: t.voqPins, buffer: make(hwmodel.VOQBuffer, t.queues)}
}

func (t *voqTwin) eval(_, out pins.Frame) {
	out[t.occupied.Word] = t.nonEmpty
	if t.popped != nil {
		out[t.popValid.Word] = 1
		copy(t.popData.Of(out), t.cargo.words[t.popped.Ref:])
	}
}

func (t *voqTwin) tick(in, _ pins.Frame, events *Events) error {
	push, pushQueue := in[t.push.Word] != 0, int(in[t.pushQueue.Word])
	pop, popQueue := in[t.pop.Word] != 0, int(in[t.popQueue.Word])
	switch {
	case push && pushQueue >= t.queues:
		return unlawful("a push to queue %d, of %d", pushQueue, t.queues)
	case push && t.entries == t.depth:
		return unlawful("a push into a full buffer")
	case pop && t.nonEmpty&bit(popQueue) == 0:
		return unlawful("a pop from queue %d, which is empty", popQueue)
	}
	if t.popped != nil {
		t.cargo.release(t.popped, t.pushData.Words())
		t.popped = nil
	}
	if pop {
		if t.popped = t.buffer[popQueue].Pop(); t.buffer[popQueue].Front() == nil {
			t.nonEmpty &^= bit(popQueue)
		}
		t.entries--
		events.Grants++
	}
	if push {
		p := t.cargo.pool.Get()
		p.Ref = t.cargo.reserve(t.pushData.Words())
		copy(t.cargo.words[p.Ref:], t.pushData.Of(in))
		t.buffer[pushQueue].Push(p)
		t.nonEmpty |= bit(pushQueue)
		if t.entries++; t.entries == t.depth {
			events.FullBuffers++
		}
	}
	return nil
}

// voqStimulus fills, drains and churns the buffer, through one queue or many.
type voqStimulus struct {
	voqPins
	*spells
	lengths       [hwmodel.MaxPorts]int
	entries       int
	nonEmpty      uint64
	pushes, pops  int // in eighths of the cycles
	first, spread int // the queues that are pushed
}

func (s *voqStimulus) reset() { *s = voqStimulus{voqPins: s.voqPins, spells: s.spells, spread: 1} }

func (s *voqStimulus) drive(in pins.Frame) {
	if kind, begins := s.next(4); begins {
		s.pushes, s.pops = [...]int{7, 1, 8, 4}[kind], [...]int{1, 7, 8, 4}[kind]
		s.first, s.spread = s.Below(s.queues), 1+s.Below(s.queues)*s.Below(2)
	}
	push, pop := s.entries < s.depth && s.Below(8) < s.pushes, s.entries > 0 && s.Below(8) < s.pops
	in[s.push.Word], in[s.pop.Word] = flag(push), flag(pop)
	if pop {
		var from hwmodel.RRArbiter
		from.Advance(s.Below(s.queues) - 1)
		queue := from.Grant(s.nonEmpty)
		in[s.popQueue.Word] = uint64(queue)
		s.count(queue, -1)
	}
	if push {
		queue := (s.first + s.Below(s.spread)) % s.queues
		in[s.pushQueue.Word] = uint64(queue)
		s.count(queue, +1)
	}
}

func (s *voqStimulus) count(queue, change int) {
	s.entries += change
	s.lengths[queue] += change
	s.nonEmpty = s.nonEmpty&^bit(queue) | flag(s.lengths[queue] > 0)<<queue
}

func (s *voqStimulus) observe(pins.Frame) error { return nil }
