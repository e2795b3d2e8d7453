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

// The fields of a link's header, from bit 0 up.
const (
	lane = iota
	length
	budget
	destination
	source
	via
	kind
	mark
	fieldCount
)

var fieldNames = [fieldCount]string{"lane", "length", "budget", "destination", "source", "via", "kind", "mark"}

func isLinkHeader(p *pins.Pin) bool {
	named := func(f pins.Field, name string) bool { return f.Name == name }
	return p.Bits <= 64 && slices.EqualFunc(p.Fields, fieldNames[:], named)
}

// tap turns the packets of one link into blocks. A library's writer would take most of an export's time.
type tap struct {
	name        string
	link        uint32
	header, tag pins.Window
	data        []pins.Window
	flitBytes   int
	fields      [fieldCount]field

	block        []byte // of the packet so far, without its comment
	left         uint64 // flits
	comment      [256 + 32]byte
	commentBytes int
}

// field is one of a header. Its label is copied whole, which is quicker than a call.
type field struct {
	label            [16]byte
	ones             uint64
	bits, labelBytes uint8
}

func newTap(name string, link, port int, header, tag, data *pins.Pin) tap {
	t := tap{
		name: name, link: uint32(link), header: header.Windows(port)[0], tag: tag.Windows(port)[0],
		data: data.Windows(port), flitBytes: (data.Bits + 7) / 8, block: make([]byte, framingBytes+headerBytes),
	}
	const local = 2 // begins an address
	ethernet := t.block[framingBytes:]
	ethernet[0], ethernet[6] = local, local
	binary.BigEndian.PutUint16(ethernet[12:], etherType)
	for i, f := range header.Fields {
		to := &t.fields[i]
		to.ones, to.bits, to.labelBytes = 1<<f.Bits-1, uint8(f.Bits), uint8(copy(to.label[:], " "+f.Name+"="))
	}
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

// begin lays out a packet's header behind one of Ethernet, and writes its comment.
func (t *tap) begin(now *moment, f pins.Frame) {
	var h [fieldCount]uint64
	header, tag := t.header.Get(f), t.tag.Get(f)
	at := uint8(now.textBytes) // in the comment; as a byte, it needs no check of bounds
	*(*[32]byte)(t.comment[:]) = now.text
	for i := range t.fields {
		field := &t.fields[i]
		value := header & field.ones
		h[i], header = value, header>>(field.bits&63)
		*(*[16]byte)(t.comment[at:]) = field.label
		at += field.labelBytes
		if value < 100 {
			binary.LittleEndian.PutUint16(t.comment[at:], smallNumbers[value])
			at += 1 + uint8(value+128-10)>>7 // one digit or, from 10 on, two, without a branch
		} else {
			at = uint8(len(strconv.AppendUint(t.comment[:at], value, 10)))
		}
	}
	text := append(t.comment[:at], " tag=0x"...)
	for shift := (bits.Len64(tag|1) - 1) &^ 3; shift >= 0; shift -= 4 {
		text = append(text, "0123456789abcdef"[tag>>(shift&63)&15])
	}
	t.commentBytes, t.block, t.left = len(text), t.block[:framingBytes+headerBytes], max(h[length], 1)

	p, big := t.block[framingBytes:framingBytes+headerBytes], binary.BigEndian
	big.PutUint32(p[2:], uint32(h[destination]))
	big.PutUint32(p[8:], uint32(h[source]))
	p[14], p[15], p[16] = byte(h[lane]), byte(h[kind]), byte(h[mark])
	big.PutUint16(p[18:], uint16(h[length]))
	big.PutUint16(p[20:], uint16(h[via]))
	big.PutUint32(p[22:], uint32(h[budget]))
	big.PutUint64(p[26:], tag)
}

// smallNumbers holds the first two characters of each number below 100, as the comment spells it.
var smallNumbers = func() (table [100]uint16) {
	for n := range table {
		table[n] = binary.LittleEndian.Uint16([]byte(strconv.Itoa(n) + " "))
	}
	return table
}()

// flit takes the next flit, and tells whether it ends its packet.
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
	const enhancedPacket, commentOption = 6, 1
	start, packet, little := len(blocks), uint64(len(t.block)-framingBytes), binary.LittleEndian
	blocks = appendPadded(blocks, t.block)
	framing := blocks[start : start+framingBytes]
	little.PutUint32(framing, enhancedPacket)
	little.PutUint32(framing[8:], t.link)
	little.PutUint64(framing[12:], bits.RotateLeft64(nanoseconds, 32)) // the high half comes first
	little.PutUint64(framing[20:], packet|packet<<32)
	return endBlock(appendOption(blocks, commentOption, t.comment[:t.commentBytes]), start)
}
