package scenario

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxNodes bounds node numbers, so that a range is refused before it is expanded.
const maxNodes = 1 << 16

// Nodes lists distinct nodes in the order given. Empty means all.
type Nodes []int

// Or returns the list, or all of that many nodes if it is empty.
func (n Nodes) Or(all int) []int {
	if len(n) > 0 {
		return n
	}
	nodes := make([]int, all)
	for i := range nodes {
		nodes[i] = i
	}
	return nodes
}

// MarshalText writes the list as ranges, such as "0-2,7".
func (n Nodes) MarshalText() ([]byte, error) {
	var ranges []string
	for i := 0; i < len(n); i++ {
		first := n[i]
		for i+1 < len(n) && n[i+1] == n[i]+1 {
			i++
		}
		text := strconv.Itoa(first)
		if n[i] != first {
			text += "-" + strconv.Itoa(n[i])
		}
		ranges = append(ranges, text)
	}
	return []byte(strings.Join(ranges, ",")), nil
}

// UnmarshalTOML takes the value of a key.
func (n *Nodes) UnmarshalTOML(value any) (err error) {
	*n, err = parseNodes(value)
	return err
}

// parseNodes reads a number, a text of ranges, or a list of either. A range that
// begins with ! is left out of those before it.
func parseNodes(value any) (Nodes, error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var nodes Nodes
	seen := map[int]bool{}
	for _, item := range items {
		for part := range strings.FieldsFuncSeq(fmt.Sprint(item), func(r rune) bool { return r == ',' || r == ';' }) {
			part, without := strings.CutPrefix(strings.TrimSpace(part), "!")
			first, last, step, err := parseRange(part)
			if err != nil {
				return nil, err
			}
			for node := first; node <= last; node += step {
				switch listed, named := seen[node]; {
				case without && !listed:
					return nil, fmt.Errorf(`node %d is left out, but is not in the list before that; write it as in "0-15,!3"`, node)
				case !without && named:
					return nil, fmt.Errorf("node %d is listed twice", node)
				case !without:
					nodes = append(nodes, node)
				}
				seen[node] = !without
			}
		}
	}
	nodes = slices.DeleteFunc(nodes, func(node int) bool { return !seen[node] })
	if len(nodes) == 0 {
		return nil, errors.New("the list is empty; leave the key out to mean all nodes")
	}
	return nodes, nil
}

// parseRange reads NODE, FIRST-LAST or FIRST-LAST:STEP.
func parseRange(text string) (first, last, step int, err error) {
	from, to, isRange := strings.Cut(text, "-")
	to, stride, isStepped := strings.Cut(to, ":")
	if !isRange {
		to = from
	}
	if !isStepped {
		stride = "1"
	}
	step, errStep := strconv.Atoi(strings.TrimSpace(stride))
	first, errFrom := strconv.Atoi(strings.TrimSpace(from))
	last, errTo := strconv.Atoi(strings.TrimSpace(to))
	switch {
	case errFrom != nil || errTo != nil || errStep != nil || step < 1 || step > maxNodes:
		err = fmt.Errorf(`%.40q is not a node or a range of nodes; write them as [0, 1, 2] or "0-2,7"`, text)
	case first > last:
		err = fmt.Errorf("the range %q runs backwards", text)
	case last >= maxNodes:
		err = fmt.Errorf("node %d is past the limit of %d nodes", last, maxNodes)
	}
	return first, last, step, err
}
