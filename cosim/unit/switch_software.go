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
	if s.options.Routes && s.OneIn(4) {
		a := s.access(in)
		in[s.write.Word] = flag(a.bank < bankRuleFirst || a.bank > bankRulePorts || a.index >= s.rules)
		return
	}
	if in[s.read.Word] = 1; !s.OneIn(4) {
		in[s.bank.Word] = uint64(bankCounters + s.Below(counterBanks))
	}
}

// drawTables makes random tables under which every port has an address, and
// returns the writes that load them.
func (s *switchStimulus) drawTables() []access {
	const boldTries = 8 // after these, rules keep off the ports' own numbers
	space, t := 1<<s.addressBits, s.newTables()
	for try := 0; try == 0 || slices.ContainsFunc(s.addresses, func(a []uint16) bool { return len(a) == 0 }); try++ {
		clear(t.routes)
		floor := s.Ports * (try / boldTries)
		for i := 0; s.options.Routes && floor < space && i < min(s.rules, 16); i++ {
			if !s.OneIn(8) {
				t.routes[(i*s.rules+s.Below(s.rules))/min(s.rules, 16)] = s.drawRule(floor, space)
			}
		}
		s.sampleAddresses(t.routes)
	}
	for in := 0; s.options.Routes && s.Lanes.Classes() < s.lanes && in < s.Ports; in++ {
		t.steps[in] = s.Uint64() & hwmodel.Mask(s.Ports)
	}
	return t.writes()
}

func (s *switchStimulus) drawRule(floor, space int) hwmodel.Rule {
	a, b := floor+s.Below(space-floor), floor+s.Below(space-floor)
	return hwmodel.Rule{
		First: uint16(min(a, b)), Last: uint16(max(a, b)),
		Shift: uint8(s.Below(s.addressBits) >> s.Below(3)), DigitBits: uint8(s.Below(8)),
		Ports: s.sparse(s.Below(3))&hwmodel.Mask(s.Ports) | bit(s.Below(s.Ports)),
	}
}

// sampleAddresses sorts by port the ports' own numbers, the addresses at each
// rule's edges, and some drawn at random.
func (s *switchStimulus) sampleAddresses(routes hwmodel.RouteTable) {
	s.addresses = make([][]uint16, s.Ports)
	add := func(address uint16) {
		address &= uint16(hwmodel.Mask(s.addressBits))
		if port := routes.Lookup(address); port < s.Ports {
			s.addresses[port] = append(s.addresses[port], address)
		}
	}
	for port := range s.Ports {
		add(uint16(port))
		for range 4 {
			add(uint16(s.Uint64()))
		}
	}
	for _, rule := range routes {
		for _, edge := range []uint16{rule.First - 1, rule.First, rule.Last, rule.Last + 1} {
			add(edge)
		}
	}
}
