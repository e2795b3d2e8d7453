package export

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"

	"hwsim/cosim/pins"
	"hwsim/internal/fault"
)

// etherType is the one that IEEE 802 sets aside for local experiments.
const etherType = 0x88b5

// tap follows one link.
type tap struct {
	name                    string
	output                  bool
	port                    int
	head, header, tag, data *pins.Pin

	lane, kind, mark, length, via, budget, destination, source field

	packet  []byte
	comment []byte
	left    uint64 // flits
}

// field is one of a tap's header. One that the header lacks has no bits.
type field struct{ at, bits int }

func (d field) in(f pins.Frame) uint64 {
	if d.bits == 0 {
		return 0
	}
	return f.Get(d.at, d.bits)
}

func (t *tap) findFields() {
	fields, at := map[string]field{}, t.header.At(t.port)
	for _, f := range t.header.Fields {
		fields[f.Name], at = field{at, f.Bits}, at+f.Bits
	}
	t.lane, t.kind, t.mark, t.length = fields["lane"], fields["kind"], fields["mark"], fields["length"]
	t.via, t.budget, t.destination, t.source = fields["via"], fields["budget"], fields["destination"], fields["source"]
}

// HasLinks tells whether a unit has packets to capture.
func (s *Source) HasLinks() bool { return len(s.taps()) > 0 }

func (s *Source) taps() (taps []tap) {
	for side, bus := range []pins.Bus{s.Inputs, s.Outputs} {
		for i := range bus {
			prefix, isHeader := strings.CutSuffix(bus[i].Name, "_header")
			t := tap{output: side == 1, header: &bus[i], head: bus.Find(bus[i].When), tag: bus.Find(prefix + "_tag"), data: bus.Find(prefix + "_data")}
			if !isHeader || t.head == nil || t.tag == nil || t.data == nil || t.tag.Count != t.header.Count || t.data.Count != t.header.Count {
				continue
			}
			for t.port = range t.header.Count {
				t.name = fmt.Sprint(prefix, t.port)
				t.findFields()
				taps = append(taps, t)
			}
		}
	}
	return taps
}

// Capture gives the packets on a unit's links as pcapng, with an interface for each link.
func Capture(s *Source) ([]File, error) {
	taps := s.taps()
	rst, enable := s.Inputs.Find("rst"), s.Inputs.Find("enable")
	if len(taps) == 0 || rst == nil || enable == nil {
		return nil, fault.BadInput.Errorf("unit %s has no links, so there are no packets to capture", s.Unit)
	}
	clock := struct {
		MHz float64 `toml:"clock_mhz"`
	}{1000}
	if _, err := toml.Decode(s.Scenario, &clock); err != nil || !(clock.MHz > 0) {
		return nil, fault.BadInput.Errorf("the vector's scenario has no usable clock_mhz")
	}
	return []File{{Name: s.Name + ".pcapng", Follow: func(to io.Writer, cycles Cycles) error {
		head, err := captureHead(taps)
		if err != nil {
			return err
		}
		return writeText(to, head, cycles, func(blocks []byte, cycle int64, in, out pins.Frame) []byte {
			for i := range taps {
				if t := &taps[i]; in[rst.Word] != 0 {
					t.left = 0
				} else if in[enable.Word] != 0 && t.follow(cycle, in, out) {
					blocks = t.appendBlock(blocks, i, uint64(float64(cycle)*1000/clock.MHz))
				}
			}
			return blocks
		})
	}}}, nil
}

// captureHead returns the blocks that declare the interfaces.
func captureHead(taps []tap) (head []byte, err error) {
	var to bytes.Buffer
	var w *pcapgo.NgWriter
	for i := 0; i < len(taps) && err == nil; i++ {
		link := pcapgo.NgInterface{Name: taps[i].name, LinkType: layers.LinkTypeEthernet, TimestampResolution: 9}
		if i == 0 {
			w, err = pcapgo.NewNgWriterInterface(&to, link, pcapgo.NgWriterOptions{SectionInfo: pcapgo.NgSectionInfo{Application: "hwsim"}})
		} else {
			_, err = w.AddInterface(link)
		}
	}
	if err == nil {
		err = w.Flush()
	}
	return to.Bytes(), err
}

// appendBlock appends the packet as an enhanced packet block. The library's writer would take most of an export's time.
func (t *tap) appendBlock(blocks []byte, link int, nanoseconds uint64) []byte {
	const enhancedPacket, commentOption, framing = 6, 1, 40
	packet, comment, little := len(t.packet), len(t.comment), binary.LittleEndian
	length := uint32(framing + (packet+3)&^3 + (comment+3)&^3)
	for _, word := range [...]uint32{enhancedPacket, length, uint32(link), uint32(nanoseconds >> 32), uint32(nanoseconds), uint32(packet), uint32(packet)} {
		blocks = little.AppendUint32(blocks, word)
	}
	blocks = appendPadded(blocks, t.packet)
	blocks = appendPadded(little.AppendUint32(blocks, commentOption|uint32(comment)<<16), t.comment)
	return little.AppendUint32(little.AppendUint32(blocks, 0), length) // the options end
}

// appendPadded appends some bytes, and zeros up to a multiple of four.
func appendPadded(blocks, some []byte) []byte {
	return append(append(blocks, some...), 0, 0, 0)[:len(blocks)+(len(some)+3)&^3]
}

// follow takes an enabled cycle, and tells whether a packet has ended in it.
func (t *tap) follow(cycle int64, f, out pins.Frame) bool {
	if t.output {
		f = out
	}
	if f.Get(t.head.At(0)+t.port, 1) != 0 {
		t.begin(cycle, f)
	} else if t.left == 0 {
		return false
	}
	for at, left := t.data.At(t.port), t.data.Bits; left > 0; at, left = at+64, left-64 {
		t.packet = binary.LittleEndian.AppendUint64(t.packet, f.Get(at, min(left, 64)))[:len(t.packet)+(min(left, 64)+7)/8]
	}
	t.left--
	return t.left == 0
}

// begin lays out a packet's header behind one of Ethernet.
func (t *tap) begin(cycle int64, f pins.Frame) {
	tag, big := f.Get(t.tag.At(t.port), min(t.tag.Bits, 64)), binary.BigEndian
	p := big.AppendUint32(append(t.packet[:0], 2, 0), uint32(t.destination.in(f)))
	p = big.AppendUint16(big.AppendUint32(append(p, 2, 0), uint32(t.source.in(f))), etherType)
	p = append(p, byte(t.lane.in(f)), byte(t.kind.in(f)), byte(t.mark.in(f)), 0)
	p = big.AppendUint16(big.AppendUint16(p, uint16(t.length.in(f))), uint16(t.via.in(f)))
	t.packet, t.left = big.AppendUint64(big.AppendUint32(p, uint32(t.budget.in(f))), tag), max(t.length.in(f), 1)

	text := strconv.AppendInt(append(t.comment[:0], "cycle="...), cycle, 10)
	text = t.header.AppendFields(append(text, ' '), f, t.port)
	t.comment = strconv.AppendUint(append(text, " tag=0x"...), tag, 16)
}
