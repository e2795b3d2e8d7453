package vcd

import (
	"encoding/binary"
	"math/bits"

	"hwsim/cosim/pins"
)

// element is one of a pin.
type element struct {
	parts   []part
	unknown []byte // the text that makes all its wires x
}

// part is up to 64 bits of a wire. A wire's highest part comes first.
type part struct {
	pins.Window
	last   uint64
	end    uint64 // the text that follows a wire's last part
	bits   uint8
	begin  uint8 // 1 if a "b" comes first
	ending uint8 // the bytes of end
}

// add gives the element a wire, and returns the bytes that are enough for writing it.
func (e *element) add(at, width int, code string) (room int) {
	begin, end := "b", " "+code+"\n"
	if width == 1 {
		begin, end = "", end[1:]
	}
	e.unknown = append(e.unknown, begin+"x"+end...)
	for low := (width - 1) &^ 63; low >= 0; low, begin = low-64, "" {
		size := min(width-low, 64)
		e.parts = append(e.parts, part{Window: pins.NewWindow(at+low, size), bits: uint8(size), begin: uint8(len(begin))})
	}
	last := &e.parts[len(e.parts)-1]
	last.end, last.ending = binary.LittleEndian.Uint64(append([]byte(end), make([]byte, 8)...)), uint8(len(end))
	return width + partBytes
}

// partBytes is the most that writing a part touches.
const partBytes = 1 + 64 + 8

func (p *pin) appendChanges(text []byte, f pins.Frame) []byte {
	valid, known := p.all, p.known
	if p.guard >= 0 {
		valid &= f[p.guard]
	}
	p.known = valid
	for rest := known &^ valid; rest != 0; rest &= rest - 1 { // a wire that was never given is x too
		text = append(text, p.elements[bits.TrailingZeros64(rest)].unknown...)
	}
	at := len(text)
	for text = text[:cap(text)]; valid != 0; valid &= valid - 1 {
		at = writeChanges(text, at, p.elements[bits.TrailingZeros64(valid)].parts, f, valid&-valid&^known)
	}
	return text[:at]
}

// writeChanges writes every wire, and takes back those that have not changed, which is
// quicker than a branch that no processor foresees. It writes in strides of fixed length,
// each over what the last wrote too much. If fresh is not zero, all count as changed.
func writeChanges(text []byte, at int, parts []part, f pins.Frame, fresh uint64) int {
	start, changed := at, fresh
	for i := range parts {
		p := &parts[i]
		value := p.Get(f)
		changed, p.last = changed|(value^p.last), value
		to := (*[partBytes]byte)(text[at:])
		to[0] = 'b'
		digits := (*[64]byte)(to[p.begin&1:])
		value <<= -p.bits & 63
		*(*[8]byte)(digits[:]) = binaryDigits[value>>56]
		if p.bits > 8 {
			*(*[8]byte)(digits[8:]) = binaryDigits[uint8(value>>48)]
			*(*[8]byte)(digits[16:]) = binaryDigits[uint8(value>>40)]
			*(*[8]byte)(digits[24:]) = binaryDigits[uint8(value>>32)]
		}
		if p.bits > 32 {
			*(*[8]byte)(digits[32:]) = binaryDigits[uint8(value>>24)]
			*(*[8]byte)(digits[40:]) = binaryDigits[uint8(value>>16)]
			*(*[8]byte)(digits[48:]) = binaryDigits[uint8(value>>8)]
			*(*[8]byte)(digits[56:]) = binaryDigits[uint8(value)]
		}
		length := min(p.begin+p.bits, 65)
		binary.LittleEndian.PutUint64(to[length:], p.end)
		if at += int(length + p.ending); p.ending != 0 {
			at -= (at - start) & int(int64(^changed&(changed-1))>>63) // if changed is zero
			start, changed = at, fresh
		}
	}
	return at
}

var binaryDigits = func() (table [256][8]byte) {
	for value := range table {
		for bit := range 8 {
			table[value][7-bit] = '0' + byte(value>>bit&1)
		}
	}
	return table
}()
