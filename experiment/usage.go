package experiment

import (
	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

// Usage tells how links and buffers were used over a run, warm-up included.
type Usage struct {
	Cycles []int64 // the bounds of the spans, which are equal but for the last
	Links  []LinkUsage

	Flows   []FlowUsage // of the nodes that were watched
	Watched []string    // the switches that Options.Watch names
}

// LinkUsage is one direction of a link, with a value for each span.
type LinkUsage struct {
	From string
	Port int // of From
	To   string
	Busy []float32 // the share of its cycles with a flit of any kind
	// Buffer is the share of To's buffer that the fullest lane holds at the span's
	// end. It is nil if To is a NIC, or runs in the loop.
	Buffer []float32
	// Queue is the flits that then wait for it in From. It is nil likewise.
	Queue []float32
}

func newUsage(s *scenario.Scenario, uses []fabric.LinkUse, bounds []int64) *Usage {
	if bounds == nil {
		return nil
	}
	u := &Usage{Cycles: bounds}
	for _, use := range uses {
		from, to := s.Name(use.From), s.Name(use.To)
		u.Links = append(u.Links, LinkUsage{from, use.From.Port, to, use.Busy, use.Buffer, use.Queue})
	}
	return u
}
