package scenario

import (
	"cmp"
	"errors"
	"fmt"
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
		{"cycle", "time_cycles", "time_ns", "time_us", "time_ms", "time_s"}, {"source", "src"}, {"destination", "dst", "dest"}, {"flits", "size_flits", "bytes", "size_bytes"},
	}
	phaseColumn = []table.Column{{"phase"}}
	timeUnits   = map[string]float64{"time_ns": 1, "time_us": 1e3, "time_ms": 1e6, "time_s": 1e9}
)

// Limits on a message of a trace.
const maxCycle, maxFlits = 2 * MaxCycles, 1e9

// readTrace fills in a group from a file of messages. Rows may come in any order;
// a source's messages of one cycle keep the file's.
func (s *Scenario) readTrace(path string, start int64, g *traffic.Group) error {
	bySource, largest, numbered := make([][]row, s.Nodes()), 0, false
	err := table.Read(path, traceColumns, phaseColumn, func(cells []table.Cell) error {
		if largest == 0 {
			numbered = cells[4].Text != ""
		} else if !numbered && cells[4].Text != "" {
			return errors.New("it has a phase, and the first row has none")
		}
		cycle, errCycle := s.cycleOf(cells[0])
		source, errSource := s.nodeOf(cells[1])
		destination, errDestination := s.nodeOf(cells[2])
		flits, errFlits := s.flitsOf(cells[3])
		phase, err := int64(0), cmp.Or(errCycle, errSource, errDestination, errFlits)
		if numbered && err == nil {
			phase, err = cells[4].Whole(0, 1e9)
		}
		if err == nil {
			m := traffic.Message{Created: start + cycle, Destination: int(destination), Flits: flits}
			bySource[source], largest = append(bySource[source], row{m, int32(phase)}), max(largest, flits)
		}
		return err
	})
	if err != nil {
		return err
	} else if largest == 0 {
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

// cycleOf reads a cycle, or a time at the scenario's clock.
func (s *Scenario) cycleOf(c table.Cell) (int64, error) {
	nanoseconds, isTime := timeUnits[c.Column]
	if !isTime {
		return c.Whole(0, maxCycle)
	}
	time, err := c.Number(0, maxCycle*1000/s.ClockMHz/nanoseconds)
	return s.cycles(time * nanoseconds), err
}

// nodeOf reads a node's number, alone or as a topology has it.
func (s *Scenario) nodeOf(c table.Cell) (int64, error) {
	if c.Text >= "A" { // which spares plain numbers the slower reading
		if place, _ := parsePlace(c.Text); place.IsNode {
			c.Text = strconv.Itoa(place.Index)
		}
	}
	return c.Whole(0, int64(s.Nodes()-1))
}

// flitsOf reads flits, or bytes at the scenario's width.
func (s *Scenario) flitsOf(c table.Cell) (int, error) {
	if strings.HasSuffix(c.Column, "bytes") {
		bytes, err := c.Whole(1, maxFlits*int64(s.Switch.Width)/8)
		return s.Flits(int(bytes)), err
	}
	flits, err := c.Whole(1, maxFlits)
	return int(flits), err
}

// addSource puts one source's messages in a group, in order. The group has as many
// flows as any source has in one phase.
func addSource(g *traffic.Group, rows []row, numbered bool) {
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(a.Created, b.Created)) })
	messages, numbers, first := make([]traffic.Message, len(rows)), []int32(nil), 0
	for i, r := range rows {
		if messages[i] = r.Message; numbered {
			numbers = append(numbers, r.phase)
		}
		if r.phase != rows[first].phase {
			first = i
		}
		g.Flows = max(g.Flows, i-first+1)
	}
	if g.Trace = append(g.Trace, messages); numbered {
		g.Phases, g.Numbers = 1, append(g.Numbers, numbers)
	}
}
