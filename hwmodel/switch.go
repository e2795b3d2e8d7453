package hwmodel

import (
	"iter"
	"math"
)

// The switch's timing, in cycles.
const (
	// ArrivalDelay runs from a head flit or a credit on the pins to the first
	// Step that can use it.
	ArrivalDelay = 1
	// DepartureDelay runs from the Step that sends or drops a packet to its
	// credits, and the head flit of a sent one, on the pins.
	DepartureDelay = 2
)

// Never is later than every cycle.
const Never = math.MaxInt64

// SwitchConfig holds the parameters of rtl/switch.sv that affect its decisions.
type SwitchConfig struct {
	Ports      int
	MaxPacket  int // flits
	Buffer     int // flits per input and lane, here and at the next hop
	Lanes      Lanes
	VOQ        bool   // false: one FIFO per input and lane, as speculative lanes always have
	Matcher    string // a key of Matchers
	Iterations int
	Nacks      int // that can wait at an input
}

// Departure is a packet that leaves an input, sent or dropped.
type Departure struct {
	Packet  *Packet // a sent one has its new lane and what is left of its budget
	In, Out uint8   // Out means nothing for a dropped packet
	Lane    uint8   // the lane that gets its credits back, or NoLane
}

// NoLane marks a NACK that the switch made itself: it took no credits.
const NoLane = MaxLanes

// Switch is the twin of rtl/switch.sv. Its owner gives it the packets and
// credits that reach it, steps it, and carries away what departs.
type Switch struct {
	SwitchConfig
	Routes RouteTable

	// What the last Step did. The packets now belong to the owner.
	Sent, Dropped []Departure

	pool    *Pool
	sources []source // the lanes, then the NACKs if there is speculation
	classes []class
	steps   [MaxPorts]uint64 // by output, the inputs whose packets move up a lane there
	speculation

	busyInputs, busyOutputs uint64
	nextRelease             int64
	connections             [MaxPorts]connection // by busy output

	requests Requests
	merged   [MaxPorts]uint64
}

// connection holds an input and output together until a packet's tail.
type connection struct {
	until int64
	input uint64
}

// NewSwitch returns a switch as after reset, which takes its NACKs from pool.
func NewSwitch(config SwitchConfig, pool *Pool) *Switch {
	s := &Switch{
		SwitchConfig: config, pool: pool, nextRelease: Never,
		Sent: make([]Departure, 0, config.Ports),
	}
	s.sources = newSources(config)
	s.classes = newClasses(config, s.sources)
	return s
}

// Seed restarts every class's matcher.
func (s *Switch) Seed(seed uint32) {
	for i := range s.classes {
		s.classes[i].matcher.Reset(seed)
	}
}

// SetSteps names the outputs at which an input's packets move up one lane in
// their class. Steps at the right turns keep a network free of deadlock.
func (s *Switch) SetSteps(in int, outputs uint64) {
	for out := range s.Ports {
		s.steps[out] = s.steps[out]&^bit(in) | outputs>>out&1<<in
	}
}

// Route returns the output for a packet that arrives.
func (s *Switch) Route(p *Packet) int { return s.Routes.Lookup(p.Destination) }

// Arrive queues a packet for the output that Route gave. It can first be matched
// in cycle now. If it is speculative, its source must have a route too.
func (s *Switch) Arrive(now int64, in, out int, p *Packet) {
	p.port = uint8(out)
	p.deadline = now + int64(p.Budget)
	s.sources[p.Lane].push(in, p)
}

// Credit returns flits of the next hop's buffer.
func (s *Switch) Credit(out, lane, flits int) {
	s.sources[lane].link.add(out, flits, s.MaxPacket)
}

// Held yields the packets that have arrived and not departed.
func (s *Switch) Held() iter.Seq[*Packet] {
	return func(yield func(*Packet) bool) {
		for lane := range s.Lanes.Count {
			for _, queue := range s.sources[lane].queues {
				for p := queue.head; p != nil; p = p.next {
					if !yield(p) {
						return
					}
				}
			}
		}
	}
}

// Step makes the decisions of cycle now, and lists them in Sent and Dropped.
// Cycles in which it holds no packet may be left out.
func (s *Switch) Step(now int64) {
	s.Sent, s.Dropped = s.Sent[:0], s.Dropped[:0]
	if now >= s.nextRelease {
		s.release(now)
	}
	if s.Lanes.Speculative {
		s.expire(now)
	}
	inputs, outputs := ^s.busyInputs, ^s.busyOutputs
	for i := range s.classes {
		c := &s.classes[i]
		if !s.request(c, inputs, outputs) {
			continue
		}
		matched := c.matcher.Match(&s.requests)
		outputs &^= matched
		for ; matched != 0; matched &= matched - 1 {
			out := lowest(matched)
			in := int(s.requests.InputOf[out])
			inputs &^= bit(in)
			s.send(now, s.choose(c, in, out), in, out)
		}
	}
	for _, d := range s.Dropped {
		s.drop(d)
	}
}

// send starts the front packet of a source on its way to an output.
func (s *Switch) send(now int64, from *source, in, out int) {
	p := from.pop(in, out)
	s.Sent = append(s.Sent, Departure{p, uint8(in), uint8(out), from.lane})
	to := from.straight
	if s.steps[out]&bit(in) != 0 {
		to = from.stepped
	}
	p.Lane = to.lane
	to.add(out, -int(p.Length), s.MaxPacket)
	if from.speculative {
		p.Budget = uint32(p.deadline - now)
	} else if from.lane == NoLane {
		s.nacksWaiting[in]--
	}
	if p.Length > 1 {
		until := now + int64(p.Length)
		s.connections[out] = connection{until, bit(in)}
		s.busyInputs |= bit(in)
		s.busyOutputs |= bit(out)
		s.nextRelease = min(s.nextRelease, until)
	}
}

// release frees the ports whose packets have passed.
func (s *Switch) release(now int64) {
	s.nextRelease = Never
	for rest := s.busyOutputs; rest != 0; rest &= rest - 1 {
		out := lowest(rest)
		if c := &s.connections[out]; c.until <= now {
			s.busyInputs &^= c.input
			s.busyOutputs &^= bit(out)
		} else {
			s.nextRelease = min(s.nextRelease, c.until)
		}
	}
}
