package axis

import (
	"fmt"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/fault"
)

// Tables is a tape as memories, for a bench in Verilog that has a scoreboard of its own.
type Tables struct {
	*Switch
	Steps, Packets, Beats Table

	Starts   []int // for each input, the index of its first packet; and then the count of all
	Lanes    int   // of a beat at an input
	LaneBits int

	// Of the outputs:
	OutputLanes             int
	Keeps                   bool // their tkeep is compared
	Interleaves, HoldsBeats bool
	RisesAtEdges            bool
	QuietInReset            bool
	OwesCredits             bool // the inputs must return them all
}

// Table is rows of columns. Each row has a further bit above those, which is high.
type Table struct {
	Columns map[string]Bits
	Bits    int // of the columns
	Rows    pins.Frames
}

// column is one of a table, for its maker.
type column struct {
	name string
	bits int
}

func newTable(columns ...column) Table {
	t := Table{Columns: map[string]Bits{}}
	for _, c := range columns {
		t.Columns[c.name] = Bits{t.Bits, c.bits}
		t.Bits += c.bits
	}
	t.Rows.Stride = t.Bits/64 + 2
	return t
}

// addRow returns a function that sets the new row's columns.
func (t *Table) addRow() func(name string, words ...uint64) {
	t.Rows.Words = append(t.Rows.Words, make([]uint64, t.Rows.Stride)...)
	row := t.Rows.At(t.Rows.Len() - 1)
	row.Put(t.Bits, 1, 1)
	return func(name string, words ...uint64) {
		place := t.Columns[name]
		row.Copy(place.Low, append(slices.Clip(words), 0), 0, place.Count)
	}
}

// verbs lists those that the bench knows, by their numbers there.
var verbs = []verb{resetVerb, sendVerb, runVerb, drainVerb, clocksVerb}

// checkTables refuses a design whose check needs more than that bench's scoreboard.
func (s *Switch) checkTables() error {
	const text = "the exported scoreboard wants each packet once, whole, in order and on its own lane, and %s"
	for _, rule := range append([]string{stall}, deliveryRules...) {
		if s.waives(rule) {
			return fault.BadInput.Errorf(text, "the design file waives "+rule)
		}
	}
	if s.Drop.WhenHolding > 0 {
		return fault.BadInput.Errorf(text, "the design drops packets when it is full")
	}
	if s.AnyLane && s.channels() > 1 {
		return fault.BadInput.Errorf(text, "the design may change a packet's lane")
	}
	return nil
}

// Tables lays the tape out. It begins with a reset, and ends with a drain.
func (t *Tape) Tables() (*Tables, error) {
	s, f := t.adapted, t.stimulus.format
	if err := s.checkTables(); err != nil {
		return nil, err
	}
	tables := &Tables{
		Switch: s, Lanes: f.lanes, LaneBits: f.laneBits, OutputLanes: f.given.lanes, Keeps: f.given.keep.bits > 0,
		Interleaves: s.waives(interleaving), HoldsBeats: s.keepsBeats(), RisesAtEdges: s.risesAtEdges(),
		QuietInReset: !s.waives(validInReset), OwesCredits: !s.waives(creditsBack),
		Steps: newTable(column{"verb", 4}, column{"count", 32}, column{"other", 32},
			column{"pause", s.In.Ports}, column{"ready", s.Out.Ports}, column{"wary", s.Out.Ports}),
		Packets: newTable(column{"first", 32}, column{"beats", 32}, column{"outputs", s.Out.Ports}, column{"tdest", 64}),
	}
	var columns []column
	for _, place := range f.fields() {
		columns = append(columns, column{place.name, place.bits})
	}
	tables.Beats = newTable(columns...)
	steps := t.steps
	if len(steps) == 0 || steps[0].verb != resetVerb {
		reset := step{verb: resetVerb, cycles: max(usualReset, s.ShortestReset), grace: max(usualReset/2, s.ShortestReset)}
		steps = slices.Concat([]step{reset}, steps)
	}
	drain := step{verb: drainVerb, shakes: calm()}
	steps = slices.Concat(steps, []step{drain, {verb: runVerb, cycles: afterTape, shakes: calm()}, drain})
	byInput, seen := make([][]*packet, s.In.Ports), claims{}
	for _, next := range steps {
		switch next.verb {
		case patienceVerb, passedVerb, blockVerb:
			return nil, fault.BadInput.Errorf("the replay judges waits, which the exported scoreboard does not")
		case sendVerb:
			p := t.stimulus.copyOf(next.packet)
			if !seen.grant(s, p) {
				const text = "two inputs of the replay send packets that the exported scoreboard could not tell apart"
				return nil, fault.BadInput.Errorf(text)
			}
			byInput[p.from] = append(byInput[p.from], p)
		case resetVerb, drainVerb:
			clear(seen)
		}
		tables.addStep(next)
	}
	for _, packets := range byInput {
		tables.Starts = append(tables.Starts, tables.Packets.Rows.Len())
		for _, p := range packets {
			tables.addPacket(f, p)
		}
	}
	tables.Starts = append(tables.Starts, tables.Packets.Rows.Len())
	if tables.Packets.Rows.Len() == 0 {
		return nil, fault.BadInput.Errorf("the stimulus has no packet, so there is nothing to check")
	}
	return tables, nil
}

func (t *Tables) addStep(s step) {
	count, other := int64(s.cycles), int64(s.grace)
	switch s.verb {
	case sendVerb:
		count = int64(s.packet.from)
	case clocksVerb:
		count, other = s.clocks[0], s.clocks[1]
	}
	set := t.Steps.addRow()
	set("verb", uint64(slices.Index(verbs, s.verb)))
	set("count", uint64(count))
	set("other", uint64(other))
	set("pause", s.shakes.pause)
	set("ready", s.shakes.ready)
	set("wary", s.shakes.wary)
}

func (t *Tables) addPacket(f *format, p *packet) {
	set := t.Packets.addRow()
	set("first", uint64(t.Beats.Rows.Len()))
	set("beats", uint64(p.length()))
	set("tdest", p.tdest)
	if p.to != Dropped {
		set("outputs", 1<<p.to|p.also)
	}
	for index := range p.length() {
		set := t.Beats.addRow()
		for _, place := range f.fields() {
			set(place.name, place.of(p.beats.At(index))...)
		}
	}
}

// Slice returns the Verilog that selects a column of a row.
func (t Table) Slice(name string) string {
	return fmt.Sprintf("[%d+:%d]", t.Columns[name].Low, t.Columns[name].Count)
}

// Has tells whether a column has any bits.
func (t Table) Has(name string) bool { return t.Columns[name].Count > 0 }
