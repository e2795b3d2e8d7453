//go:build long

package synth_test

import (
	"math"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/internal/must"
	"hwsim/scenario"
	"hwsim/verify/synth"
)

func TestTheDepthInResultsIsNearTheMeasuredOne(t *testing.T) {
	const pipelined = "switch.pipelined=true "
	for _, settings := range []string{
		"", "switch.ports=2", "switch.ports=8 switch.address_bits=3", "switch.iterations=4", "switch.speedup=2",
		"switch.arbiter=pim", "switch.arbiter=wavefront", "nic.protocol=srp",
		pipelined, pipelined + "switch.ports=8 switch.address_bits=3", pipelined + "nic.protocol=srp",
		pipelined + "nic.protocol=dcqcn", pipelined + "network.routing=ugal", pipelined + "network.routing=circuit",
	} {
		t.Run(settings, func(t *testing.T) {
			s := must.Get(scenario.Load("../../examples/timing.toml", strings.Fields(settings)...))
			config := s.Fabric()
			estimated := experiment.EstimateDepth(&config.Switch)
			measured := must.Get(synth.Plan{}.Run(t.Context(), s)).Depth
			t.Logf("estimated %d, measured %d", estimated, measured)
			if math.Abs(float64(estimated-measured)) > max(0.2*float64(measured), 2) {
				t.Error("that is over a fifth and two levels apart")
			}
		})
	}
}
