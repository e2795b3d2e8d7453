package fabric

import (
	"fmt"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/topology"
)

// Carrier is a switch that knows nothing of the fabric: it moves packets from inputs to the outputs that it
// is told, at its own pace. It has a stream for each lane of each port; see Adapters.
type Carrier interface {
	// Offer queues a packet at an input stream, from which the carrier takes up to a flit in each cycle.
	Offer(t *Transit) error
	// Step runs a cycle, in which only the output streams in a mask may give a flit. It returns the packets
	// whose last flit it has taken, and those whose last flit it has given. They last until the next Step.
	Step(ready uint64) (taken, given []*Transit, err error)
}

// Transit is a packet on its way through a Carrier.
type Transit struct {
	In, Out int // streams
	Flits   int

	packet         *hwmodel.Packet
	port, lane     int   // by which it leaves the switch
	arrived, given int64 // cycles
}

// Adapters put a Carrier in a switch's place. At each input they hold a buffer for each lane, return its credits,
// and route as the model's switch does. At each output they gather a whole packet, since a link allows no gaps,
// and send it when the next hop has room. Stream n is lane n%lanes of port n/lanes.
type Adapters struct {
	Packets int64 // that have left
	Inside  int64 // their cycles from arrival until the carrier had given them whole, less one for each flit
	Added   int64 // their cycles of gathering: one for each flit

	socket  *Socket
	router  *hwmodel.Switch
	carrier Carrier
	lanes   int // of the carrier

	// reserves is set if packets of one stream leave an output on different lanes. One could then block another
	// inside the carrier, and so deadlock the network, unless each has the next hop's credits before it enters.
	reserves bool
	inputs   []adaptedInput // by stream
	outputs  []adaptedOutput
	ready    uint64 // output streams that have room
	turn     int    // the input stream that may reserve first
	now      int64
	err      error
}

type adaptedInput struct {
	unoffered []*Transit
	unsent    []*Transit
	held      int // flits in its buffer
}

type adaptedOutput struct {
	gathered [hwmodel.MaxLanes][]*Transit // by the carrier's lane
	flits    [hwmodel.MaxLanes]int        // of those
	credits  [hwmodel.MaxLanes]int        // by the link's lane
	freeAt   int64
	turn     int // the lane that may send first
}

// PortsUsed returns how many a Carrier needs in a switch's place: up to the last that has a link.
func (f *Fabric) PortsUsed(at int) (ports int) {
	for port, l := range f.links[at*f.ports:][:f.ports] {
		if l.Latency != 0 {
			ports = port + 1
		}
	}
	return ports
}

// PlugCarrier replaces a switch by a carrier with that many lanes, which must be at least the fabric's.
func (f *Fabric) PlugCarrier(at int, carrier Carrier, lanes int) *Adapters {
	ports := f.PortsUsed(at)
	a := &Adapters{
		router: f.switches[at], carrier: carrier, lanes: lanes, ready: ^uint64(0),
		inputs: make([]adaptedInput, ports*lanes), outputs: make([]adaptedOutput, ports),
	}
	f.Plug(topology.Peer{Index: at}, func(socket *Socket) Device {
		a.socket = socket
		return a
	})
	for port := range a.outputs {
		for lane := range a.router.Lanes.Count {
			a.outputs[port].credits[lane] = a.router.Buffer
			a.reserves = a.reserves || a.parts(port, lane)
		}
	}
	return a
}

// parts tells whether the inputs' packets of one lane leave an output on different lanes.
func (a *Adapters) parts(out, lane int) bool {
	var lanes hwmodel.Set
	for in := range a.outputs {
		if in != out && a.socket.Linked(in) {
			lanes.Add(a.router.LeavesOn(&a.router.Lanes, lane, in, out))
		}
	}
	return lanes.Rest() != 0
}

// Reserves tells whether a packet waits for the next hop's credits before it enters the carrier.
func (a *Adapters) Reserves() bool { return a.reserves }

// Arrive routes a packet, and queues it.
func (a *Adapters) Arrive(port int, p *hwmodel.Packet) {
	now, lane, flits := a.socket.fabric.now, int(p.Lane), int(p.Length)
	out := a.router.Route(now, port, p)
	if out >= len(a.outputs) {
		a.err = fmt.Errorf("there is no route to address %d", p.Destination)
		return
	}
	a.router.CountLoad(now, lane, out, flits)
	p.Hops++
	t := &Transit{
		In: port*a.lanes + lane, Out: out*a.lanes + lane, Flits: flits,
		packet: p, port: out, lane: a.router.LeavesOn(&a.router.Lanes, lane, port, out), arrived: a.socket.pins(),
	}
	in := &a.inputs[t.In]
	in.unoffered = append(in.unoffered, t)
	in.unsent = append(in.unsent, t)
	in.held += flits
}

// Credit returns flits of the next hop's buffer.
func (a *Adapters) Credit(port, lane, flits int) {
	a.outputs[port].credits[lane] += flits
	a.router.CountLoad(a.socket.fabric.now, lane, port, -flits)
}

// Cycle runs one.
func (a *Adapters) Cycle(cycle int64) error {
	a.now = cycle
	a.offer()
	for port := range a.outputs {
		a.send(port)
	}
	if a.err != nil {
		return a.err
	}
	taken, given, err := a.carrier.Step(a.ready)
	for _, t := range taken {
		a.inputs[t.In].held -= t.Flits
		a.socket.Repay(t.In/a.lanes, t.In%a.lanes, t.Flits)
	}
	for _, t := range given {
		t.given = cycle
		out, lane := &a.outputs[t.port], t.Out%a.lanes
		out.gathered[lane] = append(out.gathered[lane], t)
		a.count(t, t.Flits)
	}
	return err
}

// offer hands the carrier a packet of each input stream that has one.
func (a *Adapters) offer() {
	first := a.turn
	for i := range a.inputs {
		stream := (first + i) % len(a.inputs)
		in := &a.inputs[stream]
		if len(in.unoffered) == 0 || a.reserves && !a.spend(in.unoffered[0]) {
			continue
		}
		if err := a.carrier.Offer(in.unoffered[0]); err != nil {
			a.err = err
		}
		in.unoffered = in.unoffered[1:]
		a.turn = stream + 1
	}
}

// spend takes a packet's credits, if the next hop has room for the longest.
func (a *Adapters) spend(t *Transit) bool {
	credits := &a.outputs[t.port].credits[t.lane]
	if *credits < a.router.MaxPacket {
		return false
	}
	*credits -= t.Flits
	return true
}

// send starts a packet on an output's link, if that is free. The lanes take turns.
func (a *Adapters) send(port int) {
	out := &a.outputs[port]
	for i := 0; i < a.lanes && out.freeAt <= a.now; i++ {
		lane := (out.turn + i) % a.lanes
		waiting := out.gathered[lane]
		if len(waiting) == 0 || !a.reserves && !a.spend(waiting[0]) {
			continue
		}
		t := waiting[0]
		out.gathered[lane], out.turn, out.freeAt = waiting[1:], lane+1, a.now+int64(t.Flits)
		a.count(t, -t.Flits)
		in := &a.inputs[t.In]
		place := slices.Index(in.unsent, t)
		in.unsent = slices.Delete(in.unsent, place, place+1)
		t.packet.Lane = uint8(t.lane)
		a.socket.Send(port, t.packet)
		a.Packets++
		a.Inside += t.given + 1 - int64(t.Flits) - t.arrived
		a.Added += int64(t.Flits)
	}
}

// count adds flits to those that a packet's output stream has gathered. It has room for a longest packet
// beside the one that is coming, so that the link need never idle.
func (a *Adapters) count(t *Transit, flits int) {
	gathered := &a.outputs[t.port].flits[t.Out%a.lanes]
	*gathered += flits
	a.ready |= 1 << t.Out
	if *gathered > a.router.MaxPacket {
		a.ready &^= 1 << t.Out
	}
}

// Blocked returns the outputs that lack the credits for a packet of a lane.
func (a *Adapters) Blocked(lane int) (outputs uint64) {
	for port := range a.outputs {
		if a.outputs[port].credits[lane] < a.router.MaxPacket {
			outputs |= 1 << port
		}
	}
	return outputs
}

// Stalled lists the outputs and lanes that an input's packets wait for, and tells whether its buffer is full.
func (a *Adapters) Stalled(in, lane int) (waits [][2]int, full bool) {
	input := &a.inputs[in*a.lanes+lane]
	for _, t := range input.unsent {
		waits = append(waits, [2]int{t.port, t.lane})
	}
	return waits, input.held > a.router.Buffer-a.router.MaxPacket
}
