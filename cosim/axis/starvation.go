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
func (s *Switch) judgesStarvation() bool { return !s.waives(starvation, loss, corruption, misrouting) }

// checkStarvation looks at each input's oldest packet, which no other of that input can be blocking.
// It holds only while no packet can be stuck behind another's for a stalled output.
func (b *scoreboard) checkStarvation() {
	for port := range b.inputs {
		if p := b.waiting(port); p != nil {
			b.checkPassed(p, b.outputs[p.to].ended-p.waitsFrom, "leave that output")
		}
	}
}

// checkPassed accuses the design if too many packets have passed one.
func (b *scoreboard) checkPassed(p *packet, passed int64, how string) {
	if passed > b.patience(p) && b.starved == nil && b.mismatch == nil && b.judgesStarvation() {
		const text = "%v waits while %d later packets %s, past the `patience` of %d"
		b.starved = b.violation(starvation, p, text, p, passed, how, b.patience(p))
	}
}

// waiting returns an input's oldest packet, if it is sure that this waits for the design.
func (b *scoreboard) waiting(port int) *packet {
	in := &b.inputs[port]
	if len(in.inside) == 0 {
		return nil
	}
	p := in.inside[0]
	paused := len(in.pushed) > 0 && in.pushed[0] == p && b.refused>>port&1 == 0
	if merge := b.outputs[p.to].merge; paused || merge != nil && !merge.certain() {
		return nil
	}
	return p
}
