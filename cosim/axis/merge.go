package axis

import (
	"cmp"
	"slices"
)

// mostReadings bounds those of one output. Past it, the check gives up without a verdict.
const mostReadings = 1 << 16

// flows holds, for each input, the packets that it has offered for one output and that have not left.
type flows [][]*packet

// merge checks that an output's transfers are a merge of its flows. Packets may look alike, so
// it keeps every reading of the transfers so far. The design is wrong only when none is left.
type merge struct {
	*format
	interleaves bool

	readings, spare []*reading
	fitting         []int
}

// reading is one way to share out the transfers among the inputs.
type reading struct {
	cursors    []cursor    // by input
	sender     int         // the input whose packet has the output to itself, or -1
	departures []departure // since there was last just one reading
	longest    int64       // latency among those
	squares    int64       // the sum of those of their latencies, which is least if like packets keep their order
}

// cursor is a place in a flow.
type cursor struct{ packet, offset int32 }

// departure is the end of a packet at an output.
type departure struct {
	packet *packet
	cycle  int64
}

func newMerge(f *format, inputs int, interleaves bool) *merge {
	first := &reading{cursors: make([]cursor, inputs), sender: -1}
	return &merge{format: f, interleaves: interleaves, readings: []*reading{first}}
}

// take follows a transfer. If no reading allows it, it changes nothing and returns false.
func (m *merge) take(due flows, t *transfer, cycle int64) bool {
	if r := m.readings[0]; m.certain() && r.sender >= 0 { // the usual case, which has no choice
		at := r.cursors[r.sender]
		if !m.continues(due[r.sender][at.packet], int(at.offset), t) {
			return false
		}
		r.advance(due, r.sender, t, cycle)
		return true
	}
	next := m.spare[:0]
	for _, r := range m.readings {
		fitting := m.fittingInputs(r, due, t)
		for i, input := range fitting {
			branch := r
			if i < len(fitting)-1 {
				branch = r.clone()
			}
			branch.advance(due, input, t, cycle)
			if !t.last && !m.interleaves {
				branch.sender = input
			}
			next = append(next, branch)
		}
	}
	if len(next) == 0 {
		return false
	}
	if len(next) > 1 {
		next = distinctReadings(next)
	}
	m.readings, m.spare = next, m.readings
	return true
}

// fittingInputs returns those that a transfer could come from. The next call reuses the slice.
func (m *merge) fittingInputs(r *reading, due flows, t *transfer) []int {
	first, end := 0, len(due)
	if r.sender >= 0 {
		first, end = r.sender, r.sender+1
	}
	m.fitting = m.fitting[:0]
	for input := first; input < end; input++ {
		flow, at := due[input], r.cursors[input]
		if int(at.packet) < len(flow) && m.continues(flow[at.packet], int(at.offset), t) {
			m.fitting = append(m.fitting, input)
		}
	}
	return m.fitting
}

func (r *reading) clone() *reading {
	return &reading{slices.Clone(r.cursors), r.sender, slices.Clone(r.departures), r.longest, r.squares}
}

func (r *reading) advance(due flows, input int, t *transfer, cycle int64) {
	at := &r.cursors[input]
	if !t.last {
		at.offset += int32(len(t.payload))
		return
	}
	p := due[input][at.packet]
	*at = cursor{packet: at.packet + 1}
	r.sender = -1
	r.departures = append(r.departures, departure{p, cycle})
	if p.created >= 0 {
		r.longest = max(r.longest, cycle-p.created)
		r.squares += (cycle - p.created) * (cycle - p.created)
	}
}

// distinctReadings keeps one of those that stand at the same places: the kindest to the design's latency.
func distinctReadings(readings []*reading) []*reading {
	byPlace := func(a, b *reading) int {
		return slices.CompareFunc(a.cursors, b.cursors, func(a, b cursor) int {
			return cmp.Or(cmp.Compare(a.packet, b.packet), cmp.Compare(a.offset, b.offset))
		})
	}
	slices.SortFunc(readings, func(a, b *reading) int {
		return cmp.Or(byPlace(a, b), cmp.Compare(a.longest, b.longest), cmp.Compare(a.squares, b.squares))
	})
	return slices.CompactFunc(readings, func(a, b *reading) bool { return byPlace(a, b) == 0 })
}

// certain tells whether just one reading is left.
func (m *merge) certain() bool { return len(m.readings) == 1 }

// settle adopts the first reading, and returns its departures. The caller must remove them
// from the flows. The slice is valid until the next transfer.
func (m *merge) settle() []departure {
	m.readings = m.readings[:1]
	r := m.readings[0]
	departures := r.departures
	for _, d := range departures {
		r.cursors[d.packet.from].packet = 0
	}
	r.departures, r.longest, r.squares = departures[:0], 0, 0
	return departures
}

// offset returns how many bytes of an input's next packet have left, by the first reading.
func (m *merge) offset(input int) int { return int(m.readings[0].cursors[input].offset) }
