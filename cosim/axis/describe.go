package axis

import (
	"bytes"
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
)

// likeness says how far transfers follow a packet.
type likeness struct {
	packet        *packet
	count, offset int // of the transfers that do, and their bytes
	wrongBits     int // of the next
}

// isClose tells whether damage to the packet is a likelier cause than chance.
func (l likeness) isClose() bool { return l.packet != nil && (l.count > 0 || l.wrongBits <= 1) }

// findNearest returns, of the packets that were due at an output by a cycle, the most like some transfers.
func (b *scoreboard) findNearest(port int, got []transfer, cycle int64) (nearest likeness) {
	out := &b.outputs[port]
	for _, p := range out.due.heads() {
		if p.offered > cycle {
			continue
		}
		l := likeness{packet: p}
		if b.waives(interleaving) {
			l.offset = out.merge.offset(p.from)
		} else {
			l.count, l.offset = b.follow(p, got)
		}
		if l.count < len(got) && b.Resizes() {
			l.wrongBits = payloadDistance(p.payload[l.offset:], got[l.count].payload)
		} else if l.count < len(got) {
			l.wrongBits = b.distance(p.beats.At(p.beatAt(l.offset)), got[l.count].beat)
		}
		if nearest.packet == nil || cmp.Or(l.count-nearest.count, nearest.wrongBits-l.wrongBits) > 0 {
			nearest = l
		}
	}
	return nearest
}

// describeCorrupt sets transfers that are no packet's beside the nearest one.
func (f *format) describeCorrupt(port int, got []transfer, nearest likeness) string {
	switch p := nearest.packet; {
	case p == nil:
		return fmt.Sprintf("output %d gives %s, though no packet is on its way there", port, countBeats(len(got)))
	case nearest.count == len(got):
		return fmt.Sprintf("output %d gives only the first %s of %v", port, countBeats(len(got)), p)
	default:
		difference := f.describe(p, nearest.offset, &got[nearest.count])
		return fmt.Sprintf("output %d gives what was never sent; it is nearest to %v, but %s", port, p, difference)
	}
}

// shown returns a beat that was sent as the bench would show it, with no data in the lanes that hold none.
func (f *format) shown(beat pins.Frame) pins.Frame {
	beat = append(slices.Clone(beat), 0)
	for bit := range f.data.bits {
		lane := bit / f.laneBits
		if f.keep.bits > 0 && !f.keep.bit(beat, lane) || f.strobe.bits > 0 && !f.strobe.bit(beat, lane) {
			beat.Put(bit, 1, 0)
		}
	}
	return beat
}

// distance counts the bits in which a beat differs from one that was sent.
func (f *format) distance(sent, got pins.Frame) (count int) {
	sent = f.shown(sent)
	for i := range got {
		count += bits.OnesCount64(sent[i] ^ got[i])
	}
	return count
}

// payloadDistance counts the bits in which a payload differs from the start of one that was sent.
func payloadDistance(sent, got []byte) (count int) {
	for i := range min(len(sent), len(got)) {
		count += bits.OnesCount8(sent[i] ^ got[i])
	}
	return count
}

// describeResized is describe for sides that differ in width, up to the side-bands. It returns "" if all that is right.
func describeResized(p *packet, offset int, t *transfer) string {
	rest := p.payload[offset:]
	switch want := rest[:min(len(rest), len(t.payload))]; {
	case !bytes.Equal(want, t.payload):
		return fmt.Sprintf("from byte %d on, it has [% x], want [% x]", offset, t.payload, want)
	case t.last && len(want) < len(rest):
		return fmt.Sprintf("it has tlast after %d of %d bytes", offset+len(want), len(p.payload))
	case !t.last && len(want) == len(rest):
		return "it has no tlast after its last byte"
	}
	return ""
}

// describe says why a transfer does not follow that many bytes of a packet.
func (f *format) describe(p *packet, offset int, t *transfer) string {
	index := p.beatAt(offset)
	want := f.shown(p.beats.At(index))
	if offset == len(p.payload) {
		return fmt.Sprintf("it goes on after beat %d, without tlast", index)
	}
	fields := []*field{&f.keep, &f.strobe, &f.data, &f.last, &f.id, &f.dest, &f.user}
	if f.given != f {
		if text := describeResized(p, offset, t); text != "" {
			return text
		}
		fields = []*field{&f.id, &f.dest, &f.user}
	} else if offset != p.startOf(index) {
		const text = "what follows the first kept bytes of beat %d is wrong: tdata is %s"
		return fmt.Sprintf(text, index, f.data.hex(t.beat))
	}
	for _, g := range fields {
		if g.equal(want, t.beat) {
			continue
		}
		text := fmt.Sprintf("in beat %d, %s is %s, want %s", index, g.name, g.hex(t.beat), g.hex(want))
		if g != &f.data && g != &f.last && g != &f.dest {
			text += fmt.Sprintf("; if the design does not carry %s, put that under `ignore`", g.name)
		}
		return text
	}
	return fmt.Sprintf("beat %d is out of place", index)
}
