package scenario

import (
	"reflect"
	"strings"
	"testing"

	"hwsim/hwmodel"
)

func parseTree(t *testing.T, settings string) *Scenario {
	t.Helper()
	const tree = "network.topology = 'fattree'\ntraffic = [{message = 4096}]"
	s, err := Parse("s", tree, strings.Fields(settings)...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestRoundTrips(t *testing.T) {
	for settings, want := range map[string]int{ // links, and three cycles for each switch and for the NICs
		"network.topology=single network.link_latency=100":      2 * (200 + 6),
		"network.link_latency=100 network.levels=3":             2 * (600 + 18),
		"network.topology=dragonfly network.global_latency=500": 2 * (504 + 15),
	} {
		if got := roundTrip(parseTree(t, settings).config.Network, nicCycles); got != want {
			t.Errorf("%s: %d cycles, want %d", settings, got, want)
		}
	}
}

func TestShortLinksKeepThePublishedSettings(t *testing.T) {
	for _, settings := range []string{
		"network.routing=random traffic.main.message=33",
		"nic.protocol=srp nic.packet=256",
		"nic.protocol=ecn",
		"nic.protocol=ecn network.routing=random nic.ecn.cap=640",
	} {
		s, want := parseTree(t, "network.link_latency=13 "+settings), defaults()
		if s.Switch.Buffer != want.Switch.Buffer || s.Switch.TTW != want.Switch.TTW || s.NIC.Slots != want.NIC.Slots ||
			s.NIC.SRP != want.NIC.SRP || s.NIC.ECN != want.NIC.ECN {
			t.Errorf("%s: %+v, %+v", settings, s.Switch, s.NIC)
		}
	}
}

func TestGivenKeysAreNotSized(t *testing.T) {
	s := parseTree(t, "network.link_latency=2000 nic.protocol=srp switch.buffer=1024 switch.ttw=200 nic.slots=64 "+
		"nic.srp.n_max=512 nic.srp.window=1")
	c := s.Fabric().NIC
	srp := c.Protocol.(hwmodel.SRP)
	if c.Buffer != 1024 || c.Budget != 200 || c.Slots != 64 || srp.ChunkPackets != 16 || srp.Window != 1 {
		t.Errorf("%+v", c)
	}
	s = parseTree(t, "network.link_latency=2000 nic.protocol=ecn "+
		"nic.ecn.step=16 nic.ecn.cap=640 nic.ecn.period=600 nic.ecn.idle=16")
	if c := s.Fabric().NIC.Protocol.(hwmodel.ECN); c.Exponential || c.Step != 16 {
		t.Errorf("%+v", c)
	}
}

func TestAStoredScenarioKeepsItsSizes(t *testing.T) {
	for _, settings := range []string{"nic.protocol=srp", "nic.protocol=ecn", "traffic.main.message=33"} {
		for _, latencies := range [][2]string{{"1", "2000"}, {"2000", "1"}} {
			s := parseTree(t, settings+" network.routing=random network.link_latency="+latencies[0])
			text, _ := s.Encode()
			// On other links, a size that was not stored would change.
			again, err := Parse("stored", text, "network.link_latency="+latencies[1])
			if err != nil {
				t.Fatal(err)
			}
			if a, b := s.Fabric(), again.Fabric(); !reflect.DeepEqual(a.NIC, b.NIC) || !reflect.DeepEqual(a.Switch, b.Switch) {
				t.Errorf("%s, %v: %+v became %+v", settings, latencies, a.NIC, b.NIC)
			}
		}
	}
}

func TestATagThatIsTooWideIsRefused(t *testing.T) {
	_, err := Parse("s", "nic = {protocol = 'srp', packet = 8, slots = 4096}\ntraffic = [{message = 1000000000}]")
	if err == nil || !strings.Contains(err.Error(), "nic.slots: with 4096 slots") {
		t.Errorf("got %v", err)
	}
}
