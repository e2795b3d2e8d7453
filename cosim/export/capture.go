package export

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"strings"

	"github.com/BurntSushi/toml"

	"hwsim/cosim/pins"
	"hwsim/fault"
)

// HasLinks tells whether a unit has packets to capture.
func (s *Source) HasLinks() bool { return len(s.linkSides()) > 0 }

// linkSide follows the links of one direction.
type linkSide struct {
	output    bool
	head      int    // the word of a frame
	midPacket uint64 // by tap
	taps      []tap
}

func (s *Source) linkSides() (sides []linkSide) {
	links := 0
	for side, bus := range []pins.Bus{s.Inputs, s.Outputs} {
		for _, header := range bus {
			prefix, isHeader := strings.CutSuffix(header.Name, "_header")
			head, tag, data := bus.Find(header.When), bus.Find(prefix+"_tag"), bus.Find(prefix+"_data")
			if !isHeader || !isLinkHeader(&header) || head == nil || tag == nil || data == nil {
				continue
			}
			if tag.Count != header.Count || data.Count != header.Count {
				continue
			}
			found := linkSide{output: side == 1, head: head.Word}
			for port := range header.Count {
				found.taps = append(found.taps, newTap(fmt.Sprint(prefix, port), links, port, &header, tag, data))
				links++
			}
			sides = append(sides, found)
		}
	}
	return sides
}

// Capture gives the packets on a unit's links as pcapng, with an interface for each link.
func Capture(s *Source) ([]File, error) {
	sides := s.linkSides()
	rst, enable := s.Inputs.Find("rst"), s.Inputs.Find("enable")
	if len(sides) == 0 || rst == nil || enable == nil {
		return nil, fault.BadInput.Errorf("unit %s has no links, so there are no packets to capture", s.Unit)
	}
	clock := struct {
		MHz float64 `toml:"clock_mhz"`
	}{1000}
	if _, err := toml.Decode(s.Scenario, &clock); err != nil || !(clock.MHz > 0) {
		return nil, fault.BadInput.Errorf("the vector's scenario has no usable clock_mhz")
	}
	var now moment
	appendCycle := func(blocks []byte, cycle int64, in, out pins.Frame) []byte {
		now.set(cycle, clock.MHz)
		for i := range sides {
			side := &sides[i]
			if in[rst.Word] != 0 {
				side.midPacket = 0
			} else if in[enable.Word] != 0 {
				blocks = side.follow(blocks, &now, in, out)
			}
		}
		return blocks
	}
	const start = `(?s:.{0,64})hwsim` // the application's name, in the section's header
	return []File{{name: s.Name + ".pcapng", start: start, head: captureHead(sides), appendCycle: appendCycle}}, nil
}

// captureHead returns the blocks that open a section, and declare the interfaces.
func captureHead(sides []linkSide) []byte {
	const (
		sectionHeader, byteOrder, version, anyLength, applicationOption = 0x0a0d0d0a, 0x1a2b3c4d, 1, 0xffffffff, 4
		interfaceDescription, ethernet, nameOption, resolutionOption    = 1, 1, 2, 9
	)
	words := func(values ...uint32) []byte {
		body, _ := binary.Append(nil, binary.LittleEndian, values) // which has a fixed size
		return body
	}
	section := words(sectionHeader, 0, byteOrder, version, anyLength, anyLength)
	head := endBlock(appendOption(section, applicationOption, []byte("hwsim")), 0)
	for _, side := range sides {
		for _, t := range side.taps {
			block := appendOption(words(interfaceDescription, 0, ethernet, 0), nameOption, []byte(t.name))
			head = append(head, endBlock(appendOption(block, resolutionOption, []byte{9}), 0)...) // nanoseconds
		}
	}
	return head
}

// appendPadded appends some bytes, and zeros up to a multiple of four.
func appendPadded(blocks, some []byte) []byte {
	return binary.LittleEndian.AppendUint32(append(blocks, some...), 0)[:len(blocks)+(len(some)+3)&^3]
}

func appendOption(blocks []byte, code uint32, value []byte) []byte {
	return appendPadded(binary.LittleEndian.AppendUint32(blocks, code|uint32(len(value))<<16), value)
}

// endBlock ends the options of the block that begins at start, and gives its length at both ends.
func endBlock(blocks []byte, start int) []byte {
	length := len(blocks) + 8 - start
	binary.LittleEndian.PutUint32(blocks[start+4:], uint32(length))
	return binary.LittleEndian.AppendUint64(blocks, uint64(length)<<32)
}

// follow takes an enabled cycle, and appends the packets that end in it.
func (s *linkSide) follow(blocks []byte, now *moment, f, out pins.Frame) []byte {
	if s.output {
		f = out
	}
	heads := f[s.head]
	s.midPacket |= heads
	for rest := s.midPacket; rest != 0; rest &= rest - 1 {
		t, own := &s.taps[bits.TrailingZeros64(rest)], rest&-rest
		if heads&own != 0 {
			t.begin(now, f)
		}
		if t.flit(f) {
			blocks, s.midPacket = t.appendBlock(blocks, now.nanoseconds), s.midPacket&^own
		}
	}
	return blocks
}
