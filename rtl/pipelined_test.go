package rtl_test

import (
	"testing"

	"hwsim/scenario"
)

// Marks that start late have software write the levels in mid-run, which a pipeline must delay as it does the packets.
func TestAPipelinedSwitchCanBeTappedAndRunInTheLoop(t *testing.T) {
	s, err := scenario.Parse(t.Name(), smallFabric,
		"switch.pipelined=true", "switch.iterations=1", "switch.buffer=128", "network.topology=fattree",
		"network.levels=2", "network.routing=adaptive", "nic.protocol=ecn", "nic.protocol_start=700")
	if err != nil {
		t.Fatal(err)
	}
	agrees(t, s, "switch:0")
}
