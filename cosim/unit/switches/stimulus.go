package switches

import (
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// switchStimulus plays a lone switch's neighbours: hosts that send the scenario's
// traffic, receivers that withhold credits, and software at the registers.
type switchStimulus struct {
	unit.Spells
	*switchPins
	options scenario.Stimulus
	seed    uint32
	budget  uint64

	now       int64 // the traffic's time, which stands still while tables load
	hosts     []host
	tails     tails
	streaming uint64 // the inputs that are in the middle of a packet

	owed     [hwmodel.MaxLanes][hwmodel.MaxPorts]int // credits, to the outputs
	owing    [hwmodel.MaxLanes]uint64                // the outputs that are owed some
	withheld [hwmodel.MaxLanes]uint64                // those that get none in this spell
	jitter   int                                     // halvings of the chance that the others get theirs

	loading   []access
	addresses [][]uint32 // by port, some that route to it
}

// tails holds, for each of the coming cycles, the ports on which a packet ends.
type tails [256]uint64

func (t *tails) add(now int64, port, flits int) { t[uint8(now)+uint8(flits-1)] |= mask.Of(port) }

func (t *tails) take(now int64) uint64 {
	ports := t[uint8(now)]
	t[uint8(now)] = 0
	return ports
}

func newSwitchStimulus(p *switchPins, s *scenario.Scenario) *switchStimulus {
	return &switchStimulus{
		switchPins: p,
		options:    s.Stimulus,
		seed:       uint32(s.Seed),
		budget:     uint64(s.Switch.TTW),
		hosts:      newHosts(&p.SwitchConfig, p.fillClasses(s.LoneGroups(p.Ports)), uint64(s.Seed)),
	}
}

// fillClasses adds traffic for the classes that only NICs would use: a little if one
// is for control, and the first group's if it is speculative.
func (p *switchPins) fillClasses(groups []traffic.Group) []traffic.Group {
	all := scenario.Nodes{}.Or(p.Ports)
	control := traffic.Group{
		Pattern: "uniform", Sources: all, Destinations: all,
		Load: 0.03, Sizes: []int{1}, Weights: []float64{1}, Stop: hwmodel.Never / 2,
	}
	for class := range p.Lanes.Classes() {
		if slices.ContainsFunc(groups, func(g traffic.Group) bool { return g.Class == class }) {
			continue
		}
		g := groups[0]
		if first, _ := p.Lanes.Span(class); first < p.Lanes.Control {
			g = control
		}
		g.Class = class
		groups = append(groups, g)
	}
	return groups
}

func (s *switchStimulus) Reset() {
	for h := range s.hosts {
		s.hosts[h].reset()
	}
	s.streaming = 0
	clear(s.tails[:])
	clear(s.owed[:])
	clear(s.owing[:])
	s.loading = s.writes(s.drawRegisters())
}

func (s *switchStimulus) Driven() []*pins.Pin {
	return []*pins.Pin{&s.In.Valid, &s.In.Head, &s.Out.Credit, &s.write}
}

func (s *switchStimulus) Drive(in pins.Frame) {
	in[s.In.Valid.Word], in[s.In.Head.Word] = 0, 0
	clear(s.Out.Credit.Of(in))
	if len(s.loading) > 0 {
		s.driveWrite(in, s.loading[0])
		s.loading = s.loading[1:]
		return
	}
	s.send(in)
	s.repay(in)
	s.accessRegisters(in)
	s.now++
}

// send starts the packets that are due. The random bits in the frame are their payload and tag.
func (s *switchStimulus) send(in pins.Frame) {
	var heads uint64
	hosts := s.hosts
	for port := len(hosts) - 1; port >= 0; port-- {
		heads = heads<<1 | unit.Bit(hosts[port].wake <= s.now)
	}
	heads &^= s.streaming
	for port := range mask.Members(heads) {
		s.In.Ports[port].Header.Put(in, s.start(port))
	}
	valid := s.streaming | heads
	in[s.In.Valid.Word], in[s.In.Head.Word] = valid, heads
	s.streaming = valid &^ s.tails.take(s.now)
}

// start returns the header of a host's next packet. The bits of one draw fill all that the host leaves open.
func (s *switchStimulus) start(port int) (header uint64) {
	lane, length, destination := s.hosts[port].send(s.now)
	s.tails.add(s.now, port, length)
	draw := s.Uint64()
	var h hwmodel.Header
	h.Lane, h.Length = uint8(lane), uint16(length)
	h.Source = s.address(port, uint16(draw))
	h.Destination = s.address(destination, uint16(draw>>16))
	h.Kind = hwmodel.Kind(draw >> 32 & 7)
	h.Mark = draw>>35&3 == 0
	fraction := draw >> 40 // of 24 bits
	switch {
	case lane < s.lossless: // where it means nothing
		h.Budget = uint32(fraction) & s.Format.Largest.Budget
	case draw>>37&3 == 0: // part of it went at earlier hops
		h.Budget = uint32(fraction * (s.budget + 1) >> 24)
	default:
		h.Budget = uint32(s.budget)
	}
	if s.options.Routes { // only then has every region a route
		onDetour := draw >> 39 & 1
		h.Via = uint16(draw>>8*onDetour) & s.Format.Largest.Via
	}
	return s.Format.Pack(&h)
}

// address picks one that routes to a port, by a fraction in 65536ths.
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
	kind, begins := s.NextCycle(creditSpells)
	if begins && s.options.Stalls {
		s.beginSpell(kind)
	}
	for lane := range s.Lanes.Count {
		if s.owing[lane] == 0 {
			continue
		}
		for port := range mask.Members(s.owing[lane] &^ s.withheld[lane] & s.Sparse(s.jitter)) {
			flits := min(s.owed[lane][port], s.Speedup*s.MaxPacket)
			s.Out.Ports[port].Credits[lane].Or(in, uint64(flits))
			s.owed[lane][port] -= flits
			s.owing[lane] &^= mask.If(s.owed[lane][port] == 0, port)
		}
	}
}

func (s *switchStimulus) beginSpell(kind int) {
	s.jitter = 0
	clear(s.withheld[:])
	switch {
	case kind == freshStart && s.IsLong():
		for h := range s.hosts {
			s.hosts[h].forget(s.now)
		}
	case kind == jittering:
		s.jitter = 1 + s.Below(3)
	case kind == someStalled || kind == allStalled:
		for lane := range s.withheld {
			s.withheld[lane] = s.Sparse(allStalled - kind) // half of the outputs, or all
		}
	case kind == firstLaneStalled:
		s.withheld[0] = ^uint64(0)
	}
}

func (s *switchStimulus) Observe(out pins.Frame) error {
	for c := range s.In.Credits(out) {
		s.hosts[c.Port].repay(c)
	}
	for port := range mask.Members(out[s.Out.Head.Word]) {
		lane, length := s.Format.LaneAndLength(s.Out.Ports[port].Header.Get(out))
		s.owed[lane&15][port] += int(length)
		s.owing[lane&15] |= mask.Of(port)
	}
	return nil
}

func (s *switchStimulus) anySender(test func(sender) bool) bool {
	return slices.ContainsFunc(s.hosts, func(h host) bool { return slices.ContainsFunc(h.senders, test) })
}

func (s *switchStimulus) HasSent(group int) bool {
	return s.anySender(func(s sender) bool { return s.group == group && s.begun })
}

func (s *switchStimulus) HasTrace() bool {
	return s.anySender(func(s sender) bool { return s.Trace != nil })
}

func (s *switchStimulus) TraceEnded() bool {
	var traced, shared uint64 // lanes: of traces, and of other traffic
	for h := range s.hosts {
		for i := range s.hosts[h].senders {
			sender := &s.hosts[h].senders[i]
			lanes := hwmodel.Mask(sender.lanes) << sender.firstLane
			switch {
			case sender.Trace == nil:
				shared |= lanes
			case sender.Front.Created != hwmodel.Never:
				return false
			default:
				traced |= lanes
			}
		}
	}
	return !mask.Any(traced&^shared, func(lane int) bool {
		inSwitch := slices.ContainsFunc(s.hosts, func(h host) bool { return h.spent[lane] > 0 })
		return inSwitch || s.owing[lane] != 0
	})
}
