package transport_test

import (
	"strings"
	"testing"

	"hwsim/cosim/unit"
	"hwsim/scenario"
)

func TestTheUnitsAreListedUnderAnyProtocol(t *testing.T) {
	for protocol := range scenario.Protocols {
		s, err := scenario.Parse("any", "", "nic.protocol="+protocol)
		if err != nil {
			t.Fatal(err)
		}
		if units, err := unit.List(*s, []string{"dcqcn_rate", "nscc_window"}); len(units) != 2 {
			t.Errorf("%s: %v", protocol, err)
		}
	}
}

func TestKeysAtTheirLimitsGiveAUnitOrAnError(t *testing.T) {
	const (
		rate   = "unit=dcqcn_rate nic.dcqcn.least_rate=0.0001 nic.dcqcn.increase=0.000001 "
		window = "unit=nscc_window network.routing=ecmp nic.nscc.queue=8 switch.buffer=64 nic.slots=2 "
	)
	for settings, want := range map[string]string{
		rate + "nic.dcqcn.period=1000000000": "",
		rate + "nic.dcqcn.period=1":          "",

		window + "nic.nscc.round_trip=1000000 nic.nscc.target=1000000 nic.nscc.gain=10": "",
		window + "nic.nscc.round_trip=127 nic.nscc.target=12700 nic.nscc.gain=10":       "",
		window + "nic.nscc.round_trip=1 nic.nscc.gain=0.01":                             "",
		window + "nic.nscc.round_trip=127 nic.nscc.target=12701":                        "over 100 times",
		window + "nic.nscc.acknowledge=65536 nic.nscc.entropy_bits=16":                  "do not fit in a tag",
	} {
		s, err := scenario.Parse("limits", "", strings.Fields(settings)...)
		if err == nil {
			_, err = unit.For(s)
		}
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}
