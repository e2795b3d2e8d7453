package scenario

import (
	"path/filepath"
	"strings"
	"testing"

	"hwsim/fault"
	"hwsim/internal/inputtest"
)

const (
	traceScenario    = "[[traffic]]\npattern = 'trace'\nfile = 'data.csv'"
	topologyScenario = "network = {topology = 'file', file = 'data.csv'}"
)

func parseWith(t *testing.T, text, data string) (*Scenario, error) {
	folder := t.TempDir()
	inputtest.Write(t, filepath.Join(folder, "data.csv"), data)
	return Parse(filepath.Join(folder, "s.toml"), text)
}

func TestBadFilesNameThePlaceAndCause(t *testing.T) {
	const trace, links = "title\ncycle,source,destination,flits\n0,0,1,1\n", "from,to,latency\nnic:0,switch:0\n"
	const noted, rated = "cycle,source,destination,flits,note\n", "from,to,rate\nn0,s0,100G\n"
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
		{traceScenario, "0,0,1,1\n" + trace, "data.csv:1: this row is above the header, which is in line 3"},
		{traceScenario, trace + "\n# so\r\n\r\n0,0,1,x", `data.csv:7: flits is "x"`},
		{traceScenario, "cycle,source,destination,flits,Phases\n0,0,1,1,1", `the column "Phases" would not be read`},
		{traceScenario, "cycle,source,destination,flits,Cycle\n0,0,1,1,1", "two columns are named cycle"},
		{traceScenario, "time_ns;src;dst;bytes\n1.200;0;1;1", "separator of thousands"},
		{traceScenario, "time_ns;src;dst;bytes\n1,200;0;1;1", "separator of thousands"},
		{traceScenario, "time_ns;src;dst;bytes\n1.200,5;0;1;1", "want a number"},
		{traceScenario, trace + "5,s0,1,1", `source is "s0"`},
		{traceScenario, trace + "5,0,nic:16,1", "destination is 16, want 0 to 15"},
		{traceScenario, "0,0,1,1\n", "no header line names the columns cycle, source, destination, flits"},
		{traceScenario, noted + "0,1,2,1,000,", "data.csv:2: the row has 6 values, and the header names 5"},
		{traceScenario, noted + "1,000,1,2,64,", "data.csv:2: the row has 6 values"},
		{traceScenario, noted + "0,1,2,8,\"big\n5,1,2,8,small\"\n", "data.csv:2: a quote opens here, and swallows"},
		{traceScenario, noted + "0,1,2,8,\"big\n5,1,2,8\n6,1,2,8,\"x\"\n", "data.csv:2: a quote opens here"},
		{traceScenario, noted + "0,1,2,8,\"big\n5,1,2,8\n", "data.csv:2: a quote opens here"},
		{traceScenario, "time,src,dst,bytes\n5,0,1,1", `time is "5", which has no unit`},
		{traceScenario, "cycle,src,dst,size\n5,0,1,64", `size is "64", which has no unit`},
		{traceScenario, trace + "5,0,1,4Kb", "may be bits or bytes"},
		{traceScenario, trace + "5KB,0,1,4", "cycle: want a time"},
		{traceScenario, trace + "1e9s,0,1,4", "past the limit"},
		{traceScenario, trace + "5,0,1,1.500B", "separator of thousands"},
		{topologyScenario, "from,to,latency,\nn0,s0,1,000,", "data.csv:2: the row has 5 values"},
		{topologyScenario, "from,to,latency,\nn0,s0,1,000", `data.csv:2: "000" is in column 4, which has no name`},
		{topologyScenario, "from,to,note\nann,tor,\"red\nbob,tor,blue\"", "data.csv:2: a quote opens here"},
		{topologyScenario, links + "n1,s0,1ms", "data.csv:3: a delay of 1e+06 ns is 1000000 cycles"},
		{topologyScenario, links + "n1,s0,3m", "data.csv:3: latency: want a time"},
		{topologyScenario, links + "GPU-7,s0\ngpu-7,s1", "data.csv:4: gpu-7 has a link already"},
		{topologyScenario, links + "ann,bob", "data.csv:3: ann cannot be linked to bob"},
		{topologyScenario, "from,to\ns0,s1", "has no nodes"},
		{topologyScenario, rated + "s0,s1,250G", "data.csv:3: the link from s0 to s1, at 250Gb/s, is 2.5 times as fast"},
		{topologyScenario, rated + "s0,s1,25G", "data.csv:2: the link from n0 to s0, at 100Gb/s, is 4 times as fast"},
		{topologyScenario, rated + "s0,s1,6.4T", "s0 would need 65 ports, past the limit of 64, since a link n times"},
		{topologyScenario, rated + "s0,s1,", "data.csv:3: the row has no rate"},
		{topologyScenario, rated + "s0,s1,400", "data.csv:3: rate is \"400\"; give a unit in every row"},
		{topologyScenario, rated + "s0,s1,0G", "data.csv:3: rate is 0"},
		{"traffic.sources = 0\n" + topologyScenario, "from,to\nh1,s1\nh2,s1", "there is no node 0: the nodes are 1 to 2"},
		{"traffic.sources = 'eve'\n" + topologyScenario, "from,to\nann,s1\nbob,s1", `"eve" is no node's name`},
		{traceScenario, "PK\x03\x04\x00", "this is not text"},
		{topologyScenario, "from,to,latancy\nn0,s0,5", `the column "latancy" would not be read`},
		{topologyScenario, links + "s0,s1\ns1,s0", "listed both ways"},
		{topologyScenario, links + "nic:0,switch:1", "data.csv:3: nic:0 has a link already"},
		{topologyScenario, links + "nic:1,nic:2", "cannot be linked"},
		{topologyScenario, links + "nic:1,switch:1", "no path joins switch:0 and switch:1"},
		{topologyScenario, links + "n1,Far\nn2,far", "data.csv: no path joins switch:0 and Far"},
		{topologyScenario, links + "n1,leaf0\nleaf0,s0\ns0,leaf0", "listed both ways"},
		{topologyScenario, links + "leaf0,LEAF0", "data.csv:3: leaf0 cannot be linked to LEAF0"},
		{topologyScenario, links + "=leaf0,s0", `data.csv:3: "=leaf0" names no unit`},
		{"[Network]\nLevels = 3", "", "s.toml:2: network.levels: it needs network.topology"},
		{topologyScenario, links + "1,2", "names no unit"},
		{topologyScenario, links + "switch:0,switch:1,0", "latency is 0"},
		{topologyScenario, links + strings.Repeat("switch:0,switch:1\n", 64), "need 65 ports"},
	} {
		_, err := parseWith(t, c.text, c.data)
		if fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.100q:\n got %v\nwant %s", c.data, err, c.want)
		}
	}
}
