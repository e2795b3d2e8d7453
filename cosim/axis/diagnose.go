package axis

import (
	"cmp"
	"math"
	"slices"

	"hwsim/cosim/pins"
)

// recording holds transfers, and reuses their memory.
type recording struct {
	slots []transfer
	count int
}

// add keeps a transfer, and leaves it with other memory to be filled.
func (r *recording) add(t *transfer) {
	if r.count == len(r.slots) {
		r.slots = append(r.slots, transfer{beat: make(pins.Frame, len(t.beat))})
	}
	slot := &r.slots[r.count]
	slot.beat, t.beat = t.beat, slot.beat
	slot.payload, t.payload = t.payload, slot.payload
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
		m.limit += 2 * p.length() * b.In.Bits["tdata"] / min(b.In.Bits["tdata"], b.Out.Bits["tdata"])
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
	m.Kind = rule
	return m.saying(format, args...)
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
		surelyLate := comesLate && skipped.distinct()
		if p.distinct() && !comesLate || surplus < 0 && !surelyLate {
			return m.explain(loss, skipped, "%v never leaves", skipped)
		} else if comesLate && (p.distinct() || samePayloads(slices.Concat(out.due...), given)) {
			return m.explain(order, p, "%v leaves before %v", p, skipped)
		}
	}
	if p := b.findDelivered(wrong, m.port); p != nil && (p.distinct() || surplus > 0) {
		return m.explain(duplication, p, "%v leaves a second time", p)
	}
	nearest := b.findNearest(m.port, wrong, m.Cycle)
	p := b.findStray(wrong, m.port)
	if p != nil && (p.distinct() || surplus > 0 || b.isNext(p) && !nearest.isClose()) {
		if p.gone && p.to != Dropped {
			return m.explain(duplication, p, "%v leaves output %d too", p, m.port)
		}
		if p.to == Dropped && !p.traits.has(unroutable) {
			return m.explain(misrouting, p, "%v leaves output %d", p, m.port)
		}
		return m.explain(misrouting, p, "%v, with tdest %d, leaves output %d", p, p.tdest, m.port)
	}
	return m.explain(corruption, nearest.packet, "%s", b.describeCorrupt(m.port, wrong, nearest))
}

// samePayloads tells whether what was given has the payloads of the packets, in any order.
func samePayloads(packets []*packet, given [][]transfer) bool {
	counts := map[string]int{}
	for _, p := range packets {
		counts[string(p.payload)]++
	}
	for _, transfers := range given {
		payload := string(payloadOf(transfers))
		if counts[payload] == 0 {
			return false
		}
		counts[payload]--
	}
	return len(given) == len(packets)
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
	nearest := math.MaxInt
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
			if b.serves(p.to, port) && b.matches(p, got) {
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
			if b.serves(p.to, port) || !b.couldBe(p, got) {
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
