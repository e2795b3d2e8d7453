// Package scenario describes what to simulate or check, and builds the model's configuration from that.
// Load, Parse and New return a scenario that is ready to use. Its fields may then be changed: see Scenario.Build.
// docs/scenario.md describes every key.
package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/host"
	"hwsim/hwmodel/topology"
	"hwsim/hwmodel/traffic"
	"hwsim/hwmodel/workload"
)

// Scenario is a scenario file with its defaults filled in. A field's tags give
// its key, and its range or choices.
type Scenario struct {
	Unit     string  `toml:"unit" choices:"@units"`
	Tap      string  `toml:"tap,omitempty"`
	Seed     int64   `toml:"seed" range:"0 9e18"`
	Warmup   int64   `toml:"warmup" range:"0 1e12" unit:"cycles"`
	Cycles   int64   `toml:"cycles" range:"1 1e12" unit:"cycles"`
	ClockMHz float64 `toml:"clock_mhz" range:"0.001 1e6"`
	Window   int64   `toml:"window" range:"0 1e12" unit:"cycles"`

	Switch   Switch    `toml:"switch"`
	Network  Network   `toml:"network"`
	NIC      NIC       `toml:"nic"`
	Stimulus Stimulus  `toml:"stimulus"`
	Traffic  []Traffic `toml:"traffic" most:"256"`

	Added map[string]any `toml:"-" added:""` // see AddTable

	state
}

// state is what reading and building a scenario have found.
type state struct {
	input  input
	built  *Scenario // the keys as they were when config was built
	folder string    // that the files it names are relative to
	links  *linkFile // the topology file, if there is one
	config fabric.Config
	given  map[string]bool
	notes  []string

	failedByFiles []topology.Link // that connection matrices take out
}

// Limits that the tags above state too.
const (
	MaxCycles = 1e12
	maxGroups = 256
)

// Units holds what the key unit may be. The package hwsim/cosim/unit adds each unit that is registered.
// In a program that only simulates there are none, and the key takes any name.
var Units []string

// choices returns what a key may be. A name that begins with @ stands for a list
// that programs can add to.
func choices(tag string) (names []string) {
	for name := range strings.FieldsSeq(tag) {
		switch name {
		case "@units":
			names = append(names, Units...)
		case "@matchers":
			names = slices.AppendSeq(names, maps.Keys(hwmodel.Matchers))
		case "@routings":
			names = slices.AppendSeq(names, maps.Keys(hwmodel.Routings))
		case "@protocols":
			names = slices.AppendSeq(names, maps.Keys(Protocols))
		case "@patterns":
			names = slices.AppendSeq(names, maps.Keys(traffic.Patterns))
			names = slices.AppendSeq(names, maps.Keys(host.Workloads))
			names = slices.AppendSeq(names, maps.Keys(workload.Algorithms))
		default:
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Switch is the table [switch].
type Switch struct {
	Ports        int    `toml:"ports" range:"2 64"`
	Buffer       int    `toml:"buffer" range:"1 65536" unit:"flits"`
	Width        int    `toml:"width" range:"8 512"`
	Lanes        int    `toml:"lanes" range:"0 16"`
	Speedup      int    `toml:"speedup" range:"1 2"`
	OutputBuffer int    `toml:"output_buffer" range:"0 4096" unit:"flits"`
	Queues       string `toml:"queues" choices:"voq fifo"`
	Arbiter      string `toml:"arbiter" choices:"@matchers"`
	Iterations   int    `toml:"iterations" range:"1 64"`
	TTW          int    `toml:"ttw" range:"0 16777215" unit:"cycles"`
	Nacks        int    `toml:"nacks" range:"1 256"`
	Rules        int    `toml:"rules" range:"1 4096"`
	AddressBits  int    `toml:"address_bits" range:"0 20"`
	TagBits      int    `toml:"tag_bits" range:"1 64"`
	CounterBits  int    `toml:"counter_bits" range:"0 32"`

	Pipelined   bool  `toml:"pipelined,omitempty"`
	LaneWeights []int `toml:"lane_weights,omitempty" range:"1 256"`
}

// Network is the table [network].
type Network struct {
	Topology      string `toml:"topology" choices:"single clos fattree dragonfly flatfly mesh torus file"`
	K             int    `toml:"k" range:"2 64"`
	Levels        int    `toml:"levels" range:"1 16"`
	Dims          int    `toml:"dims" range:"1 16"`
	P             int    `toml:"p,omitzero" range:"1 63"`
	A             int    `toml:"a" range:"1 63"`
	H             int    `toml:"h" range:"1 63"`
	File          string `toml:"file,omitempty" path:""`
	Routing       string `toml:"routing" choices:"@routings"`
	UGALThreshold int    `toml:"ugal_threshold" range:"0 65535" unit:"flits"`
	AllowDeadlock bool   `toml:"allow_deadlock"`
	LinkRate      Rate   `toml:"link_rate,omitzero"`
	LinkLatency   int    `toml:"link_latency" range:"1 10000" unit:"cycles"`
	GlobalLatency int    `toml:"global_latency" range:"1 10000" unit:"cycles"`

	Radix            int `toml:"radix,omitzero" range:"2 64"`
	Oversubscription int `toml:"oversubscription,omitzero" range:"1 63"`

	Failed      Failures `toml:"failed,omitempty"`
	FailureSeed int64    `toml:"failure_seed,omitzero" range:"1 9e18"`
	IgnoreRates bool     `toml:"ignore_rates,omitempty"`

	Circuit Circuit `toml:"circuit,omitempty"`
}

// Circuit is the table [network.circuit].
type Circuit struct {
	Entries    int `toml:"entries" range:"1 1024"`
	Horizontal int `toml:"horizontal" range:"0 30"`
}

// NIC is the table [nic].
type NIC struct {
	Packet    int    `toml:"packet" range:"1 256" unit:"flits"`
	Profile   string `toml:"profile" choices:"ideal rdma"`
	Protocol  string `toml:"protocol" choices:"@protocols"`
	Start     int64  `toml:"protocol_start,omitzero" range:"0 2e12" unit:"cycles"`
	Slots     int    `toml:"slots" range:"2 4096"`
	LabelBits int    `toml:"label_bits" range:"1 16"`
	Isolation string `toml:"isolation" choices:"none justitia"`
	Rates     string `toml:"rates" choices:"none phase"`
	Finish    string `toml:"finish,omitempty" choices:"path common"`
	SRP       SRP    `toml:"srp"`
	ECN       ECN    `toml:"ecn"`

	RDMA     RDMA     `toml:"rdma,omitempty"`
	Justitia Justitia `toml:"justitia,omitempty"`

	Added map[string]any `toml:"-" added:""` // see AddTable
}

// SRP is the table [nic.srp].
type SRP struct {
	Epsilon    float64 `toml:"epsilon" range:"0 0.9999"`
	NMax       int     `toml:"n_max" range:"1 65536" unit:"flits"`
	NMin       int     `toml:"n_min" range:"0 1e9" unit:"flits"`
	Window     int     `toml:"window,omitzero" range:"1 1e8" unit:"flits"`
	Overtaking string  `toml:"overtaking" choices:"accept nack"`
	EarlyDrop  bool    `toml:"early_drop"`
}

// ECN is the table [nic.ecn].
type ECN struct {
	Queue  int `toml:"queue" range:"1 1e8" unit:"flits"`
	Low    int `toml:"low" range:"1 65536" unit:"flits"`
	High   int `toml:"high" range:"1 65536" unit:"flits"`
	Step   int `toml:"step" range:"1 65535"`
	Cap    int `toml:"cap" range:"1 65535"`
	Period int `toml:"period" range:"1 1e9" unit:"cycles"`
	Idle   int `toml:"idle" range:"0 4096" unit:"cycles"`

	Backoff string `toml:"backoff,omitempty" choices:"linear exponential"`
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
	Name         string    `toml:"name"`
	Pattern      string    `toml:"pattern" choices:"@patterns bursty trace all-to-all stencil"`
	File         string    `toml:"file,omitempty" path:""`
	Shift        int       `toml:"shift" range:"0 65535"`
	Sources      NodeList  `toml:"sources,omitempty"`
	Destinations NodeList  `toml:"destinations,omitempty"`
	Load         float64   `toml:"load" range:"0 1"`
	Message      int       `toml:"message" range:"1 1e9" unit:"flits"`
	Sizes        []int     `toml:"sizes,omitempty" range:"1 1e9" unit:"flits" text:"sizes_file"`
	SizesFile    string    `toml:"sizes_file,omitempty" path:""`
	Weights      []float64 `toml:"weights,omitempty" range:"0 1e15"`
	Outstanding  int       `toml:"outstanding" range:"0 1e6"`
	Burst        float64   `toml:"burst" range:"0 1e6"`
	Start        int64     `toml:"start" range:"0 2e12" unit:"cycles"`
	Stop         int64     `toml:"stop,omitzero" range:"1 2e12" unit:"cycles"`
	Halt         int64     `toml:"halt,omitzero" range:"1 2e12" unit:"cycles"`
	Speculative  bool      `toml:"speculative"`
	Priority     int       `toml:"priority" range:"0 15"`
	Lane         *int      `toml:"lane,omitempty" range:"0 15"`

	Class      string `toml:"class,omitempty" choices:"latency throughput bandwidth"`
	Weight     int    `toml:"weight,omitzero" range:"1 255"`
	QueuePairs int    `toml:"queue_pairs,omitzero" range:"1 64"`
	Batch      int    `toml:"batch,omitzero" range:"1 1e6"`

	Phases int   `toml:"phases,omitzero" range:"1 1e6"`
	Flows  int   `toml:"flows,omitzero" range:"1 65536"`
	Grid   []int `toml:"grid,omitempty" range:"1 65536"`

	Algorithm string `toml:"algorithm,omitempty" choices:"ring halving-doubling tree"`
	Chunk     int    `toml:"chunk,omitzero" range:"1 1e9" unit:"flits"`
	Repeat    int    `toml:"repeat,omitzero" range:"1 1e6"`
	Pause     int64  `toml:"pause,omitzero" range:"0 1e12" unit:"cycles"`
	Compute   int64  `toml:"compute,omitzero" range:"0 1e12" unit:"cycles"`

	TimeUnit string `toml:"time_unit,omitempty" choices:"us ps"`
	Eager    *int   `toml:"eager,omitempty" range:"0 1e12" unit:"bytes"`
}

// defaults returns what an empty file means.
func defaults() *Scenario {
	s := &Scenario{
		Unit: "switch", Seed: 1, Warmup: 10000, Cycles: 100000, ClockMHz: 1000,
		Switch: Switch{
			Ports: 16, Buffer: 1024, Width: 64, Speedup: 1, Queues: "voq", Arbiter: "islip", Iterations: 4,
			TTW: 200, Nacks: 4, Rules: 4, TagBits: 8, CounterBits: 32,
		},
		Network: Network{
			Topology: "single", K: 4, Levels: 2, Dims: 2, P: 2, A: 4, H: 2, Radix: 8, Oversubscription: 1,
			Routing: "minimal", UGALThreshold: 64, LinkLatency: 1, GlobalLatency: 1,
			Circuit: Circuit{Entries: 128, Horizontal: 2},
		},
		NIC: NIC{
			Packet: 32, Profile: "ideal", Protocol: "none", Isolation: "none", Rates: "none", Slots: 64, LabelBits: 16,
			SRP: SRP{Epsilon: 0.05, NMax: 512, NMin: 64, Overtaking: "accept", EarlyDrop: true},
			ECN: ECN{Queue: 500, Low: 56, High: 72, Step: 16, Cap: 640, Period: 600, Idle: 16},

			RDMA: fittedRDMA, Justitia: paperJustitia,
		},
		Stimulus: Stimulus{Stalls: true, Resets: true, Lengths: true, Pauses: true, Routes: true},
		Traffic:  []Traffic{defaultTraffic(0)},
	}
	s.addDefaultTables()
	return s
}

// NewTraffic returns a group with the defaults of a table [[traffic]].
func NewTraffic(name string) Traffic {
	return Traffic{Name: name, Pattern: "uniform", Shift: 1, Load: 0.5, Message: 1}
}

func defaultTraffic(index int) Traffic {
	if index == 0 {
		return NewTraffic("main")
	}
	return NewTraffic(fmt.Sprint("group", index+1))
}

// End returns the number of cycles from reset to the end of a run.
func (s *Scenario) End() int64 { return s.Warmup + s.Cycles }

// stop returns the cycle from which a group makes no more messages.
func (t *Traffic) stop() int64 {
	const never = hwmodel.Never / 2
	return min(cmp.Or(t.Stop, never), cmp.Or(t.Halt, never))
}
