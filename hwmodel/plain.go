package hwmodel

// Plain is the Controller of a NIC without congestion control. A protocol embeds it.
type Plain struct{}

// Admissible lets a queue pair's messages go one at a time.
func (Plain) Admissible(n *NIC, pairs Set, _ []Work) Set {
	for s := range n.Active() {
		pairs.Remove(int(s.Pair))
		if pairs == 0 {
			break
		}
	}
	return pairs
}

// OnRequest leaves the message to begin at once, on its own lane.
func (Plain) OnRequest(*NIC, int64, *Slot) {}

// OnSend sends a message's packets in order. After the last, a counted message awaits Done,
// and any other gives up its slot once that packet has been read.
func (Plain) OnSend(n *NIC, now int64, s *Slot) *Packet {
	p := n.DataPacket(now, s, 0, s.Offset)
	s.Offset += uint32(p.Length)
	if s.Offset == s.Flits {
		n.Retire(s)
		if !s.Counted {
			n.draining = s.Number
		}
	}
	return p
}

// Refuses nothing.
func (Plain) Refuses(*NIC, *Packet, *Assembly) bool { return false }

// OnArrival leaves the reply as it is.
func (Plain) OnArrival(_ *NIC, _ int64, _ *Packet, _ *Assembly, reply Reply) Reply { return reply }

// OnReply frees a counted message's slot when Done comes.
func (Plain) OnReply(n *NIC, _ int64, p *Packet) error {
	s, err := n.SlotOf(p)
	if s == nil {
		return err
	}
	if p.Kind != Done || s.active {
		return s.Unawaited(p)
	}
	n.Release(s)
	return nil
}

// OnTimer does nothing.
func (Plain) OnTimer(*NIC, int64) {}

// Hold takes a message that may not send yet for a throttled one.
func (Plain) Hold(_ *NIC, now int64, s *Slot) Hold {
	switch {
	case !s.active:
		return AwaitsDone
	case s.SendAt > now:
		return Throttled
	}
	return Ready
}
