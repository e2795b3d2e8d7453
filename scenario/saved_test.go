package scenario

import (
	"bytes"
	"compress/gzip"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"hwsim/hwmodel/topology"
	"hwsim/hwmodel/traffic"
	"hwsim/internal/inputtest"
)

func utf16(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func compressed(text string) string {
	var file bytes.Buffer
	w, _ := gzip.NewWriterLevel(&file, gzip.BestSpeed)
	_, _ = w.Write([]byte(text)) // a buffer takes everything
	_ = w.Close()
	return file.String()
}

func TestTracesAsPeopleSaveThem(t *testing.T) {
	const clean = "cycle,source,destination,flits\n0,1,2,8\n1000,1,3,64\n"
	want := [][]traffic.Message{{{Created: 0, Destination: 2, Flits: 8}, {Created: 1000, Destination: 3, Flits: 64}}}
	for name, data := range map[string]string{
		"clean.csv":      clean,
		"windows.csv":    "\ufeff" + strings.TrimSpace(strings.ReplaceAll(clean, "\n", "\r\n")),
		"macintosh.csv":  strings.ReplaceAll(clean, "\n", "\r"),
		"unicode.txt":    utf16(strings.ReplaceAll(clean, ",", "\t"), unicode.LittleEndian),
		"big endian.csv": utf16(clean, unicode.BigEndian),
		"données.csv.gz": compressed(clean),
		"spreadsheet.csv": "Flows of Monday 3\n\n\"Flits\"; Note;CYCLE ;Source;Destination\n" +
			"64;\"a;\n# b\";1e3;1;3\n;;;;\n8;caf\xe9;0; 1 ;2\n",
		"remarks.tsv": "# cycle source destination flits\ncycle\tsource\tdestination\tflits\n\n" +
			"# a 5\" remark\n0\t1\t2\t8.0\t\n1000\t1\t3\t64\n",
		"open quote.csv":  strings.Replace(clean, "\n", "\n# so,\"far\n", 1) + "# so good\"\n",
		"numpy.txt":       "# cycle source destination flits\n0.0e+00 1.0e+00 2.0e+00 8.0e+00\n 1000   1 3 64 \n",
		"pandas.csv":      ",src,dst,cycle,flits,bytes\n0,1,2,0,8,1\n1,1,3,1000,64,1\n",
		"joined.csv":      strings.Replace(clean, "1000", "cycle,source,destination,flits\n1000", 1),
		"nanoseconds.csv": "Time (ns),src,dst,Size (bytes)\n0.4,1,2,57\n2000,1,3,512\n",
		"seconds.csv":     "#time_s,src,dst,flits\n0,nic:1,Host2,8\n2e-6,h1,n3,64\n",
		"commas.csv":      "Time (µs);src;dst;flits\n0,000;1;2;8,0\n1,9999;1;3;64\n",
		"millis.csv":      "time_ms;src;dst;flits\n0;1;2;8\n0,002;1;3;64\n",
		"units.csv":       "time,src,dst,size\n0ns,1,2,64 B\n2us,1,3,0.5KiB\n",
		"mixed.csv":       "cycle,src,dst,flits\n0,1,2,8 flits\n0.002 ms,1,3,512B\n",
		"kibibytes.csv":   "Start [us],src,dst,sizeKiB\n0,1,2,0.0625\n2,1,3,0.5\n",
		"trailing.csv":    "cycle,source,destination,flits\n0,1,2,8,\n1000,1,3,64,\n",
		"micros.csv":      "time_us,source,dest,bytes\n0,1,2,64\n2.000,1,3,505\n",
	} {
		folder := filepath.Join(t.TempDir(), "étude [1]")
		inputtest.Write(t, filepath.Join(folder, "my traces", name), data)
		text := "clock_mhz = 500\ntraffic = {pattern = 'Trace', file = 'my traces\\" + name + " '}"
		s, err := Parse(filepath.Join(folder, "s.toml"), text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if g := s.Fabric().Groups[0]; !reflect.DeepEqual(g.Trace, want) || !reflect.DeepEqual(g.Sources, []int{1}) {
			t.Errorf("%s: from %v, %v", name, g.Sources, g.Trace)
		}
	}
}

func TestTopologiesAsPeopleSaveThem(t *testing.T) {
	const clean = "from,to,latency\nnic:0,switch:0,\nnic:1,switch:1,\nswitch:0,switch:1,20\n"
	want := []topology.Peer{{Index: 0, Latency: 1, IsNode: true}, {Index: 1, Port: 1, Latency: 20}}
	for _, data := range []string{
		clean,
		utf16(strings.ReplaceAll(clean, "\n", "\r\n"), unicode.LittleEndian),
		"Links from Monday to Friday\n# from one to another\n\n" +
			"Latency (cycles);Cable;TO;From\n;;NIC:0; Switch 0\n;;;\n;red;S1;n1\n20.0;;sw1;sw0\n",
		"source target latency\nhost0 router0\nhost_1 router1\nrouter0 router1 20\n",
		"from,to,latency\nh0,Leaf-A\nserver1,leaf-b\nleaf-a,LEAF-B,20\n",
		"src,dst,delay\nh1,s1,1\nh2,s2,1ns\ns1,s2,0.02us\n",
		"src,dst,Link delay (µs)\nann,a,\nbob,b,\na,b,0.02\n",
		"from;to;delays;lat\ngpu0;s0;7;\ngpu1;s7;7;\ns0;s7;7;20 cycles\n",
		"from,to,latency\nn1,édge\nn0,s0\nédge,s0,20\n",
	} {
		s, err := parseWith(t, topologyScenario, data)
		if err != nil || !reflect.DeepEqual(s.Fabric().Network.Switches[0].Peers, want) {
			t.Errorf("%q: %v", data, err)
		}
	}
}

func TestSwitchesKeepTheirNames(t *testing.T) {
	s, err := parseWith(t, topologyScenario, "from,to\nn0,Leaf1\nn1,leaf0\nleaf0,s0\nleaf1,s0\n")
	if err != nil {
		t.Fatal(err)
	}
	for number, name := range []string{"s0", "Leaf1", "leaf0"} {
		place, err := s.Place(strings.ToUpper(name))
		if err != nil || place != (topology.Peer{Index: number}) || s.Name(place) != name {
			t.Errorf("%s is %v, which is named %s: %v", name, place, s.Name(place), err)
		}
	}
	for _, name := range []string{"leaf2", ""} {
		if place, err := s.Place(name); err == nil {
			t.Errorf("%q is %v", name, place)
		}
	}
}
