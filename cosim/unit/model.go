package unit

import (
	"iter"
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/fault"
)

// twin is a unit's golden model at its pins.
type twin interface {
	// eval writes this cycle's outputs to a zero frame. It changes nothing that a
	// later cycle sees.
	eval(in, out pins.Frame)
	// tick is an enabled clock edge, after eval. An error is from unlawful or broken.
	tick(in, out pins.Frame, events *Events) error
	// reset is a clock edge in reset.
	reset(in pins.Frame)
}

func unlawful(format string, args ...any) error {
	return fault.BadInput.Errorf("the stimulus breaks the protocol: "+format, args...)
}

func broken(format string, args ...any) error {
	return fault.Wrong.Errorf("the model breaks an invariant: "+format, args...)
}

// Events counts what a run has exercised.
type Events struct {
	Resets         int64 `json:"resets"`
	Packets        int64 `json:"packets,omitzero"`          // that left the switch or NIC
	Messages       int64 `json:"messages,omitzero"`         // that a NIC received whole
	Grants         int64 `json:"grants,omitzero"`           // of reservations, or the matches, grants or pops of a small unit
	Drops          int64 `json:"drops,omitzero"`            // of speculative packets
	DropsInArrival int64 `json:"drops_in_arrival,omitzero"` // before the packet's tail had come
	EarlyDrops     int64 `json:"early_drops,omitzero"`      // before the budget had run out
	Refusals       int64 `json:"refusals,omitzero"`         // of packets that overtook their reservation
	Marks          int64 `json:"marks,omitzero"`            // that a switch set, or a NIC received
	FullBuffers    int64 `json:"full_buffers,omitzero"`     // times that a buffer or table had no more room
	FullNackQueues int64 `json:"full_nack_queues,omitzero"` // cycles in which an expired packet had to wait
	BlockedOutputs int64 `json:"blocked_outputs,omitzero"`  // times that an output's lane ran out of credits
	LaneSteps      int64 `json:"lane_steps,omitzero"`       // packets that moved up a lane
	Detours        int64 `json:"detours,omitzero"`          // that began here
	SecondPlane    int64 `json:"second_plane,omitzero"`     // packets that crossed on it
}

// Model steps an instance's twin, and checks its inputs and its invariants. It
// starts as after a cycle of reset with every other input low.
type Model struct {
	Events  Events
	twin    twin
	inReset bool

	span, longestSpan int64     // cycles without a reset
	coverage          *Coverage // nil unless corners are counted
	watching          bool      // some corner is still being counted
}

// NewModel returns the instance's golden model.
func (n *Instance) NewModel() *Model {
	m := &Model{twin: n.newTwin()}
	m.twin.reset(make(pins.Frame, n.Inputs.Words()))
	return m
}

// Step runs one cycle, and writes the outputs as they stand before its clock edge.
// After an error the model is of no more use.
func (m *Model) Step(in, out pins.Frame) (err error) {
	clear(out)
	m.twin.eval(in, out)
	m.span++
	if in[resetWord] != 0 {
		m.reset(in)
	} else if in[enableWord] != 0 {
		err = m.twin.tick(in, out, &m.Events)
	}
	m.inReset = in[resetWord] != 0
	if m.watching && err == nil {
		m.watching = m.coverage.count(in, out)
	}
	return err
}

func (m *Model) reset(in pins.Frame) {
	m.Events.Resets += int64(flag(!m.inReset))
	m.longestSpan = max(m.longestSpan, m.span-1)
	m.span = 0
	m.twin.reset(in)
}

// members yields the positions of a mask's set bits.
func members(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; mask != 0 && yield(lowest(mask)); mask &= mask - 1 {
		}
	}
}

// lowest returns the first of them, of which there must be one.
func lowest(mask uint64) int { return bits.TrailingZeros64(mask) & 63 }

func bit(n int) uint64 { return 1 << (n & 63) }

// bitsFor returns the bits that hold 0 to count-1, and at least one.
func bitsFor(count int) int { return max(bits.Len(uint(count-1)), 1) }

func flag(high bool) uint64 {
	if high {
		return 1
	}
	return 0
}
