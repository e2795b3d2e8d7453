package synth

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// listedPaths is how many a report holds.
const listedPaths = 10

// Path runs through logic, from a register, a RAM or an input to a register, a RAM or an output.
type Path struct {
	Depth   int      `json:"depth"` // levels of LUTs
	From    string   `json:"from"`
	Through []string `json:"through"` // those of its signals that have kept their names
	To      string   `json:"to"`
}

// gate drives a net from others, within the cycle.
type gate struct {
	inputs []net
	levels int
}

// end is where paths end.
type end struct {
	name string
	net  net
}

// timing finds the longest path to each net.
type timing struct {
	names    map[net]string
	gates    map[net]gate
	ends     []end
	arrivals map[net]arrival
}

type arrival struct {
	depth   int
	from    net  // the latest input of its gate
	pending bool // its inputs are being followed
}

var subscripts = regexp.MustCompile(`\[\d+\]`)

// longestPaths returns the longest path to each of the deepest signals, the longest first.
// The bits of a signal count as one, and so do its copies in a generate loop.
func (c *circuit) longestPaths() ([]Path, error) {
	t := c.timing()
	for _, e := range t.ends {
		if err := t.follow(e.net); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(t.ends, func(a, b end) int {
		return cmp.Or(t.arrivals[b.net].depth-t.arrivals[a.net].depth, strings.Compare(a.name, b.name), int(a.net-b.net))
	})
	paths := []Path{}
	listed := map[string]bool{}
	for _, e := range t.ends {
		signal := subscripts.ReplaceAllString(e.name, "")
		if !listed[signal] && len(paths) < listedPaths && t.arrivals[e.net].depth > 0 {
			listed[signal] = true
			paths = append(paths, t.pathTo(e))
		}
	}
	return paths, nil
}

func (c *circuit) timing() *timing {
	t := &timing{names: maps.Clone(c.names), gates: map[net]gate{}, arrivals: map[net]arrival{}}
	for name, cell := range c.Cells {
		switch cell.Type {
		case lutType:
			t.gates[cell.Connections["Y"][0]] = gate{inputs: cell.Connections["A"], levels: 1}
		case ramType:
			t.addRAM(strings.TrimPrefix(name, c.scope), cell)
		default:
			name := cmp.Or(c.names[cell.Connections["Q"][0]], unnamed)
			for _, pin := range []string{"D", "E", "R", "S", "L", "AD"} {
				t.addEnds(name, cell.Connections[pin])
			}
		}
	}
	for _, port := range c.Ports {
		if port.Direction == "output" {
			for _, bit := range port.Bits {
				t.ends = append(t.ends, end{c.names[bit], bit})
			}
		}
	}
	return t
}

// unnamed stands for a register that synthesis has made, such as for a RAM's bypass.
const unnamed = "(a register made by synthesis)"

func (t *timing) addEnds(name string, nets []net) {
	for _, n := range nets {
		t.ends = append(t.ends, end{name, n})
	}
}

// addRAM ends paths at a RAM's clocked ports, and leads them through the others.
func (t *timing) addRAM(name string, ram *cell) {
	for _, pin := range []string{"WR_ADDR", "WR_DATA", "WR_EN", "RD_EN", "RD_SRST"} {
		t.addEnds(name, ram.Connections[pin])
	}
	clocked := ram.Parameters["RD_CLK_ENABLE"] // the last port's comes first
	addressBits, width := ram.number("ABITS"), ram.number("WIDTH")
	for port := range ram.number("RD_PORTS") {
		address := ram.Connections["RD_ADDR"][port*addressBits:][:addressBits]
		data := ram.Connections["RD_DATA"][port*width:][:width]
		for _, bit := range data {
			t.names[bit] = name
		}
		if clocked[len(clocked)-1-port] == '1' {
			t.addEnds(name, address)
			continue
		}
		for _, bit := range data {
			t.gates[bit] = gate{inputs: address, levels: readLevels(ram.number("SIZE"))}
		}
	}
}

// readLevels returns those of a read without a clock: a LUT holds 64 words, and another picks one of four.
func readLevels(words int) int {
	levels := 1
	for reach := 64; reach < words; reach *= 4 {
		levels++
	}
	return levels
}

// follow finds the arrivals of a net, and of all that it depends on.
func (t *timing) follow(n net) error {
	known, seen := t.arrivals[n]
	if known.pending {
		return fmt.Errorf("its logic has a loop, through %s", t.loopThrough(n))
	}
	g, driven := t.gates[n]
	if seen || !driven {
		return nil
	}
	var latest arrival
	for _, input := range g.inputs {
		t.arrivals[n] = arrival{from: input, pending: true}
		if err := t.follow(input); err != nil {
			return err
		}
		if depth := t.arrivals[input].depth + g.levels; depth > latest.depth {
			latest = arrival{depth: depth, from: input}
		}
	}
	t.arrivals[n] = latest
	return nil
}

// loopThrough names the nets of the loop that follow has just closed.
func (t *timing) loopThrough(first net) string {
	names := []string{t.names[first]}
	for n := t.arrivals[first].from; n != first; n = t.arrivals[n].from {
		names = append(names, t.names[n])
	}
	return cmp.Or(strings.Join(strings.Fields(strings.Join(names, " ")), ", "), "signals that have lost their names")
}

func (t *timing) pathTo(e end) Path {
	path := Path{Depth: t.arrivals[e.net].depth, Through: []string{}, To: e.name}
	n := e.net
	for ; t.arrivals[n].depth > 0; n = t.arrivals[n].from {
		if name := t.names[n]; name != "" && name != e.name {
			path.Through = append(path.Through, name)
		}
	}
	slices.Reverse(path.Through)
	path.From = cmp.Or(t.names[n], unnamed)
	return path
}
