package scenario

import (
	"fmt"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
	"hwsim/internal/inputtest"
	"hwsim/internal/tomlfile"
)

// slow tells whether a scenario is of a legal fabric that takes long to build, or names a file.
func slow(text, override string) bool {
	file, err := tomlfile.Parse("s.toml", text)
	if err != nil {
		return false
	}
	s, err := input{file: file}.withOverrides([]string{override}).read(nil)
	if err != nil {
		s, err = input{file: file}.read(nil)
	}
	if err != nil {
		return false
	}
	n, k := &s.Network, float64(s.Network.K)
	nodes := map[string]float64{
		"fattree":   math.Pow(k, float64(n.Levels)),
		"dragonfly": float64((n.A*n.H + 1) * n.A * n.P),
		"flatfly":   math.Pow(k, float64(n.Dims)) * float64(n.P),
	}[n.Topology]
	return nodes > 200 && nodes <= maxNodes || len(s.Files()) > 0
}

// checkItRuns makes sure that the model can start on what was accepted.
func checkItRuns(t *testing.T, s *Scenario) {
	if slices.ContainsFunc(s.Traffic, func(g Traffic) bool { return g.Outstanding > 1000 }) {
		return
	}
	if _, err := fabric.New(s.Fabric()).Advance(50); err != nil && !s.Network.AllowDeadlock {
		t.Fatal(err)
	}
}

func FuzzScenario(f *testing.F) {
	examples, _ := filepath.Glob("../examples/*.toml")
	for _, path := range examples {
		text, _ := os.ReadFile(path)
		f.Add(string(text), "network.k=2")
	}
	f.Add("traffic = [{pattern = 'stencil', grid = [4, 4]}, {sizes = [1, 2], weights = [1, 0.5], sources = '0-7,!3'}]",
		"traffic.main.phases=2")
	f.Add("tap = 'nic:1'\nnetwork = {topology = 'flatfly', routing = 'ugal'}\nnic.protocol = 'ecn'",
		"nic.protocol_start=9")
	f.Fuzz(func(t *testing.T, text, override string) {
		if slow(text, override) {
			return
		}
		var s *Scenario
		var err error
		inputtest.Within(t, 256, func() { s, err = Parse("s.toml", text, override) })
		if inputtest.Refused(t, err) {
			return
		}
		checkItRuns(t, s)
		encoded, err := s.Encode()
		if err != nil {
			t.Fatal(err)
		}
		if again, err := Parse("s.toml", encoded); err != nil || !reflect.DeepEqual(again.Fabric(), s.Fabric()) {
			t.Fatalf("written out, it is another scenario: %v\n%s", err, encoded)
		}
	})
}

// fuzzTable reads each input as the file of a scenario. What is accepted must give the same
// fabric when it is read again from the rows that plain makes of it.
func fuzzTable(f *testing.F, text string, plain func(*testing.T, *Scenario) string) {
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, data string) {
		path := filepath.Join(folder, "data.csv")
		parse := func(data string) (s *Scenario, err error) {
			inputtest.Write(t, path, data)
			inputtest.Within(t, 256, func() { s, err = Parse(filepath.Join(folder, "s.toml"), text) })
			return s, err
		}
		if s, err := parse(data); !inputtest.Refused(t, err) {
			checkItRuns(t, s)
			rows := plain(t, s)
			if rows == "" {
				return
			}
			if again, err := parse(rows); err != nil || !reflect.DeepEqual(again.Fabric(), s.Fabric()) {
				t.Fatalf("written out, it is another file: %v\n%s", err, rows)
			}
		}
	})
}

func FuzzTrace(f *testing.F) {
	f.Add("cycle,source,destination,flits\n0,1,2,8\n1000,1,3,64\n")
	f.Add("\ufeffTitle\r\n\r\n\"Flits\"; Note;CYCLE ;Source;Destination;phase\r\n" +
		"64;\"a;b\";1e3;1;3;2\r\n;;;;\r\n# so\r\n8.0;;0; 1 ;2;0\r\n")
	f.Add("# time_us src dst bytes\n1.5e0 1  2 100\n")
	f.Add("cycle\tsource\tdestination\tflits\r5\t0\t15\t1\r")
	fuzzTable(f, traceScenario, func(t *testing.T, s *Scenario) string {
		g, rows := s.Fabric().Groups[0], "cycle,source,destination,flits,phase\n"
		if g.Labels != nil {
			return "" // the rows below would lack the ids
		}
		for place, messages := range g.Trace {
			if slices.ContainsFunc(messages, func(m traffic.Message) bool {
				noSuchNode := uint(max(m.Destination, g.Sources[place])) >= uint(s.Nodes())
				return m.Created < 0 || m.Flits < 1 || m.Flits > g.Largest() || noSuchNode
			}) {
				t.Fatalf("source %d has an impossible message: %v", g.Sources[place], messages)
			}
			for i, m := range messages {
				rows += fmt.Sprintf("%d,%d,%d,%d,", m.Created, g.Sources[place], m.Destination, m.Flits)
				if g.Numbers != nil {
					rows += fmt.Sprint(g.Numbers[place][i])
				}
				rows += "\n"
			}
		}
		return rows
	})
}

func FuzzTopology(f *testing.F) {
	ring, _ := os.ReadFile("../examples/ring.csv")
	f.Add(string(ring))
	f.Add("Links\r\nTo;From\r\ns0;n0\r\nNode 1;S1\r\ns0;s1\r\ns1;s2\r\ns2;s0\r\ns0;s1\r\n")
	f.Add("from,to\nh0,leaf0\nh1,Leaf1\nleaf0,s0\ns0,leaf1\n")
	f.Add("src,dst,delay,rate\ngpu1,a,1us,100G\nalice,b,,100Gbps\na,b,5,400G\n")
	fuzzTable(f, "clock_mhz = 500\nswitch.width = 64\n"+topologyScenario, func(t *testing.T, s *Scenario) string {
		network, rows := s.Fabric().Network, "from,to,latency\n"
		for at, sw := range network.Switches {
			for port, peer := range sw.Peers {
				if !peer.IsSwitch() {
					continue
				}
				if back := network.Switches[peer.Index].Peers[peer.Port]; back.Index != at || back.Port != port {
					t.Fatalf("the link at port %d of switch %d does not lead back", port, at)
				}
			}
		}
		for _, l := range s.links.links {
			latency, _ := s.latencyOf(&l)
			count, _ := s.links.parallelLinks(&l)
			rows += strings.Repeat(fmt.Sprintf("%s,%s,%d\n", l.from.name, l.to.name, latency), count)
		}
		return rows
	})
}

func FuzzNodes(f *testing.F) {
	f.Add("0-2,7")
	f.Add("0 - 63; !0-63:8, 99")
	f.Fuzz(func(t *testing.T, text string) {
		var nodes Nodes
		var err error
		inputtest.Within(t, 32, func() { nodes, err = parseNodes(text) })
		if err != nil {
			return
		}
		sorted := slices.Compact(slices.Sorted(slices.Values(nodes)))
		if len(sorted) != len(nodes) || sorted[0] < 0 || sorted[len(sorted)-1] >= maxNodes {
			t.Fatalf("want distinct nodes, not %v", nodes)
		}
		written, _ := nodes.ranges().MarshalText()
		if again, err := parseNodes(string(written)); err != nil || !slices.Equal(again, nodes) {
			t.Fatalf("written as %s, they are others: %v", written, err)
		}
	})
}

func FuzzAxes(f *testing.F) {
	f.Add("a=x,y,x", "b=0.1:0.3:0.1")
	f.Add(`sizes=[1,8], [4], "a:b"`, "c = -1 : 1e1 : 1/3")
	f.Fuzz(func(t *testing.T, first, second string) {
		var axes []Axis
		var err error
		inputtest.Within(t, 256, func() { axes, err = ParseAxes([]string{"leaves room for 1000=1:100:1", first, second}) })
		if inputtest.Refused(t, err) {
			return
		}
		points := 100 * len(axes[1].Values) * len(axes[2].Values)
		if points < 1 || points > MaxPoints || 100*len(Combine(axes[1:])) != points {
			t.Fatalf("%d points", points)
		}
		_, list, _ := strings.Cut(second, "=")
		bounds, values := split(list, ':'), axes[2].Values
		if len(bounds) != 3 || len(split(list, ',')) > 1 {
			return
		}
		// A range has a value for each step.
		number := func(i int) *big.Rat {
			n, _ := new(big.Rat).SetString(bounds[i])
			return n
		}
		steps := new(big.Rat).Quo(new(big.Rat).Sub(number(1), number(0)), number(2))
		if want := new(big.Int).Quo(steps.Num(), steps.Denom()).Int64() + 1; int64(len(values)) != want {
			t.Fatalf("got %d values, want %d", len(values), want)
		}
	})
}
