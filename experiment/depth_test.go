package experiment_test

import (
	"testing"

	"hwsim/experiment"
	"hwsim/internal/must"
	"hwsim/scenario"
)

// The depths are those that `hwsim synth` measures. A long test in verify/synth measures them again.
func TestTheDepthOfAPipelinedSwitchFollowsItsRoutingAndMarks(t *testing.T) {
	for setting, measured := range map[string]int{
		"network.routing=minimal": 4, "network.routing=ugal": 6, "network.routing=circuit": 63, "nic.protocol=dcqcn": 9,
	} {
		config := must.Get(scenario.Load("../examples/timing.toml", "switch.pipelined=true", setting)).Fabric()
		got := experiment.EstimateDepth(&config.Switch)
		if max(got-measured, measured-got) > measured/5 {
			t.Errorf("%s: the estimate is %d levels, want within a fifth of %d", setting, got, measured)
		}
	}
}
