package aig

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Module is a design's module at one size, as gates and instances of other modules.
type Module struct {
	Name      string
	Instances []*Instance

	inputs, outputs []string // port bits, such as "request_i[2]"
	nets            map[string]net
	drivers         []driver // by net
}

// Instance is a module's use of another.
type Instance struct {
	*Module
	connections map[net]net // of its inputs, to its parent's nets
}

// net is a bit of a module. Every module has these first.
type net int32

const (
	lowNet net = iota
	highNet
	undefinedNet
)

// driver is what gives a net its value. A net that nothing drives may have any.
type driver struct {
	cell     cell
	operands [3]net // of a gate; or the number of an instance, and its output
}

type cell uint8

const (
	undriven cell = iota
	inputPort
	instanceOutput
	buffer
	notGate
	andGate
	orGate
	xorGate
	muxGate
	flipFlop
	highLatch // it is open while its enable is high
	lowLatch
)

var (
	cells = map[string]cell{
		"$_NOT_": notGate, "$_AND_": andGate, "$_OR_": orGate, "$_XOR_": xorGate, "$_MUX_": muxGate,
		"$_DFF_P_": flipFlop, "$_DLATCH_P_": highLatch, "$_DLATCH_N_": lowLatch,
	}
	operandPins = map[string]int{"A": 0, "B": 1, "S": 2, "D": 0, "E": 1}
)

// ParseNetlist reads what yosys writes with `write_blif -icells -conn -impltf`, and returns the top
// module. It takes the gates in `cells`, and takes all flip-flops to be on one clock.
func ParseNetlist(text string) (*Module, error) {
	modules := map[string]*Module{}
	var top, m *Module
	var connections []func() error // made once every module's ports are known
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		switch {
		case len(words) < 2 || words[0] == "#":
		case words[0] == ".model":
			m = &Module{Name: words[1], nets: map[string]net{}}
			m.net("$false")
			m.net("$true")
			m.net("$undef")
			modules[m.Name] = m
			if top == nil {
				top = m
			}
		case m == nil:
			return nil, fmt.Errorf("the netlist begins with %.40q", line)
		case words[0] == ".inputs":
			for _, name := range words[1:] {
				m.inputs = append(m.inputs, name)
				m.drive(m.net(name), driver{cell: inputPort})
			}
		case words[0] == ".outputs":
			m.outputs = append(m.outputs, words[1:]...)
		case words[0] == ".conn" && len(words) == 3:
			m.drive(m.net(words[2]), driver{buffer, [3]net{m.net(words[1])}})
		case words[0] == ".subckt" && cells[words[1]] != undriven:
			m.addGate(cells[words[1]], words[2:])
		case words[0] == ".subckt":
			parent := m
			connections = append(connections, func() error { return parent.addInstance(modules, words[1], words[2:]) })
		default:
			return nil, fmt.Errorf("the netlist has the line %.40q", line)
		}
	}
	for _, connect := range connections {
		if err := connect(); err != nil {
			return nil, err
		}
	}
	if top == nil {
		return nil, errors.New("the netlist has no module")
	}
	return top, nil
}

func (m *Module) net(name string) net {
	n, known := m.nets[name]
	if !known {
		n = net(len(m.drivers))
		m.nets[name] = n
		m.drivers = append(m.drivers, driver{})
	}
	return n
}

func (m *Module) drive(n net, d driver) { m.drivers[n] = d }

func (m *Module) addGate(cell cell, pins []string) {
	gate, output := driver{cell: cell}, undefinedNet
	for _, connection := range pins {
		pin, name, _ := strings.Cut(connection, "=")
		if at, isOperand := operandPins[pin]; isOperand {
			gate.operands[at] = m.net(name)
		} else if pin != "C" {
			output = m.net(name)
		}
	}
	m.drive(output, gate)
}

func (m *Module) addInstance(modules map[string]*Module, name string, pins []string) error {
	child := modules[name]
	if child == nil {
		return fmt.Errorf("%s holds a %s, which is no gate or flip-flop", m.Name, name)
	}
	instance := &Instance{child, map[net]net{}}
	for _, connection := range pins {
		pin, name, _ := strings.Cut(connection, "=")
		inner, outer := child.net(pin), m.net(name)
		if child.drivers[inner].cell == inputPort {
			instance.connections[inner] = outer
		} else {
			m.drive(outer, driver{instanceOutput, [3]net{net(len(m.Instances)), inner}})
		}
	}
	m.Instances = append(m.Instances, instance)
	return nil
}

// Reads returns the bits of an input port that the module's own logic, or a port of an instance, takes.
func (m *Module) Reads(port string) map[int]bool {
	taken := make([]bool, len(m.drivers))
	for _, d := range m.drivers {
		for _, operand := range d.operands {
			if d.cell != instanceOutput {
				taken[operand] = true
			}
		}
	}
	for _, instance := range m.Instances {
		for _, outer := range instance.connections {
			taken[outer] = true
		}
	}
	bits := map[int]bool{}
	for _, name := range m.inputs {
		own, bit := splitBit(name)
		if own == port && taken[m.nets[name]] {
			bits[bit] = true
		}
	}
	return bits
}

// Passes tells whether an instance's one-bit input, if it has it, is the module's input of the same name.
func (m *Module) Passes(port string, instance *Instance) bool {
	inner, needed := instance.nets[port]
	source, exists := m.nets[port]
	return !needed || exists && instance.connections[inner] == source
}

// Raises tells whether a one-bit input, while high, plainly holds an instance's input of the same name high.
// An instance without that input needs nothing.
func (m *Module) Raises(port string, instance *Instance) bool {
	inner, needed := instance.nets[port]
	if !needed {
		return true
	}
	source, exists := m.nets[port]
	seen := map[net]bool{}
	for queue := []net{instance.connections[inner]}; exists && len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if n == source {
			return true
		}
		d := m.drivers[n]
		if !seen[n] && (d.cell == buffer || d.cell == orGate) {
			seen[n] = true
			queue = append(queue, d.operands[0], d.operands[1])
		}
	}
	return false
}

// splitBit takes a name such as "request_i[2]" apart.
func splitBit(name string) (port string, bit int) {
	port, index, _ := strings.Cut(strings.TrimSuffix(name, "]"), "[")
	bit, _ = strconv.Atoi(index)
	return port, bit
}
