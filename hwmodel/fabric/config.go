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
}

// End returns the first cycle after the run.
func (c *Config) End() int64 { return c.Warmup + c.Cycles }

// Registers returns what software loads into a switch before cycle 0.
func (c *Config) Registers(at int) *hwmodel.Registers {
	const switchStreams = 1 << 33 // clear of the traffic groups'
	r, draws := c.Network.Switches[at].Registers, random.New(c.Seed, switchStreams, uint64(at))
	r.Seed, r.Detours.Threshold = uint32(draws.Uint64()), uint16(c.Threshold)
	for port, peer := range c.Network.Switches[at].Peers {
		away := 2 * peer.Latency // the credits that a busy link keeps on the wires
		if peer.IsNode {
			away += c.Switch.MaxPacket // a NIC returns them at the tail
		}
		r.Levels[port] = int32(max(c.Switch.Buffer-away, 0))
	}
	return &r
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
