package hwmodel

import "math"

// The timing of switches and NICs, in cycles.
const (
	// ArrivalDelay runs from a head flit or a credit on the pins to the first
	// decision that can use it.
	ArrivalDelay = 1
	// DepartureDelay runs from the decision to send or drop a packet to its credits
	// on the pins, and to its head flit unless an output buffer delays that.
	DepartureDelay = 2
)

// Never is later than every cycle.
const Never = math.MaxInt64

// Link holds the parameters that both ends of a link share.
type Link struct {
	MaxPacket   int // flits
	Buffer      int // flits per lane, at each end
	Lanes       Lanes
	AddressBits int
}

// SwitchConfig holds the parameters of rtl/switch.sv that affect its decisions.
type SwitchConfig struct {
	Link
	Ports            int
	VOQ              bool   // false: one FIFO per input and lane, as speculative lanes always have
	Matcher          string // a key of Matchers
	Iterations       int
	Nacks            int    // that can wait at an input
	Speedup          int    // the crossbar's planes, 1 or 2
	OutputBuffer     int    // flits, with two planes
	Routing          string // a key of Routings
	CircuitsPerInput int    // per input, with CircuitRouting
	EarlyDrop        bool   // count the next hop's queue against a speculative packet's budget
	Marking          Marking
}

// Marking sets when ECN marks a packet: while its output has Queue flits waiting
// or more, and is the root of the congestion. An output becomes the root when the
// next hop holds under Low flits, and ceases to be from High. Queue 0 marks nothing.
type Marking struct{ Queue, Low, High int }

// Departure is a packet that leaves an input, sent or dropped.
type Departure struct {
	Packet  *Packet // a sent one has its new lane, mark and budget
	In, Out uint8   // Out means nothing for a dropped packet
	Lane    uint8   // the lane that gets its credits back, or NoLane
	Plane   uint8
	Delay   uint16 // cycles in the output buffer
	Switch  uint16 // its place among those of its Pool
}

// Departures lists what the switches of a Pool have done. The packets now belong to their owner.
type Departures struct{ Sent, Dropped []Departure }

// Clear empties the lists, once the owner has carried their packets away.
func (d *Departures) Clear() { d.Sent, d.Dropped = d.Sent[:0], d.Dropped[:0] }

// NoLane marks a NACK that the switch made itself: it took no credits.
const NoLane = MaxLanes

// Switch is the twin of rtl/switch.sv. Its owner gives it the packets and
// credits that reach it, steps it, and carries away what departs.
type Switch struct {
	*Departures // its pool's
	*SwitchConfig

	held        int32 // packets
	place       uint16
	watched     bool  // something counts the flits in its queues
	waiting     uint8 // 1 if only a free pair of ports can give it more to do before the Step that it asked for
	nextRelease int64
	sources     []source       // the lanes, then the NACKs if there is speculation
	buffers     *outputBuffers // nil without speedup,
	second      *plane         // as is this
	marker      *marker        // nil without ECN
	loads       *loads         // nil if the routing needs none
	pool        *Pool
	routing     Routing
	index       routeIndex
	draws       []xorshift // by input
	first       plane
	Registers
	Circuits *CircuitTable // nil with any other routing

	steppers     [MaxPorts]uint64 // by output, the inputs whose packets step there
	nacksWaiting [MaxPorts]uint16
}

// NewSwitch returns a switch as after reset, which takes its NACKs from pool and lists its departures there.
func NewSwitch(config *SwitchConfig, pool *Pool) *Switch {
	s := &Switch{SwitchConfig: config, Departures: &pool.Departures, pool: pool, place: pool.switches, nextRelease: Never, routing: Routings[config.Routing]}
	pool.switches++
	s.sources = newSources(config)
	if s.first.classes = newClasses(config, s.sources); config.Speedup > 1 {
		s.second, s.buffers = &plane{number: 1, classes: newClasses(config, s.sources)}, new(outputBuffers)
	}
	if config.Marking.Queue > 0 {
		s.marker = new(marker)
	}
	if config.Routing == CircuitRouting {
		s.Circuits = NewCircuitTable(config.Ports, config.CircuitsPerInput)
	} else if s.routing != nil {
		s.draws = make([]xorshift, config.Ports)
		if config.Routing != "random" && config.Routing != "valiant" {
			s.loads = new(loads)
		}
	}
	s.watched = s.marker != nil || s.loads != nil || len(s.sources[0].watchers) > 0
	s.Reseed(0)
	return s
}

// Arrive queues a packet for the output that Route gave. It can first be matched in cycle now.
// If it is speculative, its source must have a route too. The result is 1 if that calls for a Step, or else 0.
func (s *Switch) Arrive(now int64, in, out int, p *Packet) (due uint64) {
	due = (s.first.busyInputs>>(in&63)|s.first.busyOutputs>>(out&63))&uint64(s.waiting) ^ 1
	p.port, p.deadline = uint8(out), now+int64(p.Budget)
	s.held++
	from := &s.sources[p.Lane]
	if from.push(in, out, p); s.watched {
		s.watch(from, in, out, int(p.Length))
		s.load(now, from.lane, out, int(p.Length))
	}
	return due
}

// Credit returns flits of the next hop's buffer, for use from cycle now. It tells
// whether that calls for a Step.
func (s *Switch) Credit(now int64, out, lane, flits int) (unblocked bool) {
	link := &s.sources[lane].link
	before := link.ready
	link.add(out, flits, s.MaxPacket)
	s.load(now, uint8(lane), out, -flits)
	return link.ready != before && s.held > 0
}

// CountsCredits tells whether its decisions depend on how many credits it has, beyond those for two packets.
func (s *Switch) CountsCredits() bool { return s.loads != nil || s.marker != nil || s.EarlyDrop }

func (s *Switch) load(now int64, lane uint8, out, flits int) {
	if s.loads != nil && int(lane) >= s.Lanes.Control {
		s.loads.add(now, out, flits)
	}
}

// watch tells those who count them that flits have joined a queue, or left it.
func (s *Switch) watch(from *source, in, out, flits int) {
	if s.marker != nil && from.lane != NoLane && int(from.lane) >= s.Lanes.Control {
		s.marker.queued[out&63] += int32(flits)
	}
	for _, w := range from.watchers {
		w.Queued(in, out, flits)
	}
}

// Step makes the decisions of cycle now, and adds them to Sent and Dropped. It
// returns the next cycle that needs a Step, unless a packet or credit comes first.
func (s *Switch) Step(now int64) (wake int64) {
	if now >= s.nextRelease {
		s.release(now)
	}
	sent, dropped := len(s.Sent), len(s.Dropped)
	wake = Never
	if s.Lanes.Speculative {
		wake = s.expire(now)
	}
	again := s.allocate(now, &s.first, s.second)
	if s.second != nil {
		s.allocateSecond(now, s.Sent[sent:])
	}
	// Until here every decision saw the state in which the cycle began.
	s.charge(now, s.Sent[sent:])
	if s.Lanes.Speculative || s.second != nil {
		for _, d := range s.Dropped[dropped:] {
			s.drop(now, d)
		}
		// Another packet may now be due for a drop, or have a plane.
		again = again || len(s.Sent) > sent || len(s.Dropped) > dropped
	} else {
		s.waiting = uint8(min(s.held, 1))
	}
	if s.held == 0 {
		return Never
	} else if again {
		return now + 1
	}
	return min(wake, s.nextRelease)
}

// send starts the front packet of a source on its way to an output.
func (s *Switch) send(now int64, from *source, plane uint8, in, out int) *Packet {
	p, to := from.pop(in, out), s.leavesOn(from, in, out)
	p.Lane = to.lane
	s.Sent = append(s.Sent, Departure{})
	d := &s.Sent[len(s.Sent)-1]
	d.Packet, d.In, d.Out, d.Lane, d.Plane, d.Switch = p, uint8(in), uint8(out), from.lane, plane, s.place
	if from.speculative {
		p.Budget = uint32(p.deadline - s.buffers.startAt(now, out))
	}
	if s.marker != nil && int(to.lane) >= s.Lanes.Control {
		s.mark(now, to, out, p)
	}
	return p
}

// charge books sent packets at their outputs.
func (s *Switch) charge(now int64, sent []Departure) {
	s.held -= int32(len(sent))
	for i := range sent {
		d := &sent[i]
		s.sources[d.Packet.Lane].link.spend(int(d.Out), int(d.Packet.Length), s.MaxPacket)
	}
	if !s.watched && s.buffers == nil && !s.Lanes.Speculative {
		return
	}
	for i := range sent {
		d := &sent[i]
		out, flits := int(d.Out), int(d.Packet.Length)
		if s.buffers != nil {
			d.Delay = s.buffer(now, out, flits)
		}
		if d.Lane == NoLane {
			s.nacksWaiting[d.In]--
			s.load(now+1, 0, out, flits)
		}
		s.watch(s.sourceOf(d), int(d.In), out, -flits)
	}
}

// sourceOf returns the source that a packet left: its lane, or the NACKs.
func (s *Switch) sourceOf(d *Departure) *source { return &s.sources[min(int(d.Lane), s.Lanes.Count)] }

// Stalled tells whether an input's lane is too full to take a packet. If so, it
// lists the outputs and lanes for which its front packets wait.
func (s *Switch) Stalled(in, lane int) (waits [][2]int, full bool) {
	from, flits := &s.sources[lane], 0
	for queue := in; queue < len(from.queues); queue += s.Ports {
		if p := from.queues[queue].Front(); p != nil {
			flits += from.queues[queue].flits()
			waits = append(waits, [2]int{int(p.port), int(s.leavesOn(from, in, int(p.port)).lane)})
		}
	}
	return waits, flits > s.Buffer-s.MaxPacket && !from.speculative
}

// Fullest returns, by input, the flits that wait in its fullest lane.
func (s *Switch) Fullest() (fullest [MaxPorts]int32) {
	for lane := range s.Lanes.Count {
		from, held := &s.sources[lane], [MaxPorts]int32{}
		for outputs := from.wanted; outputs != 0; outputs &= outputs - 1 {
			out := lowest(outputs)
			for inputs := from.askers[out]; inputs != 0; inputs &= inputs - 1 {
				in := lowest(inputs)
				held[in] += int32(from.queues[out*from.stride+in].flits())
				fullest[in] = max(fullest[in], held[in])
			}
		}
	}
	return fullest
}

// Blocked returns the outputs at which a lane lacks credits.
func (s *Switch) Blocked(lane int) uint64 { return ^s.sources[lane].link.ready & Mask(s.Ports) }

func (s *Switch) leavesOn(from *source, in, out int) *laneCredits {
	if from.stepped != from.straight && s.steppers[out&63]&bit(in) != 0 {
		return from.stepped
	}
	return from.straight
}
