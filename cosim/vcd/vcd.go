// Package vcd gives frames of pins as a value change dump. A cycle lasts 10 ns, so
// cycle n begins at 10n ns, and its clock edge is half way through.
package vcd

import (
	"fmt"
	"slices"
	"strconv"

	"hwsim/cosim/pins"
)

// Scope is a group of pins. One without a name lies in the top module itself.
type Scope struct {
	Name   string
	Bus    pins.Bus
	Masked bool // what means nothing is x
}

// Dump makes the text of consecutive cycles.
type Dump struct {
	groups []*group
	wires  int
	room   int // bytes that are enough for any cycle
	cycle  int64
}

// New returns a dump that begins at a cycle, and the text that declares its wires.
func New(top string, first int64, scopes ...Scope) (d *Dump, head []byte) {
	d = &Dump{cycle: first, room: slack}
	head = fmt.Appendf(nil, "$timescale 1ns $end\n$scope module %s $end\n$var wire 1 c clk $end\n", top)
	for i, scope := range scopes {
		if scope.Name != "" {
			head = fmt.Appendf(head, "$scope module %s $end\n", scope.Name)
		}
		for _, p := range scope.Bus {
			guard := -1
			if scope.Masked && p.When != "" {
				guard = scope.Bus.Find(p.When).Word
			}
			for element := range p.Count {
				head = d.declare(head, d.bundle(i, guard, element), &p, element)
			}
		}
		if scope.Name != "" {
			head = append(head, "$upscope $end\n"...)
		}
	}
	return d, fmt.Appendf(head, "$upscope $end\n$enddefinitions $end\n#%d\n", 10*first)
}

// bundle returns that of an element.
func (d *Dump) bundle(scope, guard, element int) *bundle {
	i := slices.IndexFunc(d.groups, func(g *group) bool { return g.scope == scope && g.guard == guard })
	if i < 0 {
		i = len(d.groups)
		d.groups = append(d.groups, &group{scope: scope, guard: guard})
	}
	if guard < 0 {
		element = 0
	}
	return &d.groups[i].bundles[element]
}

// declare adds an element's wires: the whole, and each of its fields.
func (d *Dump) declare(head []byte, b *bundle, p *pins.Pin, element int) []byte {
	name, at, code := p.Name, p.At(element), ""
	if p.Count > 1 {
		name = fmt.Sprint(p.Name, "_", element)
	}
	for i, f := range slices.Concat([]pins.Field{{Bits: p.Bits}}, p.Fields) {
		if i == 0 || f.Bits < p.Bits { // a lone field is another name for the whole
			code, d.wires = codeOf(d.wires), d.wires+1
			b.add(at, f.Bits, code)
			d.room += f.Bits + len("b \n") + len(code)
		}
		if i > 0 {
			f.Name, at = "_"+f.Name, at+f.Bits
		}
		head = fmt.Appendf(head, "$var wire %d %s %s%s $end\n", f.Bits, code, name, f.Name)
	}
	return head
}

// codeOf returns the shortest identifier that is left for a wire.
func codeOf(wire int) (code string) {
	// The clock has the letter c.
	const letters = "!%&'()*+,-./:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_abdefghijklmnopqrstuvwxyz{|}~0123456789"
	for ; wire >= 0; wire = wire/len(letters) - 1 {
		code += letters[wire%len(letters):][:1]
	}
	return code
}

// Append appends the next cycle, given a frame for each scope.
func (d *Dump) Append(text []byte, frames ...pins.Frame) []byte {
	text = append(slices.Grow(text, d.room), "0c\n"...)
	at := len(text)
	for _, g := range d.groups {
		at = g.writeChanges(at, text[:cap(text)], frames[g.scope])
	}
	text = append(strconv.AppendInt(append(text[:at], '#'), 10*d.cycle+5, 10), "\n1c\n#"...)
	d.cycle++
	return append(strconv.AppendInt(text, 10*d.cycle, 10), '\n')
}
