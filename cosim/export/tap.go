package export

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"

	"hwsim/cosim/pins"
)

// etherType is the one that IEEE 802 sets aside for local experiments.
const etherType = 0x88b5

// An enhanced packet block has framing, the packet's header, its flits, and a comment.
const (
	framingBytes = 28
	headerBytes  = 34
)

// headerFields are those that have a place in a captured packet.
var headerFields = []string{"", "lane", "kind", "mark", "length", "via", "budget", "destination", "source"}

// tap turns the packets of one link into blocks. The library's writer would take most of an export's time.
type tap struct {
	name      string
	link      uint32
	fields    []field
	tag       pins.Window
	data      []pins.Window
	flitBytes int

	block, comment []byte // of the packet so far
	left           uint64 // flits
}

// field is one of a header.
type field struct {
	pins.Window
	place      int // in headerFields
	label      []stride
	labelBytes int
}

// stride is a piece of text that is copied whole, whatever its length: that is quicker than a call.
type stride [16]byte

func newTap(name string, link, port int, header, tag, data *pins.Pin) tap {
	t := tap{
		name: name, link: uint32(link), tag: pins.NewWindow(tag.At(port), min(tag.Bits, 64)),
		data: pins.Windows(data.At(port), data.Bits), flitBytes: (data.Bits + 7) / 8, block: make([]byte, framingBytes+headerBytes),
	}
	at, room := header.At(port), 4*len(stride{})
	for _, f := range header.Fields {
		label := []byte(" " + f.Name + "=")
		added := field{Window: pins.NewWindow(at, f.Bits), place: max(slices.Index(headerFields, f.Name), 0), labelBytes: len(label)}
		for piece := range slices.Chunk(label, len(stride{})) {
			added.label = append(added.label, stride(append(piece, make([]byte, len(stride{}))...)))
		}
		t.fields, at, room = append(t.fields, added), at+f.Bits, room+len(label)+20
	}
	t.comment = make([]byte, room)
	return t
}

// moment is a cycle, as captures give it.
type moment struct {
	nanoseconds uint64
	text        [32]byte
	textBytes   int
}

func (m *moment) set(cycle int64, megahertz float64) {
	m.nanoseconds = uint64(float64(cycle) * 1000 / megahertz)
	m.textBytes = len(strconv.AppendInt(append(m.text[:0], "cycle="...), cycle, 10))
}

// begin lays out a packet's header behind one of Ethernet.
func (t *tap) begin(now *moment, f pins.Frame) {
	var values [16]uint64
	t.describe(now, f, &values)
	lane, kind, mark, length, via, budget, destination, source := values[1], values[2], values[3], values[4], values[5], values[6], values[7], values[8]

	const local = 0x0200 << 48 // begins an address
	t.block, t.left = t.block[:framingBytes+headerBytes], max(length, 1)
	p, big := t.block[framingBytes:framingBytes+headerBytes], binary.BigEndian
	big.PutUint64(p, local|destination<<32>>16)
	big.PutUint64(p[6:], local|source<<32>>16|etherType)
	p[14], p[15], p[16] = byte(lane), byte(kind), byte(mark)
	big.PutUint64(p[18:], length<<48|via<<48>>16|budget<<32>>32)
	big.PutUint64(p[26:], t.tag.Get(f))
}

// describe writes the comment, and puts the fields in their places.
func (t *tap) describe(now *moment, f pins.Frame, values *[16]uint64) {
	text, at := t.comment[:cap(t.comment)], now.textBytes
	*(*[32]byte)(text) = now.text
	for i := range t.fields {
		field := &t.fields[i]
		for j := range field.label {
			*(*stride)(text[at+j*len(stride{}):]) = field.label[j]
		}
		value := field.Get(f)
		if values[field.place&15], at = value, at+field.labelBytes; value < 100 {
			binary.LittleEndian.PutUint16(text[at:], smallNumbers[value])
			at += 1 + int((value+118)>>7) // 2 from 10 on
		} else {
			at = len(strconv.AppendUint(text[:at], value, 10))
		}
	}
	text = append(text[:at], " tag=0x"...)
	tag := t.tag.Get(f)
	for shift := (bits.Len64(tag|1) - 1) &^ 3; shift >= 0; shift -= 4 {
		text = append(text, "0123456789abcdef"[tag>>(shift&63)&15])
	}
	t.comment = text
}

var smallNumbers = func() (table [100]uint16) {
	for n := range table {
		table[n] = binary.LittleEndian.Uint16([]byte(strconv.Itoa(n) + " "))
	}
	return table
}()

// flit takes one, and tells whether it ends its packet.
func (t *tap) flit(f pins.Frame) bool {
	block := t.block
	for i := range t.data {
		block = binary.LittleEndian.AppendUint64(block, t.data[i].Get(f))
	}
	t.block, t.left = block[:len(t.block)+t.flitBytes], t.left-1
	return t.left == 0
}

// appendBlock appends the packet that has ended.
func (t *tap) appendBlock(blocks []byte, nanoseconds uint64) []byte {
	const enhancedPacket, commentOption, ending = 6, 1, 12
	padded := func(bytes int) int { return (bytes + 3) &^ 3 }
	start, packet, little := len(blocks), uint64(len(t.block)-framingBytes), binary.LittleEndian
	length := uint64(padded(len(t.block)) + padded(len(t.comment)) + ending)

	blocks = little.AppendUint32(append(blocks, t.block...), 0)[:start+padded(len(t.block))]
	framing := blocks[start : start+framingBytes]
	little.PutUint64(framing, enhancedPacket|length<<32)
	little.PutUint32(framing[8:], t.link)
	little.PutUint64(framing[12:], bits.RotateLeft64(nanoseconds, 32)) // the high half comes first
	little.PutUint64(framing[20:], packet|packet<<32)

	blocks = append(little.AppendUint32(blocks, commentOption|uint32(len(t.comment))<<16), t.comment...)
	blocks = little.AppendUint32(blocks, 0)[:start+int(length)-8]
	return little.AppendUint64(blocks, length<<32) // the options end
}
