package synth

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// registerMark is the attribute of the signals that the RTL assigns on a clock edge.
const registerMark = "hwsim_register"

// circuit is a flat module, as yosys writes it in JSON.
type circuit struct {
	Attributes map[string]string
	Ports      map[string]struct {
		Direction string
		Bits      []net
	}
	Cells   map[string]*cell
	Signals map[string]signal `json:"netnames"`

	scope string
	names map[net]string
}

type cell struct {
	Type        string
	Parameters  map[string]string // numbers are in binary
	Connections map[string][]net
}

type signal struct {
	Bits       []net
	Offset     int
	Ascending  int `json:"upto"`
	Attributes map[string]string
}

// net numbers a wire of one bit. Every constant is net 0.
type net int

func (n *net) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		*n = 0
		return nil
	}
	return json.Unmarshal(text, (*int)(n))
}

// readCircuit returns the top module. Its names lose the scope.
func readCircuit(text []byte, scope string) (*circuit, error) {
	var file struct{ Modules map[string]*circuit }
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, fmt.Errorf("the netlist from yosys: %w", err)
	}
	for _, c := range file.Modules {
		if c.Attributes["top"] != "" {
			c.scope = scope
			c.nameNets()
			return c, nil
		}
	}
	return nil, errors.New("the netlist from yosys has no top module")
}

// nameNets gives each net the best of its names: a register's own, or else the outermost.
func (c *circuit) nameNets() {
	const register, wire = 0, 1
	kind := func(name string) int {
		if c.Signals[name].Attributes[registerMark] != "" {
			return register
		}
		return wire
	}
	worstFirst := func(a, b string) int {
		return cmp.Or(kind(b)-kind(a), strings.Count(b, ".")-strings.Count(a, "."), strings.Compare(b, a))
	}
	c.names = map[net]string{}
	for _, name := range slices.SortedFunc(maps.Keys(c.Signals), worstFirst) {
		own, inScope := strings.CutPrefix(name, c.scope)
		if !inScope || strings.Contains(name, "$") { // yosys made it up
			continue
		}
		s := c.Signals[name]
		for place, bit := range s.Bits {
			c.names[bit] = own + s.subscript(place)
		}
	}
}

// subscript selects one of the signal's bits, as the RTL would.
func (s signal) subscript(place int) string {
	if len(s.Bits) == 1 {
		return ""
	}
	if s.Ascending != 0 {
		place = len(s.Bits) - 1 - place
	}
	return fmt.Sprintf("[%d]", s.Offset+place)
}

func withoutScope(names []string, scope string) []string {
	for i, name := range names {
		names[i] = strings.TrimPrefix(name, scope)
	}
	return names
}

var (
	flipFlopType = regexp.MustCompile(`^\$_(S|AL)?DFF`)
	latchType    = regexp.MustCompile(`^\$_(DLATCH|SR_)`)
)

const lutType, ramType = "$lut", "$mem_v2"

// count adds the cells to a report. It refuses those whose cost and timing are unknown.
func (c *circuit) count(r *Report) error {
	for _, name := range slices.Sorted(maps.Keys(c.Cells)) {
		switch cell := c.Cells[name]; {
		case cell.Type == lutType:
			r.LUTs++
		case flipFlopType.MatchString(cell.Type):
			r.FlipFlops++
		case cell.Type == ramType:
			bits := cell.number("SIZE") * cell.number("WIDTH")
			r.RAMs++
			r.RAMBits += bits
			if strings.Contains(cell.Parameters["RD_CLK_ENABLE"], "0") {
				r.UnclockedRAMBits += bits
			}
		case latchType.MatchString(cell.Type):
			return fmt.Errorf("%s is a latch, and paths through latches are not supported", c.names[cell.Connections["Q"][0]])
		default:
			return fmt.Errorf("%s is a %s, which is neither logic, a flip-flop nor a RAM, and is not supported",
				strings.TrimPrefix(name, c.scope), cell.Type)
		}
	}
	return nil
}

// number returns a parameter.
func (c *cell) number(name string) int {
	value, _ := strconv.ParseInt(c.Parameters[name], 2, 0)
	return int(value)
}
