package verilator

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hwsim/cosim/pins"
)

// Port is one of a top module's.
type Port struct {
	Name      string
	Direction string // input, output or inout; "" for an unpacked array, if Verilator does not tell
	Bits      int    // of one element
	Shape     []int  // the sizes of its unpacked dimensions
}

// Width returns the bits of all elements.
func (p Port) Width() int {
	width := p.Bits
	for _, size := range p.Shape {
		width *= size
	}
	return width
}

// Ports returns those of a program's top module, in the order of their names. It compiles nothing.
func (t *Target) Ports(ctx context.Context, p *Program) ([]Port, error) {
	header, err := t.cache.Read(ctx, "ports-"+t.key(p), func(work string) ([]byte, error) {
		code, err := t.verilate(ctx, work, p)
		return code["Vdesign.h"], err
	})
	return parsePorts(header), err
}

var (
	portMacro = regexp.MustCompile(`VL_(IN|OUT|INOUT)(?:8|16|64|W)?\(\(?&(\w+)\)?([][\d]*),(-?\d{1,9}),(-?\d{1,9})`)
	portArray = regexp.MustCompile(`VlUnpacked<.*/\*(-?\d{1,9}):(-?\d{1,9})\*/(.*) &(\w+);`)
	digits    = regexp.MustCompile(`\d+`)
	mangled   = regexp.MustCompile(`^__SYM__|__0[[:xdigit:]]{2}`)
)

// parsePorts reads the class of a Verilated design.
func parsePorts(header []byte) (ports []Port) {
	number := func(text string) int { n, _ := strconv.Atoi(text); return n }
	add := func(name, direction, high, low string, sizes []string) {
		p := Port{Direction: direction, Bits: max(number(high)-number(low), number(low)-number(high)) + 1}
		p.Name = mangled.ReplaceAllStringFunc(name, func(code string) string {
			if character, err := strconv.ParseUint(code[2:], 16, 8); err == nil {
				return string(rune(character))
			}
			return ""
		})
		for _, size := range sizes {
			p.Shape = append(p.Shape, number(size))
		}
		ports = append(ports, p)
	}
	directions := map[string]string{"IN": "input", "OUT": "output", "INOUT": "inout"}
	for _, m := range portMacro.FindAllStringSubmatch(string(header), -1) {
		add(m[2], directions[m[1]], m[4], m[5], digits.FindAllString(m[3], -1))
	}
	for _, m := range portArray.FindAllStringSubmatch(string(header), -1) {
		sizes := digits.FindAllString(m[3], -1)
		slices.Reverse(sizes)
		add(m[4], "", m[1], m[2], sizes)
	}
	slices.SortFunc(ports, func(a, b Port) int { return strings.Compare(a.Name, b.Name) })
	return ports
}

// CheckPorts makes sure that no pin is missing or cut, and that no input floats.
func CheckPorts(spec *pins.Spec, ports []Port) error {
	type port struct {
		direction string
		bits      int
	}
	found := map[string]port{}
	for _, p := range ports {
		if p.Shape == nil {
			found[p.Name] = port{p.Direction, p.Bits}
		}
	}
	wanted := map[string]port{"clk_i": {"input", 1}}
	for _, p := range spec.Inputs {
		wanted[p.Name+"_i"] = port{"input", p.Width()}
	}
	for _, p := range spec.Outputs {
		wanted[p.Name+"_o"] = port{"output", p.Width()}
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if has, ok := found[name]; !ok {
			return fmt.Errorf("it has no port %s; its ports are %s", name, strings.Join(slices.Sorted(maps.Keys(found)), ", "))
		} else if want := wanted[name]; has != want {
			const text = "port %s is an %s of %d bits, want an %s of %d"
			return fmt.Errorf(text, name, has.direction, has.bits, want.direction, want.bits)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if _, ok := wanted[name]; !ok && found[name].direction == "input" {
			return fmt.Errorf("nothing drives its input %s", name)
		}
	}
	return nil
}
