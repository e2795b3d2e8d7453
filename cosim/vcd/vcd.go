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
	pins  []pin
	wires int
	room  int // bytes that are enough for any cycle
	cycle int64
}

// pin is up to 64 elements of one.
type pin struct {
	scope    int
	guard    int    // the word of the frame whose bits give the elements meaning, or -1
	all      uint64 // a bit for each element
	known    uint64 // those that are not x
	elements []element
}

// New returns a dump that begins at a cycle, and the text that declares its wires.
func New(top string, first int64, scopes ...Scope) (d *Dump, head []byte) {
	d = &Dump{cycle: first, room: 64}
	head = fmt.Appendf(nil, "$timescale 1ns $end\n$scope module %s $end\n$var wire 1 c clk $end\n", top)
	for i, scope := range scopes {
		if scope.Name != "" {
			head = fmt.Appendf(head, "$scope module %s $end\n", scope.Name)
		}
		for _, p := range scope.Bus {
			guard, elements := -1, make([]element, p.Count)
			if scope.Masked && p.When != "" {
				guard = scope.Bus.Find(p.When).Word
			}
			for number := range elements {
				head = d.declare(head, &elements[number], &p, number)
			}
			for some := range slices.Chunk(elements, 64) {
				d.pins = append(d.pins, pin{scope: i, guard: guard, all: 1<<len(some) - 1, elements: some})
			}
		}
		if scope.Name != "" {
			head = append(head, "$upscope $end\n"...)
		}
	}
	return d, fmt.Appendf(head, "$upscope $end\n$enddefinitions $end\n#%d\n", 10*first)
}

// declare adds an element's wires: the whole, and each of its fields.
func (d *Dump) declare(head []byte, e *element, p *pins.Pin, number int) []byte {
	name, at, code := p.Name, p.At(number), ""
	if p.Count > 1 {
		name = fmt.Sprint(p.Name, "_", number)
	}
	for i, f := range slices.Concat([]pins.Field{{Bits: p.Bits}}, p.Fields) {
		if i == 0 || f.Bits < p.Bits { // a lone field is another name for the whole
			code, d.wires = codeOf(d.wires), d.wires+1
			d.room += e.add(at, f.Bits, code)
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
	const letters = "!%&'()*+,-./:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_abdefghijklmnopqrstuvwxyz{|}~0123456789" // c is the clock
	for ; wire >= 0; wire = wire/len(letters) - 1 {
		code += letters[wire%len(letters):][:1]
	}
	return code
}

// Append appends the next cycle, given a frame for each scope.
func (d *Dump) Append(text []byte, frames ...pins.Frame) []byte {
	text = append(slices.Grow(text, d.room), "0c\n"...)
	for i := range d.pins {
		p := &d.pins[i]
		text = p.appendChanges(text, frames[p.scope])
	}
	text = append(strconv.AppendInt(append(text, '#'), 10*d.cycle+5, 10), "\n1c\n#"...)
	d.cycle++
	return append(strconv.AppendInt(text, 10*d.cycle, 10), '\n')
}
