package hwmodel

import "math/bits"

// MaxCircuits bounds those of one input.
const MaxCircuits = 1024

// CircuitTable is the twin of rtl/circuit_table.sv.
type CircuitTable struct {
	room    int
	entries [][]uint64      // by input: a flow, above the 6 bits of its output
	loads   [MaxPorts]int32 // by output, its circuits
}

// NewCircuitTable returns one as after reset, with room for that many circuits at each input.
func NewCircuitTable(ports, circuits int) *CircuitTable {
	return &CircuitTable{room: circuits, entries: make([][]uint64, ports)}
}

// Find returns the output of a flow's circuit, if it has one.
func (t *CircuitTable) Find(in int, flow uint64) (out int, ok bool) {
	for _, entry := range t.entries[in] {
		if entry>>6 == flow {
			return int(entry & 63), true
		}
	}
	return 0, false
}

// Full tells whether an input has no room for another circuit.
func (t *CircuitTable) Full(in int) bool { return len(t.entries[in]) == t.room }

// SetUp returns the output for a flow that has no circuit, and gives it one if there
// is room, and the preferred output exists. Within a cycle, inputs must come in order.
func (t *CircuitTable) SetUp(in int, flow uint64, preferred int, choices uint64) (out int) {
	if t.Full(in) || preferred >= len(t.entries) {
		return preferred
	}
	out = lightest(&t.loads, preferred, choices)
	t.entries[in] = append(t.entries[in], flow<<6|uint64(out))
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

// lightest returns the choice with the least load. Ties go round from the preferred port.
func lightest(loads *[MaxPorts]int32, preferred int, choices uint64) int {
	best := preferred
	for rest := bits.RotateLeft64(choices, -preferred) &^ 1; rest != 0; rest &= rest - 1 {
		if out := (lowest(rest) + preferred) & 63; loads[out] < loads[best&63] {
			best = out
		}
	}
	return best
}
