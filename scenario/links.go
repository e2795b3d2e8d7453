package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hwsim/hwmodel/topology"
	"hwsim/internal/table"
)

const maxLinks = 1 << 18

// The columns of a topology.
var (
	linkColumns   = []table.Column{{"from", "source", "src"}, {"to", "target", "destination", "dst"}}
	latencyColumn = []table.Column{{"latency", "latency_cycles"}}
)

// switchName matches what a file may call a switch in place of its number.
var switchName = regexp.MustCompile(`^\pL[\pL\pN _./-]*$`)

// maxName bounds its characters. In the pattern, that would slow every start of the program.
const maxName = 40

// linkList gathers a topology's rows. Until all are read, the switch names[i] has the index ^i.
type linkList struct {
	edges           []topology.Edge
	nodes, switches map[int]bool // the numbers that have a link
	names           []string
	named           map[string]int // by the name in lower case
}

// readLinks builds the network of a file with a row for each link.
func (s *Scenario) readLinks(path string, options topology.Options) (*topology.Network, error) {
	edges, names, err := readEdges(path, options.LinkLatency)
	if err != nil {
		return nil, err
	}
	s.switchNames = names
	network, err := topology.Graph(edges, options)
	if lost, ok := errors.AsType[topology.SplitError](err); ok {
		err = fmt.Errorf("%s: no path joins %s and %s", path, s.Name(topology.Peer{}), s.Name(topology.Peer{Index: int(lost)}))
	}
	return network, err
}

func readEdges(path string, latency int) (edges []topology.Edge, switchNames []string, err error) {
	l := &linkList{nodes: map[int]bool{}, switches: map[int]bool{}, named: map[string]int{}}
	if err = table.Read(path, linkColumns, latencyColumn, func(row []table.Cell) error { return l.add(row, latency) }); err != nil {
		return nil, nil, err
	} else if err = cmp.Or(l.checkNames(), checkNumbers("nic", l.nodes, 1), checkNumbers("switch", l.switches, 0), checkDirections(l.edges)); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	switchNames = l.number()
	return l.edges, switchNames, nil
}

func (l *linkList) add(row []table.Cell, latency int) error {
	from, errFrom := l.end(row[0].Text)
	to, errTo := l.end(row[1].Text)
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
		return fmt.Errorf("%.40s cannot be linked to %.40s", row[0].Text, row[1].Text)
	case from.IsNode && l.nodes[from.Index]:
		return fmt.Errorf("%s has a link already; one row stands for both directions", from)
	case len(l.edges) == maxLinks:
		return fmt.Errorf("the file is past the limit of %d links", maxLinks)
	case from.IsNode:
		l.nodes[from.Index] = true
	}
	l.edges = append(l.edges, topology.Edge{From: from.Index, FromNode: from.IsNode, To: to.Index, Latency: int(cycles)})
	return nil
}

// end reads one end of a link.
func (l *linkList) end(text string) (topology.Peer, error) {
	if place, ok := parsePlace(text); ok {
		if !place.IsNode {
			l.switches[place.Index] = true
		}
		return place, nil
	} else if len([]rune(text)) > maxName || !switchName.MatchString(text) {
		return place, fmt.Errorf("%.40q names no unit; write nic:NUMBER, switch:NUMBER, or a switch's name, such as leaf0", text)
	}
	key := strings.ToLower(text)
	if _, known := l.named[key]; !known {
		l.named[key], l.names = len(l.names), append(l.names, text)
	}
	return topology.Peer{Index: ^l.named[key]}, nil
}

// checkNames refuses a name with one link. No packet could cross such a switch, so it is a node, or misspelt.
func (l *linkList) checkNames() error {
	links := make([]int, len(l.names))
	for _, e := range l.edges {
		for _, end := range [...]int{e.From, e.To} {
			if end < 0 {
				links[^end]++
			}
		}
	}
	if i := slices.Index(links, 1); i >= 0 {
		return fmt.Errorf("%q has only one link, so it is no switch; check its spelling or, if it is a node, write nic:NUMBER", l.names[i])
	}
	return nil
}

// number puts the named switches after the numbered ones, and returns the names of all, which are empty for the latter.
func (l *linkList) number() (names []string) {
	for i := range l.edges {
		for _, end := range [...]*int{&l.edges[i].From, &l.edges[i].To} {
			if *end < 0 {
				*end = len(l.switches) + ^*end
			}
		}
	}
	return slices.Concat(make([]string, len(l.switches)), l.names)
}

func checkNumbers(kind string, linked map[int]bool, fewest int) error {
	for number := range max(len(linked), fewest) {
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
