package hwmodel

import "math"

// CircuitRouting names the routing that keeps each flow on a circuit.
const CircuitRouting = "circuit"

// NeedsCircuit is what Route returns for the first packet of a flow. The owner then
// calls SetUp, for one cycle's packets in order of their inputs.
const NeedsCircuit = math.MinInt

// flow returns the key under which the circuit table knows a flow.
func (s *Switch) flow(source, destination uint32) uint64 {
	return uint64(source)<<uint(s.AddressBits) | uint64(destination)
}

// routeOnCircuit keeps a flow on its circuit. With SetUp, it is the twin of rtl/circuit_router.sv.
func routeOnCircuit(s *Switch, in int, p *Packet) int {
	if out, ok := s.Circuits.Find(in, s.flow(p.Source, p.Destination)); ok {
		return out
	}
	return NeedsCircuit
}

// SetUp returns the output for a packet that needs a circuit. Where its rule leaves no
// choice, it may step sideways.
func (s *Switch) SetUp(in int, p *Packet) (out int) {
	preferred, choices := s.Lookup(p.Destination)
	if Set(choices) == Only(preferred) && s.Sideways != nil {
		choices |= s.Sideways[in]
	}
	return s.Circuits.SetUp(in, s.flow(p.Source, p.Destination), preferred, choices)
}

// PathOf returns the output that a flow has taken from an input, if the routing keeps it to one.
func (s *Switch) PathOf(in int, source, destination uint32) (out int) {
	if s.Circuits != nil {
		if out, ok := s.Circuits.Find(in, s.flow(source, destination)); ok {
			return out
		}
	}
	out, _ = s.Lookup(destination)
	return out
}
