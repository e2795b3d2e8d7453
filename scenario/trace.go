package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"hwsim/hwmodel/traffic"
	"hwsim/internal/table"
)

// readTrace fills in a group from a file of messages. Rows may come in any order;
// a source's messages of one cycle keep the file's.
func readTrace(path string, nodes int, start int64, g *traffic.Group) error {
	bySource, largest := map[int][]traffic.Message{}, 0
	columns := []string{"cycle", "source", "destination", "flits"}
	lows, highs := []int64{0, 0, 0, 1}, []int64{2e12, int64(nodes - 1), int64(nodes - 1), 1e9}
	err := table.Read(path, columns, nil, func(row []string) (err error) {
		var values [4]int64
		for i := 0; i < len(values) && err == nil; i++ {
			values[i], err = table.Whole(columns[i], row[i], lows[i], highs[i])
		}
		m := traffic.Message{Created: start + values[0], Destination: int(values[2]), Flits: int(values[3])}
		bySource[int(values[1])], largest = append(bySource[int(values[1])], m), max(largest, m.Flits)
		return err
	})
	if err != nil {
		return err
	} else if len(bySource) == 0 {
		return fmt.Errorf("%s has no messages", path)
	}
	g.Sources, g.Sizes, g.Weights = slices.Sorted(maps.Keys(bySource)), []int{largest}, []float64{1}
	for _, source := range g.Sources {
		slices.SortStableFunc(bySource[source], func(a, b traffic.Message) int { return cmp.Compare(a.Created, b.Created) })
		g.Trace = append(g.Trace, bySource[source])
	}
	return nil
}
