package rtl_test

import (
	"errors"
	"strings"
	"testing"

	"hwsim/cosim"
	"hwsim/fault"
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

func load(t *testing.T, file, settings string) *scenario.Scenario {
	s, err := scenario.Load("../examples/studies/"+file, strings.Fields(settings)...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// The study's arrivals, sped up: large tokens are followed by small ones, and the safe rate falls to its floor.
func TestTheJustitiaStudyInTheLoop(t *testing.T) {
	t.Parallel()
	s := load(t, "justitia/arrivals.toml", "cycles=14000 traffic.second.start=1000 traffic.latency.start=5000 nic.justitia.period_us=4 nic.justitia.token_bytes=25000")
	digest := agrees(t, s, "nic:0", "switch:0")
	shows(t, s, digest, bugged(t, "shaped_nic.sv", "executable & has_token & due", "executable & due"), "nic:0")
}

// The study's tree at a smaller radix, with a leaf, and a switch in each kind of chain.
func TestThePhasesStudyInTheLoop(t *testing.T) {
	t.Parallel()
	s := load(t, "phases/tree.toml", "network.k=3 network.circuit.entries=6 cycles=2500 traffic.main.flows=2 traffic.main.message=200")
	digest := agrees(t, s, "nic:4", "switch:1", "switch:10", "switch:22")
	shows(t, s, digest, bugged(t, "circuit_router.sv", "? sideways_q :", "? '0 :"), "switch:10")

	// A NIC that runs free is held to its requests.
	_, err := runInLoop(t, s, bugged(t, "splitter.sv", "offset_q + limit", "offset_q + limit + 1'b1"), true, "nic:4")
	if fault.KindOf(err) != fault.Wrong || !strings.Contains(err.Error(), "of which it had taken") {
		t.Errorf("got %v", err)
	}
}

// A lone switch gets random rules, sideways ports and tear-downs, with control and speculative lanes beside its circuits.
func TestALoneSwitchWithCircuits(t *testing.T) {
	t.Parallel()
	s, err := scenario.Parse("lone", smallFabric, "switch.ports=3", "network.routing=circuit", "network.circuit.entries=3", "nic.protocol=srp", "cycles=50000")
	if err != nil {
		t.Fatal(err)
	}
	if result, err := (cosim.Checker{Target: newTarget(t, rtl.Files)}).Scenario(t.Context(), s); err != nil || result.Events.Drops == 0 {
		t.Errorf("%v after %d cycles", err, result.Cycles)
	}
}
