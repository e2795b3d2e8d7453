package axis

import (
	"context"
	"slices"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/hwmodel/random"
)

// testBeat holds the Signals, of up to 64 bits each.
type testBeat [7]uint64

const (
	tdata = iota
	tkeep
	tstrb
	tlast
	tid
	tdest
	tuser
)

type testPacket []testBeat

// behaviour says how a model differs from a right store-and-forward switch with a queue at each input.
type behaviour struct {
	depth       int                                       // beats at an input, beyond one packet
	interleaves bool                                      // an output chooses anew for each beat
	weights     []int                                     // of the inputs; if nil, they take turns
	edit        func(m *model, p testPacket) []testPacket // replaces each packet that has come in
	blocks      func(m *model, input int) bool            // its first packet asks for no output
	stalls      func(port int, o *testOutput)             // is told of each cycle in which a beat is not taken
}

// model is a switch inside the bench of bench.sv, as a cosim.Session. It needs no simulator.
type model struct {
	cosim.Queue
	*Switch
	behaviour
	spec  *pins.Spec
	pins  [3][7]*pins.Pin // pushed, offered and given
	draws random.Stream
	cycle int64

	sources []testSource
	outputs []testOutput
	arrived int // packets since the last reset
}

type testSource struct {
	pushed            []testBeat
	offered, inPacket bool

	arriving testPacket
	queue    []testPacket
	beats    int
}

type testOutput struct {
	beat                testBeat
	valid, seen, locked bool
	owner, stalled      int
	inPacket            bool
}

func newModel(s *Switch, b behaviour) *model {
	m := &model{Queue: cosim.NewQueue(), Switch: s, behaviour: b, spec: s.Spec()}
	for i, name := range Signals {
		m.pins[0][i] = m.spec.Inputs.Find(name)
		m.pins[1][i] = m.spec.Outputs.Find("s_" + name)
		m.pins[2][i] = m.spec.Outputs.Find("m_" + name)
	}
	return m
}

func (m *model) Close() {}

func (m *model) Receive(_ context.Context, outputs pins.Frames) (int, error) {
	inputs := <-m.Queue
	clear(outputs.Words)
	var masks [4]int
	for i, name := range []string{"s_tvalid", "s_tready", "m_tvalid", "m_tready"} {
		masks[i] = m.spec.Outputs.Find(name).Word
	}
	for i := range inputs.Len() {
		in, out := inputs.At(i), outputs.At(i)
		m.cycle++
		if in[resetWord] != 0 {
			out[resetWord] = 1
			m.sources, m.outputs = make([]testSource, m.In.Ports), make([]testOutput, m.Out.Ports)
			m.arrived = 0
			continue
		}
		for port := range m.outputs {
			m.give(in, out, port, &out[masks[2]], &out[masks[3]])
		}
		for port := range m.sources {
			m.take(in, out, port, &out[masks[0]], &out[masks[1]])
		}
	}
	return inputs.Len(), nil
}

func show(out pins.Frame, signals [7]*pins.Pin, port int, beat testBeat) {
	for i, pin := range signals {
		if pin != nil {
			out.Put(pin.At(port), pin.Bits, beat[i])
		}
	}
}

func (m *model) take(in, out pins.Frame, port int, valid, ready *uint64) {
	s, halt := &m.sources[port], in[haltWord] != 0
	if in[pushWord]>>port&1 != 0 {
		beat := testBeat{tlast: 1}
		for i, pin := range m.pins[0] {
			if pin != nil {
				beat[i] = pin.Get(in, port)
			}
		}
		s.pushed = append(s.pushed, beat)
	}
	if s.offered || in[pauseWord]>>port&1 == 0 && (s.inPacket || !halt) && len(s.pushed) > 0 {
		beat := s.pushed[0]
		*valid |= 1 << port
		show(out, m.pins[1], port, beat)
		s.offered, s.inPacket = true, true
		if s.beats <= m.depth {
			*ready |= 1 << port
			s.pushed, s.offered, s.inPacket = s.pushed[1:], false, beat[tlast] == 0
			m.store(s, beat)
		}
	}
	if halt && !s.inPacket {
		s.pushed = nil
	}
}

func (m *model) store(s *testSource, beat testBeat) {
	s.arriving = append(s.arriving, beat)
	if beat[tlast] == 0 {
		return
	}
	m.arrived++
	packets := []testPacket{s.arriving}
	if m.edit != nil {
		packets = m.edit(m, s.arriving)
	}
	for _, p := range packets {
		if m.outputOf(p) != Dropped {
			s.queue = append(s.queue, p)
			s.beats += len(p)
		}
	}
	s.arriving = nil
}

func (m *model) outputOf(p testPacket) int {
	return slices.IndexFunc(m.Routes, func(routes []uint64) bool { return routes[0] == p[0][tdest]>>m.Shift<<m.Shift })
}

func (m *model) give(in, out pins.Frame, port int, valid, ready *uint64) {
	o := &m.outputs[port]
	isReady := in[readyWord]>>port&1 != 0 && (o.seen || in[waryWord]>>port&1 == 0)
	if isReady {
		*ready |= 1 << port
	}
	if o.valid {
		*valid |= 1 << port
		show(out, m.pins[2], port, o.beat)
	}
	o.seen = o.valid && !isReady
	if o.seen {
		o.stalled++
		if m.stalls != nil {
			m.stalls(port, o)
		}
		return
	}
	if o.valid {
		o.stalled, o.inPacket = 0, o.beat[tlast] == 0
	}
	o.valid = o.locked || m.arbitrate(port)
	if !o.valid {
		return
	}
	s := &m.sources[o.owner]
	o.beat, s.queue[0] = s.queue[0][0], s.queue[0][1:]
	s.beats--
	o.locked = len(s.queue[0]) > 0 && !m.interleaves
	if len(s.queue[0]) == 0 {
		s.queue = s.queue[1:]
	}
}

// arbitrate chooses an output's next input, and tells whether there is one.
func (m *model) arbitrate(port int) (found bool) {
	o := &m.outputs[port]
	last, total := o.owner, 0
	for i := range m.sources {
		input := (last + 1 + i) % len(m.sources)
		if queue := m.sources[input].queue; len(queue) == 0 || m.outputOf(queue[0]) != port {
			continue
		} else if m.blocks != nil && m.blocks(m, input) {
			continue
		}
		found = true
		if m.weights == nil {
			o.owner = input
			break
		}
		total += m.weights[input]
		if m.draws.Below(total) < m.weights[input] {
			o.owner = input
		}
	}
	return found
}
