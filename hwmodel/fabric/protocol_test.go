package fabric_test

import (
	"slices"
	"testing"

	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
)

// stopAndGo holds a message back after each packet until a timer runs out. Any arrival brings the timer
// forward and gets no reply, so only the timer tells the engine that the NIC has something to do.
type stopAndGo struct{ hwmodel.Plain }

func (stopAndGo) Needs(int) hwmodel.Needs           { return hwmodel.Needs{EveryArrival: true} }
func (stopAndGo) NewController() hwmodel.Controller { return stopAndGo{} }

func (c stopAndGo) OnSend(n *hwmodel.NIC, now int64, s *hwmodel.Slot) *hwmodel.Packet {
	s.SendAt = hwmodel.Never
	n.SetTimer(min(n.Timer(), now+3000))
	return c.Plain.OnSend(n, now, s)
}

func (stopAndGo) OnArrival(
	n *hwmodel.NIC, now int64, _ *hwmodel.Packet, _ *hwmodel.Assembly, reply hwmodel.Reply,
) hwmodel.Reply {
	n.SetTimer(min(n.Timer(), now+7))
	return reply
}

func (stopAndGo) OnTimer(n *hwmodel.NIC, now int64) {
	for s := range n.Active() {
		s.SendAt = now
	}
}

func TestTheEngineKeepsAProtocolsTimers(t *testing.T) {
	const common = "warmup=0 cycles=40000 traffic.load=0.02 traffic.message=96 "
	for _, text := range []string{"switch.ports=4", "network.topology='fattree' network.routing='random'"} {
		s, err := parse(common + text)
		if err != nil {
			t.Fatal(err)
		}
		config := s.Fabric()
		config.NIC.Protocol = stopAndGo{}
		reference := newPlain(config)
		if err := reference.run(); err != nil {
			t.Fatal(err)
		}

		var deliveries []fabric.Delivery
		f := fabric.New(config)
		f.Ledger.OnMessage = func(d fabric.Delivery) { deliveries = append(deliveries, d) }
		if _, err := f.Advance(config.End()); err != nil {
			t.Fatal(err)
		}
		if len(deliveries) == 0 || !slices.Equal(inOrder(deliveries), inOrder(reference.deliveries)) {
			t.Errorf("%s: the engine's %d deliveries are not the plain fabric's %d",
				text, len(deliveries), len(reference.deliveries))
		}
	}
}
