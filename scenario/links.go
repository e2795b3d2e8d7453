package scenario

import (
	"cmp"
	"errors"
	"fmt"

	"hwsim/hwmodel/topology"
	"hwsim/internal/table"
)

const maxLinks = 1 << 18

// The columns of a topology.
var (
	linkColumns   = []table.Column{{"from", "source", "src"}, {"to", "target", "destination", "dst"}}
	latencyColumn = []table.Column{{"latency", "latency_cycles"}}
)

// readEdges reads a file with a row for each link.
func readEdges(path string, latency int) (edges []topology.Edge, err error) {
	nodes, switches := map[int]bool{}, map[int]bool{}
	err = table.Read(path, linkColumns, latencyColumn, func(row []table.Cell) error {
		from, errFrom := parsePlace(row[0].Text)
		to, errTo := parsePlace(row[1].Text)
		cycles, err := int64(latency), cmp.Or(errFrom, errTo)
		if row[2].Text != "" && err == nil {
			cycles, err = row[2].Whole(1, 10000)
		}
		if to.IsNode {
			from, to = to, from
		}
		switch {
		case err != nil:
			return err
		case to.IsNode || from == to:
			return fmt.Errorf("%s cannot be linked to %s", from, to)
		case from.IsNode && nodes[from.Index]:
			return fmt.Errorf("%s has a link already; one row stands for both directions", from)
		case len(edges) == maxLinks:
			return fmt.Errorf("the file is past the limit of %d links", maxLinks)
		case from.IsNode:
			nodes[from.Index] = true
		default:
			switches[from.Index] = true
		}
		switches[to.Index] = true
		edges = append(edges, topology.Edge{From: from.Index, FromNode: from.IsNode, To: to.Index, Latency: int(cycles)})
		return nil
	})
	if err != nil {
		return nil, err
	} else if err = cmp.Or(checkNumbers("nic", nodes), checkNumbers("switch", switches), checkDirections(edges)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return edges, nil
}

func checkNumbers(kind string, linked map[int]bool) error {
	for number := range max(len(linked), 1) {
		if !linked[number] {
			return fmt.Errorf("%s:%d has no link; number them from 0, without gaps", kind, number)
		}
	}
	return nil
}

// checkDirections refuses a list of directed edges, which would silently double the network.
func checkDirections(edges []topology.Edge) error {
	listed := map[[2]int]int{}
	for _, e := range edges {
		if !e.FromNode {
			listed[[2]int{e.From, e.To}]++
		}
	}
	for ends, count := range listed {
		if listed[[2]int{ends[1], ends[0]}] != count {
			return nil
		}
	}
	if len(listed) == 0 {
		return nil
	}
	return errors.New("every link between switches is listed both ways, but one row stands for both directions; keep one of each pair or, for two links, write both rows alike")
}
