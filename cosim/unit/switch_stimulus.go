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

// tails holds, for each of the coming cycles, the ports on which a packet ends.
type tails [256]uint64

func (t *tails) book(now int64, port, flits int) { t[uint8(now)+uint8(flits-1)] |= bit(port) }

func (t *tails) take(now int64) (ports uint64) {
	ports, t[uint8(now)] = t[uint8(now)], 0
	return ports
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
		s.hosts[h].reset()
	}
	s.streaming, s.tails = 0, tails{}
	clear(s.owed[:])
	clear(s.owing[:])
	s.loading = s.writes(s.drawRegisters())
}

func (s *switchStimulus) driven() []*pins.Pin {
	return []*pins.Pin{&s.in.valid, &s.in.head, &s.out.credit, &s.write}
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
	for port, hosts := len(s.hosts)-1, s.hosts; port >= 0; port-- { // without a branch
		heads = heads<<1 | flag(hosts[port].wake <= s.now)
	}
	heads &^= s.streaming
	for port := range members(heads) {
		s.in.ports[port].header.Put(in, s.start(port))
	}
	valid := s.streaming | heads
	in[s.in.valid.Word], in[s.in.head.Word], s.streaming = valid, heads, valid&^s.tails.take(s.now)
}

// start returns the header of a host's next packet.
func (s *switchStimulus) start(port int) (header uint64) {
	lane, length, destination := s.hosts[port].send(s.now)
	s.tails.book(s.now, port, length)
	var h hwmodel.Header
	garbage := s.Uint64()
	h.Length, h.Lane, h.Kind, h.Mark = uint16(length), uint8(lane), hwmodel.Kind(garbage>>32&7), garbage>>35&3 == 0
	h.Source, h.Destination, h.Budget = s.address(port, uint16(garbage)), s.address(destination, uint16(garbage>>16)), uint32(s.budget)
	if budget := garbage >> 40; lane < s.lossless {
		h.Budget = uint32(budget) & s.ones.Budget
	} else if garbage>>37&3 == 0 { // part of it went at earlier hops
		h.Budget = uint32(budget * (s.budget + 1) >> 24)
	}
	if s.options.Routes { // only then has every region a route
		h.Via = uint16(garbage>>8&-(garbage>>39&1)) & s.ones.Via
	}
	return s.pack(&h)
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
		s.hosts[c.port].repay(c)
	}
	for port := range members(out[s.out.head.Word]) {
		header := s.out.ports[port].header.Get(out)
		lane := uint8(header) & s.ones.Lane & 15
		s.owed[lane][port] += int(uint16(header>>(s.laneBits&63)) & s.ones.Length)
		s.owing[lane] |= bit(port)
	}
	return nil
}
