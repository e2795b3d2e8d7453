package hwmodel

// This file is the twin of rtl/budget_timer.sv at all inputs. Its time does not wrap.

// expire withdraws the requests of front packets that have outwaited their
// budget, and lists in Dropped those that go in this cycle: at each input the
// lowest lane's, if its NACK has room. The others stay, unsendable. It returns
// the next cycle in which one may have to go.
func (s *Switch) expire(now int64) (wake int64) {
	var dropping uint64
	wake = Never
	for lane := s.Lanes.Lossless(); lane < s.Lanes.Count; lane++ {
		from := &s.sources[lane]
		// Queues further on can bring an expiry forward at any time.
		if now > from.expiry || s.EarlyDrop || s.buffers != nil {
			from.expiry = Never - 1
			for rest := from.occupied; rest != 0; rest &= rest - 1 {
				in := lowest(rest)
				if s.expired(now, from, in) && dropping&bit(in) == 0 && int(s.nacksWaiting[in]) < s.Nacks {
					dropping |= bit(in)
					s.Dropped = append(s.Dropped, Departure{Packet: from.queues[in].Front(), In: uint8(in), Lane: from.lane, Switch: s.place})
				}
			}
		}
		wake = min(wake, max(from.expiry, now)+1)
	}
	return wake
}

// expired tells whether an input's front packet could no longer be out in time, and
// sets its request to match.
func (s *Switch) expired(now int64, from *source, in int) bool {
	p := from.queues[in].Front()
	out, last := int(p.port), p.deadline
	if s.EarlyDrop {
		last -= int64(max(s.Levels[out&63]-s.leavesOn(from, in, out).credits[out&63], 0))
	}
	if s.buffers.startAt(now, out) > p.deadline {
		last = now - 1
	}
	if from.expiry = min(from.expiry, last); now > last {
		from.withdraw(in, out)
		return true
	}
	from.ask(in, out)
	return false
}
