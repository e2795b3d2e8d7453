package axis

// restartWait notes that a packet has made progress, or has become its input's oldest.
func (b *scoreboard) restartWait(p *packet) {
	if p.to != Dropped {
		p.waitsFrom = max(p.waitsFrom, b.outputs[p.to].ended)
	}
}

// patience returns how many later packets may pass one.
func (b *scoreboard) patience(p *packet) int64 {
	if b.Patience > 0 {
		return b.Patience
	}
	// A matcher may need a round of the outputs for each step in a round of the inputs. An
	// arbiter that is fair in beats lets each input send as many as the packet has.
	return int64(max(1000, b.In.Ports*b.Out.Ports, 2*b.In.Ports*p.length()))
}

// judgesStarvation tells whether a packet that waits can be told from one that is allowed to vanish.
func (s *Switch) judgesStarvation() bool {
	return !s.waives(starvation, corruption, misrouting) && !s.losesPackets()
}

// checkStarvation looks at the oldest packet of all, since any other may just be queued behind it.
// It holds only while no packet can be stuck behind a later one for a stalled output.
func (b *scoreboard) checkStarvation() {
	heads := b.oldestOfEach()
	first := oldest(heads)
	for _, p := range heads {
		if p != first {
			b.restartWait(p)
		} else if b.waits(p) {
			b.checkPassed(p, b.outputs[p.to].ended-p.waitsFrom, "leave that output")
		}
	}
}

// oldestOfEach returns the oldest packet of each input that has one inside the design.
func (b *scoreboard) oldestOfEach() (packets []*packet) {
	for i := range b.inputs {
		if inside := b.inputs[i].inside; len(inside) > 0 {
			packets = append(packets, inside[0])
		}
	}
	return packets
}

// checkPassed accuses the design if too many packets have passed one.
func (b *scoreboard) checkPassed(p *packet, passed int64, how string) {
	if passed > b.patience(p) && b.starved == nil && b.mismatch == nil && b.judgesStarvation() {
		const text = "%v waits while %d later packets %s, past the `patience` of %d"
		b.starved = b.violation(starvation, p, text, p, passed, how, b.patience(p))
	}
}

// waits tells whether it is sure that a packet is its input's oldest, and waits for the design.
func (b *scoreboard) waits(p *packet) bool {
	in, merge := &b.inputs[p.from], b.outputs[p.to].merge
	isOldest := len(in.inside) > 0 && in.inside[0] == p
	paused := (b.offering&^b.refused)>>p.from&1 != 0 && p.serial == in.offered-1
	return isOldest && !paused && (merge == nil || merge.certain())
}
