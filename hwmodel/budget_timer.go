package hwmodel

// This file is the twin of rtl/budget_timer.sv at all inputs. Its time does not wrap.
//
// A speculative packet may wait as many cycles as its budget says. Let t be the first cycle in which it could be
// matched, which is the one after its head is on the pins. With a budget of 3 and a busy output:
//
//	t      Arrive gives it the deadline t + 3, and queues it in its lane's FIFO
//	t + 3  the last cycle in which it may be matched; send would leave it a budget of 0
//	t + 4  it has expired: expire withdraws its request, and drop (nack_queue.go) puts a NACK in its place
//	t + 5  the NACK can first be matched
//
// A packet is speculative because of its lane: see Lanes.Speculative. Only a FIFO's front packet is looked at. One
// that expires further back goes when it reaches the front. ExampleSwitch_speculativeDrop runs this timeline.

// expire keeps expired packets from being matched, and lists in Dropped those that go in this cycle. An input
// drops one packet a cycle, from its lowest lane, and only if there is room for the NACK. The others wait, unsendable.
//
// It returns the next cycle in which a packet may have to go.
func (s *Switch) expire(now int64) (next int64) {
	var dropping Set // inputs
	next = Never
	// With these, queues beyond the crossbar can bring an expiry forward in any cycle.
	looksAhead := s.EarlyDrop || s.buffers != nil
	for lane := s.Lanes.Lossless(); lane < s.Lanes.Count; lane++ {
		from := &s.sources[lane]
		if now > from.expiry || looksAhead {
			expired := s.checkBudgets(now, from)
			for in := range (expired &^ dropping).All() {
				if !s.hasRoomForNack(in) {
					continue
				}
				dropping |= Only(in)
				p := from.queues[in].Front()
				s.Dropped = append(s.Dropped, Departure{Packet: p, In: uint8(in), Lane: from.lane, Switch: s.place})
			}
		}
		next = min(next, max(from.expiry, now)+1)
	}
	return next
}

// checkBudgets returns the inputs at which a lane's front packet has expired, and withdraws their requests. The
// other front packets request their outputs, even those that an early drop had given up before credits came back.
func (s *Switch) checkBudgets(now int64, from *source) (expired Set) {
	from.expiry = Never - 1 // so that there is a cycle after it
	for in := range (from.occupied &^ from.resting).All() {
		p := from.queues[in].Front()
		out := int(p.port)

		last := p.deadline // the last cycle in which it may be matched
		if s.EarlyDrop {   // it would wait again at the next hop
			last -= int64(max(s.shortfall(s.leavesOn(from, in, out), out), 0))
		}
		if s.buffers.startAt(now, out) > p.deadline { // it would not be through the output buffer in time
			last = now - 1
		}

		from.expiry = min(from.expiry, last)
		if now > last {
			expired |= Only(in)
			from.withdraw(in, out)
		} else {
			from.request(in, out)
		}
	}
	return expired
}
