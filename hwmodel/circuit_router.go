package hwmodel

import "math"

// CircuitRouting names the routing that keeps each flow on a circuit.
const CircuitRouting = "circuit"

// NeedsCircuit is what Route returns for the first packet of a flow. The owner then
// calls SetUp, for one cycle's packets in order of their inputs.
const NeedsCircuit = math.MinInt

func (s *Switch) flow(source, destination uint32) uint64 {
	return uint64(source)<<(s.AddressBits&63) | uint64(destination)
}

// onCircuit is the twin of rtl/circuit_router.sv, with SetUp.
func onCircuit(s *Switch, in int, p *Packet) int {
	if out, ok := s.Circuits.Find(in, s.flow(p.Source, p.Destination)); ok {
		return out
	}
	return NeedsCircuit
}

// SetUp returns the output for a packet that needs a circuit. Where its rule leaves no
// choice, it may step sideways.
func (s *Switch) SetUp(in int, p *Packet) (out int) {
	preferred, choices := s.Lookup(p.Destination)
	if choices == bit(preferred) && s.Sideways != nil {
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
