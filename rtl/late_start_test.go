package rtl_test

import (
	"strings"
	"testing"

	"hwsim/scenario"
)

// Software starts a protocol late, and halts a group, through the pins alone.
func TestALateStartInTheLoop(t *testing.T) {
	for place, settings := range map[string]string{
		"switch:0": "nic.protocol=ecn nic.ecn.low=5 switch.buffer=8",
		"nic:1":    "nic.protocol=srp nic.srp.n_min=5",
	} {
		t.Run(settings, func(t *testing.T) {
			t.Parallel()
			digests := map[string]bool{}
			for _, start := range []string{"1", "1000", "1007"} {
				late := settings + " switch.ports=4 traffic.group2.halt=2000 nic.protocol_start=" + start
				s, err := scenario.Parse("late", smallFabric, strings.Fields(late)...)
				if err != nil {
					t.Fatal(err)
				}
				digests[agrees(t, s, place)] = true
			}
			if len(digests) < 2 {
				t.Error("the start makes no difference")
			}
		})
	}
}
