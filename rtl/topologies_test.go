//go:build long

package rtl_test

import (
	"strings"
	"testing"

	"hwsim/scenario"
)

func TestGridsAndDamagedNetworksInTheLoop(t *testing.T) {
	for network, places := range map[string]string{
		"topology=torus k=5 routing=minimal":                      "switch:0 switch:24", // which step and fall
		"topology=mesh k=4 routing=ugal":                          "switch:5",
		"topology=clos radix=4 levels=3 routing=ecmp failed=0.07": "switch:0 switch:8",
		"topology=clos radix=6 routing=valiant failed=0.1":        "switch:5 switch:6", // a leaf and a waypoint
	} {
		t.Run(network, func(t *testing.T) {
			var settings []string
			for key := range strings.FieldsSeq(network) {
				settings = append(settings, "network."+key)
			}
			s, err := scenario.Parse("../examples/small", smallFabric, settings...)
			if err != nil {
				t.Fatal(err)
			}
			agrees(t, s, strings.Fields(places)...)
		})
	}
}
