package axis

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
)

// recording holds copies of transfers, and reuses their memory.
type recording struct {
	slots []transfer
	count int
}

func (r *recording) add(t *transfer) {
	if r.count == len(r.slots) {
		r.slots = append(r.slots, transfer{})
	}
	slot := &r.slots[r.count]
	slot.beat = append(slot.beat[:0], t.beat...)
	slot.payload = append(slot.payload[:0], t.payload...)
	slot.last = t.last
	r.count++
}

func (r *recording) clear()                { r.count = 0 }
func (r *recording) transfers() []transfer { return r.slots[:r.count] }

// mismatch is a transfer that no packet explains. The design is wrong; what that output
// gives afterwards tells in which way.
type mismatch struct {
	*finding
	port  int
	limit int // of the transfers to record
}

func (b *scoreboard) newMismatch(port int) *mismatch {
	out := &b.outputs[port]
	b.settleAll()
	m := &mismatch{finding: b.violation(corruption, nil, ""), port: port, limit: out.current.count + 1024}
	for _, p := range slices.Concat(out.due...) {
		m.limit += 2 * p.length()
	}
	return m
}

// record keeps a transfer that follows a mismatch.
func (b *scoreboard) record(port int, t *transfer) {
	m := b.mismatch
	if port != m.port {
		return
	}
	b.lastMove = b.cycle
	current := &b.outputs[port].current
	current.add(t)
	if current.count > m.limit {
		b.found(nil)
	}
}

// explain gives the mismatch its kind and message.
func (m *mismatch) explain(rule string, p *packet, format string, args ...any) *finding {
	m.rule, m.packet = rule, p
	m.Kind, m.Message = rule, fmt.Sprintf(format, args...)
	return m.finding
}

// diagnose names the fault behind the mismatch.
func (b *scoreboard) diagnose() *finding {
	m := b.mismatch
	out := &b.outputs[m.port]
	recorded := out.current.transfers()
	given := splitPackets(recorded)
	wrong := given[0]
	if b.waives(interleaving) {
		wrong = recorded[:1]
	} else if p := b.findInterrupted(out.due, recorded); p != nil {
		return m.explain(interleaving, p, "output %d gives beats of another packet inside %v", m.port, p)
	}

	// A payload that could recur by chance proves little, unless the count of packets agrees.
	surplus := len(given) - len(slices.Concat(out.due...))
	if skipped, p := b.findLater(out.due, wrong); p != nil {
		comesLate := slices.ContainsFunc(given[1:], func(got []transfer) bool { return b.matches(skipped, got) })
		lost := p.distinct() && !comesLate || surplus < 0 && !(comesLate && skipped.distinct())
		if lost {
			return m.explain(loss, skipped, "%v never leaves", skipped)
		} else if comesLate && (p.distinct() || surplus == 0) {
			return m.explain(order, p, "%v leaves before %v", p, skipped)
		}
	}
	if p := b.findDelivered(wrong, m.port); p != nil && (p.distinct() || surplus > 0) {
		return m.explain(duplication, p, "%v leaves a second time", p)
	}
	nearest := b.findNearest(m.port, wrong, m.Cycle)
	if p := b.findStray(wrong, m.port); p != nil && (p.distinct() || surplus > 0 || b.isNext(p) && !nearest.isClose()) {
		if p.gone && p.to != Dropped {
			return m.explain(duplication, p, "%v leaves output %d too", p, m.port)
		}
		return m.explain(misrouting, p, "%v, with tdest %d, leaves output %d", p, p.tdest, m.port)
	}
	return m.explain(corruption, nearest.packet, "%s", b.describeCorrupt(m.port, wrong, nearest))
}

// splitPackets cuts transfers after each last one.
func splitPackets(transfers []transfer) (packets [][]transfer) {
	start := 0
	for i := range transfers {
		if transfers[i].last || i == len(transfers)-1 {
			packets = append(packets, transfers[start:i+1])
			start = i + 1
		}
	}
	return packets
}

// findInterrupted returns the packet that the transfers begin with, if all is well once others may come inside it.
func (b *scoreboard) findInterrupted(due flows, transfers []transfer) *packet {
	if transfers[0].last {
		return nil
	}
	m := newMerge(b.format, len(due), true)
	for i := range transfers {
		if !m.take(due, &transfers[i], 0) || len(m.readings) > mostReadings {
			return nil
		}
		for _, d := range m.readings[0].departures {
			if m.certain() && b.continues(d.packet, 0, &transfers[0]) && !b.matches(d.packet, transfers[:i+1]) {
				return d.packet
			}
		}
	}
	return nil
}

// findLater returns the packet nearest to the head of its flow that matches the transfers, and that head.
func (b *scoreboard) findLater(due flows, got []transfer) (head, later *packet) {
	nearest := mostInside
	for _, flow := range due {
		i := slices.IndexFunc(flow, func(p *packet) bool { return p != flow[0] && b.couldBe(p, got) })
		if i > 0 && i < nearest {
			nearest, head, later = i, flow[0], flow[i]
		}
	}
	return head, later
}

// findDelivered returns a packet that matches the transfers and has already left that output, or nil.
func (b *scoreboard) findDelivered(got []transfer, port int) (latest *packet) {
	for i := range b.inputs {
		for _, p := range slices.Backward(b.inputs[i].recent) {
			if p.to == port && b.matches(p, got) {
				if latest == nil || p.offered > latest.offered {
					latest = p
				}
				break
			}
		}
	}
	return latest
}

// findStray returns a packet that matches the transfers and is not for that output, or nil.
// It prefers those that have not left their own.
func (b *scoreboard) findStray(got []transfer, port int) *packet {
	var underWay, gone []*packet
	for i := range b.inputs {
		in := &b.inputs[i]
		offering := in.pushed[:b.offering>>i&1]
		for _, p := range slices.Concat(in.inside, offering, in.recent) {
			if p.to == port || !b.couldBe(p, got) {
				continue
			}
			if p.gone && !b.isNext(p) {
				gone = append(gone, p)
			} else {
				underWay = append(underWay, p)
			}
		}
	}
	return cmp.Or(oldest(underWay), oldest(gone))
}

// isNext tells whether a packet was about to leave its output, or to be dropped, at the mismatch.
func (b *scoreboard) isNext(p *packet) bool {
	const few = 4
	if p.to == Dropped {
		return b.mismatch.Cycle-p.moved < 4*few
	}
	flow := b.outputs[p.to].due[p.from]
	return slices.Contains(flow[:min(len(flow), few)], p)
}

// couldBe tells whether a packet matches transfers that began by the cycle of the mismatch.
func (b *scoreboard) couldBe(p *packet, got []transfer) bool {
	return p.offered <= b.mismatch.Cycle && b.matches(p, got)
}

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
		if l.count < len(got) {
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

// describe says why a transfer does not follow that many bytes of a packet.
func (f *format) describe(p *packet, offset int, t *transfer) string {
	index := p.beatAt(offset)
	want := f.shown(p.beats.At(index))
	if offset == len(p.payload) {
		return fmt.Sprintf("it goes on after beat %d, without tlast", index)
	}
	if offset != p.startOf(index) {
		return fmt.Sprintf("what follows the first kept bytes of beat %d is wrong: tdata is %s", index, f.data.hex(t.beat))
	}
	for _, g := range []*field{&f.keep, &f.strobe, &f.data, &f.last, &f.id, &f.dest, &f.user} {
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
