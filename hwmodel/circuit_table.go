package hwmodel

// MaxCircuits bounds the circuits of one input.
const MaxCircuits = 1024

// CircuitTable is the twin of rtl/circuit_table.sv.
type CircuitTable struct {
	room    int            // for circuits, at each input
	entries [][]circuit    // by input
	loads   perPort[int32] // by output, its number of circuits
}

// circuit is a flow and its output, in one word.
type circuit uint64

func newCircuit(flow uint64, out int) circuit { return circuit(flow<<portBits | uint64(out)) }

func (c circuit) flow() uint64 { return uint64(c) >> portBits }
func (c circuit) out() int     { return int(c % MaxPorts) }

// NewCircuitTable returns one as after reset, with room for that many circuits at each input.
func NewCircuitTable(ports, circuits int) *CircuitTable {
	return &CircuitTable{room: circuits, entries: make([][]circuit, ports)}
}

// Find returns the output of a flow's circuit, if it has one.
func (t *CircuitTable) Find(in int, flow uint64) (out int, ok bool) {
	for _, entry := range t.entries[in] {
		if entry.flow() == flow {
			return entry.out(), true
		}
	}
	return 0, false
}

// Full tells whether an input has no room for another circuit.
func (t *CircuitTable) Full(in int) bool { return len(t.entries[in]) == t.room }

// SetUp gives a flow that has no circuit one to the least loaded choice, and returns that output. If the input has
// no room, or the preferred output does not exist, it only returns the preferred output. Within a cycle, inputs must
// come in order.
func (t *CircuitTable) SetUp(in int, flow uint64, preferred int, choices uint64) (out int) {
	if t.Full(in) || preferred >= len(t.entries) {
		return preferred
	}
	out = leastLoaded(&t.loads, preferred, Set(choices))
	t.entries[in] = append(t.entries[in], newCircuit(flow, out))
	t.loads[out]++
	return out
}

// Copy makes the table equal to another of its size.
func (t *CircuitTable) Copy(from *CircuitTable) {
	for in := range t.entries {
		t.entries[in] = append(t.entries[in][:0], from.entries[in]...)
	}
	t.loads = from.loads
}

// TearDown ends all circuits.
func (t *CircuitTable) TearDown() {
	for in := range t.entries {
		t.entries[in] = t.entries[in][:0]
	}
	clear(t.loads[:])
}
