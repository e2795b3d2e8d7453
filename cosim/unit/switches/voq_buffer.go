package switches

import (
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

func init() {
	unit.Register(unit.Definition{
		Name:     "voq_buffer",
		Summary:  "linked queues in one shared RAM",
		Revision: 1,
		Params: func(s *scenario.Scenario) []pins.Param {
			return unit.Params("Queues", s.Switch.Ports, "Depth", s.Switch.Buffer, "Width", s.Switch.Width)
		},
		Declare: declareVOQ,
	})
}

type voqPins struct {
	queues, depth                            int
	push, pushQueue, pushData, pop, popQueue pins.Pin
	occupied, popValid, popData              pins.Pin
}

func declareVOQ(d *unit.Declaration) {
	queues := d.Number("Queues", 2, hwmodel.MaxPorts)
	depth := d.Number("Depth", 1, 65536)
	width := d.Number("Width", 8, 512)
	p := &voqPins{
		queues:    queues,
		depth:     depth,
		push:      d.Input(pins.Pin{Name: "push", Bits: 1}),
		pushQueue: d.Input(pins.Pin{Name: "push_queue", Bits: unit.BitsFor(queues), When: "push"}),
		pushData:  d.Input(pins.Pin{Name: "push_data", Bits: width, When: "push"}),
		pop:       d.Input(pins.Pin{Name: "pop", Bits: 1}),
		popQueue:  d.Input(pins.Pin{Name: "pop_queue", Bits: unit.BitsFor(queues), When: "pop"}),
		occupied:  d.Output(pins.Pin{Name: "occupied", Bits: queues}),
		popValid:  d.Output(pins.Pin{Name: "pop_valid", Bits: 1}),
		popData:   d.Output(pins.Pin{Name: "pop_data", Bits: width, When: "pop_valid"}),
	}
	d.NewTwin = func() unit.Twin { return &voqTwin{voqPins: p} }
	d.NewStimulus = func(*scenario.Scenario, *random.Stream) unit.Stimulus { return &voqStimulus{voqPins: p} }
}

type voqTwin struct {
	unit.Counter
	*voqPins
	buffer   hwmodel.VOQBuffer
	payloads payloadStore
	entries  int
	nonEmpty uint64
	popped   *hwmodel.Packet // in the last cycle
}

func (t *voqTwin) Reset() {
	*t = voqTwin{Counter: t.Counter, voqPins: t.voqPins, buffer: make(hwmodel.VOQBuffer, t.queues)}
}

func (t *voqTwin) Eval(_, out pins.Frame) {
	out[t.occupied.Word] = t.nonEmpty
	if t.popped != nil {
		out[t.popValid.Word] = 1
		copy(t.popData.Of(out), t.payloads.words[t.popped.Ref:])
	}
}

func (t *voqTwin) Tick(in, _ pins.Frame) error {
	push, pushQueue := in[t.push.Word] != 0, int(in[t.pushQueue.Word])
	pop, popQueue := in[t.pop.Word] != 0, int(in[t.popQueue.Word])
	switch {
	case push && pushQueue >= t.queues:
		return unit.Illegal("a push to queue %d, of %d", pushQueue, t.queues)
	case push && t.entries == t.depth:
		return unit.Illegal("a push into a full buffer")
	case pop && !mask.Has(t.nonEmpty, popQueue):
		return unit.Illegal("a pop from queue %d, which is empty", popQueue)
	}
	if t.popped != nil {
		t.payloads.release(t.popped, t.pushData.Words())
		t.popped = nil
	}
	if pop {
		t.dequeue(popQueue)
	}
	if push {
		t.enqueue(pushQueue, t.pushData.Of(in))
	}
	return nil
}

func (t *voqTwin) dequeue(queue int) {
	t.popped = t.buffer[queue].Pop()
	if t.buffer[queue].Front() == nil {
		t.nonEmpty &^= mask.Of(queue)
	}
	t.entries--
	t.Events.Grants++
}

func (t *voqTwin) enqueue(queue int, data []uint64) {
	p := t.payloads.pool.Get()
	p.Ref = t.payloads.reserve(len(data))
	copy(t.payloads.words[p.Ref:], data)
	t.buffer[queue].Push(p)
	t.nonEmpty |= mask.Of(queue)
	t.entries++
	if t.entries == t.depth {
		t.Events.FullBuffers++
	}
}

func (t *voqTwin) Mend(in, _ pins.Frame) {
	in[t.push.Word] &= unit.Bit(t.entries < t.depth)
	in[t.pop.Word] &= unit.Bit(mask.Has(t.nonEmpty, int(in[t.popQueue.Word])))
}

func (t *voqTwin) Corners(c *unit.Coverage) {
	now, last := &c.Now, &c.Last
	oneQueue := func() bool {
		return now.In(&t.push)&now.In(&t.pop) != 0 && now.In(&t.pushQueue) == now.In(&t.popQueue)
	}
	c.Counted("buffer full", &t.Events.FullBuffers)
	c.When("every queue occupied", func() bool { return t.nonEmpty == hwmodel.Mask(t.queues) })
	c.When("push and pop of one queue", oneQueue)
	c.When("push as the only entry is popped", func() bool { return oneQueue() && t.entries == 1 })
	c.When("one queue popped back to back", func() bool {
		return last.In(&t.pop)&now.In(&t.pop) != 0 && last.In(&t.popQueue) == now.In(&t.popQueue)
	})
}

// voqStimulus fills, drains and churns the buffer, through one queue or many.
type voqStimulus struct {
	unit.Spells
	*voqPins
	lengths       [hwmodel.MaxPorts]int
	entries       int
	nonEmpty      uint64
	pushes, pops  int // in eighths of the cycles
	first, spread int // the queues that are pushed
}

func (s *voqStimulus) Reset() { *s = voqStimulus{Spells: s.Spells, voqPins: s.voqPins, spread: 1} }

func (s *voqStimulus) Drive(in pins.Frame) {
	if kind, begins := s.NextCycle(4); begins {
		s.pushes = [...]int{7, 1, 8, 4}[kind]
		s.pops = [...]int{1, 7, 8, 4}[kind]
		s.first = s.Below(s.queues)
		s.spread = 1 + s.Below(s.queues)*s.Below(2)
	}
	push := s.entries < s.depth && s.Below(8) < s.pushes
	pop := s.entries > 0 && s.Below(8) < s.pops
	in[s.push.Word], in[s.pop.Word] = unit.Bit(push), unit.Bit(pop)
	if pop {
		queue := hwmodel.Set(s.nonEmpty).FirstFrom(s.Below(s.queues))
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
	s.nonEmpty = mask.With(s.nonEmpty, queue, s.lengths[queue] > 0)
}

func (s *voqStimulus) Observe(pins.Frame) error { return nil }
