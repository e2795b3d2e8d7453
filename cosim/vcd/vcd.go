// Package vcd writes frames of pins as a value change dump. A cycle lasts 10 ns, so
// cycle n begins at 10n ns, and its clock edge is half way through.
package vcd

import (
	"bufio"
	"fmt"
	"io"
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

// wire is an element of a pin, or a field of one.
type wire struct {
	scope, at, bits int
	validAt         int      // the bit of the frame that gives it meaning, or -1
	last            []uint64 // empty while it is x
}

// Writer streams a dump.
type Writer struct {
	to    *bufio.Writer
	wires []wire
	cycle int64
	value []uint64
}

// NewWriter declares the wires of a dump that begins at a cycle.
func NewWriter(to io.Writer, top string, first int64, scopes ...Scope) *Writer {
	w := &Writer{to: bufio.NewWriterSize(to, 1<<16), cycle: first}
	fmt.Fprintf(w.to, "$timescale 1ns $end\n$scope module %s $end\n$var wire 1 c clk $end\n", top)
	for i, scope := range scopes {
		if scope.Name != "" {
			fmt.Fprintf(w.to, "$scope module %s $end\n", scope.Name)
		}
		for _, p := range scope.Bus {
			for element := range p.Count {
				w.declare(i, scope, &p, element)
			}
		}
		if scope.Name != "" {
			fmt.Fprintln(w.to, "$upscope $end")
		}
	}
	fmt.Fprintln(w.to, "$upscope $end\n$enddefinitions $end")
	return w
}

func (w *Writer) declare(index int, scope Scope, p *pins.Pin, element int) {
	name, at, validAt := p.Name, p.At(element), -1
	if p.Count > 1 {
		name = fmt.Sprint(p.Name, "_", element)
	}
	if scope.Masked && p.When != "" {
		validAt = scope.Bus.Find(p.When).At(0) + element
	}
	add := func(name string, bits int) {
		fmt.Fprintf(w.to, "$var wire %d w%d %s $end\n", bits, len(w.wires), name)
		w.wires = append(w.wires, wire{scope: index, at: at, bits: bits, validAt: validAt})
	}
	add(name, p.Bits)
	for _, f := range p.Fields {
		add(name+"_"+f.Name, f.Bits)
		at += f.Bits
	}
}

// Cycle adds the next cycle, with a frame for each scope.
func (w *Writer) Cycle(frames ...pins.Frame) {
	text := append(strconv.AppendInt(append(w.to.AvailableBuffer(), '#'), 10*w.cycle, 10), "\n0c\n"...)
	for i := range w.wires {
		wire := &w.wires[i]
		f := frames[wire.scope]
		w.value = w.value[:0]
		for done := 0; done < wire.bits && (wire.validAt < 0 || f.Get(wire.validAt, 1) != 0); done += 64 {
			w.value = append(w.value, f.Get(wire.at+done, min(wire.bits-done, 64)))
		}
		if slices.Equal(w.value, wire.last) { // a wire that was never given is x too
			continue
		}
		if wire.last, text = append(wire.last[:0], w.value...), append(text, 'b'); len(w.value) == 0 {
			text = append(text, 'x')
		}
		for bit := min(wire.bits, 64*len(w.value)) - 1; bit >= 0; bit-- {
			text = append(text, '0'+byte(w.value[bit>>6]>>(bit&63)&1))
		}
		text = append(strconv.AppendInt(append(text, " w"...), int64(i), 10), '\n')
	}
	_, _ = w.to.Write(append(strconv.AppendInt(append(text, '#'), 10*w.cycle+5, 10), "\n1c\n"...)) // Close reports a failure
	w.cycle++
}

// Close ends the last cycle.
func (w *Writer) Close() error {
	fmt.Fprintf(w.to, "#%d\n", 10*w.cycle)
	return w.to.Flush()
}
