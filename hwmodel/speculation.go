package hwmodel

// speculation is the twin of rtl/budget_timer.sv and rtl/nack_queue.sv at all
// inputs. Its time does not wrap.
type speculation struct {
	nacksWaiting [MaxPorts]uint16
}

// expire withdraws the requests of front packets that have outwaited their
// budget, and lists in Dropped those that go in this cycle: at each input the
// lowest lane's, if its NACK has room. The others stay, unsendable.
func (s *Switch) expire(now int64) {
	var dropping uint64
	for lane := s.Lanes.Lossless(); lane < s.Lanes.Count; lane++ {
		from := &s.sources[lane]
		if now <= from.expiry {
			continue
		}
		from.expiry = Never
		for rest := from.occupied; rest != 0; rest &= rest - 1 {
			in := lowest(rest)
			p := from.queues.Front(in)
			from.expiry = min(from.expiry, p.deadline)
			if now <= p.deadline {
				continue
			}
			from.withdraw(in, int(p.port))
			if dropping&bit(in) == 0 && int(s.nacksWaiting[in]) < s.Nacks {
				dropping |= bit(in)
				s.Dropped = append(s.Dropped, Departure{Packet: p, In: uint8(in), Lane: from.lane})
			}
		}
	}
}

// drop removes an expired packet and queues its NACK. It follows the cycle's
// matching, which must see neither the NACK nor the packet behind.
func (s *Switch) drop(d Departure) {
	in := int(d.In)
	p := s.sources[d.Lane].pop(in, int(d.Packet.port))
	nack := s.pool.Get()
	*nack = Packet{
		Header: Header{Tag: p.Tag, Source: p.Destination, Destination: p.Source, Length: 1, Kind: Nack},
		port:   uint8(s.Routes.Lookup(p.Source)),
	}
	s.sources[s.Lanes.Count].push(in, nack)
	s.nacksWaiting[in]++
}
