package hwmodel_test

import (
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
