package fabric

import (
	"hwsim/hwmodel"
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
	Groups    []traffic.Group
	Seed      uint64
	Warmup    int64 // cycles before measuring
	Cycles    int64 // cycles measured
	Window    int64 // above 0: keep a time series in windows this long
	// ProtocolStart is the cycle until which software keeps ECN or SRP idle.
	ProtocolStart int64
}

// End returns the first cycle after the run.
func (c *Config) End() int64 { return c.Warmup + c.Cycles }

// Registers returns what software loads into a switch before cycle 0.
func (c *Config) Registers(at int) *hwmodel.Registers {
	const switchStreams = 1 << 33 // clear of the traffic groups'
	r, draws := c.Network.Switches[at].Registers, random.New(c.Seed, switchStreams, uint64(at))
	r.Seed, r.Detours.Threshold = uint32(draws.Uint64()), uint16(c.Threshold)
	for port := range c.Network.Switches[at].Peers {
		if r.Levels[port] = c.level(at, port); c.marksLate() {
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
	return int32(max(c.Switch.Buffer-away, 0))
}

// QueuePairs returns the most groups that any node belongs to.
func (c *Config) QueuePairs() (most int) {
	pairs := make([]int, len(c.Network.Nodes))
	for _, g := range c.Groups {
		for _, node := range g.Sources {
			pairs[node]++
			most = max(most, pairs[node])
		}
	}
	return most
}
