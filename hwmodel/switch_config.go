package hwmodel

// MaxPorts and MaxLanes bound a switch.
const (
	MaxPorts = 64
	MaxLanes = 16
)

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
	Pipelined        bool   // it needs the Matcher islip, one iteration and a Speedup of 1
	VOQ              bool   // false: one FIFO per input and lane, as speculative lanes always have
	Matcher          string // a key of Matchers
	Iterations       int    // of the matcher
	Nacks            int    // how many can wait at an input
	Speedup          int    // the crossbar's planes, 1 or 2
	OutputBuffer     int    // flits, with two planes
	Routing          string // a key of Routings
	CircuitsPerInput int    // with CircuitRouting
	EarlyDrop        bool   // count the next hop's queue against a speculative packet's budget
	CanFall          bool   // it has the registers Falls
	Weighted         bool   // the lanes of a class share each output by their weights
	Marking          Marking
}
