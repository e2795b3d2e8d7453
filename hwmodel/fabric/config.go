package fabric

import (
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/host"
	"hwsim/hwmodel/random"
	"hwsim/hwmodel/topology"
	"hwsim/hwmodel/traffic"
)

// Config describes a run.
type Config struct {
	Network *topology.Network
	Switch  hwmodel.SwitchConfig
	NIC     hwmodel.NICConfig
	// Threshold is that of hwmodel.Detours.
	Threshold int
	// ExtraWeights are those of hwmodel.Registers.
	ExtraWeights [hwmodel.MaxLanes]uint8

	Groups []traffic.Group
	Seed   uint64
	Warmup int64 // cycles before measuring
	Cycles int64 // cycles measured
	Window int64 // above 0: keep a time series in windows this long
	// ProtocolStart is the cycle until which software keeps the protocol idle.
	ProtocolStart int64

	Shaper   hwmodel.ShaperConfig // of every NIC
	Delays   host.Delays
	Justitia *host.Justitia // nil without it
	Rates    bool           // the flows of phases get rates

	CommonFinish bool // by which all end together, and none sooner than it must
}

// Shaped tells whether the NICs have a shaper.
func (c *Config) Shaped() bool { return c.Shaper != hwmodel.ShaperConfig{} }

// RunsApplications tells whether the hosts do more than post each group's messages as they come.
func (c *Config) RunsApplications() bool {
	return c.Shaped() || slices.ContainsFunc(c.Groups, func(g traffic.Group) bool {
		return g.Phases > 0 || g.Pairs() > 1 && g.Trace == nil && !g.SharesPairs() || g.Batch > 1
	})
}

// FixedPaths tells whether a flow keeps to one path through a phase.
func (c *Config) FixedPaths() bool {
	return c.Network.Ordered || c.Switch.Routing == hwmodel.CircuitRouting
}

// allGroups returns the traffic's groups, and then that of Justitia's reference flows.
func (c *Config) allGroups() []traffic.Group { return host.AllGroups(c.Groups, c.Justitia) }

func (c *Config) hasPhases() bool {
	return slices.ContainsFunc(c.Groups, func(g traffic.Group) bool { return g.Phases > 0 })
}

// Hosts returns the part that describes the software of the nodes.
func (c *Config) Hosts() host.Config {
	return host.Config{
		Network: c.Network, NIC: &c.NIC, Groups: c.Groups, Seed: c.Seed, Limits: c.limits(),
		HopCycles: c.Switch.HopCycles(),
		Shaped:    c.Shaped(), Delays: c.Delays, Justitia: c.Justitia,
		FixedPaths: c.FixedPaths(), Rates: c.Rates, CommonFinish: c.CommonFinish,
	}
}

// limits says how hosts cut messages. A flow's turn is whole packets, and no fewer than the NIC would take
// in one piece itself, so that cutting costs no reservation, request or token.
func (c *Config) limits() host.Limits {
	l := host.Limits{Longest: host.Unlimited, WhileIdle: host.Unlimited, ProtocolStart: c.ProtocolStart}
	packet := c.NIC.MaxPacket
	turn := max(packet, c.Shaper.Execution.TurnFlits, c.NIC.Needs().LeastPiece)
	if !c.Rates { // which cut a flow into packets anyway
		l.Longest, l.WhileIdle = c.NIC.LongestRequest(), c.NIC.LongestIdleRequest()
	}
	if c.Justitia != nil {
		turn = max(turn, int(c.Justitia.Small.Flits))
	}
	l.Turn = (turn + packet - 1) / packet * packet
	return l
}

// Bytes estimates a fabric's memory at a moderate load.
func (c *Config) Bytes() int {
	const perQueue, perLane, perSwitch, perNode = 8, 1 << 10, 8 << 10, 2 << 10
	net := c.Network
	lane := net.Ports*net.Ports*perQueue + perLane
	return len(net.Switches)*(c.Switch.Lanes.Count*lane+perSwitch) + len(net.Nodes)*perNode
}

// LongestLink returns its latency.
func (c *Config) LongestLink() (latency int) {
	for at := range c.Network.Switches {
		for _, peer := range c.Network.Switches[at].Peers {
			latency = max(latency, peer.Latency)
		}
	}
	return latency
}

// End returns the first cycle after the run.
func (c *Config) End() int64 { return c.Warmup + c.Cycles }

// Registers returns what software loads into a switch before cycle 0.
func (c *Config) Registers(at int) *hwmodel.Registers {
	const switchStreams = 1 << 33 // clear of the traffic groups'
	r := c.Network.Switches[at].Registers
	draws := random.New(c.Seed, switchStreams, uint64(at))
	r.Seed = uint32(draws.Uint64())
	r.ExtraWeights = c.ExtraWeights
	r.Detours.Threshold = uint16(c.Threshold)
	for port := range c.Network.Switches[at].Peers {
		r.Levels[port] = c.level(at, port)
		if c.marksLate() {
			r.Levels[port] = int32(c.IdleLevel())
		}
	}
	return &r
}

// level returns the credits that a lane of an output has when nothing waits at the next hop.
func (c *Config) level(at, port int) int32 {
	peer := &c.Network.Switches[at].Peers[port]
	away := 2 * peer.Latency // the credits that a busy link keeps on the wires
	if peer.IsNode {
		away += c.Switch.MaxPacket // a NIC returns them at the tail
	}
	if c.Switch.Pipelined { // and those that are in the longer pipelines, once they are seen to be spent
		stages := int(c.Switch.Departure()) - hwmodel.DepartureDelay
		away += stages - (hwmodel.PayDelay - 1)
		if !peer.IsNode {
			away += stages
		}
	}
	return int32(max(c.Switch.Buffer-away, 0))
}

// QueuePairs returns the most that any node has.
func (c *Config) QueuePairs() (most int) {
	pairs := make([]int, len(c.Network.Nodes))
	for _, g := range c.allGroups() {
		for _, node := range g.Sources {
			pairs[node] += g.Pairs()
			most = max(most, pairs[node])
		}
	}
	return most
}
