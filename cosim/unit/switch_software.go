package unit

import (
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// poke reads counters, and now and then writes any register but the rules in
// use, which the packets on their way rely on.
func (s *switchStimulus) poke(in pins.Frame) {
	in[s.write.Word], in[s.read.Word] = 0, 0
	if !s.OneIn(4) {
		return
	}
	if !s.OneIn(4) {
		in[s.index.Word] = uint64(s.Below(s.Ports + 1))
	}
	if s.options.Routes && s.Routing == hwmodel.CircuitRouting && s.OneIn(4*s.CircuitsPerInput) {
		in[s.bank.Word], in[s.write.Word] = bankTearDown, 1
		return
	}
	if s.options.Routes && s.OneIn(4) {
		a := s.access(in)
		in[s.write.Word] = flag(a.bank < bankRuleFirst || a.bank > bankRulePorts || a.index >= s.rules)
		return
	}
	if in[s.read.Word] = 1; !s.OneIn(4) {
		in[s.bank.Word] = uint64(bankCounters + s.Below(counterBanks))
	}
}

// pause aims most garbage at registers that exist.
func (s *switchStimulus) pause(in pins.Frame) {
	if in[s.index.Word]>>10 != 0 {
		in[s.write.Word], in[s.index.Word] = 1, in[s.index.Word]&1
	}
}

// drawRegisters makes random ones, under which every port has an address.
func (s *switchStimulus) drawRegisters() *hwmodel.Registers {
	r := &hwmodel.Registers{Seed: s.seed, Routes: make(hwmodel.RouteTable, s.rules)}
	if s.sampleAddresses(r.Routes); !s.options.Routes {
		return r
	}
	const boldTries, mostRules = 8, 16 // after these tries, rules keep off the ports' own numbers
	space, detours := 1<<s.addressBits, s.Routing == "valiant" || s.Routing == "ugal"
	for try := 0; try == 0 || slices.ContainsFunc(s.addresses, func(a []uint32) bool { return len(a) == 0 }); try++ {
		clear(r.Routes)
		floor, drawn := s.Ports*(try/boldTries), min(s.rules, mostRules)
		for i := 0; floor < space && i < drawn; i++ {
			if !s.OneIn(8) {
				r.Routes[(i*s.rules+s.Below(s.rules))/drawn] = s.drawRule(floor, space)
			}
		}
		if last := &r.Routes[s.rules-1]; detours && s.Ports < space { // a detour may aim at any address
			*last = s.drawRule(0, space)
			last.First, last.Last = uint32(s.Ports), uint32(space-1)
		}
		s.sampleAddresses(r.Routes)
	}
	for port := range s.Ports {
		r.Steps[port], r.Levels[port] = s.Uint64()&hwmodel.Mask(s.Ports), int32(s.Buffer-s.Below(s.Buffer+1)>>s.Below(4))
		if s.OneIn(8) { // the next hop then looks busy from the start
			r.Levels[port] = int32(hwmodel.Mask(bitsFor(s.Buffer + 1)))
		}
	}
	for port := 0; s.Routing == hwmodel.CircuitRouting && port < s.Ports; port++ {
		r.Sideways = append(r.Sideways, s.sparse(1)&hwmodel.Mask(s.Ports))
	}
	if regions := 1 + s.Below(1<<s.viaBits-1); detours {
		r.Detours = hwmodel.Detours{
			Edges: (s.Uint64()&hwmodel.Mask(s.Ports) | 1) & -flag(!s.OneIn(4)), Regions: uint16(regions), Region: uint16(s.Below(regions)),
			Shift: uint8(max(s.addressBits-s.viaBits, 0)), Threshold: uint16(s.Below(2 * s.MaxPacket)),
		}
	}
	return r
}

func (s *switchStimulus) drawRule(floor, space int) hwmodel.Rule {
	a, b := floor+s.Below(space-floor), floor+s.Below(space-floor)
	return hwmodel.Rule{
		First: uint32(min(a, b)), Last: uint32(max(a, b)), Choice: !s.OneIn(4),
		Shift: uint8(s.Below(s.addressBits) >> s.Below(3)), DigitBits: uint8(s.Below(8)),
		Ports: s.sparse(s.Below(3))&hwmodel.Mask(s.Ports) | bit(s.Below(s.Ports)),
	}
}

// sampleAddresses sorts by port the ports' own numbers, the addresses at each
// rule's edges, and some drawn at random.
func (s *switchStimulus) sampleAddresses(routes hwmodel.RouteTable) {
	s.addresses = make([][]uint32, s.Ports)
	add := func(address uint32) {
		address &= uint32(hwmodel.Mask(s.addressBits))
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
