package scenario

import (
	"reflect"
	"strings"
	"testing"

	"hwsim/fault"
	"hwsim/internal/must"
	"hwsim/internal/tomlfile"
)

const twoGroups = `
network = {link_latency = "100ns"}
switch = {ports = 8}
[[traffic]]
name = "mice"
message = "64B"
stop = 900
[[traffic]]
name = "elephants"
sizes = [8, 64]
`

// expectSame compares the keys, which of them count as given, and the model.
func expectSame(t *testing.T, got, want *Scenario) {
	t.Helper()
	if a, b := must.Get(got.Encode()), must.Get(want.Encode()); a != b {
		t.Fatalf("got\n%s\nwant\n%s", a, b)
	}
	for key := range want.Settable() {
		if got.Given(key) != want.Given(key) && !strings.HasSuffix(key, ".name") {
			t.Errorf("Given(%q) is %t", key, got.Given(key))
		}
	}
	if !reflect.DeepEqual(got.Fabric(), want.Fabric()) {
		t.Error("the models differ")
	}
}

func TestChangesInGoBuildWhatOverridesDo(t *testing.T) {
	for overrides, change := range map[string]func(*Scenario){
		"seed=5 cycles=77":                  func(s *Scenario) { s.Seed, s.Cycles = 5, 77 },
		"stimulus.resets=false":             func(s *Scenario) { s.Stimulus.Resets = false },
		"network.link_latency=3000":         func(s *Scenario) { s.Network.LinkLatency = 3000 },
		"clock_mhz=250 switch.width=128":    func(s *Scenario) { s.ClockMHz, s.Switch.Width = 250, 128 },
		"network.link_rate=400Gb/s":         func(s *Scenario) { s.Network.LinkRate = 400 },
		"network.topology=fattree":          func(s *Scenario) { s.Network.Topology = "fattree" },
		"nic.protocol=srp":                  func(s *Scenario) { s.NIC.Protocol = "SRP" },
		"tap=nic:1":                         func(s *Scenario) { s.Tap = "nic:1" },
		"traffic.elephants.sizes=[8,9]":     func(s *Scenario) { s.Traffic[1].Sizes[1] = 9 },
		"traffic.mice.sources=0-2,5":        func(s *Scenario) { s.Traffic[0].Sources = NodeList{"0-2", "5"} },
		"traffic.mice.load=0 window=100000": func(s *Scenario) { s.Traffic[0].Load, s.Window = 0, 100000 },
	} {
		t.Run(overrides, func(t *testing.T) {
			want := must.Get(Parse("s.toml", twoGroups, strings.Fields(overrides)...))
			s := must.Get(Parse("s.toml", twoGroups))
			change(s)
			expectSame(t, must.Get(s.Build()), want)
			if s.Tap == "" && !reflect.DeepEqual(s.Fabric(), want.Fabric()) {
				t.Error("without Build, the change is lost")
			}
		})
	}
}

func TestWhatWasWorkedOutIsWorkedOutAgain(t *testing.T) {
	far := []string{"network.topology=fattree", "network.link_latency=3000", "nic.protocol=srp"}
	s := must.Get(Parse("s.toml", twoGroups, far...))
	if s.Switch.Buffer != 16384 || s.Switch.Ports == 5 {
		t.Fatalf("got %+v", s.Switch)
	}
	s.Network.LinkLatency = 2
	s = must.Get(s.Build("switch.ports=5"))
	s.Network.Topology = "single"
	want := must.Get(Parse("s.toml", twoGroups,
		"network.topology=single", "network.link_latency=2", "nic.protocol=srp", "switch.ports=5"))
	expectSame(t, must.Get(s.Build()), want)
}

func TestAnOverrideHoldsAKeyAtItsValue(t *testing.T) {
	s := New()
	s.Network.LinkLatency = 3000
	sized, held := must.Get(s.Build()), must.Get(s.Build("switch.buffer=1024"))
	if s.Switch.Buffer != 1024 || sized.Switch.Buffer != 16384 || held.Switch.Buffer != 1024 {
		t.Errorf("got buffers of %d, %d and %d", s.Switch.Buffer, sized.Switch.Buffer, held.Switch.Buffer)
	}
}

func TestGroupsMayBeAddedMovedAndRemoved(t *testing.T) {
	s := must.Get(Parse("s.toml", twoGroups, "traffic.mice.load=0.1"))
	added := NewTraffic("new")
	added.Pattern = "shift"
	s.Traffic = []Traffic{added, s.Traffic[0]}
	s.Traffic[1].Stop = 0
	s.Switch.Width = 32
	want := must.Get(Parse("s.toml", `
network = {link_latency = "100ns"}
switch = {ports = 8, width = 32}
traffic = [{name = "new", pattern = "shift"}, {name = "mice", message = "64B", load = 0.1}]`))
	expectSame(t, must.Get(s.Build()), want)
}

func TestBadChangesAreNamed(t *testing.T) {
	for want, change := range map[string]func(*Scenario){
		"s.toml: cycles, set in Go: 0 is out of range":    func(s *Scenario) { s.Cycles = 0 },
		"s.toml: switch.ports, set in Go: 65 is out of":   func(s *Scenario) { s.Switch.Ports = 65 },
		`switch.arbiter, set in Go: unknown value "islp"`: func(s *Scenario) { s.Switch.Arbiter = "islp" },
		"switch.buffer, set in Go: 4 flits cannot hold":   func(s *Scenario) { s.Switch.Buffer = 4 },
		"traffic, set in Go: want 1 to 256 groups, not 0": func(s *Scenario) { s.Traffic = nil },
		"two groups have this name":                       func(s *Scenario) { s.Traffic[1].Name = "mice" },
		"traffic.x.pattern, set in Go: unknown value":     func(s *Scenario) { s.Traffic[0] = Traffic{Name: "x"} },
		"must start from scenario.New":                    func(s *Scenario) { *s = Scenario{} },
		"s.toml:7: traffic.mice.stop: 900 is not after start": func(s *Scenario) {
			s.Traffic[0].Start = 1000
			s.Traffic[0], s.Traffic[1] = s.Traffic[1], s.Traffic[0]
		},
	} {
		s := must.Get(Parse("s.toml", twoGroups))
		change(s)
		_, err := s.Build()
		if fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// A change of any key, also of one that is added later, is either refused or kept.
func TestNoChangeIsLost(t *testing.T) {
	for i := range tomlfile.Keys(New()) {
		s := New()
		key := tomlfile.Keys(s)[i]
		switch value := key.Value; {
		case value.CanInt():
			value.SetInt(value.Int() + 1)
		case value.CanFloat():
			value.SetFloat(value.Float() + 0.01)
		case value.Kind() == reflect.Bool:
			value.SetBool(!value.Bool())
		default:
			continue
		}
		built, err := s.Build()
		if err != nil {
			continue
		}
		name := s.spell(key.Path)
		if got := tomlfile.Keys(built)[i].Value; !got.Equal(key.Value) || !built.Given(name) {
			t.Errorf("%s is %v, want %v", name, got, key.Value)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		must.Get(Load("../examples/uniform.toml"))
	}
}
