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

// element is one of a pin.
type element struct {
	scope   int
	validAt int // the bit of the frame that gives it meaning, or -1
	known   bool
	room    int    // bytes that are enough for writing all its wires
	wires   []wire // the whole, and then its fields
	unknown []byte // the text that makes them all x
}

type wire struct {
	at, bits  int
	last      []uint64
	name      [16]byte // what follows a value, in the first nameBytes
	nameBytes int
}

// Writer streams a dump.
type Writer struct {
	to       *bufio.Writer
	elements []element
	wires    int
	cycle    int64
	text     []byte
}

// NewWriter declares the wires of a dump that begins at a cycle.
func NewWriter(to io.Writer, top string, first int64, scopes ...Scope) *Writer {
	w := &Writer{to: bufio.NewWriterSize(to, 1<<18), cycle: first}
	fmt.Fprintf(w.to, "$timescale 1ns $end\n$scope module %s $end\n$var wire 1 c clk $end\n", top)
	for i, scope := range scopes {
		if scope.Name != "" {
			fmt.Fprintf(w.to, "$scope module %s $end\n", scope.Name)
		}
		for _, p := range scope.Bus {
			for e := range p.Count {
				w.declare(i, scope, &p, e)
			}
		}
		if scope.Name != "" {
			fmt.Fprintln(w.to, "$upscope $end")
		}
	}
	fmt.Fprintln(w.to, "$upscope $end\n$enddefinitions $end")
	return w
}

func (w *Writer) declare(index int, scope Scope, p *pins.Pin, number int) {
	name, at, e := p.Name, p.At(number), element{scope: index, validAt: -1}
	if p.Count > 1 {
		name = fmt.Sprint(p.Name, "_", number)
	}
	if scope.Masked && p.When != "" {
		e.validAt = scope.Bus.Find(p.When).At(0) + number
	}
	add := func(name string, bits int) {
		fmt.Fprintf(w.to, "$var wire %d w%d %s $end\n", bits, w.wires, name)
		added := wire{at: at, bits: bits, last: make([]uint64, (bits+63)/64)}
		added.nameBytes = copy(added.name[:], fmt.Sprintf(" w%d\n", w.wires))
		e.wires, e.unknown = append(e.wires, added), append(append(e.unknown, "bx"...), added.name[:added.nameBytes]...)
		w.wires, e.room = w.wires+1, e.room+1+bits+len(added.name)
	}
	add(name, p.Bits)
	for _, f := range p.Fields {
		add(name+"_"+f.Name, f.Bits)
		at += f.Bits
	}
	w.elements = append(w.elements, e)
}

// Cycle adds the next cycle, with a frame for each scope.
func (w *Writer) Cycle(frames ...pins.Frame) {
	text := append(strconv.AppendInt(append(w.text[:0], '#'), 10*w.cycle, 10), "\n0c\n"...)
	for i := range w.elements {
		e := &w.elements[i]
		if f := frames[e.scope]; e.validAt < 0 || f[e.validAt>>6]>>(e.validAt&63)&1 != 0 {
			text = e.appendChanges(text, f)
		} else if e.known { // a wire that was never given is x too
			text, e.known = append(text, e.unknown...), false
		}
	}
	w.text = append(strconv.AppendInt(append(text, '#'), 10*w.cycle+5, 10), "\n1c\n"...)
	_, _ = w.to.Write(w.text) // Close reports a failure
	w.cycle++
}

// appendChanges writes every wire, and takes back those that have not changed, which is
// quicker than a branch that no processor foresees. It writes in strides of fixed length,
// each over what the last wrote too much.
func (e *element) appendChanges(text []byte, f pins.Frame) []byte {
	at := len(text)
	text = slices.Grow(text, e.room)[:at+e.room]
	for i := range e.wires {
		w, start, changed := &e.wires[i], at, !e.known
		text[at] = 'b'
		at++
		for word := len(w.last) - 1; word >= 0; word-- {
			bits := min(w.bits-64*word, 64)
			value := f.Get(w.at+64*word, bits)
			if value != w.last[word] {
				changed = true
			}
			w.last[word] = value
			value <<= -bits & 63
			for done := 0; done < bits; done, value = done+8, value<<8 {
				*(*[8]byte)(text[at+done:]) = binaryDigits[value>>56]
			}
			at += bits
		}
		*(*[16]byte)(text[at:]) = w.name
		if at += w.nameBytes; !changed {
			at = start
		}
	}
	e.known = true
	return text[:at]
}

var binaryDigits = func() (table [256][8]byte) {
	for value := range table {
		for bit := range 8 {
			table[value][7-bit] = '0' + byte(value>>bit&1)
		}
	}
	return table
}()

// Close ends the last cycle.
func (w *Writer) Close() error {
	fmt.Fprintf(w.to, "#%d\n", 10*w.cycle)
	return w.to.Flush()
}
