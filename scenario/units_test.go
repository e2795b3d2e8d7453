package scenario

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hwsim/internal/tomlfile"
)

func mustParse(t *testing.T, text string, overrides ...string) *Scenario {
	t.Helper()
	s, err := Parse("s.toml", text, overrides...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestALinkRateSetsTheWidthAndTheClock(t *testing.T) {
	for _, c := range []struct {
		settings string
		width    int
		mhz      float64
	}{
		{"network.link_rate=10Gb/s", 64, 156.25},
		{"network.link_rate=64G", 64, 1000},
		{"network.link_rate=100Gbps", 128, 781.25},
		{"network.link_rate=400Gb/s", 512, 781.25},
		{"network.link_rate=1.6Tb/s", 512, 3125},
		{"network.link_rate=400Gb/s switch.width=256", 256, 1562.5},
		{"network.link_rate=400Gb/s clock_mhz=781.3", 512, 781.25},
	} {
		s := mustParse(t, "", strings.Fields(c.settings)...)
		if s.Switch.Width != c.width || s.ClockMHz != c.mhz {
			t.Errorf("%s gives %d bits at %v MHz", c.settings, s.Switch.Width, s.ClockMHz)
		}
	}
}

func TestUnitsGiveTheSameRunAsCyclesAndFlits(t *testing.T) {
	const physical = `cycles = "0.1 ms"
		network.link_latency = "1us"
		nic = {packet = "4KiB", rdma.post_ns = "1.2us"}
		traffic = [{sizes = ["65B", "2MB", 3], start = "10 cycles"}]`
	const plain = `cycles = 78125
		clock_mhz = 781.25
		switch = {width = 512, buffer = 4096}
		network.link_latency = 781
		nic.packet = 64
		traffic = [{sizes = [2, 31250, 3], start = 10}]`
	// The rate comes last, and counts for the file too.
	s := mustParse(t, physical, "switch.buffer=256KiB", "network.link_rate=400Gb/s")
	if !reflect.DeepEqual(s.Fabric(), mustParse(t, plain).Fabric()) || s.NIC.RDMA.PostNs != 1200 {
		t.Errorf("%+v", s)
	}
	stored, err := s.Encode()
	if err != nil {
		t.Fatal(err)
	}
	if again := mustParse(t, stored); !reflect.DeepEqual(again.Fabric(), s.Fabric()) || again.Network.LinkRate != 400 {
		t.Errorf("it is stored as\n%s", stored)
	}
}

func TestBadUnitsNameTheirPlaceAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"clock_mhz = 1000\nnetwork.link_rate = '400G'": "s.toml:1: clock_mhz: 1000 is at odds",
		"\nnetwork.link_rate = 400":                    `s.toml:2: network.link_rate: want a rate, such as "400Gb/s"`,
		"network.link_latency = '4KiB'":                "want a time",
		"network.link_latency = '0.1ns'":               `"0.1ns" in cycles: 0 is out of range`,
		"switch.buffer = '1us'":                        "want a size",
		"switch.buffer = '2Mb'":                        "bits or bytes",
		"switch.ports = '4B'":                          "want a number",
	} {
		if _, err := Parse("s.toml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v; want %s", text, err, want)
		}
	}
}

func TestARangeMayHaveAUnit(t *testing.T) {
	axes, err := ParseAxes([]string{"network.link_latency=0.5us:1.5us:0.5us"})
	if err != nil || !slices.Equal(axes[0].Values, []string{"0.5us", "1us", "1.5us"}) {
		t.Errorf("%v, %v", axes, err)
	}
	if _, err := ParseAxes([]string{"network.link_latency=100ns:2us:100ns"}); err == nil {
		t.Error("a range of mixed units is accepted")
	}
}

func TestKeysWithNoEffectAreNoted(t *testing.T) {
	const text = "nic.srp = {n_max = 512, epsilon = 0.1}\ntraffic = [{name = 'a.b', shift = 2}]"
	want := []string{
		`nic.srp.epsilon, nic.srp.n_max: no effect without nic.protocol = "srp"`,
		`traffic.a.b.shift: no effect without the pattern "shift" or "adversarial"`,
	}
	if notes := mustParse(t, text).Notes(); !slices.Equal(notes, want) {
		t.Errorf("%q", notes)
	}
	if notes := mustParse(t, text, "nic.protocol=srp", "traffic.a.b.pattern=shift").Notes(); len(notes) > 0 {
		t.Errorf("with both in use: %q", notes)
	}
	if lacks := mustParse(t, "network.routing = 'random'").Lacks("network.routing"); lacks != "several switches" {
		t.Errorf("the routing of one switch lacks %q", lacks)
	}
	for _, settings := range []string{"", "network.topology=dragonfly network.link_latency=500 nic.protocol=ecn"} {
		stored, _ := mustParse(t, "", strings.Fields(settings)...).Encode()
		if notes := mustParse(t, stored).Notes(); len(notes) > 0 {
			t.Errorf("stored with %q: %q", settings, notes)
		}
	}
}

// If another value of a key leaves the model as it was, Lacks must say so.
func TestEveryKeyChangesTheModelOrLacksSomething(t *testing.T) {
	const text = "traffic = [{message = 1000}]"
	other := []string{"unit", "tap", "clock_mhz", "switch.width", "network.allow_deadlock"} // which act elsewhere
	for _, settings := range []string{
		"", "network.topology=fattree nic.protocol=srp",
		"network.topology=dragonfly nic.protocol=ecn switch.arbiter=wavefront",
		"network.topology=flatfly traffic.main.phases=2 nic.profile=rdma", "nic.isolation=justitia switch.speedup=2",
	} {
		base := mustParse(t, text, strings.Fields(settings)...)
		for _, key := range tomlfile.Keys(base) {
			name := base.spell(key.Path)
			if !key.Value.CanInt() || slices.Contains(other, name) || base.Lacks(name) != "" {
				continue
			}
			changed, err := Parse("s.toml", text, append(strings.Fields(settings), name+"="+twice(key.Value.Int()))...)
			if err == nil && reflect.DeepEqual(changed.Fabric(), base.Fabric()) {
				t.Errorf("with %q, %s changes nothing and lacks nothing", settings, name)
			}
		}
	}
}

func twice(value int64) string { return strconv.FormatInt(max(2*value, 7), 10) }
