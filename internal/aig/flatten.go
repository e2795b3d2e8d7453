package aig

import "errors"

// Why a module cannot be flattened.
var (
	ErrLoop     = errors.New("its logic forms a loop")
	ErrTooLarge = errors.New("it has too many gates")
)

// The values of a net that has none yet. The first also stands for a flip-flop's first value, if that may be either.
const (
	unknown Literal = -1 - iota
	pending
)

type flattening struct {
	*builder
	most     int                // nodes
	switches map[string]Literal // the bits of that input of the top
	unread   []func()           // each gives a flip-flop its next value
	switched Literal            // some switch is high
	err      error
}

// scope is one instance, at its place in the hierarchy.
type scope struct {
	*Instance
	parent   *scope
	children []*scope
	values   []Literal // by net
}

// Flatten returns the module as one circuit of at most so many nodes. Every instance shares the input
// `switches`. Any other input that one leaves open, and each undefined bit, becomes an input without a name.
//
// A closed latch may hold any value, and any other while a bit of the input `switches` is
// high. So a miter never takes a latch to hold the same in both of its copies.
func (m *Module) Flatten(switches string, most int) (*Circuit, error) {
	f := &flattening{builder: newBuilder(), most: most, switches: map[string]Literal{}}
	top := newScope(&Instance{Module: m}, nil)
	inputs, outputs := map[string][]Literal{}, map[string][]Literal{}
	for _, name := range m.inputs {
		bit := f.input()
		top.values[m.nets[name]] = bit
		port, _ := splitBit(name)
		inputs[port] = append(inputs[port], bit)
		if port == switches {
			f.switches[name] = bit
			f.switched = f.or(f.switched, bit)
		}
	}
	for _, child := range top.children {
		f.enter(child)
	}
	for _, name := range m.outputs {
		port, _ := splitBit(name)
		outputs[port] = append(outputs[port], f.value(top, m.nets[name]))
	}
	for i := 0; i < len(f.unread); i++ {
		f.unread[i]()
	}
	if f.err != nil {
		return nil, f.err
	}
	return f.circuit(inputs, outputs, unknown), nil
}

func newScope(instance *Instance, parent *scope) *scope {
	s := &scope{Instance: instance, parent: parent, values: make([]Literal, len(instance.drivers))}
	for n := range s.values {
		s.values[n] = unknown
	}
	s.values[lowNet], s.values[highNet] = Low, High
	for _, child := range instance.Instances {
		s.children = append(s.children, newScope(child, s))
	}
	return s
}

// enter gives a value to the open inputs of a scope, and of those below it.
func (f *flattening) enter(s *scope) {
	for _, name := range s.inputs {
		n := s.nets[name]
		if _, connected := s.connections[n]; connected {
			continue
		}
		value, shared := f.switches[name]
		if !shared {
			value = f.input()
		}
		s.values[n] = value
	}
	for _, child := range s.children {
		f.enter(child)
	}
}

func (f *flattening) value(s *scope, n net) Literal {
	switch {
	case f.err != nil:
		return Low
	case len(f.nodes) > f.most:
		f.err = ErrTooLarge
	case n == undefinedNet:
		return f.input()
	case s.values[n] == pending:
		f.err = ErrLoop
	case s.values[n] == unknown:
		s.values[n] = pending
		s.values[n] = f.driven(s, n)
	}
	return max(s.values[n], Low)
}

func (f *flattening) driven(s *scope, n net) Literal {
	d := s.drivers[n]
	operand := func(i int) Literal { return f.value(s, d.operands[i]) }
	switch d.cell {
	case inputPort:
		return f.value(s.parent, s.connections[n])
	case instanceOutput:
		return f.value(s.children[d.operands[0]], d.operands[1])
	case buffer:
		return operand(0)
	case notGate:
		return operand(0).Not()
	case andGate:
		return f.and(operand(0), operand(1))
	case orGate:
		return f.or(operand(0), operand(1))
	case xorGate:
		return f.xor(operand(0), operand(1))
	case muxGate:
		return f.mux(operand(2), operand(1), operand(0))
	case highLatch:
		return f.mux(operand(1), operand(0), f.held())
	case lowLatch:
		return f.mux(operand(1), f.held(), operand(0))
	case flipFlop:
		state := f.flop()
		f.unread = append(f.unread, func() { f.load(state, operand(0)) })
		return state
	}
	return f.input()
}

// held returns the value of a closed latch.
func (f *flattening) held() Literal { return f.mux(f.switched, f.input(), f.input()) }
