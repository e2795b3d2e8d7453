package export

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	"github.com/gopacket/gopacket"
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

	packet  []byte
	comment []byte
	left    uint64 // flits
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
				taps = append(taps, t)
			}
		}
	}
	return taps
}

// Capture gives the packets on a unit's links as pcapng, with an interface for each link.
func Capture(ctx context.Context, s *Source) ([]File, error) {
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
	return []File{{s.Name + ".pcapng", func(to io.Writer) error {
		w, err := newCapture(to, taps)
		if err != nil {
			return err
		}
		err = s.each(ctx, func(cycle int64, in, out pins.Frame) error {
			for i := range taps {
				t := &taps[i]
				if in[rst.Word] != 0 {
					t.left = 0
				} else if in[enable.Word] != 0 && t.follow(cycle, in, out) {
					when := time.Unix(0, int64(float64(cycle)*1000/clock.MHz))
					info := gopacket.CaptureInfo{Timestamp: when, InterfaceIndex: i, CaptureLength: len(t.packet), Length: len(t.packet)}
					if err := w.WritePacketWithOptions(info, t.packet, pcapgo.NgPacketOptions{Comments: []string{string(t.comment)}}); err != nil {
						return err
					}
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		return w.Flush()
	}}}, nil
}

func newCapture(to io.Writer, taps []tap) (w *pcapgo.NgWriter, err error) {
	for i := 0; i < len(taps) && err == nil; i++ {
		link := pcapgo.NgInterface{Name: taps[i].name, LinkType: layers.LinkTypeEthernet, TimestampResolution: 9}
		if i == 0 {
			w, err = pcapgo.NewNgWriterInterface(to, link, pcapgo.NgWriterOptions{SectionInfo: pcapgo.NgSectionInfo{Application: "hwsim"}})
		} else {
			_, err = w.AddInterface(link)
		}
	}
	return w, err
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
	for done := 0; done < t.data.Bits; done += 8 {
		t.packet = append(t.packet, byte(f.Get(t.data.At(t.port)+done, min(t.data.Bits-done, 8))))
	}
	t.left--
	return t.left == 0
}

// begin lays out a packet's header behind one of Ethernet.
func (t *tap) begin(cycle int64, f pins.Frame) {
	values, tag, big := t.header.FieldValues(f, t.port), f.Get(t.tag.At(t.port), min(t.tag.Bits, 64)), binary.BigEndian
	field := func(name string) uint64 {
		for i := range values {
			if t.header.Fields[i].Name == name {
				return values[i]
			}
		}
		return 0
	}
	p := big.AppendUint32(append(t.packet[:0], 2, 0), uint32(field("destination")))
	p = big.AppendUint16(big.AppendUint32(append(p, 2, 0), uint32(field("source"))), etherType)
	p = append(p, byte(field("lane")), byte(field("kind")), byte(field("mark")), 0)
	p = big.AppendUint16(big.AppendUint16(p, uint16(field("length"))), uint16(field("via")))
	t.packet, t.left = big.AppendUint64(big.AppendUint32(p, uint32(field("budget"))), tag), max(field("length"), 1)

	text := strconv.AppendInt(append(t.comment[:0], "cycle="...), cycle, 10)
	for i, value := range values {
		text = strconv.AppendUint(append(append(append(text, ' '), t.header.Fields[i].Name...), '='), value, 10)
	}
	t.comment = strconv.AppendUint(append(text, " tag=0x"...), tag, 16)
}
