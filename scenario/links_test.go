package scenario

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hwsim/hwmodel/topology"
	"hwsim/internal/inputtest"
)

func TestRatesSetTheClockAndBecomeParallelLinks(t *testing.T) {
	for _, c := range []struct{ keys, column, slow, fast string }{
		{"", "rate", "100Gbps", "400G"},
		{"", "Bandwidth (Gb/s)", "100", "400.0"},
		{"", "BW [GB/s]", "12.5", "50"},
		{"", "speed_mbps", "100000", "4e5"},
		{"", "Gbps", "100", "0.4 Tb/s"},
		{"link_rate = '100G'", "capacity", "", "400GbE"},
		{"link_rate = '100G'", "capacity", "10", "40"},
		{"link_rate = '100G'", "link rate", "10G", "40G"},
	} {
		rows := "from,to,delay," + c.column + "\nh0,s0,1us,SLOW\nh1,s1,1us,SLOW\ns0,s1,2us," + c.fast
		text := "[network]\ntopology = 'file'\nfile = 'data.csv'\n" + c.keys
		s, err := parseWith(t, text, strings.ReplaceAll(rows, "SLOW", c.slow))
		if err != nil {
			t.Errorf("%v: %v", c, err)
			continue
		}
		want := []topology.Peer{{Latency: 781, IsNode: true}} // at 100 Gb/s in flits of 128 bits
		for port := range 4 {
			want = append(want, topology.Peer{Index: 1, Port: 1 + port, Latency: 1563})
		}
		if got := s.Fabric().Network.Switches[0].Peers; s.ClockMHz != 781.25 || !slices.Equal(got, want) {
			t.Errorf("%v: %v MHz, and the links %#v", c, s.ClockMHz, got)
		}
		notes := strings.Join(s.Notes(), "\n")
		overruled := c.keys != "" && c.slow != ""
		if !strings.Contains(notes, "runs as 4 parallel links") || strings.Contains(notes, "ratios") != overruled {
			t.Errorf("%v: %s", c, notes)
		}
		stored, _ := s.Encode()
		again, err := Parse(filepath.Join(s.folder, "stored.toml"), stored)
		if err != nil || !reflect.DeepEqual(again.Fabric(), s.Fabric()) {
			t.Errorf("%v: stored, it is another scenario: %v", c, err)
		}
	}
}

func TestUnreadColumnsAreNamedOnce(t *testing.T) {
	s, err := parseWith(t, topologyScenario, ",from,to,weight,error_rate,empty\n0,h0,s0,1,0,\n1,h1,s0,2,0,\n")
	if err != nil {
		t.Fatal(err)
	}
	const want = `data.csv: not read: column 1 (no name), "weight", "error_rate"`
	if notes := s.Notes(); len(notes) != 1 || !strings.HasSuffix(notes[0], want) {
		t.Errorf("%q", notes)
	}
}

func TestNodesKeepTheFilesNamesAndNumbers(t *testing.T) {
	for _, c := range []struct {
		names   string // in the order of the rows
		sources string
		want    string // the labels of those sources
	}{
		{"h3 h1 h2", "2-3", "2 3"},
		{"h3 h1 h2", "H3, nic:1", "3 1"},
		{"gpu10 gpu9 gpu8", "gpu8-gpu10, !9", "8 10"},
		{"node201 node102 node101", "102-201", "102 201"},
		{"r2-c1 r1-c10 r1-c2", "0-1", "r1-c2 r1-c10"},
		{"r2-c1 r1-c10 r1-c2", "r1-c10-r2-c1", "r1-c10 r2-c1"},
		{"carol Bob ann", "bob", "Bob"},
	} {
		folder := t.TempDir()
		links := "from,to\n" + strings.ReplaceAll(c.names+" ", " ", ",tor\n")
		inputtest.Write(t, filepath.Join(folder, "links.csv"), links)
		trace := "cycle,source,destination,flits\n"
		for label := range strings.FieldsSeq(c.want) {
			trace += "0," + label + "," + strings.Fields(c.names)[0] + ",1\n"
		}
		inputtest.Write(t, filepath.Join(folder, "trace.csv"), trace)
		s, err := Parse(filepath.Join(folder, "s.toml"), `network = {topology = "file", file = "links.csv"}
			traffic = [{sources = "`+c.sources+`"}, {pattern = "trace", file = "trace.csv"}]`)
		if err != nil {
			t.Errorf("%v: %v", c, err)
			continue
		}
		listed, traced := s.Fabric().Groups[0].Sources, s.Fabric().Groups[1]
		var labels []string
		for _, node := range listed {
			labels = append(labels, s.NodeLabel(node))
			place, err := s.Place(s.NodeName(node))
			if err != nil || place != (topology.Peer{Index: node, IsNode: true}) {
				t.Errorf("%v: %s is %v: %v", c, s.NodeName(node), place, err)
			}
		}
		if strings.Join(labels, " ") != c.want || !slices.Equal(traced.Sources, slices.Sorted(slices.Values(listed))) {
			t.Errorf("%v: the sources are %v, which is %v, and in the trace %v", c, labels, listed, traced.Sources)
		}
		if to := s.NodeName(traced.Trace[0][0].Destination); to != strings.Fields(c.names)[0] {
			t.Errorf("%v: the trace sends to %s", c, to)
		}
	}
}
