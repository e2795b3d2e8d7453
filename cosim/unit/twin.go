package unit

import (
	"hwsim/cosim/pins"
	"hwsim/fault"
)

// Twin is a unit's golden model at its pins. It may embed a Counter, and may be
// a Worker, a CornerSource, a Mender or an Excuser too.
type Twin interface {
	// Reset is a clock edge in reset. It also comes once before the first cycle.
	Reset()
	// Eval begins every cycle: it writes the outputs to a zero frame. It may keep notes for the clock edge that
	// follows, but changes no state, since that edge may be disabled.
	Eval(in, out pins.Frame)
	// Tick is an enabled clock edge. An error is a broken invariant, unless it comes from Illegal.
	Tick(in, out pins.Frame) error
}

// Illegal returns the error of a Tick whose inputs break the unit's constraints.
func Illegal(format string, args ...any) error {
	return fault.BadInput.Errorf("the stimulus breaks the protocol: "+format, args...)
}

func brokenInvariant(err error) error {
	return fault.Wrong.Errorf("the model breaks an invariant: %w", err)
}

// Events counts what a run has exercised.
type Events struct {
	Resets         int64 `json:"resets"`
	Packets        int64 `json:"packets,omitzero"`          // that left the switch or NIC
	Messages       int64 `json:"messages,omitzero"`         // that a NIC received whole
	Grants         int64 `json:"grants,omitzero"`           // of reservations, or a small unit's matches or pops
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

// Counter is embedded in a twin that counts events in its Tick. Events is set before the first Reset,
// and no Reset may clear it.
type Counter struct{ Events *Events }

func (c *Counter) countIn(events *Events) { c.Events = events }

type counting interface{ countIn(*Events) }

// NewTwin returns the instance's twin, which counts in events. It is for a unit that has this one as a part.
func (n *Instance) NewTwin(events *Events) Twin {
	twin := n.declared.NewTwin()
	if c, ok := twin.(counting); ok {
		c.countIn(events)
	}
	return twin
}

// Worker is a twin that says how much work it has done since it was made. See Model.Work.
type Worker interface{ Work() int64 }

// CornerSource is a twin that names the situations that tests of it should reach.
type CornerSource interface{ Corners(*Coverage) }

// Mender is a twin that can make a cycle's inputs legal before it is stepped, so that its vectors shrink further.
// It gets a zero frame of outputs for its own use.
type Mender interface{ Mend(in, scratch pins.Frame) }

// Excuser is a twin that can rewrite inputs that its Tick has just refused into legal ones of the same effect.
// It tells whether it did.
type Excuser interface{ Excuse(in pins.Frame) bool }
