package hwmodel

// Marking sets when ECN marks a packet: while its output has Queue flits waiting
// or more, and is the root of the congestion. An output becomes the root when the
// next hop holds under Low flits, and ceases to be from High. Queue 0 marks nothing.
type Marking struct {
	Queue, Low, High int

	// With a Span, a mark's probability rises from 0 at Queue by 1/Span for each further flit. It is 1 from Full.
	Span, Full int
}

// marker holds ECN's state, which the RTL has in output_port.sv and mark_threshold.sv.
type marker struct {
	queued perPort[int32]    // by output, the data flits that wait for it
	roots  [MaxLanes]Set     // by lane, the outputs that were the root of congestion at their last packet
	draws  perPort[xorshift] // by output, the random number for its next packet
}

func newMarker() *marker {
	m := new(marker)
	for out := range m.draws {
		m.draws[out] = newXorshift(0, 0)
	}
	return m
}

// mark sets a data packet's ECN mark if its output has a long queue, and is the root of the congestion.
func (s *Switch) mark(now int64, to *laneCredits, out int, p *Packet) {
	if !s.Lanes.carriesData(int(to.lane)) {
		return
	}
	buffered := int(s.buffers.startAt(now, out) - now)
	atNextHop := s.shortfall(to, out) - buffered
	roots := &s.marker.roots[to.lane]
	if atNextHop < s.Marking.Low {
		roots.Add(out)
	} else if atNextHop >= s.Marking.High {
		roots.Remove(out)
	}
	if roots.Has(out) && int(s.marker.queued[out]) >= s.markThreshold(out) {
		p.Mark = true
	}
}

// markThreshold returns the queue from which an output marks its next packet. Drawing it evenly from a span makes
// the probability of a mark rise in a line.
func (s *Switch) markThreshold(out int) int {
	if s.Marking.Span == 0 {
		return s.Marking.Queue
	}
	return min(s.Marking.Queue+s.marker.draws[out].scaled(s.Marking.Span), s.Marking.Full)
}

// redrawThresholds steps the generator of each output that has sent in this cycle.
func (s *Switch) redrawThresholds(sent []Departure) {
	var outputs Set
	for i := range sent {
		outputs.Add(int(sent[i].Out))
	}
	for out := range outputs.All() {
		s.marker.redraw(out)
	}
}

func (m *marker) redraw(out int) { m.draws[out] = m.draws[out].next() }
