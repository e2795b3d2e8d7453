package unit

import (
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// switchStimulus plays a lone switch's neighbours: hosts that send the scenario's
// traffic, receivers that withhold credits, and software at the registers.
type switchStimulus struct {
	*switchPins
	*spells
	options scenario.Stimulus
	seed    uint32
	budget  uint64

	now       int64 // the traffic's time, which stands still while tables load
	hosts     []plainHost
	tails     tails
	streaming uint64

	owed     [hwmodel.MaxLanes][hwmodel.MaxPorts]int
	owing    [hwmodel.MaxLanes]uint64 // masks of outputs
	withheld [hwmodel.MaxLanes]uint64
	jitter   int

	loading   []access
	addresses [][]uint32 // by port, some that route to it
}

func newSwitchStimulus(p *switchPins, s *scenario.Scenario, spells *spells) *switchStimulus {
	// A class that only NICs would use gets traffic too: a little if it is for
	// control, and the first group's if it is speculative.
	groups, all := s.LoneGroups(p.Ports), scenario.Nodes{}.Or(p.Ports)
	for class := range p.Lanes.Classes() {
		if slices.ContainsFunc(groups, func(g traffic.Group) bool { return g.Class == class }) {
			continue
		}
		g := groups[0]
		if first, _ := p.Lanes.Span(class); first < p.Lanes.Control {
			g = traffic.Group{Pattern: "uniform", Sources: all, Destinations: all, Load: 0.03, Sizes: []int{1}, Weights: []float64{1}, Stop: hwmodel.Never / 2}
		}
		g.Class = class
		groups = append(groups, g)
	}
	return &switchStimulus{
		switchPins: p, spells: spells, options: s.Stimulus, seed: uint32(s.Seed), budget: uint64(s.Switch.TTW),
		hosts: newPlainHosts(&p.SwitchConfig, groups, uint64(s.Seed)),
	}
}

func (s *switchStimulus) reset() {
	for h := range s.hosts {
		clear(s.hosts[h].spent[:])
	}
	s.streaming, s.tails = 0, tails{}
	clear(s.owed[:])
	clear(s.owing[:])
	s.loading = s.writes(s.drawRegisters())
}

func (s *switchStimulus) drive(in pins.Frame) {
	in[s.in.valid.Word], in[s.in.head.Word] = 0, 0
	clear(s.out.credit.Of(in))
	if len(s.loading) > 0 {
		s.driveWrite(in, s.loading[0])
		s.loading = s.loading[1:]
		return
	}
	s.send(in)
	s.repay(in)
	s.poke(in)
	s.now++
}

// send starts the packets that are due. The garbage in the frame is their
// payload and tag.
func (s *switchStimulus) send(in pins.Frame) {
	var heads uint64
	for port := range members(hwmodel.Mask(s.Ports) &^ s.streaming) {
		lane, length, destination := s.hosts[port].send(s.now, port)
		if length == 0 {
			continue
		}
		garbage := s.Uint64()
		h := hwmodel.Header{
			Source: s.address(port, uint16(garbage)), Destination: s.address(destination, uint16(garbage>>16)), Budget: uint32(s.budget),
			Length: uint16(length), Lane: uint8(lane), Kind: hwmodel.Kind(garbage >> 32 & 7), Mark: garbage>>35&3 == 0,
		}
		if budget := garbage >> 40; lane < s.Lanes.Lossless() {
			h.Budget = uint32(budget & hwmodel.Mask(s.budgetBits))
		} else if garbage>>37&3 == 0 { // part of it went at earlier hops
			h.Budget = uint32(budget * (s.budget + 1) >> 24)
		}
		if s.options.Routes { // only then has every region a route
			h.Via = uint16(garbage >> 8 & hwmodel.Mask(s.viaBits) & -(garbage >> 39 & 1))
		}
		s.in.ports[port].header.Put(in, s.pack(&h))
		s.tails.book(s.now, port, length)
		heads |= bit(port)
	}
	valid := s.streaming | heads
	in[s.in.valid.Word], in[s.in.head.Word], s.streaming = valid, heads, valid&^s.tails.take(s.now)
}

func (s *switchStimulus) address(port int, fraction uint16) uint32 {
	choices := s.addresses[port]
	return choices[int(fraction)*len(choices)>>16]
}

// The kinds of spell at the outputs.
const (
	flowing    = iota
	freshStart // flowing, and the hosts forget their backlog
	jittering
	someStalled
	allStalled
	firstLaneStalled // which fills the queues of NACKs
	creditSpells
)

// repay returns the credits that the spell does not withhold.
func (s *switchStimulus) repay(in pins.Frame) {
	if kind, begins := s.next(creditSpells); begins && s.options.Stalls {
		s.begin(kind)
	}
	for lane := range s.lanes {
		if s.owing[lane] == 0 {
			continue
		}
		for port := range members(s.owing[lane] &^ s.withheld[lane] & s.sparse(s.jitter)) {
			flits := min(s.owed[lane][port], s.Speedup*s.MaxPacket)
			s.out.ports[port].credits[lane].Or(in, uint64(flits))
			s.owed[lane][port] -= flits
			s.owing[lane] &^= flag(s.owed[lane][port] == 0) << port
		}
	}
}

func (s *switchStimulus) begin(kind int) {
	s.jitter = 0
	clear(s.withheld[:])
	switch kind {
	case freshStart:
		for h := 0; h < len(s.hosts) && s.left >= s.long/2; h++ {
			s.hosts[h].forget(s.now)
		}
	case jittering:
		s.jitter = 1 + s.Below(3)
	case someStalled, allStalled:
		for lane := range s.withheld {
			s.withheld[lane] = s.sparse(allStalled - kind)
		}
	case firstLaneStalled:
		s.withheld[0] = ^uint64(0)
	}
}

func (s *switchStimulus) observe(out pins.Frame) error {
	for c := range s.in.credits(out) {
		s.hosts[c.port].spent[c.lane&15] -= int(c.flits)
	}
	for port := range members(out[s.out.head.Word]) {
		header := s.out.ports[port].header.Get(out)
		lane := uint8(header) & s.ones.Lane & 15
		s.owed[lane][port] += int(uint16(header>>(s.laneBits&63)) & s.ones.Length)
		s.owing[lane] |= bit(port)
	}
	return nil
}
