package vcd

import (
	"encoding/binary"
	"math/bits"

	"hwsim/cosim/pins"
)

// Every wire is written in every cycle, and the write is undone if the wire has not changed. That is quicker than
// a branch that the processor cannot predict. Writes have a fixed length, and the next one covers any excess.

// bundle holds the wires that mean something in the same cycles.
type bundle struct {
	narrow  []part   // wires of up to narrowBits
	wide    [][]part // the others, each with its highest part first
	unknown []byte   // the text that makes them all x
}

const narrowBits = 8

// part is up to 64 bits of a wire.
type part struct {
	pins.Window
	last      uint64 // its value when it was last written
	end       uint64 // the text that follows the wire's digits
	bits      uint8
	first     uint8 // where the digits begin: a lone bit needs no "b"
	digitsEnd uint8
	scale     uint8 // of a narrow wire: brings its first digit to the top of a byte
	length    uint8 // of the "b", these digits and the end
}

// slack is the room that a write of fixed length may need past a wire's digits.
const slack = 128

func (b *bundle) add(at, width int, code string) {
	begin, end := "b", " "+code+"\n"
	if width == 1 {
		begin, end = "", end[1:]
	}
	b.unknown = append(b.unknown, begin+"x"+end...)
	var parts []part
	for low := (width - 1) &^ 63; low >= 0; low -= 64 {
		size := min(width-low, 64)
		parts = append(parts, part{
			Window:    pins.NewWindow(at+low, size),
			end:       binary.LittleEndian.Uint64(append([]byte(end), make([]byte, 8)...)),
			bits:      uint8(size),
			first:     uint8(len(begin)),
			digitsEnd: uint8(len(begin) + size),
			scale:     1 << (-size & 7),
			length:    uint8(len(begin) + size + len(end)),
		})
	}
	if width <= narrowBits {
		b.narrow = append(b.narrow, parts...)
	} else {
		b.wide = append(b.wide, parts)
	}
}

// writeNarrow writes the changes at a place in the text, and returns their end. If fresh is 1, all have changed.
// Inlined, its loop would lose registers to its caller.
//
//go:noinline
func writeNarrow(fresh uint64, at int, text []byte, f pins.Frame, parts []part) int {
	for i := range parts {
		p := &parts[i]
		value := p.Get(f)
		to := (*[32]byte)(text[at : at+32])
		at += int(p.length) & (-int(value^p.last|fresh) >> 63) // or 0, if it has not changed
		to[0], p.last = 'b', value
		*(*[8]byte)(to[p.first&1:]) = binaryDigits[uint8(value)*p.scale]
		binary.LittleEndian.PutUint64(to[p.digitsEnd&15:], p.end)
	}
	return at
}

// writeWide does the same for one of the other wires.
func writeWide(fresh uint64, start int, text []byte, f pins.Frame, parts []part) int {
	at, changed := start+1, fresh
	text[start] = 'b'
	for i := range parts {
		p := &parts[i]
		value := p.Get(f)
		changed, p.last = changed|(value^p.last), value
		to := (*[64]byte)(text[at : at+64])
		value <<= -p.bits & 63
		spell(to[:32], uint32(value>>32))
		if p.bits > 32 {
			spell(to[32:], uint32(value))
		}
		at += int(p.bits)
	}
	p := &parts[0]
	binary.LittleEndian.PutUint64(text[at:at+8], p.end)
	if changed == 0 {
		return start
	}
	return at + int(p.length-p.bits) - 1
}

func spell(to []byte, value uint32) {
	digits := (*[32]byte)(to)
	*(*[8]byte)(digits[:]), *(*[8]byte)(digits[8:]) = binaryDigits[value>>24], binaryDigits[uint8(value>>16)]
	*(*[8]byte)(digits[16:]), *(*[8]byte)(digits[24:]) = binaryDigits[uint8(value>>8)], binaryDigits[uint8(value)]
}

var binaryDigits = func() (table [256][8]byte) {
	for value := range table {
		for bit := range 8 {
			table[value][7-bit] = '0' + byte(value>>bit&1)
		}
	}
	return table
}()

// group holds the bundles that one pin guards: each means something only while its bit of that pin is high.
type group struct {
	scope   int
	guard   int    // that pin's word in the frame, or -1 if there is one bundle, which always has meaning
	known   uint64 // the bundles that are not x
	bundles [64]bundle
}

// writeChanges writes a cycle's changes at a place in the text, and returns their end.
func (g *group) writeChanges(at int, text []byte, f pins.Frame) int {
	valid, known := uint64(1), g.known
	if g.guard >= 0 {
		valid = f[g.guard]
	}
	g.known = valid
	for rest := known &^ valid; rest != 0; rest &= rest - 1 { // a wire that was never given is x too
		at += copy(text[at:], g.bundles[bits.TrailingZeros64(rest)&63].unknown)
	}
	for ; valid != 0; valid &= valid - 1 {
		element := bits.TrailingZeros64(valid) & 63
		b, fresh := &g.bundles[element], ^known>>element&1
		if len(b.narrow) > 0 {
			at = writeNarrow(fresh, at, text, f, b.narrow)
		}
		for _, parts := range b.wide {
			at = writeWide(fresh, at, text, f, parts)
		}
	}
	return at
}
