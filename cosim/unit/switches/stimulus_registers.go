package switches

import (
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
)

// accessRegisters reads counters, and now and then writes any register but the rules in
// use, which the packets on their way rely on.
func (s *switchStimulus) accessRegisters(in pins.Frame) {
	in[s.write.Word], in[s.read.Word] = 0, 0
	if !s.OneIn(4) {
		return
	}
	if !s.OneIn(4) {
		in[s.index.Word] = uint64(s.Below(s.Ports + 1))
	}
	switch {
	case s.options.Routes && s.hasCircuits() && s.OneIn(4*s.CircuitsPerInput):
		in[s.write.Word] = 1
		in[s.bank.Word] = bankTearDown
	case s.options.Routes && s.OneIn(4):
		in[s.write.Word] = unit.Bit(!s.access(in).isToRule(s.rules))
	default:
		in[s.read.Word] = 1
		if !s.OneIn(4) {
			in[s.bank.Word] = uint64(bankCounters + s.Below(counterBanks))
		}
	}
}

// Pause turns three in four random indices into a write to a register that exists.
func (s *switchStimulus) Pause(in pins.Frame) {
	if in[s.index.Word]>>(s.index.Bits-2) != 0 {
		in[s.write.Word] = 1
		in[s.index.Word] &= 1
	}
}

// drawRegisters makes random ones, under which every port has an address.
func (s *switchStimulus) drawRegisters() *hwmodel.Registers {
	r := &hwmodel.Registers{Seed: s.seed, Routes: make(hwmodel.RouteTable, s.rules)}
	s.sampleAddresses(r.Routes)
	if !s.options.Routes {
		return r
	}
	s.drawRoutes(r.Routes)
	allPorts := hwmodel.Mask(s.Ports)
	for port := range s.Ports {
		r.Steps[port] = s.Uint64() & allPorts
		r.Levels[port] = int32(s.Buffer - s.Below(s.Buffer+1)>>s.Below(4))
		if s.OneIn(8) { // the next hop then looks busy from the start
			r.Levels[port] = int32(hwmodel.Mask(unit.BitsFor(s.Buffer + 1)))
		}
	}
	if s.hasCircuits() {
		for range s.Ports {
			r.Sideways = append(r.Sideways, s.Uint64()&allPorts)
		}
	}
	if s.CanFall {
		for range s.Ports {
			r.Falls = append(r.Falls, s.Sparse(1)&allPorts)
		}
	}
	if s.Weighted {
		for lane := range s.Lanes.Count {
			r.ExtraWeights[lane] = uint8(s.Below(256) >> s.Below(16))
		}
	}
	regions := 1 + s.Below(int(s.Format.Largest.Via))
	if s.hasDetours() {
		r.Detours = s.drawDetours(regions)
	}
	return r
}

// drawRoutes draws tables until one leaves an address for every port.
func (s *switchStimulus) drawRoutes(routes hwmodel.RouteTable) {
	const (
		boldTries = 8 // after these, rules keep off the ports' own numbers
		mostRules = 16
	)
	space, drawn := 1<<s.AddressBits, min(s.rules, mostRules)
	for try := 0; ; try++ {
		clear(routes)
		floor := s.Ports * (try / boldTries)
		for i := 0; floor < space && i < drawn; i++ {
			if !s.OneIn(8) {
				place := (i*s.rules + s.Below(s.rules)) / drawn
				routes[place] = s.drawRule(floor, space)
			}
		}
		if s.hasDetours() && s.Ports < space { // a detour may aim at any address
			catchAll := s.drawRule(0, space)
			catchAll.First, catchAll.Last = uint32(s.Ports), uint32(space-1)
			routes[s.rules-1] = catchAll
		}
		s.sampleAddresses(routes)
		if !slices.ContainsFunc(s.addresses, func(a []uint32) bool { return len(a) == 0 }) {
			return
		}
	}
}

// drawRule returns one for some addresses from floor to space-1.
func (s *switchStimulus) drawRule(floor, space int) hwmodel.Rule {
	a := floor + s.Below(space-floor)
	b := floor + s.Below(space-floor)
	return hwmodel.Rule{
		First:     uint32(min(a, b)),
		Last:      uint32(max(a, b)),
		Choice:    !s.OneIn(4),
		Shift:     uint8(s.Below(s.AddressBits) >> s.Below(3)),
		DigitBits: uint8(s.Below(8)),
		Ports:     s.Sparse(s.Below(3))&hwmodel.Mask(s.Ports) | mask.Of(s.Below(s.Ports)),
	}
}

func (s *switchStimulus) drawDetours(regions int) hwmodel.Detours {
	edges := s.Uint64()&hwmodel.Mask(s.Ports) | 1
	if s.OneIn(4) {
		edges = 0
	}
	return hwmodel.Detours{
		Edges:     edges,
		Regions:   uint16(regions),
		Region:    uint16(s.Below(regions)),
		Shift:     uint8(max(s.AddressBits-s.Format.ViaBits, 0)),
		Threshold: uint16(s.Below(2 * s.MaxPacket)),
	}
}

// sampleAddresses sorts by port the ports' own numbers, the addresses at each
// rule's edges, and some drawn at random.
func (s *switchStimulus) sampleAddresses(routes hwmodel.RouteTable) {
	s.addresses = make([][]uint32, s.Ports)
	add := func(address uint32) {
		address &= uint32(hwmodel.Mask(s.AddressBits))
		if port, _ := routes.Lookup(address); port < s.Ports {
			s.addresses[port] = append(s.addresses[port], address)
		}
	}
	for port := range s.Ports {
		add(uint32(port))
		for range 4 {
			add(uint32(s.Uint64()))
		}
	}
	for _, rule := range routes {
		for _, edge := range []uint32{rule.First - 1, rule.First, rule.Last, rule.Last + 1} {
			add(edge)
		}
	}
}
