package hwmodel

import "math"

// Routing picks the output for a data packet that arrives at an input. It may use
// the switch's Lookup, Load and Draw. Control packets always take the preferred port.
type Routing func(s *Switch, in int, p *Packet) (out int)

// Routings holds the routings by name. Those listed here are twins of
// rtl/router.sv; a program may add its own before it reads a scenario. One that
// keeps to Lookup's choices is free of deadlock.
var Routings = map[string]Routing{
	"minimal": nil,
	"random": func(s *Switch, in int, p *Packet) int {
		port, choices := s.Lookup(p.Destination)
		return max(s.Draw(in, choices), port&^63) // an address without a route keeps its bad port
	},
	"adaptive": leastLoaded,
	"lightest": anyLeastLoaded,
	"valiant":  func(s *Switch, in int, p *Packet) int { return s.detour(in, p, false) },
	"ugal":     func(s *Switch, in int, p *Packet) int { return s.detour(in, p, true) },

	CircuitRouting: onCircuit,
}

// Route returns the output for a packet that can first be matched in cycle now.
// It is not below Ports if the packet has no route, and may be NeedsCircuit.
func (s *Switch) Route(now int64, in int, p *Packet) int {
	if s.routing == nil || int(p.Lane) < s.Lanes.Control {
		if len(s.Routes) == 0 {
			return int(p.Destination)
		}
		port, _ := s.Lookup(p.Destination)
		return port
	}
	s.loads.settle(now)
	return s.routing(s, in, p)
}

// Lookup is that of the switch's RouteTable.
func (s *Switch) Lookup(address uint32) (port int, choices uint64) {
	if s.index.starts == nil {
		return s.Routes.Lookup(address)
	}
	return s.Routes[s.index.starts[address>>s.index.shift]:].Lookup(address)
}

// Load returns the data flits that were routed to an output before this cycle,
// and are still here or in the next hop's buffer.
func (s *Switch) Load(out int) int { return int(s.loads.seen[out&63]) }

// Draw picks one of some ports at random, with an input's own generator.
func (s *Switch) Draw(in int, ports uint64) int { return s.draws[in].draw(ports) }

func leastLoaded(s *Switch, _ int, p *Packet) int {
	preferred, choices := s.Lookup(p.Destination)
	return lightest(&s.loads.seen, preferred, choices)
}

// anyLeastLoaded draws among equals. Ties that go by the destination keep a flow to one path,
// on which it may collide with another further on, where this switch's loads do not show it.
func anyLeastLoaded(s *Switch, in int, p *Packet) int {
	preferred, choices := s.Lookup(p.Destination)
	least, equals := math.MaxInt, uint64(0)
	for ; choices != 0; choices &= choices - 1 {
		out := lowest(choices)
		if s.Load(out) < least {
			least, equals = s.Load(out), 0
		}
		if s.Load(out) == least {
			equals |= bit(out)
		}
	}
	return max(s.Draw(in, equals), preferred&^63) // an address without a route keeps its bad port
}

// detour sends a packet from the edge of the network to a random region first:
// always, or only if the direct port has over twice the load.
func (s *Switch) detour(in int, p *Packet, onlyIfLighter bool) int {
	d := &s.Detours
	drawn, begins := uint16(s.draws[in].below(int(d.Regions))), d.Edges&bit(in) != 0
	if begins {
		p.Via = drawn + 1
	}
	direct, _ := s.Lookup(p.Destination)
	home := p.Destination >> d.Shift
	if p.Via == 0 || p.Via-1 == d.Region || begins && (home == uint32(drawn) || home == uint32(d.Region)) {
		p.Via = 0
		return direct
	}
	around, _ := s.Lookup(uint32(uint64(p.Via-1) << d.Shift & Mask(s.AddressBits)))
	if direct >= s.Ports || around >= s.Ports {
		return max(direct, around)
	} else if begins && onlyIfLighter && s.Load(direct) <= 2*s.Load(around)+int(d.Threshold) {
		p.Via = 0
		return direct
	}
	return around
}

// loads counts each output's Load. The hardware routes a packet a cycle before it
// can be matched, and so before the changes of that cycle.
type loads struct {
	seen, change [MaxPorts]int32
	changed      uint64
	when         int64 // the changes count from the cycle after this
}

func (l *loads) add(now int64, out, flits int) {
	if l != nil {
		l.settle(now)
		l.change[out&63] += int32(flits)
		l.changed, l.when = l.changed|bit(out), now
	}
}

func (l *loads) settle(now int64) {
	for ; l != nil && l.changed != 0 && l.when < now; l.changed &= l.changed - 1 {
		out := lowest(l.changed)
		l.seen[out], l.change[out] = l.seen[out]+l.change[out], 0
	}
}
