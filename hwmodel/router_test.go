package hwmodel_test

import (
	"math"
	"testing"

	"hwsim/hwmodel"
)

// ecmpSwitch returns one with eight choices for every address.
func ecmpSwitch(seed uint32) *hwmodel.Switch {
	link := hwmodel.Link{MaxPacket: 1, Buffer: 1, Lanes: hwmodel.Lanes{Count: 1, ClassStarts: 1}, AddressBits: 16}
	config := &hwmodel.SwitchConfig{Link: link, Ports: 8, Matcher: "islip", Iterations: 1, Speedup: 1, Routing: "ecmp"}
	s := hwmodel.NewSwitch(config, new(hwmodel.Pool))
	s.Configure(&hwmodel.Registers{Seed: seed, Routes: hwmodel.RouteTable{{Last: 1<<16 - 1, Choice: true, Ports: 0xff}}})
	return s
}

// Flows in a row must fall on the pairs of two switches' ports as balls fall in bins. A linear hash fails this.
func TestECMPChoosesIndependentlyAtEachSwitch(t *testing.T) {
	const flows, bins, trials = 64, 64, 400
	for name, header := range map[string]func(flow, trial uint32) hwmodel.Header{
		"entropies": func(f, t uint32) hwmodel.Header { return hwmodel.Header{Source: t, Destination: 7, Via: uint16(f)} },
		"incast":    func(f, t uint32) hwmodel.Header { return hwmodel.Header{Source: f, Destination: t} },
		"outcast":   func(f, t uint32) hwmodel.Header { return hwmodel.Header{Source: t, Destination: f} },
		"shift":     func(f, t uint32) hwmodel.Header { return hwmodel.Header{Source: f, Destination: f + t} },
	} {
		var collisions float64
		for trial := range uint32(trials) {
			first, second := ecmpSwitch(trial*2654435761), ecmpSwitch(trial*40503+9)
			var filled [bins]int
			for flow := range uint32(flows) {
				p := &hwmodel.Packet{Header: header(flow, trial)}
				bin := 8*first.Route(0, 0, p) + second.Route(0, 0, p)
				collisions += float64(filled[bin]) / trials
				filled[bin]++
			}
		}
		if want := flows * (flows - 1) / 2.0 / bins; math.Abs(collisions/want-1) > 0.05 {
			t.Errorf("%s: %.1f pairs of flows collide, want %.1f", name, collisions, want)
		}
	}
}
