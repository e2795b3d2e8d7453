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

	now       int64 // the traffic's time, which stands still while tables load
	hosts     []traffic.Host
	flitsLeft [hwmodel.MaxPorts]int
	streaming uint64
	credits   []credit

	owed     [hwmodel.MaxLanes][hwmodel.MaxPorts]int
	owing    [hwmodel.MaxLanes]uint64 // masks of outputs
	withheld [hwmodel.MaxLanes]uint64
	jitter   int

	loading   []access
	addresses [][]uint16 // by port, some that route to it
}

func newSwitchStimulus(p *switchPins, s *scenario.Scenario, spells *spells) *switchStimulus {
	groups := s.Groups()
	if !slices.ContainsFunc(groups, func(g traffic.Group) bool { return g.Class == 0 }) {
		// The class of NACKs gets some control traffic, as it would in a fabric.
		all := scenario.Nodes{}.Or(p.Ports)
		groups = append(groups, traffic.Group{
			Pattern: "uniform", Sources: all, Destinations: all, Load: 0.03, Message: 1, Stop: hwmodel.Never / 2,
		})
	}
	for i := range groups {
		groups[i].RandomLengths = s.Stimulus.Lengths
	}
	return &switchStimulus{
		switchPins: p, spells: spells, options: s.Stimulus, seed: uint32(s.Seed),
		hosts: traffic.NewHosts(p.SwitchConfig, groups, uint64(s.Seed)),
	}
}

func (s *switchStimulus) reset() {
	for h := range s.hosts {
		s.hosts[h].ResetLink()
	}
	s.streaming = 0
	clear(s.owed[:])
	clear(s.owing[:])
	s.loading = append(s.drawTables(), access{bankSeed, 0, uint64(s.seed)})
}

func (s *switchStimulus) drive(in pins.Frame) {
	in[s.in.valid.Word], in[s.in.head.Word] = 0, 0
	clear(s.out.credit.Of(in))
	if len(s.loading) > 0 {
		a := s.loading[0]
		s.loading = s.loading[1:]
		in[s.write.Word], in[s.bank.Word], in[s.index.Word], in[s.writeData.Word] = 1, uint64(a.bank), uint64(a.index), a.data
		return
	}
	s.send(in)
	s.repay(in)
	s.poke(in)
	s.now++
}

// send starts the packets that are due. The garbage in the frame is their
// payload, tag, kind and mark.
func (s *switchStimulus) send(in pins.Frame) {
	var heads uint64
	for port := range members(hwmodel.Mask(s.Ports) &^ s.streaming) {
		sender := s.hosts[port].Ready(s.now)
		if sender == nil {
			continue
		}
		var h hwmodel.Header
		s.hosts[port].Send(s.now, sender, &h)
		garbage := s.Uint64()
		h.Source, h.Destination = s.address(port, uint16(garbage)), s.address(int(h.Destination), uint16(garbage>>16))
		h.Kind, h.Mark = hwmodel.Kind(garbage>>32&7), garbage>>35&1 != 0
		if budget := garbage >> 40; int(h.Lane) < s.Lanes.Lossless() {
			h.Budget = uint32(budget & hwmodel.Mask(s.budgetBits))
		} else if garbage>>36&3 == 0 { // part of it went at earlier hops
			h.Budget = uint32(budget * uint64(h.Budget+1) >> 24)
		}
		in.Put(s.in.header.At(port), s.in.header.Bits, s.pack(&h))
		s.flitsLeft[port] = int(h.Length)
		heads |= bit(port)
	}
	valid := s.streaming | heads
	in[s.in.valid.Word], in[s.in.head.Word], s.streaming = valid, heads, 0
	for port := range members(valid) {
		s.flitsLeft[port]--
		s.streaming |= flag(s.flitsLeft[port] > 0) << port
	}
}

func (s *switchStimulus) address(port int, fraction uint16) uint16 {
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
			flits := min(s.owed[lane][port], s.MaxPacket)
			in.Or(s.out.creditAt(port, lane), uint64(flits))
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
			s.hosts[h].Forget(s.now)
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

func (s *switchStimulus) observe(_, out pins.Frame) {
	s.credits = s.in.credits(s.credits[:0], out)
	for _, c := range s.credits {
		s.hosts[c.port].Credit(int(c.lane), int(c.flits))
	}
	for port := range members(out[s.out.head.Word]) {
		header := s.out.header.Get(out, port)
		lane := header & (bit(s.laneBits) - 1)
		s.owed[lane][port] += int(header >> s.laneBits & (bit(s.lengthBits) - 1))
		s.owing[lane] |= bit(port)
	}
}
