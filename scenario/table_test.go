package scenario

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"hwsim/internal/fault"
)

const (
	traceScenario    = "[[traffic]]\npattern = 'trace'\nfile = 'data.csv'"
	topologyScenario = "network = {topology = 'file', file = 'data.csv'}"
)

func parseWith(t *testing.T, text, data string) (*Scenario, error) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "data.csv"), []byte(data), 0o666); err != nil {
		t.Fatal(err)
	}
	return Parse(filepath.Join(folder, "s.toml"), text)
}

func TestTracesAsPeopleSaveThem(t *testing.T) {
	want, err := parseWith(t, traceScenario, "cycle,source,destination,flits\n0,1,2,8\n1000,1,3,64\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, data := range []string{
		"\ufeffcycle,source,destination,flits\r\n0,1,2,8\r\n1000,1,3,64",
		"cycle,source,destination,flits\r0,1,2,8\r1000,1,3,64\r",
		"Flows of Monday\n\n\"Flits\"; Note;CYCLE ;Source;Destination\n64;\"a;b\";1e3;1;3\n;;;;\n8;;0; 1 ;2\n",
		"cycle\tsource\tdestination\tflits\n# a remark\n0\t1\t2\t8.0\t\n1000\t1\t3\t64\n",
	} {
		if got, err := parseWith(t, traceScenario, data); err != nil || !reflect.DeepEqual(got.Fabric().Groups, want.Fabric().Groups) {
			t.Errorf("%q: %v", data, err)
		}
	}
}

func TestBadFilesNameThePlaceAndCause(t *testing.T) {
	const trace, links = "title\ncycle,source,destination,flits\n0,0,1,1\n", "from,to,latency\nnic:0,switch:0\n"
	for _, c := range []struct{ text, data, want string }{
		{traceScenario, "cycle,source,flits\n", "the header in line 1 has no column destination (or dst, dest)"},
		{traceScenario, "cycle,source,destination,flits\n", "has no messages"},
		{traceScenario, trace + "5,0,16,1", "data.csv:4: destination is 16, want 0 to 15"},
		{traceScenario, trace + "5,0,1,0", "data.csv:4: flits is 0"},
		{traceScenario, trace + "#N/A,0,1,1", `cycle is "#N/A"`},
		{traceScenario, trace + "-5,0,1,1", "cycle is -5"},
		{traceScenario, trace + "5,0,1", "flits is missing"},
		{traceScenario, trace + "5,x,1,1", `source is "x", want a whole number`},
		{traceScenario, trace + "1,000,0,1,1", "the row has 5 values"},
		{traceScenario, trace + "1.000,0,1,1", "separator of thousands"},
		{traceScenario, trace + "\"5,0,1,1", "data.csv:4: "},
		{topologyScenario, links + "nic:0,switch:1", "data.csv:3: nic:0 has a link already"},
		{topologyScenario, links + "nic:1,nic:2", "cannot be linked"},
		{topologyScenario, links + "nic:2,switch:0", "nic:1 has no link"},
		{topologyScenario, links + "nic:1,switch:1", "no path joins switch 0 and switch 1"},
		{topologyScenario, links + "1,2", "names no unit"},
		{topologyScenario, links + "switch:0,switch:1,0", "latency is 0"},
		{topologyScenario, links + strings.Repeat("switch:0,switch:1\n", 64), "need 65 ports"},
	} {
		if _, err := parseWith(t, c.text, c.data); fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.100q:\n got %v\nwant %s", c.data, err, c.want)
		}
	}
}
