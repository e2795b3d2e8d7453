package hwmodel_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"hwsim/hwmodel"
)

// waitOutOfPhase returns how long a packet from input 0 to output 1 waits, up to a limit. Input 0 also feeds output 0,
// and input 1 output 1, without a pause and out of step, so the packet's two ports are never free together.
func waitOutOfPhase(pipelined bool, limit int64) int64 {
	const flits, joins = 8, 101
	link := hwmodel.Link{MaxPacket: flits, Buffer: 256, Lanes: hwmodel.Lanes{Count: 1, ClassStarts: 1}, AddressBits: 1}
	config := &hwmodel.SwitchConfig{
		Link: link, Ports: 2, Pipelined: pipelined, VOQ: true,
		Matcher: "islip", Iterations: 1, Speedup: 1, Routing: "minimal",
	}
	s := hwmodel.NewSwitch(config, new(hwmodel.Pool))
	packet := func() *hwmodel.Packet { return &hwmodel.Packet{Header: hwmodel.Header{Length: flits}} }
	for now := range limit + joins {
		if port := int(now % flits); port < 2 {
			s.Arrive(now, port, port, packet())
		}
		if now == joins {
			s.Arrive(now, 0, 1, packet())
		}
		s.Step(now)
		for _, d := range s.Sent {
			if d.In != d.Out {
				return now - joins
			}
			s.Credit(now+1, int(d.Out), 0, flits)
		}
		s.Clear()
	}
	return limit
}

func TestOnlyThePipelinedSwitchBoundsAWaitForBusyPorts(t *testing.T) {
	const limit, bound = 100_000, (2*hwmodel.GuardRound + 2) * 8
	if got := waitOutOfPhase(false, limit); got < limit {
		t.Errorf("the flows do not starve a single-cycle switch: the wait is %d cycles", got)
	}
	if got := waitOutOfPhase(true, limit); got > bound {
		t.Errorf("the wait is %d cycles, want at most %d", got, bound)
	}
}

// departures runs random packets through a pipelined switch whose classes have a lane each, and lists what leaves.
func departures(seed uint64, lanes int, weighted bool) (sent [][4]int64) {
	const ports, buffer, cycles = 3, 30, 30_000
	link := hwmodel.Link{MaxPacket: 8, Buffer: buffer, AddressBits: 2}
	link.Lanes = hwmodel.Lanes{Count: lanes, ClassStarts: uint16(hwmodel.Mask(lanes))}
	config := &hwmodel.SwitchConfig{
		Link: link, Ports: ports, Pipelined: true, VOQ: true, Weighted: weighted,
		Matcher: "islip", Iterations: 1, Speedup: 1, Routing: "minimal",
	}
	s, draws := hwmodel.NewSwitch(config, new(hwmodel.Pool)), rand.New(rand.NewPCG(seed, 0))
	var freeAt [ports]int64
	var held, owed [ports][2]int
	for now := range int64(cycles) {
		for port := range ports {
			lane, out, flits := draws.IntN(lanes), draws.IntN(ports), 1+draws.IntN(2)*draws.IntN(8)
			if now >= freeAt[port] && held[port][lane] <= buffer-link.MaxPacket {
				s.Arrive(now, port, out, &hwmodel.Packet{Header: hwmodel.Header{Length: uint16(flits), Lane: uint8(lane)}})
				freeAt[port] = now + int64(flits)
				held[port][lane] += flits
			}
			if draws.IntN(8) == 0 {
				s.Credit(now, port, lane, owed[port][lane])
				owed[port][lane] = 0
			}
		}
		s.Step(now)
		for _, d := range s.Sent {
			held[d.In][d.Lane] -= int(d.Packet.Length)
			owed[d.Out][d.Lane] += int(d.Packet.Length)
			sent = append(sent, [4]int64{now, int64(d.In), int64(d.Out), int64(d.Lane)})
		}
		s.Clear()
	}
	return sent
}

// The model settles most long trains at once, but never with weights. A lane that is alone in its class never
// yields, so here weights change nothing else.
func TestSettlingALongTrainAtOnceChangesNothing(t *testing.T) {
	for seed := range uint64(16) {
		lanes := 1 + int(seed%2)
		quick, plain := departures(seed, lanes, false), departures(seed, lanes, true)
		if len(plain) == 0 || !slices.Equal(quick, plain) {
			t.Errorf("seed %d: %d packets leave, and %d others without the short cut", seed, len(quick), len(plain))
		}
	}
}
