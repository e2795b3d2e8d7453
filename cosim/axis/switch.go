// Package axis checks a design with stream ports packet by packet, whatever its timing. Signals
// have their names from AXI4-Stream, whatever the design calls them. docs/axis.md says what is checked.
//
// A check is a list of parts (check.go). Each part drives the design until its goals
// (goals.go) are met or its budget is spent, with packets from the stimulus. The
// scoreboard judges from the design's ports alone.
//
// A simulator takes whole batches of inputs, and so cannot wait for tready. The
// handshakes are therefore made beside the design, by the modules of bench.sv, and
// this package reads what happened from their outputs. Those modules also turn credits,
// virtual channels, lengths in headers and a second clock into plain streams.
package axis

import (
	"fmt"
	"slices"

	"hwsim/hwmodel"
)

// Signals lists those that may go with a beat.
var Signals = []string{"tdata", "tkeep", "tstrb", "tlast", "tid", "tdest", "tuser"}

// Side describes a switch's inputs, or its outputs.
type Side struct {
	Ports   int            // streams: one for each lane of each link
	Bits    map[string]int // of tready, of tfirst, and of each of the Signals that it has
	Credits int            // of each stream, if they take the place of tready
}

// stalls tells whether the receiver can hold a stream up.
func (s *Side) stalls() bool { return s.Bits["tready"] > 0 || s.Credits > 0 }

// Bits is a part of a signal. One with no bits stands for none.
type Bits struct{ Low, Count int }

// What an output's tdest or tid may be said to hold.
const (
	Same         = "same"   // the input's tdest
	InputNumber  = "input"  // in tid, above the bits that the inputs have
	OutputNumber = "output" // in tdest
)

// What may become of an unroutable packet, besides leaving by an output.
const (
	Dropped = -1
	Unknown = -2 // so none is sent
)

// LongestAllowed bounds Switch.Longest.
const LongestAllowed = 1 << 20

// Drop states which packets a design drops whole, besides unroutable ones. Zero values state nothing.
type Drop struct {
	Mark        Bits // a packet must go if its last beat has MarkValue in this bit of tuser
	MarkValue   uint64
	LongerThan  int // it must go if it has more beats
	WhenHolding int // it may go if the design holds more beats while it enters, its own among them
}

// Switch describes a design from outside. Its outputs have each of the inputs' signals
// but tdest, at least as wide; tdata, tkeep and tstrb may have any width.
type Switch struct {
	In, Out   Side
	Table     string   // of the design file, for messages: "stream", or "" for [axis]
	Ignored   []string // signals that the design has, and that In and Out leave out
	Unchecked []string // what else the design file leaves open

	Synthesized bool // it runs as a netlist, and so does its bench

	Channels  int  // lanes of a link, or 0 for one. Stream n is lane n%Channels of link n/Channels
	AnyLane   bool // a packet may leave on any lane of its link, not just on its own
	TwoClocks bool // the outputs have a clock of their own
	Writes    int  // to registers, which the bench makes after each reset

	Route       Bits // of the first beat's tdata, which take the place of tdest
	Length      Bits // of the first beat's tdata, which count the beats after it
	LengthExtra int  // is added to that count
	Unframed    bool // the sides differ in width and lack tlast, so the bench makes one up after each Grain

	Routes     [][]uint64 // for each output link, the values of tdest that lead there
	Shift      int        // low bits of tdest that take no part in routing
	Multicast  bool       // tdest is a mask of output links; with no bit above Shift, each packet goes to all
	Reach      []uint64   // for each input link, a mask of the output links that it sends to; nil for all
	Unroutable int        // an output link, Dropped or Unknown
	Drop       Drop
	OutputDest string // Same, InputNumber, OutputNumber, or "" if it is not checked
	OutputID   string // InputNumber, or "" if only the inputs' bits are checked

	Waived        []string // of Waivers
	Longest       int      // beats of a packet; 0 for the default
	ShortestReset int      // cycles
	Patience      int64    // later packets that may pass an input's oldest; 0 for the default
	Timeout       int64    // cycles in which nothing moves, after which nothing will

	// Limits on performance. Zero sets none.
	MinAccepted, MinFairness float64
	MaxLatency               int64
}

func (s *Switch) has(signal string) bool { return s.In.Bits[signal] > 0 }

func (s *Switch) channels() int { return max(s.Channels, 1) }

// Links returns how many a side has.
func (s *Switch) Links(side Side) int { return side.Ports / s.channels() }

// link returns that of a stream.
func (s *Switch) link(stream int) int {
	if s.Channels <= 1 {
		return stream
	}
	return stream / s.Channels
}

// onLaneOf returns the stream of a link that has the same lane as another stream.
func (s *Switch) onLaneOf(stream, link int) int { return stream + (link-s.link(stream))*s.channels() }

// streamsOf returns those of a lane, on every link that there could be.
func (s *Switch) streamsOf(lane int) (streams uint64) {
	for stream := lane; stream < hwmodel.MaxPorts; stream += s.channels() {
		streams |= 1 << stream
	}
	return streams
}

// reaches tells whether the design takes packets from an input for an output.
func (s *Switch) reaches(input, output int) bool {
	linked := s.Reach == nil || s.Reach[s.link(input)]>>s.link(output)&1 != 0
	return linked && s.onLaneOf(input, s.link(output)) == output
}

// serves tells whether a packet that is meant for one output may leave by another.
func (s *Switch) serves(meant, port int) bool {
	return meant == port || s.AnyLane && meant != Dropped && s.link(meant) == s.link(port)
}

// RouteBits returns the width of what routes a packet.
func (s *Switch) RouteBits() int { return max(s.Route.Count, s.In.Bits["tdest"]) }

// broadcasts tells whether each packet goes to every output.
func (s *Switch) broadcasts() bool { return s.Multicast && min(s.RouteBits(), 64) <= s.Shift }

// headerBits returns how many low bits of a packet's first beat the design needs, to handle it.
func (s *Switch) headerBits() int { return max(s.Route.Low+s.Route.Count, s.Length.Low+s.Length.Count) }

// routable tells whether a tdest leads to an output.
func (s *Switch) routable(tdest uint64) bool {
	leads := func(routes []uint64) bool { return slices.Contains(routes, tdest>>s.Shift<<s.Shift) }
	return slices.ContainsFunc(s.Routes, leads)
}

// HasUnroutable tells whether any tdest leads to no output.
func (s *Switch) HasUnroutable() bool {
	routingBits := min(s.RouteBits(), 64) - s.Shift
	if s.Multicast {
		return routingBits > 0
	}
	return routingBits > 32 || routingBits > 0 && len(slices.Concat(s.Routes...)) < 1<<routingBits
}

// LongestCounted returns the beats of the longest packet that Length can describe.
func (s *Switch) LongestCounted() int {
	if s.Length.Count == 0 {
		return LongestAllowed
	}
	return min(int(hwmodel.Mask(min(s.Length.Count, 30)))+1-s.LengthExtra, LongestAllowed)
}

// unchecked names what the design file leaves open.
func (s *Switch) unchecked() (names []string) {
	for _, signal := range Signals {
		switch compared := s.Compared(signal); {
		case compared == 0 && s.Out.Bits[signal] > 0:
			names = append(names, "outputs' "+signal)
		case compared < s.Out.Bits[signal]:
			names = append(names, fmt.Sprintf("outputs' %s above bit %d", signal, compared-1))
		}
	}
	if s.Shift > 0 && s.OutputDest != Same {
		names = append(names, fmt.Sprint("inputs' tdest below bit ", s.Shift))
	}
	if used := s.Shift + s.Links(s.Out); s.Multicast && !s.broadcasts() && s.RouteBits() > used {
		names = append(names, fmt.Sprint("masks above bit ", used-1))
	}
	if s.Unroutable == Unknown && s.HasUnroutable() {
		names = append(names, "unroutable packets")
	}
	if s.AnyLane && !s.waives(laneBlocking) {
		names = append(names, laneBlocking)
	}
	names = append(names, s.Unchecked...)
	for i, name := range names {
		names[i] = s.Phrase(name) + " (not checked)"
	}
	return names
}
