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
	phaseColumn = []table.Column{{Names: []string{"phase"}, Guarded: true}}
	// impliedUnits gives those of the columns whose name is one.
	impliedUnits = map[string]string{"cycle": "cycles", "flits": "flits", "size_flits": "flits", "bytes": "B"}
)

// Limits on a message of a trace.
const maxCycle, maxFlits = 2 * MaxCycles, 1e9

// readTrace fills in a group from a file of messages. Rows may come in any order;
// a source's messages of one cycle keep the file's.
func (s *Scenario) readTrace(path string, start int64, g *traffic.Group) error {
	bySource, largest, numbered := make([][]row, s.Nodes()), 0, false
	times, sizes, nodes := times(), sizes(), s.roster(true)
	err := s.readTable(path, traceColumns, phaseColumn, func(cells []table.Cell) error {
		if largest == 0 {
			numbered = cells[4].Text != ""
		} else if !numbered && cells[4].Text != "" {
			return errors.New("it has a phase, and the first row has none")
		}
		cycle, errCycle := s.cycleOf(cells[0], times)
		source, errSource := nodes.nodeOf(cells[1])
		destination, errDestination := nodes.nodeOf(cells[2])
		flits, errFlits := s.flitsOf(cells[3], sizes)
		phase, err := int64(0), cmp.Or(errCycle, errSource, errDestination, errFlits)
		if numbered && err == nil {
			phase, err = cells[4].Whole(0, 1e9)
		}
		if err == nil {
			m := traffic.Message{Created: start + cycle, Destination: destination, Flits: flits}
			bySource[source], largest = append(bySource[source], row{m, int32(phase)}), max(largest, flits)
		}
		return err
	})
	if err != nil {
		return err
	}
	if largest == 0 {
		return fmt.Errorf("%s has no messages", path)
	}
	g.Start, g.Sizes, g.Weights = start, []int{largest}, []float64{1}
	for source, rows := range bySource {
		if rows != nil {
			addSource(g, rows, numbered)
			g.Sources, bySource[source] = append(g.Sources, source), nil
		}
	}
	return nil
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
	mostBytes := maxFlits * int64(s.Switch.Width) / 8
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
