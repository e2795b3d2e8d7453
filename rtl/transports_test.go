package rtl_test

import (
	"strings"
	"testing"

	"hwsim/scenario"
)

// transportKeys holds, by protocol, settings with which it has work to do in a small fabric.
var transportKeys = map[string]string{
	"dcqcn": "nic.protocol=dcqcn nic.dcqcn.queue=4 nic.dcqcn.period=60 nic.dcqcn.gain_shift=3",
	"nscc":  "nic.protocol=nscc nic.nscc.round_trip=40 nic.nscc.acknowledge=8",
}

// withTransport returns smallFabric under that protocol.
func withTransport(t *testing.T, protocol, settings string) *scenario.Scenario {
	s, err := scenario.Parse("../examples/small", smallFabric, strings.Fields(transportKeys[protocol]+" "+settings)...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestNSCCInTheLoop(t *testing.T) {
	t.Parallel()
	agrees(t, withTransport(t, "nscc", "network.topology=fattree"), "nic:3")
}
