package scenario

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"hwsim/fault"
	"hwsim/hwmodel"
)

func TestErrorsNameThePlaceAndCause(t *testing.T) {
	for _, c := range []struct{ text, override, want string }{
		{"\n[switch]\nprots = 4", "", `s.toml:3: switch.prots: unknown key "prots"; did you mean "ports"?`},
		{"ports = 4", "", `s.toml:1: ports: unknown key "ports" here; did you mean switch.ports?`},
		{"[switch]\nports = 65", "", "s.toml:2: switch.ports: 65 is out of range: want 2 to 64"},
		{"[switch]\nports = '4'", "", `s.toml:2: switch.ports: want a number, not the text "4"`},
		{"[switch]\nports = 4.5", "", "want a whole number"},
		{"[switch]\nports = 4\nPorts = 5", "", "it repeats the key"},
		{"switch = 3", "", "s.toml:1: switch: want a table, not 3"},
		{"cycles = 0", "", "s.toml:1: cycles: 0 is out of range"},
		{"seed = ", "", "s.toml:1: "},
		{"switch.arbiter = 'islp'", "", `did you mean "islip"?`},
		{"[[traffic]]\nload = 0.1\n[[traffic]]\nload = nan\n[[traffic]]\nload = 0.2",
			"", "s.toml:4: traffic.group2.load: NaN is out of range"},
		{"[[traffic]]\nsources = [\n0,\n16]", "", "s.toml:2: traffic.main.sources: there is no node 16"},
		{"[[traffic]]\nsources = '3-1'", "", "runs backwards"},
		{"[[traffic]]\nsources = '0-2,2'", "", "node 2 is listed twice"},
		{"[[traffic]]\nsources = []", "", "the list is empty"},
		{"[[traffic]]\nsources = '0-99999999999'", "", "past the limit"},
		{"[[traffic]]\nname = 'a'\n[[traffic]]\nname = 'a'", "", "s.toml:4: traffic.a.name: two groups have this name"},
		{"[[traffic]]\nstart = 5\nstop = 5", "", "s.toml:3: traffic.main.stop: 5 is not after start"},
		{"switch.buffer = 8\n[[traffic]]\nmessage = 9", "", "s.toml:1: switch.buffer: 8 flits cannot hold a packet of 9"},
		{"switch.lanes = 1\n[[traffic]]\nspeculative = true", "", "switch.lanes: 1 is too few"},
		{"[network]\ntopology = 'fattree'\nk = 32\nlevels = 16", "", "s.toml:2: network.topology: the fabric is too large"},
		{"[network]\ntopology = 'dragonfly'\na = 63", "", "need 66 ports"},
		{"network.topology = 'fattree'\n[[traffic]]\ndestinations = 16", "", "there is no node 16"},
		{"switch.ports = 12\n[[traffic]]\npattern = 'transpose'", "", "needs a square number"},
		{"[[traffic]]\nsizes = [1, 2]\nweights = [1]", "", "s.toml:3: traffic.main.weights"},
		{"nic.rates = 'phase'", "", "s.toml:1: nic.rates: rates are for phases"},
		{"nic.rates = 'phase'\ntraffic.phases = 1\nnetwork.topology = 'fattree'",
			"network.routing=adaptive", "rates need one path for each flow"},
		{"[[traffic]]\nflows = 2", "", "s.toml:2: traffic.main.flows: it needs phases"},
		{"[[traffic]]\nphases = 2\noutstanding = 1", "", "s.toml:2: traffic.main.phases: phases follow each other"},
		{"[[traffic]]\nphases = 2\nspeculative = true", "", "it cannot be speculative"},
		{"[[traffic]]\npattern = 'stencil'\ngrid = [3, 5]", "",
			"s.toml:3: traffic.main.grid: [3 5] has 15 places, and there are 16"},
		{"[[traffic]]\npattern = 'all-to-all'\nsources = 3\ndestinations = 3", "", "needs at least two destinations"},
		{"[[traffic]]\noutstanding = 3\nbatch = 4", "", "s.toml:3: traffic.main.batch: a batch of 4 needs"},
		{"[[traffic]]\nclass = 'latency'\nweight = 2", "", "a latency application is not paced"},
		{"nic.isolation = 'justitia'\ntraffic.queue_pairs = 64", "", "node 0 has over 63 queue pairs"},
		{"nic.isolation = 'justitia'", "nic.justitia.chunk_bytes=2000000", "is above nic.justitia.token_bytes"},
		{"unit = 'shaped_nic'", "", "a NIC has a shaper only with"},
		{"tap = 'switch:1'", "", "there is no switch:1"},
		{"", "switch.ports=1", "--set switch.ports=1: 1 is out of range"},
		{"", "switch.ports", "want KEY=VALUE"},
		{"", "switch.ports.x=1", "switch.ports is not a table"},
		{"", "traffic.mian.load=1", `unknown traffic group "mian"; did you mean "main"?`},
		{"", "traffic.main.sources=20", "--set traffic.main.sources=20: there is no node 20"},
		{"[[traffic]]\nseed = 2", "", `s.toml:2: traffic.main.seed: unknown key "seed" here; it belongs at the top`},
		{"network.file = 'a.csv'", "", `s.toml:1: network.file: it needs topology = "file"`},
		{"traffic.file = 'a.csv'", "", `it needs pattern = "trace"`},
		{"traffic.pattern = 'trace'", "traffic.main.file=none.csv", "paths are relative to the scenario's folder"},
		{`traffic.file = "data\trace.csv"`, "", "write a path with /"},
	} {
		_, err := Parse("s.toml", c.text, strings.Fields(c.override)...)
		if fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80q %s:\n got %v\nwant %s", c.text, c.override, err, c.want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = `cycles = 1000
[switch]
queues = "fifo"
[[traffic]]
pattern = "log-diagonal"
sources = [0, 1, 2, 7]
load = 1.0
`
	want, err := Parse("clean", clean)
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := want.Encode()
	for name, text := range map[string]string{
		"windows": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"utf16":   utf16(clean, unicode.LittleEndian),
		"typed":   "Cycles=1e3\n\n[Switch]\n  queues='FIFO'\n[traffic]\npattern='Log Diagonal'\nsources='0 - 2; 7'\nload=1",
		"encoded": encoded,
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := Load(path); err != nil || !reflect.DeepEqual(got.Fabric(), want.Fabric()) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	got, err := Parse("empty", "", "cycles=1e3", "switch.queues=fifo",
		"traffic.main.pattern=log-diagonal", "traffic.main.sources=0-2,7", "traffic.main.load=1")
	if err != nil {
		t.Fatal(err)
	}
	expectSame(t, got, want)
}

func TestLanesFollowTheTraffic(t *testing.T) {
	const both = "[[traffic]]\n[[traffic]]\nspeculative = true\n"
	for text, want := range map[string]hwmodel.Lanes{
		"":                                       {Count: 1, ClassStarts: 0b1},
		"switch.lanes = 4":                       {Count: 4, ClassStarts: 0b1},
		"[[traffic]]\n[[traffic]]\npriority = 9": {Count: 2, ClassStarts: 0b11},
		"[[traffic]]\nspeculative = true":        {Count: 2, ClassStarts: 0b11, Control: 1, Speculative: true},
		both:                                     {Count: 3, ClassStarts: 0b111, Control: 1, Speculative: true},
		"switch.lanes = 2\n" + both:              {Count: 2, ClassStarts: 0b11, Speculative: true},
		"switch.lanes = 5\n" + both:              {Count: 5, ClassStarts: 0b1011, Control: 1, Speculative: true},
		"nic.protocol = 'ecn'":                   {Count: 2, ClassStarts: 0b11, Control: 1},
		"nic.protocol = 'srp'\nnetwork = {topology = 'dragonfly', routing = 'ugal'}": {
			Count: 10, ClassStarts: 0b10010101, Control: 4, Speculative: true,
		},
		"network = {topology = 'fattree', routing = 'random'}\n[[traffic]]\nmessage = 33": {
			Count: 2, ClassStarts: 0b11, Control: 1,
		},
	} {
		if s, err := Parse("lanes", text); err != nil || s.Fabric().Switch.Lanes != want {
			t.Errorf("%q: got %+v, %v; want %+v", text, s.Fabric().Switch.Lanes, err, want)
		}
	}
}

func TestVary(t *testing.T) {
	got, err := Vary([]string{"a=x,y,x", "b=0.1:0.3:0.1"})
	want := [][]string{
		{"a=x", "b=0.1"}, {"a=x", "b=0.2"}, {"a=x", "b=0.3"},
		{"a=y", "b=0.1"}, {"a=y", "b=0.2"}, {"a=y", "b=0.3"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, bad := range []string{"a", "a=", "a=1:2", "a=2:1:1", "a=1:2:0", "a=1:1e9:1", "a=x:y:z"} {
		if _, err := Vary([]string{bad}); fault.KindOf(err) != fault.BadInput {
			t.Errorf("%s: got %v", bad, err)
		}
	}
}

func TestALateStartNeedsTheMeans(t *testing.T) {
	for settings, want := range map[string]string{
		"nic.protocol=ecn switch.buffer=1000": "register ends at 1023",
		"nic.protocol=srp nic.srp.n_min=0":    "n_min must be above",
	} {
		_, err := Parse("s", "nic.protocol_start = 5", strings.Fields(settings)...)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", settings, err)
		}
	}
}
