package hwmodel

import "math"

// Routing picks the output for a data packet that arrives at an input. It may use
// the switch's Lookup, Load and Draw. Control packets always take the preferred port.
type Routing func(s *Switch, in int, p *Packet) (out int)

// Routings holds the routings by name. Those listed here are twins of
// rtl/router.sv; a program may add its own before it reads a scenario. One that
// keeps to Lookup's choices is free of deadlock.
var Routings = map[string]Routing{
	"minimal":      nil, // the preferred port
	"random":       routeRandom,
	"ecmp":         routeECMP,
	"adaptive":     routeAdaptive,
	"lightest":     routeLightest,
	"valiant":      routeValiant,
	"ugal":         routeUGAL,
	CircuitRouting: routeOnCircuit,
}

// addRouter gives a new switch its routing, and the state which that needs.
func (s *Switch) addRouter() {
	s.routing = Routings[s.Routing]
	switch {
	case s.routing == nil:
	case s.Routing == CircuitRouting:
		s.Circuits = NewCircuitTable(s.Ports, s.CircuitsPerInput)
	case s.Routing == "random" || s.Routing == "ecmp" || s.Routing == "valiant":
		s.draws = make([]xorshift, s.Ports)
	default:
		s.draws = make([]xorshift, s.Ports)
		s.loads = new(loads)
	}
}

// Route returns the output for a packet that can first be matched in cycle now.
// That is Ports or more if the packet has no route, and may be NeedsCircuit.
func (s *Switch) Route(now int64, in int, p *Packet) int {
	if s.routing == nil || !s.Lanes.carriesData(int(p.Lane)) {
		if len(s.Routes) == 0 { // a lone switch needs no table
			return int(p.Destination)
		}
		preferred, _ := s.Lookup(p.Destination)
		return preferred
	}
	if s.loads != nil {
		s.loads.catchUp(now)
	}
	return s.routing(s, in, p)
}

// Lookup returns the preferred output for an address, and all that would do: see RouteTable.Lookup.
func (s *Switch) Lookup(address uint32) (preferred int, choices uint64) {
	if s.index.starts == nil {
		return s.Routes.Lookup(address)
	}
	first := s.index.starts[address>>s.index.shift]
	return s.Routes[first:].Lookup(address)
}

// Draw picks one of some ports at random, with an input's own generator.
func (s *Switch) Draw(in int, ports uint64) int { return s.draws[in].draw(Set(ports)) }

// drawChoice is Draw among the choices that Lookup gave with a preferred port.
func (s *Switch) drawChoice(in, preferred int, choices Set) int {
	out := s.draws[in].draw(choices)
	if preferred >= MaxPorts { // there is no route, and no set can hold this port
		return preferred
	}
	return out
}

// routeRandom takes any choice.
func routeRandom(s *Switch, in int, p *Packet) int {
	preferred, choices := s.Lookup(p.Destination)
	return s.drawChoice(in, preferred, Set(choices))
}

// routeECMP takes the choice that a hash gives, so packets that agree in source, destination and Via keep to one path.
func routeECMP(s *Switch, in int, p *Packet) int {
	preferred, choices := s.Lookup(p.Destination)
	if preferred >= MaxPorts { // there is no route
		return preferred
	}
	// The input's generator never steps, and salts the hash. Carries keep two switches' choices apart.
	salt := s.draws[in]
	hash := (salt ^ xorshift(p.Destination)).next()
	hash = (hash ^ xorshift(p.Source)).next()
	hash = (hash ^ xorshift(p.Via)).next()
	hash = (hash + salt).next()
	hash = (hash + (hash<<16 | hash>>16)).next()
	return Set(choices).nth(hash.scaled(Set(choices).Len()))
}

// routeAdaptive takes the choice with the least load.
func routeAdaptive(s *Switch, _ int, p *Packet) int {
	preferred, choices := s.Lookup(p.Destination)
	return leastLoaded(&s.loads.settled, preferred, Set(choices))
}

// routeLightest draws among the choices with the least load. Ties that go by the destination would keep a flow to
// one path, on which it may collide with another further on, where this switch's loads do not show it.
func routeLightest(s *Switch, in int, p *Packet) int {
	preferred, choices := s.Lookup(p.Destination)
	least := math.MaxInt
	var lightest Set
	for out := range Set(choices).All() {
		load := s.Load(out)
		if load < least {
			least = load
			lightest = 0
		}
		if load == least {
			lightest |= Only(out)
		}
	}
	return s.drawChoice(in, preferred, lightest)
}

// routeValiant sends a packet from the edge of the network to a random region first.
func routeValiant(s *Switch, in int, p *Packet) int { return s.detour(in, p, false) }

// routeUGAL takes Valiant's detour only if the direct port has over twice the load, plus a threshold.
func routeUGAL(s *Switch, in int, p *Packet) int { return s.detour(in, p, true) }

// detour begins, follows or ends a packet's detour. While that lasts, Via holds its region plus one.
func (s *Switch) detour(in int, p *Packet, onlyIfLighter bool) int {
	d := &s.Detours
	direct, _ := s.Lookup(p.Destination)
	drawn := uint16(s.draws[in].below(int(d.Regions))) // the hardware draws for every packet

	// Begin at an edge input, unless the destination is in the region drawn, or in this one.
	atEdge := Set(d.Edges).Has(in)
	if atEdge {
		home := p.Destination >> d.Shift
		p.Via = drawn + 1
		if home == uint32(drawn) || home == uint32(d.Region) {
			p.Via = 0
		}
	}

	// End in the detour's region.
	if p.Via == 0 || p.Via-1 == d.Region {
		p.Via = 0
		return direct
	}

	// Until then, head for that region's first address.
	waypoint := uint64(p.Via-1) << d.Shift & Mask(s.AddressBits)
	around, _ := s.Lookup(uint32(waypoint))
	if direct >= s.Ports || around >= s.Ports { // one of them has no route
		return max(direct, around)
	}
	if atEdge && onlyIfLighter && s.Load(direct) <= 2*s.Load(around)+int(d.Threshold) {
		p.Via = 0
		return direct
	}
	return around
}
