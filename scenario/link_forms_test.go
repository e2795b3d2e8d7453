package scenario

import (
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"hwsim/internal/inputtest"
	"hwsim/internal/must"
)

// onFile returns a scenario whose topology is a file of that name and text.
func onFile(t testing.TB, folder, name, text string, overrides ...string) (*Scenario, error) {
	inputtest.Write(t, filepath.Join(folder, name), text)
	keys := fmt.Sprintf("[network]\ntopology = 'file'\nfile = %q", name)
	return Parse(filepath.Join(folder, "s.toml"), keys, overrides...)
}

// wiringOf spells each link of a scenario's network, with its latency.
func wiringOf(s *Scenario) string {
	var links []string
	for at, sw := range s.Fabric().Network.Switches {
		for _, peer := range sw.Peers {
			if peer.IsNode || peer.IsSwitch() && peer.Index > at {
				links = append(links, fmt.Sprintf("%s~%s@%d", s.roster(false).names[at], s.Name(peer), peer.Latency))
			}
		}
	}
	return strings.Join(links, ", ")
}

const (
	sampleEdges = "# a lab\nh0 s0\nh1\ts1  # from the rack to the hall\n\ns0 s1 200ns\n"
	sampleDOT   = `/* a lab, with h1 */ graph "the lab" {
		rankdir = LR; node [shape=box]
		h0 -- s0
		subgraph far { edge [delay="200ns"]; s0 -- s1 [color=red] }
		"s1":eth1 -- h1; // back
	}`
	sampleAnynet = "router 0 node 0 router 1 200\nrouter 1 router 0 200\nnode 1 router 1\n"
	sampleNS3    = "5 2 4\n0 4\n0 1 64Gbps 1ns 0\n2 0 64Gbps 0.000002ms 0.0\n3 4 64Gbps 1ns 0\n0 4 128Gbps 1us 0\n" +
		"1 4 1Gbps 1ns 0\n\nThe first line counts.\n"
	sampleIB = `ibwarn: [12] a warning
#
# Topology file: generated on a day
#
vendid=0x2c9
switchguid=0xa(a)
Switch	41 "S-000000000000000a"		# "MF0;left:QM8700/U1" enhanced port 0 lid 1 lmc 0
[1]	"H-0000000000000001"[1](2) 		# "alpha HCA-1" lid 3 4xEDR
[2]	"H-0000000000000003"[1](4) 		# "An adapter" lid 4 4xEDR
[9][ext 1]	"S-000000000000000b"[9]		# "right 4xSDR" lid 2 4xHDR
[41]	"H-0000000000000009"[1](9) 		# "Vendor Aggregation Node" lid 9 4xHDR

Switch	36 "S-000000000000000b"		# "right 4xSDR" base port 0 lid 2 lmc 0
[1]	"H-0000000000000001"[2](3) 		# "alpha HCA-1" lid 5 4xEDR
[2]	"H-0000000000000005"[1](6) 		# "An adapter" lid 6 2xHDR
[9]	"S-000000000000000a"[9][ext 1]		# "MF0;left:QM8700/U1" lid 1 4xHDR

Ca	2 "H-0000000000000001"		# "alpha HCA-1"
[1](2) 	"S-000000000000000a"[1]		# lid 3 lmc 0 "MF0;left:QM8700/U1" lid 1 4xEDR
[2](3) 	"S-000000000000000b"[1]		# lid 5 lmc 0 "right 4xSDR" lid 2 4xEDR

Ca	1 "H-0000000000000003"		# "An adapter"
[1](4) 	"S-000000000000000a"[2]		# lid 4 lmc 0 "MF0;left:QM8700/U1" lid 1 4xEDR

Ca	1 "H-0000000000000005"		# "An adapter"
[1](6) 	"S-000000000000000b"[2]		# lid 6 lmc 0 "right 4xSDR" lid 2 2xHDR

Ca	1 "H-0000000000000009"		# "Vendor Aggregation Node"
[1](9) 	"S-000000000000000a"[41]		# lid 9 lmc 0 "MF0;left:QM8700/U1" lid 1 4xHDR
`
)

func TestEachFormGivesItsNetwork(t *testing.T) {
	const (
		lab      = "s0~h0@1, s0~s1@200, s1~h1@1"
		pair     = "a~h0@1, a~b@1, b~h1@1"
		triangle = "switch:0~nic:0@1, switch:0~switch:1@1, switch:0~switch:2@1, " +
			"switch:1~nic:1@1, switch:1~switch:2@1, switch:2~nic:2@1"
	)
	for _, c := range []struct{ name, text, override, want, note string }{
		{"lab.txt", sampleEdges, "", lab, ""},
		{"lab.dot", sampleDOT, "", lab, "not read: color"},
		{"lab.txt", sampleDOT, "", lab, ""},
		{"lab", "h0,s0,1\nh1,s1,1.0\ns0 s1 {'weight': 2, 'delay': '200ns'}", "", lab, "not read: weight"},
		{"ring.edges", "% three\n0 1 {}\n1 2 {}\n2 0 {}", "", triangle, "switches alone"},
		{"ring.csv", "0,1\n1,2\n2,0", "", triangle, ""},
		{"ring.csv", "source,target\n0,1\n1,2\n2,0", "", triangle, ""},
		{"ring.txt", "0 1\n0 2\n1 0\n1 2\n2 0\n2 1", "", triangle, "listed both ways"},
		{"ring.gv", "strict graph { 0 -- 1 -- 2 -- 0; 1 -- 0; 2 -- 2 }", "", triangle, "left out: 1"},
		{"star.txt", "0 9\n9 4", "", "switch:9~nic:0@1, switch:9~nic:4@1", "nodes: 0, 4; if all are switches"},
		{"pair.txt", "3 5", "network.p=1", "switch:3~nic:0@1, switch:3~switch:5@1, switch:5~nic:1@1", ""},
		{"pair.txt", "digraph\n{ h0 -> a; a -> h0; a -> b; b -> a; b -> h1 }", "", pair, ""},
		{"fan.dot", "graph { {h0 h1 h0} -- a }", "", "a~h0@1, a~h1@1", ""},
		{"kinds.dot", `graph { node [type=switch] n1; a; "10.0.0.1" [type=host]; "10.0.0.1" -- n1 -- a }`, "",
			"n1~x10.0.0.1@1, n1~a@1", ""},
		{"ports.dot", "graph { server:p0 -- a:1; server:p1 -- a:2 }", "", "a~server/p0@1, a~server/p1@1", ""},
		{"html.dot", "# 1\ngraph {\na [label=<<b>see http://a</b>>]\n{h0 h1} -- a } // end", "", "a~h0@1, a~h1@1", ""},
		{"table.txt", "from\tto\nnode 0\trouter 1", "", "router 1~node 0@1", ""},
		{"net", sampleAnynet, "", "router0~node0@1, router0~router1@200, router1~node1@1", ""},
		{"a.anynet", "router 0 node 0 5 router 1 15\nrouter 1 node 1", "",
			"router0~node0@5, router0~router1@8, router1~node1@1", "8 cycles for 15 there and 1 back"},
		{"topology.txt", sampleNS3, "", "switch:0~nic:1@1, switch:0~nic:2@2, " +
			"switch:0~switch:4@1000, switch:0~switch:4@1000, switch:4~nic:3@1", "from line 7 on are not read"},
		{"ib.out", sampleIB, "", "left~alpha HCA-1/1@1, left~H-0000000000000003@1, left~right 4xSDR@1, " +
			"left~right 4xSDR@1, right 4xSDR~alpha HCA-1/2@1, right 4xSDR~H-0000000000000005@1", "links of 100Gb/s"},
		{"mixed.txt", "h0 a 56G\nh1 b 56G\na b 100G", "network.ignore_rates=true", pair, ""},
	} {
		for _, text := range []string{c.text, "\ufeff" + strings.ReplaceAll(c.text, "\n", " \r\n")} {
			s, err := onFile(t, t.TempDir(), c.name, text, strings.Fields(c.override)...)
			if err != nil {
				t.Errorf("%s: %v", c.text, err)
				continue
			}
			if notes := strings.Join(s.Notes(), "\n"); wiringOf(s) != c.want || !strings.Contains(notes, c.note) {
				t.Errorf("%s\n got %s\nwant %s\n%s", c.text, wiringOf(s), c.want, notes)
			}
			again, err := Parse(filepath.Join(s.folder, "stored.toml"), must.Get(s.Encode()))
			if err != nil || !reflect.DeepEqual(again.Fabric(), s.Fabric()) {
				t.Errorf("%s: stored, it is another scenario: %v", c.text, err)
			}
		}
	}
}

func TestAGraphWithOneStubIsAmbiguous(t *testing.T) {
	const stub = "0 1\n1 2\n2 0\n2 3"
	if _, err := onFile(t, t.TempDir(), "g.txt", stub); !strings.Contains(fmt.Sprint(err), "only 3 has one link") {
		t.Error(err)
	}
	if s, err := onFile(t, t.TempDir(), "g.txt", stub, "network.p=1"); err != nil || s.Nodes() != 4 {
		t.Error(err)
	}
}

func TestBadFormsNameTheLineAndCause(t *testing.T) {
	const ns3 = "3 1 2\n0\n0 1 1Gbps 1ns 0\n"
	withoutLast := sampleIB[:strings.LastIndex(sampleIB, "Ca\t")]
	for _, c := range [][3]string{
		{"e.txt", "", "e.txt: no header line"},
		{"e.txt", "h0 s0\nh1 s0 10", "e.txt:2: .* 10 is ambiguous"},
		{"e.txt", "h0 s0\nh1", "e.txt:2: .* has 1 values"},
		{"e.txt", "h0 s0 s1", `e.txt:1: .* "s1" follows the two ends`},
		{"e.txt", "3 3\n0 1\n1 2\n2 0", "e.txt:1: this may be a link, or count"},
		{"e.txt", "h0 s1\nh1 sw1", `e.txt:2: "s1" and "sw1" are one name`},
		{"e.txt", "h0 s1\nh1 1\n1 s1", "e.txt:2: 1 and s1 are one name"},
		{"e.txt", "a b 1us\nb a 2us", "e.txt:2: the way from b to a is not like the way back, in line 1"},
		{"e.txt", "0 1\n1 2\n2 0\n3 4\n4 5\n5 3", "no path joins switch:0 and switch:3"},
		{"e.txt", "h0 a 56G\nh1 b 56G\na b 100G", "e.txt:3: .* network.ignore_rates"},
		{"e.txt", strings.Repeat("a b\n", maxLinks+1), "e.txt:262145: .* limit of 262144 links"},
		{"g.dot", "graph {\n\nh0 -- ;\n}", "g.dot:3: this is not DOT"},
		{"g.dot", "graph {\n// h0\nh0 -- s0\n/* h0\n*/\n\nh0 -- s1\n}", "g.dot:7: h0 has a link already"},
		{"g.dot", "graph {\nh0 -- s0\nh1 -- s0 [delay=soon]\n}", "g.dot:3: delay"},
		{"g.dot", "graph {\nh0 -> s0\n}", "g.dot:2: .* only a digraph"},
		{"g.dot", "graph { a -- b } graph { c -- d }", "has 2 graphs"},
		{"g.dot", "graph { a; b }", "has no links"},
		{"g.dot", "graph\n" + strings.Repeat("{", 1<<19), "g.dot:2: subgraphs are past the limit"},
		{"g.dot", "graph {\n" + manyVertices + " -- " + manyVertices + "}", "g.dot:2: .* limit of 262144 links"},
		{"g.dot", "graph {\n" + strings.Repeat("a_long_name_of_a_vertex\n", 1<<19), "limit of 8388608 bytes"},
		{"a.anynet", "router 0 node 0\nswitch 1", `a.anynet:2: want "router" or "node"`},
		{"a.anynet", "router 0 node", "a.anynet:1: want a number"},
		{"a.anynet", "router 0 node 0 0", "a.anynet:1: the latency is 0"},
		{"a.anynet", "router 0 node 0\nrouter 1 node 0", "a.anynet:2: node0 has a link already, in line 1"},
		{"a.anynet", "router 0 node 0\nnode 1 node 2", "a.anynet:2: node1 cannot be linked to node2"},
		{"n.txt", ns3, "n.txt:1: this counts 2 links, but the file ends after 1"},
		{"n.txt", ns3 + "0 3 1Gbps 1ns 0", `n.txt:4: "3" is no node or switch`},
		{"n.txt", ns3 + "0 2 1Gbps 1 0", "n.txt:4: want link 2 of 2"},
		{"n.txt", ns3 + "0 1 1Gbps 1ns 0", "n.txt:4: 1 has a link already"},
		{"n.txt", "3 1 2\n0 1 1Gbps 1ns 0", "n.txt:2: want the numbers of the 1 switches"},
		{"n.txt", "9 1 999999999\n0\n0 1 1Gbps 1ns 0", "n.txt:1: .* limit of 262144 links"},
		{"ib", withoutLast, `ib:11: "H-0000000000000009" has no record`},
		{"ib", strings.Replace(sampleIB, `b"[9]`, `b"[8]`, 1), "ib:10: .* does not list this link at its port 8"},
		{"ib", strings.Replace(sampleIB, "2xHDR", "2xZDR", 1), `ib:15: "ZDR" is no speed`},
		{"ib", sampleIB + "[2] nothing", "ib:30: want a port and its peer"},
		{"ib", sampleIB + sampleIB, "ib:36: .* has a record already"},
	} {
		_, err := onFile(t, t.TempDir(), c[0], c[1])
		if !inputtest.Refused(t, err) || !regexp.MustCompile(c[2]).MatchString(err.Error()) {
			t.Errorf("%.80q:\n got %v\nwant %s", c[1], err, c[2])
		}
	}
}

var manyVertices = func() string {
	var names []string
	for i := range 600 {
		names = append(names, fmt.Sprint("v", i))
	}
	return "{" + strings.Join(names, " ") + "}"
}()

// In ns-3, hosts and switches share one numbering, which a list of flows uses too.
func TestFlowsOfNS3FindTheirHosts(t *testing.T) {
	folder := t.TempDir()
	inputtest.Write(t, filepath.Join(folder, "flow.txt"), "2\n1 3 3 100 64000 0.001\n2 3 3 100 64000 0.001\n")
	inputtest.Write(t, filepath.Join(folder, "stray.txt"), "1\n0 3 3 100 64000 0.001\n")
	trace := []string{"traffic.main.pattern=trace", "traffic.main.file=flow.txt"}
	s, err := onFile(t, folder, "topology.txt", sampleNS3, trace...)
	if err != nil {
		t.Fatal(err)
	}
	g := s.Fabric().Groups[0]
	got := []string{s.NodeName(g.Sources[0]), s.NodeName(g.Sources[1]), s.NodeName(g.Trace[0][0].Destination)}
	if strings.Join(got, " ") != "nic:1 nic:2 nic:3" {
		t.Error(got)
	}
	if _, err := s.Build("traffic.main.file=stray.txt"); err == nil || !strings.Contains(err.Error(), "want 1 to 3") {
		t.Errorf("a flow from a switch: %v", err)
	}
}

// fuzzForm reads each input as a topology file. What is accepted must run, and be free of deadlock.
func fuzzForm(f *testing.F, name string, samples ...string) {
	for _, sample := range samples {
		f.Add(sample)
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		var s *Scenario
		var err error
		inputtest.Within(t, 256, func() { s, err = onFile(t, folder, name, text) })
		if inputtest.Refused(t, err) {
			return
		}
		checkItRuns(t, s)
		network := s.Fabric().Network
		if cycle := network.Deadlock(network.DataLanes, true); cycle != nil {
			t.Fatal(cycle)
		}
	})
}

func FuzzEdgeList(f *testing.F) {
	fuzzForm(f, "edges.txt", sampleEdges, "0 1 {'rate': '1G'}\n1 2 1G\n2 0 2G 1us")
}

func FuzzDOT(f *testing.F) {
	fuzzForm(f, "graph.dot", sampleDOT, `strict digraph { node [type=host] a:1 -> {b c} -> "d" [rate="1G"]; a:2 -> <e> }`)
}

func FuzzAnynet(f *testing.F)        { fuzzForm(f, "net.anynet", sampleAnynet) }
func FuzzNS3(f *testing.F)           { fuzzForm(f, "topology.txt", sampleNS3) }
func FuzzIBNetDiscover(f *testing.F) { fuzzForm(f, "fabric.out", sampleIB) }
