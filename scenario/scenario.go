// Package scenario reads and checks scenario files, and builds the model's
// configuration from them. docs/scenario.md describes every key.
package scenario

import "hwsim/hwmodel"

// Scenario is a scenario file with its defaults filled in. A field's tags give
// its key, and its range or choices.
type Scenario struct {
	Unit     string  `toml:"unit" choices:"switch rr_arbiter islip pim wavefront voq_buffer reservation_arbiter"`
	Seed     int64   `toml:"seed" range:"0 9e18"`
	Warmup   int64   `toml:"warmup" range:"0 1e12"`
	Cycles   int64   `toml:"cycles" range:"1 1e12"`
	ClockMHz float64 `toml:"clock_mhz" range:"0.001 1e6"`
	Window   int64   `toml:"window" range:"0 1e12"`

	Switch   Switch    `toml:"switch"`
	Network  Network   `toml:"network"`
	NIC      NIC       `toml:"nic"`
	Stimulus Stimulus  `toml:"stimulus"`
	Traffic  []Traffic `toml:"traffic"`
}

// Switch is the table [switch].
type Switch struct {
	Ports       int    `toml:"ports" range:"2 64"`
	Buffer      int    `toml:"buffer" range:"1 65536"`
	Width       int    `toml:"width" range:"8 512"`
	Lanes       int    `toml:"lanes" range:"0 16"`
	Speedup     int    `toml:"speedup" range:"1 1"`
	Queues      string `toml:"queues" choices:"voq fifo"`
	Arbiter     string `toml:"arbiter" choices:"islip pim wavefront"`
	Iterations  int    `toml:"iterations" range:"1 64"`
	TTW         int    `toml:"ttw" range:"0 16777215"`
	Nacks       int    `toml:"nacks" range:"1 256"`
	Rules       int    `toml:"rules" range:"1 256"`
	AddressBits int    `toml:"address_bits" range:"0 16"`
	TagBits     int    `toml:"tag_bits" range:"1 64"`
	CounterBits int    `toml:"counter_bits" range:"0 32"`
}

// Network is the table [network].
type Network struct {
	Topology      string `toml:"topology" choices:"single"`
	Routing       string `toml:"routing" choices:"minimal"`
	LinkLatency   int    `toml:"link_latency" range:"1 10000"`
	GlobalLatency int    `toml:"global_latency" range:"1 10000"`
}

// NIC is the table [nic].
type NIC struct {
	Packet    int    `toml:"packet" range:"1 256"`
	Profile   string `toml:"profile" choices:"ideal"`
	Protocol  string `toml:"protocol" choices:"none"`
	Isolation string `toml:"isolation" choices:"none"`
	Rates     string `toml:"rates" choices:"none"`
	SRP       SRP    `toml:"srp"`
}

// SRP is the table [nic.srp].
type SRP struct {
	Epsilon float64 `toml:"epsilon" range:"0 0.9999"`
	NMax    int     `toml:"n_max" range:"1 65536"`
}

// Stimulus is the table [stimulus]: what gen and verify add to the traffic.
type Stimulus struct {
	Stalls  bool `toml:"stalls"`
	Resets  bool `toml:"resets"`
	Lengths bool `toml:"lengths"`
	Pauses  bool `toml:"pauses"`
	Routes  bool `toml:"routes"`
}

// Traffic is one table [[traffic]].
type Traffic struct {
	Name         string  `toml:"name"`
	Pattern      string  `toml:"pattern" choices:"uniform bursty permutation diagonal log-diagonal quasi-diagonal"`
	Sources      Nodes   `toml:"sources,omitempty"`
	Destinations Nodes   `toml:"destinations,omitempty"`
	Load         float64 `toml:"load" range:"0 1"`
	Message      int     `toml:"message" range:"1 1e9"`
	Burst        float64 `toml:"burst" range:"0 1e6"`
	Start        int64   `toml:"start" range:"0 2e12"`
	Stop         int64   `toml:"stop,omitzero" range:"1 2e12"`
	Speculative  bool    `toml:"speculative"`
	Priority     int     `toml:"priority" range:"0 15"`
}

// Default returns what an empty file means.
func Default() *Scenario {
	return &Scenario{
		Unit: "switch", Seed: 1, Warmup: 10000, Cycles: 100000, ClockMHz: 1000,
		Switch: Switch{
			Ports: 16, Buffer: 1024, Width: 64, Speedup: 1, Queues: "voq", Arbiter: "islip", Iterations: 4,
			TTW: 200, Nacks: 4, Rules: 4, TagBits: 8, CounterBits: 32,
		},
		Network: Network{Topology: "single", Routing: "minimal", LinkLatency: 1, GlobalLatency: 1},
		NIC: NIC{
			Packet: 32, Profile: "ideal", Protocol: "none", Isolation: "none", Rates: "none",
			SRP: SRP{Epsilon: 0.05, NMax: 512},
		},
		Stimulus: Stimulus{Stalls: true, Resets: true, Lengths: true, Pauses: true, Routes: true},
		Traffic:  []Traffic{defaultTraffic("main")},
	}
}

func defaultTraffic(name string) Traffic {
	return Traffic{Name: name, Pattern: "uniform", Load: 0.5, Message: 1}
}

// Nodes returns the number of nodes.
func (s *Scenario) Nodes() int { return s.Switch.Ports }

// End returns the number of cycles from reset to the end of a run.
func (s *Scenario) End() int64 { return s.Warmup + s.Cycles }

// stop returns the cycle from which a group makes no more messages.
func (t *Traffic) stop() int64 {
	if t.Stop == 0 {
		return hwmodel.Never / 2
	}
	return t.Stop
}
