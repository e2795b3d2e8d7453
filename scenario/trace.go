package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"hwsim/hwmodel/traffic"
	"hwsim/internal/table"
)

// row is one of a trace.
type row struct {
	traffic.Message
	phase int32
}

// The columns of a trace.
var (
	traceColumns = []table.Column{
		{Names: []string{"cycle", "time", "start", "start_time", "timestamp"}, IsUnit: times().isUnit},
		{Names: []string{"source", "src"}},
		{Names: []string{"destination", "dst", "dest"}},
		{Names: []string{"flits", "size_flits", "bytes", "size"}, IsUnit: sizes().isUnit},
	}
	optionalColumns = []table.Column{{Names: []string{"phase"}, Guarded: true}, {Names: []string{"flow_id", "id", "flow"}}}
	// impliedUnits gives those of the columns whose name is one.
	impliedUnits = map[string]string{"cycle": "cycles", "flits": "flits", "size_flits": "flits", "bytes": "B"}
)

// Limits on a message of a trace.
const maxCycle, maxFlits = 2 * MaxCycles, 1e9

func (s *Scenario) mostBytes() int64 { return maxFlits * int64(s.Switch.Width) / 8 }

// trace gathers messages, which may come in any order. A source's messages of one cycle keep theirs.
type trace struct {
	bySource [][]row
	messages int
	largest  int
	numbered bool              // its rows have phases
	labels   traffic.LabelList // nil until a message has one
}

func (s *Scenario) newTrace() *trace { return &trace{bySource: make([][]row, s.Nodes())} }

func (t *trace) add(source int, r row, label string) {
	if label != "" {
		t.labels = append(t.labels, make([]string, t.messages-len(t.labels))...)
		t.labels = append(t.labels, strings.Clone(label))
	}
	r.ID = t.messages
	t.messages++
	t.bySource[source] = append(t.bySource[source], r)
	t.largest = max(t.largest, r.Flits)
}

// fill moves the messages to a group.
func (t *trace) fill(path string, g *traffic.Group) error {
	if t.messages == 0 {
		return fmt.Errorf("%s has no messages", path)
	}
	if t.labels != nil {
		g.Labels = append(t.labels, make([]string, t.messages-len(t.labels))...)
	}
	g.Sources, g.Sizes, g.Weights = nil, []int{t.largest}, []float64{1}
	for source, rows := range t.bySource {
		if rows != nil {
			addSource(g, rows, t.numbered)
			g.Sources, t.bySource[source] = append(g.Sources, source), nil
		}
	}
	return nil
}

// readTrace reads a table of messages.
func (s *Scenario) readTrace(path string, _ *Traffic, g *traffic.Group) error {
	trace, times, sizes, nodes := s.newTrace(), times(), sizes(), s.roster(true)
	err := s.readTable(path, traceColumns, optionalColumns, func(cells []table.Cell) error {
		if trace.messages == 0 {
			trace.numbered = cells[4].Text != ""
		} else if !trace.numbered && cells[4].Text != "" {
			return errors.New("it has a phase, and the first row has none")
		}
		cycle, errCycle := s.cycleOf(cells[0], times)
		source, errSource := nodes.nodeOf(cells[1])
		destination, errDestination := nodes.nodeOf(cells[2])
		flits, errFlits := s.flitsOf(cells[3], sizes)
		phase, err := int64(0), cmp.Or(errCycle, errSource, errDestination, errFlits)
		if trace.numbered && err == nil {
			phase, err = cells[4].Whole(0, 1e9)
		}
		if err == nil {
			m := traffic.Message{Created: g.Start + cycle, Destination: destination, Flits: flits}
			trace.add(source, row{m, int32(phase)}, cells[5].Text)
		}
		return err
	})
	if err != nil {
		return err
	}
	return trace.fill(path, g)
}

// splitUnit is Cell.Split for a column in which a number must have a unit.
func splitUnit(c table.Cell, example string) (number table.Cell, unit string, err error) {
	number, unit = c.Split()
	if unit == "" {
		unit = impliedUnits[c.Column]
	}
	if unit != "" {
		return number, unit, nil
	}
	_, notNumber := number.Number(0, math.MaxInt64)
	const advice = "%s is %.40q, which has no unit; give one there, or in the header, as in %[1]s_%[3]s"
	return number, "", cmp.Or(notNumber, fmt.Errorf(advice, c.Column, c.Text, example))
}

// cycleOf reads a cycle, or a time at the scenario's clock.
func (s *Scenario) cycleOf(c table.Cell, times *measures) (int64, error) {
	number, unit, err := splitUnit(c, "ns")
	if err != nil {
		return 0, err
	}
	if times.isCount(unit) {
		return number.Whole(0, maxCycle)
	}
	nanoseconds, err := times.value(number, unit)
	if err == nil && nanoseconds*s.ClockMHz/1000 > maxCycle {
		err = fmt.Errorf("%s is %.40s, which is past the limit of %.0f cycles", c.Column, c.Text, maxCycle)
	}
	return s.cycles(nanoseconds), err
}

// flitsOf reads flits, or a size at the scenario's width.
func (s *Scenario) flitsOf(c table.Cell, sizes *measures) (int, error) {
	number, unit, err := splitUnit(c, "bytes")
	mostBytes := s.mostBytes()
	switch {
	case err != nil:
		return 0, err
	case sizes.isCount(unit):
		flits, err := number.Whole(1, maxFlits)
		return int(flits), err
	case unit == "B" || strings.EqualFold(unit, "bytes"):
		bytes, err := number.Whole(1, mostBytes)
		return s.Flits(int(bytes)), err
	}
	bytes, err := sizes.value(number, unit)
	if err == nil && (bytes < 1 || bytes > float64(mostBytes)) {
		err = fmt.Errorf("%s is %.40s, want 1 to %d bytes", c.Column, c.Text, mostBytes)
	}
	return s.Flits(int(math.Round(bytes))), err
}

// nodeOf reads a node's number or name.
func (r *roster) nodeOf(c table.Cell) (node int, err error) {
	if c.Text >= "A" { // which spares plain numbers the slower reading
		if node, listed := r.byKey[keyOf(c.Text)]; listed {
			return node, nil
		} else if place, _ := parsePlace(c.Text); place.IsNode {
			c.Text = strconv.Itoa(place.Index)
		} else if r.names != nil {
			return 0, fmt.Errorf("%s is %.40q, which is no node of the topology", c.Column, c.Text)
		}
	}
	number, err := c.Whole(int64(r.number(0)), int64(r.number(r.count-1)))
	if err != nil {
		return 0, err
	}
	return r.numbered(int(number))
}

// addSource puts one source's messages in a group, in order. The group has as many
// flows as any source has in one phase.
func addSource(g *traffic.Group, rows []row, numbered bool) {
	slices.SortStableFunc(rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(a.Created, b.Created))
	})
	messages := make([]traffic.Message, len(rows))
	var numbers []int32
	first := 0 // of the phase
	for i, r := range rows {
		messages[i] = r.Message
		if g.Labels == nil { // so that the order of a file's rows leaves no trace
			messages[i].ID = 0
		}
		if numbered {
			numbers = append(numbers, r.phase)
		}
		if r.phase != rows[first].phase {
			first = i
		}
		g.Flows = max(g.Flows, i-first+1)
	}
	g.Trace = append(g.Trace, messages)
	if numbered {
		g.Phases = 1
		g.Numbers = append(g.Numbers, numbers)
	}
}
