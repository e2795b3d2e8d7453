package scenario

import (
	"cmp"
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

// ranges writes the list in few parts, such as 0-2 and 7.
func (n Nodes) ranges() (ranges NodeList) {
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
	return ranges
}

// NodeList is the value of a key that lists nodes: ranges, and nodes by number or by name.
// A part that begins with ! is left out of those before it. Empty means all.
type NodeList []string

// MarshalText joins the parts.
func (l NodeList) MarshalText() ([]byte, error) { return []byte(strings.Join(l, ",")), nil }

// UnmarshalTOML takes a number, a text of parts, or a list of either. Names wait for the network.
func (l *NodeList) UnmarshalTOML(value any) error {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	*l = nil
	for _, item := range items {
		for part := range strings.FieldsFuncSeq(fmt.Sprint(item), func(r rune) bool { return r == ',' || r == ';' }) {
			*l = append(*l, strings.TrimSpace(part))
		}
	}
	if slices.ContainsFunc(*l, isName) {
		return nil
	}
	numbers, err := l.expand(&roster{kind: "node", count: maxNodes})
	*l = numbers.ranges()
	return err
}

func isName(part string) bool { return unitName.MatchString(strings.TrimPrefix(part, "!")) }

// nodesOf returns the nodes of a list in the scenario's network.
func (s *Scenario) nodesOf(l NodeList) (Nodes, error) {
	if l == nil {
		return Nodes{}.Or(s.Nodes()), nil
	}
	return l.expand(s.roster(true))
}

func (l NodeList) expand(all *roster) (Nodes, error) {
	var nodes Nodes
	seen := map[int]bool{}
	for _, part := range l {
		part, without := strings.CutPrefix(part, "!")
		first, last, step, err := all.span(part)
		if err != nil {
			return nil, err
		}
		for node := first; node <= last; node += step {
			switch listed, named := seen[node]; {
			case without && !listed:
				const unlisted = `node %d is left out, but is not in the list before that; write it as in "0-15,!3"`
				return nil, fmt.Errorf(unlisted, all.number(node))
			case !without && named:
				return nil, fmt.Errorf("node %d is listed twice", all.number(node))
			case !without:
				nodes = append(nodes, node)
			}
			seen[node] = !without
		}
	}
	nodes = slices.DeleteFunc(nodes, func(node int) bool { return !seen[node] })
	if len(nodes) == 0 {
		return nil, errors.New("the list is empty; leave the key out to mean all nodes")
	}
	return nodes, nil
}

// span reads a part of a NodeList as places in the roster.
func (r *roster) span(part string) (first, last, step int, err error) {
	if isName(part) {
		first, last, err = r.namedSpan(part)
		return first, last, 1, err
	}
	first, last, step, err = parseRange(part)
	if err != nil {
		return 0, 0, 0, err
	}
	first, errFirst := r.numbered(first)
	last, errLast := r.numbered(last)
	return first, last, step, cmp.Or(errFirst, errLast)
}

// namedSpan reads NAME or FIRST-LAST. A name may have dashes of its own.
func (r *roster) namedSpan(part string) (first, last int, err error) {
	node, err := r.named(part)
	for dash := 0; err != nil && dash < len(part); dash++ {
		if part[dash] != '-' {
			continue
		}
		first, errFirst := r.named(strings.TrimSpace(part[:dash]))
		last, errLast := r.named(strings.TrimSpace(part[dash+1:]))
		if errFirst == nil && errLast == nil && first > last {
			return 0, 0, fmt.Errorf("the range %q runs backwards", part)
		}
		if errFirst == nil && errLast == nil {
			return first, last, nil
		}
	}
	return node, node, err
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
