package verilator

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hwsim/cosim/pins"
)

// Port is one of a module's.
type Port struct {
	Name      string
	Direction string  // input, output or inout
	Bits      int     // of one element; 0 if that is no vector, as a real number is not
	Shape     []Range // its unpacked dimensions
	Fields    []Field // if it is made of structs, those of one, from bit 0 up
}

// Range is a dimension as it was declared.
type Range struct{ Left, Right int }

// Low returns the lowest index.
func (r Range) Low() int { return min(r.Left, r.Right) }

// Size returns the number of indices.
func (r Range) Size() int { return max(r.Left, r.Right) - r.Low() + 1 }

// Field is a member of a struct or a union.
type Field struct {
	Name      string
	Low, Bits int
	Fields    []Field // if it is made of structs itself
}

// Width returns the bits of all elements.
func (p Port) Width() int {
	width := p.Bits
	for _, dimension := range p.Shape {
		width *= dimension.Size()
	}
	return width
}

// Field finds one by a path such as "header.dest". The port holds Width()/stride structs, the lowest first.
func (p Port) Field(path string) (low, bits, stride int, ok bool) {
	for _, field := range p.Fields {
		stride = max(stride, field.Low+field.Bits)
	}
	fields := p.Fields
	for name := range strings.SplitSeq(path, ".") {
		i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name })
		if i < 0 {
			return 0, 0, 0, false
		}
		low += fields[i].Low
		bits, fields = fields[i].Bits, fields[i].Fields
	}
	return low, bits, stride, true
}

var portMacro = regexp.MustCompile(`VL_(IN|OUT|INOUT)(?:8|16|64|W)?\(&(\w+),(-?\d{1,9}),(-?\d{1,9})`)

// parsePorts reads the class of a Verilated design. It passes over arrays.
func parsePorts(header []byte) (ports []Port) {
	for _, m := range portMacro.FindAllStringSubmatch(string(header), -1) {
		left, _ := strconv.Atoi(m[3]) // the pattern lets no other through
		right, _ := strconv.Atoi(m[4])
		ports = append(ports, Port{Name: m[2], Direction: directions[strings.ToLower(m[1])], Bits: Range{left, right}.Size()})
	}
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
		found[p.Name] = port{p.Direction, p.Bits}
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
