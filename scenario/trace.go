package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"hwsim/hwmodel/traffic"
	"hwsim/internal/table"
)

// row is one of a trace.
type row struct {
	traffic.Message
	phase int32
}

// readTrace fills in a group from a file of messages. Rows may come in any order;
// a source's messages of one cycle keep the file's.
func readTrace(path string, nodes int, start int64, g *traffic.Group) error {
	bySource, largest, numbered := map[int][]row{}, 0, false
	columns := []string{"cycle", "source", "destination", "flits", "phase"}
	lows, highs := []int64{0, 0, 0, 1, 0}, []int64{2e12, int64(nodes - 1), int64(nodes - 1), 1e9, 1e9}
	err := table.Read(path, columns[:4], columns[4:], func(cells []string) (err error) {
		if len(bySource) == 0 {
			numbered = cells[4] != ""
		}
		if !numbered && cells[4] != "" {
			return errors.New("it has a phase, and the first row has none")
		} else if !numbered {
			cells = cells[:4]
		}
		var values [5]int64
		for i := 0; i < len(cells) && err == nil; i++ {
			values[i], err = table.Whole(columns[i], cells[i], lows[i], highs[i])
		}
		m := traffic.Message{Created: start + values[0], Destination: int(values[2]), Flits: int(values[3])}
		bySource[int(values[1])], largest = append(bySource[int(values[1])], row{m, int32(values[4])}), max(largest, m.Flits)
		return err
	})
	if err != nil {
		return err
	} else if len(bySource) == 0 {
		return fmt.Errorf("%s has no messages", path)
	}
	g.Start, g.Sources, g.Sizes, g.Weights = start, slices.Sorted(maps.Keys(bySource)), []int{largest}, []float64{1}
	for _, source := range g.Sources {
		addSource(g, bySource[source], numbered)
		delete(bySource, source)
	}
	return nil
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
