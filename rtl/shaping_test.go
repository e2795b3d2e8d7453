package rtl_test

import (
	"errors"
	"testing"

	"hwsim/cosim"
	"hwsim/rtl"
	"hwsim/scenario"
)

func TestBugsInShapersAndCircuitsAreCaught(t *testing.T) {
	const small = `warmup = 0
cycles = 20000
switch = {ports = 3, width = 8}
network.circuit.entries = 2
nic.rdma = {request_ns = 1, pair_ns = 5, turn_bytes = 8, turn_requests = 3}
nic.justitia = {chunk_bytes = 7, bank = 2}
traffic.message = 15
`
	for unit, bug := range map[string][2]string{
		"splitter":            {"left <= limit", "left < limit"},
		"execution_unit":      {"32'(requests) < TurnRequests", "32'(requests) <= TurnRequests"},
		"token_pacer":         {"flits_q[ShareBits] ? flits_q + flits_share : flits_share", "flits_share"},
		"injection_scheduler": {"moved < Cycle ? '0", "moved < Due + Cycle ? Due"},
		"circuit_table":       {"assign seen = g_input[i-1].loads", "assign seen = loads_q"},
	} {
		t.Run(unit, func(t *testing.T) {
			t.Parallel()
			s, err := scenario.Parse("small", small, "unit="+unit)
			if err != nil {
				t.Fatal(err)
			}
			if _, err = (cosim.Checker{Target: newTarget(t, rtl.Files)}).Scenario(t.Context(), s); err != nil {
				t.Errorf("without the bug: %v", err)
			}
			_, err = cosim.Checker{Target: newTarget(t, bugged(t, unit+".sv", bug[0], bug[1]))}.Scenario(t.Context(), s)
			if _, diverged := errors.AsType[*cosim.Mismatch](err); !diverged {
				t.Errorf("with it: %v", err)
			}
		})
	}
}

// A lone switch gets random rules, sideways ports and tear-downs,
// with control and speculative lanes beside its circuits.
func TestALoneSwitchWithCircuits(t *testing.T) {
	t.Parallel()
	s, err := scenario.Parse("lone", smallFabric,
		"switch.ports=3", "network.routing=circuit", "network.circuit.entries=3", "nic.protocol=srp", "cycles=50000")
	if err != nil {
		t.Fatal(err)
	}
	result, err := cosim.Checker{Target: newTarget(t, rtl.Files)}.Scenario(t.Context(), s)
	if err != nil || result.Events.Drops == 0 {
		t.Errorf("%v after %d cycles", err, result.Cycles)
	}
}
