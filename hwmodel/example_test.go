package hwmodel_test

import (
	"fmt"

	"hwsim/hwmodel"
)

// Two inputs each have a three-flit packet for output 2. The second is matched as soon as the first has passed.
func Example() {
	s := hwmodel.NewSwitch(&hwmodel.SwitchConfig{
		Ports: 4, VOQ: true, Matcher: "islip", Iterations: 1, Speedup: 1,
		Link: hwmodel.Link{MaxPacket: 4, Buffer: 16, Lanes: hwmodel.Lanes{Count: 1, ClassStarts: 0b1}},
	}, &hwmodel.Pool{})
	for in := range 2 {
		p := &hwmodel.Packet{Header: hwmodel.Header{Destination: 2, Length: 3}}
		s.Arrive(0, in, s.Route(0, in, p), p)
	}
	for now := int64(0); now != hwmodel.Never; {
		next := s.Step(now)
		for _, d := range s.Sent {
			fmt.Printf("cycle %d: input %d to output %d\n", now, d.In, d.Out)
		}
		s.Clear()
		now = next
	}
	// Output:
	// cycle 0: input 0 to output 2
	// cycle 3: input 1 to output 2
}

// A speculative packet with a budget of 3 finds its output busy for 8 cycles. It is dropped in the first cycle past
// its budget, and a NACK goes back to its source.
func ExampleSwitch_speculativeDrop() {
	const lossless, speculative = 0, 1 // lanes, each a class of its own
	lanes := hwmodel.Lanes{Count: 2, ClassStarts: 0b11, Speculative: true}
	s := hwmodel.NewSwitch(&hwmodel.SwitchConfig{
		Ports: 4, VOQ: true, Matcher: "islip", Iterations: 1, Speedup: 1, Nacks: 1,
		Link: hwmodel.Link{MaxPacket: 8, Buffer: 16, Lanes: lanes},
	}, &hwmodel.Pool{})
	for in, p := range []*hwmodel.Packet{
		{Tag: 100, Header: hwmodel.Header{Source: 0, Destination: 2, Length: 8, Lane: lossless}},
		{Tag: 101, Header: hwmodel.Header{Source: 1, Destination: 2, Length: 8, Lane: speculative, Budget: 3}},
	} {
		s.Arrive(0, in, s.Route(0, in, p), p)
	}
	for now := range int64(10) {
		s.Step(now)
		for _, d := range s.Dropped {
			fmt.Printf("cycle %d: packet %d is dropped at input %d\n", now, d.Packet.Tag, d.In)
		}
		for _, d := range s.Sent {
			what := "packet"
			if d.Packet.Kind == hwmodel.Nack {
				what = "the NACK of packet"
			}
			fmt.Printf("cycle %d: %s %d is sent to output %d\n", now, what, d.Packet.Tag, d.Out)
		}
		s.Clear()
	}
	// Output:
	// cycle 0: packet 100 is sent to output 2
	// cycle 4: packet 101 is dropped at input 1
	// cycle 5: the NACK of packet 101 is sent to output 1
}
