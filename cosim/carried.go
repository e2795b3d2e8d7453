package cosim

import (
	"context"
	"fmt"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

// CarrierTarget is a Target whose design may be a stream switch, which adapters can put in a fabric.
type CarrierTarget interface {
	Target
	// Carrier starts the design, if it has what a place needs. Else the error says what it lacks.
	Carrier(ctx context.Context, s *scenario.Scenario, needs Needs) (Carrier, error)
}

// Needs is what a switch's place in a fabric asks of a design.
type Needs struct {
	Ports, Lanes int
	Longest      int    // flits of a packet
	Task         string // what else its switch must do, which no stream design can; or ""
}

// Carrier is a running stream switch, under the scoreboard of packets.
type Carrier interface {
	fabric.Carrier
	Lanes() int
	Spec() *pins.Spec
	// Lead returns the cycles that it took to reset the design.
	Lead() int
	// Finish makes sure that the packets which are still inside can leave, and stops the design.
	Finish() (Result, error)
}

// Adapted describes a stream switch's run between hwsim's adapters. Latencies are means over packets, in cycles.
type Adapted struct {
	Packets  int64   `json:"packets"`
	Design   float64 `json:"design_latency"` // from a packet's arrival, with its wait at the input
	Added    float64 `json:"added_latency"`  // by the adapters, which gather it whole at the output
	Reserves bool    `json:"reserves"`       // a packet has the next hop's credits before it enters the design
}

func (a *Adapted) String() string {
	const text = "A packet took %.1f cycles in the design and the queue before it, and hwsim's adapters added %.1f, " +
		"one for each flit.\nThe model's plain switch takes %d when it is idle."
	said := fmt.Sprintf(text, a.Design, a.Added, hwmodel.ArrivalDelay+hwmodel.DepartureDelay)
	if a.Reserves {
		said += " Lanes change at this switch, so a packet enters only with the next hop's credits."
	}
	return said
}

// taskOf returns what a fabric's switches do that adapters cannot do for a design, or "".
func taskOf(config *hwmodel.SwitchConfig) string {
	switch {
	case config.Lanes.Speculative:
		return "drop speculative packets, as nic.protocol asks"
	case config.Marking != hwmodel.Marking{}:
		return "mark packets that meet congestion, as nic.protocol asks"
	case config.Routing == hwmodel.CircuitRouting:
		return "keep circuits, as network.routing asks"
	}
	return ""
}

// plugCarrier puts a stream switch in a fabric.
func plugCarrier(
	ctx context.Context, s *scenario.Scenario, f *fabric.Fabric, u InLoop, target CarrierTarget,
) (*plugged, error) {
	config := s.Fabric().Switch
	needs := Needs{Ports: f.PortsUsed(u.Place.Index), Lanes: config.Lanes.Count, Longest: config.MaxPacket}
	needs.Task = taskOf(&config)
	carrier, err := target.Carrier(ctx, s, needs)
	if err != nil {
		return nil, err
	}
	adapters := f.PlugCarrier(u.Place.Index, carrier, carrier.Lanes())
	finish := func(ran *InLoopResult) (Result, error) {
		packets := float64(max(adapters.Packets, 1))
		ran.Free, ran.Adapted = true, &Adapted{
			Packets: adapters.Packets, Reserves: adapters.Reserves(),
			Design: float64(adapters.Inside) / packets, Added: float64(adapters.Added) / packets,
		}
		return carrier.Finish()
	}
	return &plugged{carrier.Spec(), carrier.Lead(), finish}, nil
}
