package hwmodel

import "testing"

// Lane 0 is control, lanes 1 and 2 are reserved, and lane 3 is speculative.
func newTestSwitch() *Switch {
	return NewSwitch(&SwitchConfig{
		Ports: 3, Speedup: 1, VOQ: true, Matcher: "islip", Iterations: 3, Nacks: 1,
		Link: Link{MaxPacket: 4, Buffer: 8, Lanes: Lanes{Count: 4, ClassStarts: 0b1011, Speculative: true}},
	}, &Pool{})
}

func arrive(s *Switch, in int, tag uint64, h Header) {
	h.Source = uint32(in)
	p := &Packet{Tag: tag, Header: h}
	s.Arrive(0, in, s.Route(0, in, p), p)
}

// departures steps through cycles, and returns by tag the cycle and header of what was sent.
func departures(s *Switch, first, end int64) (cycles map[uint64]int64, headers map[uint64]Header) {
	cycles, headers = map[uint64]int64{}, map[uint64]Header{}
	for now := first; now < end; now++ {
		s.Clear()
		s.Step(now)
		for _, d := range s.Sent {
			cycles[d.Packet.Tag], headers[d.Packet.Tag] = now, d.Packet.Header
		}
	}
	return cycles, headers
}

func TestClassesGoInOrderWithoutBubbles(t *testing.T) {
	s := newTestSwitch()
	arrive(s, 0, 1, Header{Lane: 3, Length: 2, Destination: 2, Budget: 9})
	arrive(s, 1, 2, Header{Lane: 1, Length: 3, Destination: 2})
	arrive(s, 2, 3, Header{Lane: 0, Length: 1, Destination: 2})
	cycles, headers := departures(s, 0, 20)
	if cycles[3] != 0 || cycles[2] != 1 || cycles[1] != 4 || headers[1].Budget != 5 {
		t.Errorf("sent in cycles %v with %d of the budget left; want 3:0 2:1 1:4 and 5", cycles, headers[1].Budget)
	}
}

func TestBudgetIsExact(t *testing.T) {
	for budget, want := range map[uint32]Header{
		4: {Lane: 3, Length: 2, Source: 1, Destination: 2},
		3: {Lane: 0, Length: 1, Source: 2, Destination: 1, Kind: Nack},
	} {
		s := newTestSwitch()
		arrive(s, 0, 1, Header{Lane: 1, Length: 4, Destination: 2})
		arrive(s, 1, 2, Header{Lane: 3, Length: 2, Destination: 2, Budget: budget})
		if _, headers := departures(s, 0, 20); headers[2] != want {
			t.Errorf("a wait of 4 with a budget of %d gives %+v, want %+v", budget, headers[2], want)
		}
	}
}

func TestALaneWaitsForCreditsForTheLargestPacket(t *testing.T) {
	s := newTestSwitch()
	s.SetSteps(0, 0b100)
	for tag := range uint64(6) {
		arrive(s, 0, tag, Header{Lane: 1, Length: 1, Destination: 2})
	}
	if cycles, headers := departures(s, 0, 20); len(cycles) != 5 || headers[0].Lane != 2 {
		t.Fatalf("%d packets left, on lane %d; want 5 on lane 2", len(cycles), headers[0].Lane)
	}
	s.Credit(20, 2, 2, 1)
	if cycles, _ := departures(s, 20, 22); cycles[5] != 20 {
		t.Errorf("after a credit, packets left in cycles %v, want 5:20", cycles)
	}
}

func TestRouteTable(t *testing.T) {
	table := RouteTable{
		{First: 0, Last: 99},
		{First: 16, Last: 23, Shift: 1, DigitBits: 2, Ports: 0b0111_0100},
		{First: 10, Last: 40, DigitBits: 7, Ports: 1<<63 | 1<<40},
	}
	for address, want := range map[uint32]int{3: 3, 41: 41, 16: 2, 18: 4, 20: 4, 23: 5, 10: 63, 15: 63, 24: 40, 40: 40} {
		if got, _ := table.Lookup(address); got != want {
			t.Errorf("address %d leaves by port %d, want %d", address, got, want)
		}
	}
}

func TestReservations(t *testing.T) {
	a := ReservationArbiter{TimeBits: 12}
	for _, c := range []struct {
		now, start int64
		flits      int
	}{{5, 5, 20}, {6, 26, 512}, {7, 564, 1}, {8, 566, 0}, {900, 900, 1000}} {
		start, granted := a.Start(c.now)
		if start != c.start || !granted {
			t.Fatalf("a request in cycle %d starts at %d (granted: %t), want %d", c.now, start, granted, c.start)
		}
		a.Book(start, c.flits, NewEpsilon(0.05))
	}
	if _, granted := a.Start(926); granted {
		t.Error("a request was granted with a quarter of the clock booked")
	} else if _, granted := a.Start(927); !granted {
		t.Error("a request was refused with less than a quarter of the clock booked")
	}
}
