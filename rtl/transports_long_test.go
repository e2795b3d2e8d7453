//go:build long

package rtl_test

import (
	"strings"
	"testing"

	"hwsim/cosim"
	"hwsim/rtl"
)

func TestTransportsInTheLoop(t *testing.T) {
	const smallTokens = " nic.justitia.token_bytes=64 nic.justitia.chunk_bytes=16"
	for name, c := range map[string]struct{ settings, places string }{
		"fattree": {"network.topology=fattree", "nic:1 nic:3 switch:0"},
		"pipelined": {
			"network.topology=fattree switch.pipelined=true switch.iterations=1 switch.buffer=40", "nic:3 switch:0",
		},
		"clos":       {"network.topology=clos network.radix=4", "nic:3"},
		"dragonfly":  {"network.topology=dragonfly network.routing=ugal", "nic:3"},
		"flatfly":    {"network.topology=flatfly", "nic:3"},
		"mesh":       {"network.topology=mesh network.k=3", "nic:3"},
		"torus":      {"network.topology=torus network.k=4", "nic:3"},
		"file":       {"network.topology=file network.file=ring.csv", "nic:3"},
		"justitia":   {"network.topology=fattree nic.isolation=justitia" + smallTokens, "nic:3"},
		"collective": {"network.topology=fattree traffic=[{pattern='all-reduce',message=64}]", "nic:3"},
	} {
		for protocol := range transportKeys {
			t.Run(protocol+" "+name, func(t *testing.T) {
				t.Parallel()
				agrees(t, withTransport(t, protocol, c.settings), strings.Fields(c.places)...)
			})
		}
	}
}

func TestAFaultInATransportShowsInTheLoop(t *testing.T) {
	for protocol, bug := range map[string][3]string{
		"dcqcn": {"dcqcn_rate.sv", ">> 13", ">> 14"},
		"nscc":  {"nic_nscc.sv", "has_good_q[sender] ? goods[sender] : turn", "turn"},
	} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			s := withTransport(t, protocol, "network.topology=fattree")
			shows(t, s, agrees(t, s, "nic:3"), bugged(t, bug[0], bug[1], bug[2]), "nic:3")
		})
	}
}

func TestTransportsInOtherUnits(t *testing.T) {
	for _, unit := range []string{"system", "nic_dma"} {
		for protocol := range transportKeys {
			t.Run(protocol+" "+unit, func(t *testing.T) {
				t.Parallel()
				s := withTransport(t, protocol, "unit="+unit+" switch.ports=3 network.routing=ecmp cycles=50000")
				result, err := cosim.Checker{Target: newTarget(t, rtl.Files)}.Scenario(t.Context(), s)
				if err != nil || result.Events.Marks == 0 {
					t.Errorf("%v, after %+v", err, result.Events)
				}
			})
		}
	}
}
