package scenario

import (
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/random"
	"hwsim/hwmodel/traffic"
	"hwsim/internal/inputtest"
)

// Scenarios that read the file data.txt, whose form its first lines must tell, and a file of each form.
const (
	anyTrace  = "[[traffic]]\npattern = 'trace'\nfile = 'data.txt'\n"
	fromSizes = "[[traffic]]\nsizes = 'data.txt'\n"
	onClos    = "network = {topology = 'clos', radix = 4, levels = 3}\n" + anyTrace

	someFlows  = "2\n1 3 3 100 64000 2.000001\n2 3 3 100 9 2\n"
	someSizes  = "0 0\n100 20\n100 50\n1000 100\n"
	someMatrix = "Nodes 4\nConnections 2\nTriggers 1\n0->1 id 7 start 1.5 size 80 send_done_trigger 1\n" +
		"1->2 id 8 trigger 1 size 9\ntrigger id 1 oneshot\n"
	someFailures = "Nodes 16\nConnections 1\nFailures 2\n0->9 start 0 size 80\n" +
		"failure switch_type TOR switch_id 1 link_id 0\nfailure switch_type AGG switch_id 3 link_id 1\n"
	someSchedule = "num_ranks 2\nrank 0 {\na: calc 9\nb: send 80b to 1 tag 4\nb requires a\n}\n" +
		"rank 1 {\nrecv 80b from -1 tag 4 cpu 1\n}\n"
)

func parseData(t testing.TB, folder, text, data string, overrides ...string) (*Scenario, error) {
	inputtest.Write(t, filepath.Join(folder, "data.txt"), data)
	return Parse(filepath.Join(folder, "s.toml"), text, overrides...)
}

func groupOfData(t *testing.T, text, data string, overrides ...string) traffic.Group {
	t.Helper()
	s, err := parseData(t, t.TempDir(), text, data, overrides...)
	if err != nil {
		t.Fatal(err)
	}
	return s.Fabric().Groups[0]
}

func TestBadWorkloadsNameThePlaceAndCause(t *testing.T) {
	const flow, rank = "Nodes 4\nConnections 1\n0->1 ", "num_ranks 2\nrank 0 {\n"
	const failure = flow + "start 0 size 1\nfailure switch_type "
	for _, c := range []struct{ text, data, want string }{
		{anyTrace, flow + "start 1000000 size 1", "data.txt:3: start 1000000 is a second or more in microseconds"},
		{anyTrace, flow + "start 0", "data.txt:3: the size is missing"},
		{anyTrace, flow + "size 1", "either a start or a trigger"},
		{anyTrace, flow + "start 0 size 1 size 2", "size is given twice"},
		{anyTrace, flow + "start 0 size 1e15", "the size is 1e15, want 0 to 8000000000"},
		{anyTrace, flow + "start 0 sise 1", `unknown word "sise"`},
		{anyTrace, flow + "trigger 3 size 1", "data.txt:3: trigger 3 is never defined"},
		{anyTrace, flow + "start 0 size 1\n0->4 start 0 size 1", "data.txt:4: the destination is 4, want 0 to 3"},
		{anyTrace, flow + "start 0 size 1\n0->2 start 0 size 1", "its header counts 1 connections, and it has 2"},
		{anyTrace, flow + "start 0 size 1\ntrigger id 1 barrier", "data.txt:4: the barrier's count is missing"},
		{anyTrace, failure + "TOR", `data.txt:4: a failure needs the topology "clos"`},
		{onClos, failure + "CORE switch_id 0 link_id 0", "data.txt:4: a failure names a link up"},
		{onClos, failure + "AGG switch_id 8 link_id 0", "data.txt:4: switch_id is 8, want 0 to 7"},
		{onClos, failure + "TOR switch_id 7 link_id 2", "data.txt:4: link_id is 2, want 0 to 1"},
		{onClos, failure + "TOR switch_id 7", "data.txt:4: link_id is missing"},
		{onClos, failure + "TOR switch_id 7 link_id 1", "its header counts 0 failures, and it has 1"},
		{
			onClos, strings.Replace(someFailures, "AGG switch_id 3", "TOR switch_id 1", 1),
			"data.txt: with its failures, the network falls apart: this cuts off nic:2, nic:3",
		},
		{anyTrace, "Nodes 99\nConnections 1\n0->50 start 0 size 1", "the network has 16 nodes"},
		{anyTrace + "sources = '8-9'", someMatrix, "data.txt:5: the destination is 2, want 0 to 1, as the group has 2"},
		{anyTrace + "speculative = true", someMatrix, "none of them may be lost"},

		{anyTrace, "3\n1 3 3 100 64000 2\n", "ends after 1 of the 3 flows"},
		{anyTrace, "2\n1 3 3 100 64000 2\n1 3 100 64000 2", "data.txt:3: it has 5 values, and the first flow has 6"},
		{anyTrace, "1\n1 3 64000 2", "data.txt:2: want source, destination"},
		{anyTrace, "1\n1 3 3 100 64000 2000000000", "data.txt:2: the start is 2000000000, which is past the limit"},
		{anyTrace + "time_unit = 'ps'", someFlows, "a trace from a flow list takes no time_unit"},

		{anyTrace, "num_ranks 17\nrank 0 {}", "data.txt:1: 17 ranks need as many nodes, and the group has 16"},
		{anyTrace, rank + "calc 1", "data.txt:2: the block of rank 0 is never closed"},
		{anyTrace, rank + "/* calc 1\n}", "data.txt:3: the comment is never closed"},
		{anyTrace, rank + "}\nrank 0 {", "data.txt:4: rank 0 has a block already"},
		{anyTrace, rank + "a: calc 1\na: calc 1", `data.txt:4: rank 0 has the label "a" twice`},
		{anyTrace, rank + "a: calc 1\na requires b", `data.txt:4: rank 0 has no operation "b" above`},
		{anyTrace, rank + "send 1b to 2", `data.txt:3: the rank behind "to" is 2, want 0 to 1`},
		{anyTrace, rank + "send 1b to -1", `is -1, want 0 to 1`},
		{anyTrace, rank + "send 1kb to 1", `the size is "1k"`},
		{anyTrace, rank + "send 1b to 1 nic 1", "a node has one NIC"},
		{anyTrace, rank + "put 1b to 1", `want send, recv, calc, a dependency or }, not "put"`},
		{anyTrace, rank + "}", "has no operations"},

		{fromSizes, "0 0\n10 50\n20 97", "data.txt:3: the last share is 97"},
		{fromSizes, "0 0\n10 50\n20 30", "data.txt:3: the share falls from 50 to 30"},
		{fromSizes, "0 0\n10 50\n5 100", "data.txt:3: the size falls"},
		{fromSizes, "6 1 0\n9 1 1", "data.txt:1: want two values"},
		{fromSizes, "1e17 1", "data.txt:1: the size is past the limit"},
		{fromSizes, "packets,cdf\n1,1", "has no column bytes"},
		{fromSizes, "", "s.toml:2: traffic.main.sizes: "},
		{fromSizes + "message = 4", someSizes, "give either sizes or message"},

		{"traffic = [{pattern = 'all-gather', algorithm = 'tree'}]", "", `has the algorithms "ring" and "halving-doubling"`},
		{"traffic = [{pattern = 'broadcast', sources = 3}]", "", "at least two ranks"},
		{"traffic = [{pattern = 'broadcast', destinations = 3}]", "", "its ranks are the sources"},
		{"traffic = [{pattern = 'broadcast', message = 1e9, chunk = 1, repeat = 99}]", "", "past the limit"},
		{"traffic = [{pattern = 'adversarial'}]", "", `needs the topology "dragonfly"`},
		{"traffic = [{pattern = 'shuffle', destinations = '0-5'}]", "", "a power of two"},
	} {
		_, err := parseData(t, t.TempDir(), c.text, c.data)
		if !inputtest.Refused(t, err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestAMatrixHasMicrosecondsUnlessItsGroupSaysOtherwise(t *testing.T) {
	for _, c := range []struct {
		start, keys string
		cycle       int64
	}{{"1.5", "", 1500}, {"2000000", "time_unit = 'ps'", 2000}, {"2000000", "time_unit = 'us'\nstart = 1", 2e9 + 1}} {
		g := groupOfData(t, anyTrace+c.keys, "# by hand\nNodes 4\nConnections 1\n3->1 size 17 start "+c.start)
		want := []traffic.Message{{Created: c.cycle, Destination: 1, Flits: 3}}
		if g.Sources[0] != 3 || !slices.Equal(g.Trace[0], want) {
			t.Errorf("%+v gives %v", c, g.Trace)
		}
	}
}

func TestAMatrixFailsLinksAsTheKeyDoes(t *testing.T) {
	folder := t.TempDir()
	const named = `["s1", "s8"], ["s11", "s19"]`
	for key, all := range map[string]string{
		"[]": named, `[["s8", "s1"]]`: named, `[["s0", "s8"]]`: named + `, ["s0", "s8"]`,
	} {
		s, err := parseData(t, folder, onClos, someFailures, "network.routing=ecmp", "network.failed="+key)
		if err != nil {
			t.Fatal(err)
		}
		const flow = "Nodes 16\nConnections 1\n0->9 start 0 size 80"
		want, err := parseData(t, folder, onClos, flow, "network.routing=ecmp", "network.failed=["+all+"]")
		if err != nil || !reflect.DeepEqual(s.Fabric(), want.Fabric()) {
			t.Errorf("with %s it is another network: %v", key, err)
		}
		if notes := fmt.Sprint(s.Notes()); strings.Count(notes, "switch:11 to switch:19") != 1 {
			t.Errorf("the notes are %s", notes)
		}
	}
}

func TestAFlowListSaysThatItsPrioritiesAreLost(t *testing.T) {
	for data, want := range map[string]bool{someFlows: false, strings.Replace(someFlows, "2 3 3", "2 3 1", 1): true} {
		s, err := parseData(t, t.TempDir(), anyTrace, data)
		if err != nil || strings.Contains(fmt.Sprint(s.Notes()), "its 2 priorities") != want {
			t.Errorf("%q: %v", data, err)
		}
	}
}

func TestAFlowListStopsAtItsCountAndMayLackPorts(t *testing.T) {
	want := [][]traffic.Message{
		{{Created: 2e9 + 1000, Destination: 3, Flits: 8000}}, {{Created: 2e9, Destination: 3, Flits: 2, ID: 1}},
	}
	const surplus = "4 3 3 100 9 2\n\nFirst line: the count"
	for _, data := range []string{someFlows + surplus, strings.ReplaceAll(someFlows, " 100", "")} {
		if g := groupOfData(t, anyTrace, data); !reflect.DeepEqual(g.Trace, want) || g.Lead != 2e9 {
			t.Errorf("%q gives %v", data, g.Trace)
		}
	}
}

func TestWorkloadsMayBeSavedInManyWays(t *testing.T) {
	folder := t.TempDir()
	remarks := strings.NewReplacer("{\n", "{ // so\n", "calc", "/* {*/calc", "b: ", "b :")
	for _, c := range [][]string{
		{anyTrace, someFlows}, {anyTrace, someMatrix},
		{anyTrace, someSchedule, remarks.Replace(someSchedule)},
		{
			fromSizes, someSizes, "# bytes share\n0,0\n100,20%\n100B,50\n1KB,100",
			"Sizes\nCDF;Size (KB)\n0;0\n20;0,1\n50;0,1\n100;1",
		},
	} {
		clean, err := parseData(t, folder, c[0], c[1])
		if err != nil {
			t.Fatal(err)
		}
		loose := "\ufeff" + strings.NewReplacer("\n", " \r\n", " ", "\t ").Replace(c[1])
		for _, data := range append(c[2:], loose, strings.TrimSpace(c[1])) {
			if s, err := parseData(t, folder, c[0], data); err != nil || !reflect.DeepEqual(s.Fabric(), clean.Fabric()) {
				t.Errorf("%q is another file: %v", data, err)
			}
		}
	}
}

func TestSizesAreDrawnAsTheirFileSays(t *testing.T) {
	for _, data := range []string{someSizes, "0 0\n100 0.2\n100 0.5\n1000 1"} {
		g := groupOfData(t, fromSizes+"queue_pairs = 1", data)
		const draws = 100_000
		source, sizes := traffic.NewSources(g, 0, 1)[0], make([]int, draws)
		for i := range sizes {
			sizes[i] = source.Front.Flits
			source.Pop()
		}
		slices.Sort(sizes)
		shares := map[int]float64{0: 0, 1: 0.016, 12: 0.192, 13: 0.5 + 0.5*4/900, 70: 0.5 + 0.5*460/900, 125: 1}
		for flits, want := range shares {
			upTo, _ := slices.BinarySearch(sizes, flits+1)
			if share := float64(upTo) / draws; math.Abs(share-want) > 0.02*math.Sqrt(want*(1-want)) {
				t.Errorf("%.4f have up to %d flits, want %.4f", share, flits, want)
			}
		}
		var sum, squares float64
		for _, size := range sizes {
			sum += float64(size)
			squares += float64(size * size)
		}
		mean, square := g.Moments()
		load := sum / float64(source.Front.Created)
		if math.Abs(sum/draws/mean-1) > 0.01 || math.Abs(squares/draws/square-1) > 0.02 || math.Abs(load-0.5) > 0.01 {
			t.Errorf("the moments are %v and %v, want %v and %v; the load is %v", sum/draws, squares/draws, mean, square, load)
		}
	}
}

func TestAListOfSizesAndAFileReplaceEachOther(t *testing.T) {
	if g := groupOfData(t, fromSizes, someSizes, "traffic.main.sizes=[3,4]"); !slices.Equal(g.Sizes, []int{3, 4}) {
		t.Errorf("the sizes are %v", g.Sizes)
	}
	folder := t.TempDir()
	s, err := parseData(t, folder, "traffic.sizes = [3, 4]", someSizes, "traffic.main.sizes=data.txt")
	if err != nil {
		t.Fatal(err)
	}
	stored, _ := s.Encode()
	again, err := parseData(t, folder, stored, someSizes)
	if err != nil || again.Fabric().Groups[0].Largest() != 125 || len(again.Files()) != 1 {
		t.Errorf("%v:\n%s", err, stored)
	}
}

func TestAKeyCanBeSetForAllGroups(t *testing.T) {
	s := mustParse(t, "traffic = [{}, {load = 0.9}, {name = 'c'}]", "traffic.*.load=0.1", "traffic.c.load=0.2")
	if loads := fmt.Sprint(s.Traffic[0].Load, s.Traffic[1].Load, s.Traffic[2].Load); loads != "0.1 0.1 0.2" {
		t.Errorf("the loads are %s", loads)
	}
	_, err := s.Build("traffic.*.message=2", "traffic.c.sizes=[1,2]")
	if !s.Given("traffic.main.load") || err == nil || s.Lacks("traffic.*.shift") == "" || s.Lacks("traffic.*.load") != "" {
		t.Errorf("the key does not count for each group: %v", err)
	}
}

func TestPatternsFollowTheNetwork(t *testing.T) {
	const torus = "network.topology=torus network.k=8 network.dims=2 "
	for _, c := range []struct {
		settings string
		from     int
		want     []int
	}{
		{"traffic.main.pattern=shuffle", 0b1001, []int{0b0011}},
		{"traffic.main.pattern=shuffle", 0b0110, []int{0b1100}},
		{"traffic.main.pattern=neighbor", 15, []int{0}},
		{"traffic.main.pattern=neighbor traffic.main.grid=[2,8]", 5, []int{6}},
		{"traffic.main.pattern=tornado", 10, []int{1}},
		{torus + "traffic.main.pattern=neighbor", 0o37, []int{0o40}},
		{torus + "traffic.main.pattern=tornado", 0o16, []int{0o41}},
		{torus + "traffic.main.pattern=tornado network.p=2", 2*0o16 + 1, []int{2*0o41 + 1}},
		{"network.topology=dragonfly traffic.main.pattern=adversarial", 70, []int{0, 1, 2, 3, 4, 5, 6, 7}},
	} {
		g := mustParse(t, "", strings.Fields(c.settings)...).Fabric().Groups[0]
		draws := random.New(1)
		pattern := traffic.Patterns[g.Pattern](&g, &draws)
		var got []int
		for range 200 {
			got = append(got, pattern(c.from, &draws))
		}
		slices.Sort(got)
		got = slices.Compact(got)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: node %d sends to %v, want %v", c.settings, c.from, got, c.want)
		}
	}
}

// fuzzData tries files as data.txt. What is accepted must run, and say what it waits for if it cannot finish.
func fuzzData(f *testing.F, text string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, data string) {
		var s *Scenario
		var err error
		inputtest.Within(t, 64, func() { s, err = parseData(t, folder, "switch.ports = 4\n"+text, data) })
		if inputtest.Refused(t, err) {
			return
		}
		run := fabric.New(s.Fabric())
		if _, err := run.Advance(2000); err != nil {
			t.Fatal(err)
		}
		if err := run.Ledger.Groups[0].Software().Stuck(); err != nil && !strings.Contains(err.Error(), "data.txt:") {
			t.Fatalf("no line is named: %v", err)
		}
	})
}

func FuzzMatrix(f *testing.F) {
	fuzzData(f, anyTrace, someMatrix, "Connections 2\nTriggers 1\n0->1 msg start 0 size 1 recv_done_trigger 2\n"+
		"1->0 trigger 2 size 0 prio 1\ntrigger id 2 barrier count 2")
}

func FuzzMatrixFailures(f *testing.F) { fuzzData(f, onClos, someFailures) }

func FuzzSchedule(f *testing.F) {
	fuzzData(f, anyTrace+"eager = 8", someSchedule, "num_ranks 1\nrank 0 { a: send 9b to 0 /* so */\n"+
		"b: recv 1b from 0 tag -1\nb requires a\na irequires a // so\n}")
}

func FuzzFlowList(f *testing.F) { fuzzData(f, anyTrace, someFlows, "1\n0 1 3 9 1e-7\nrest") }

func FuzzSizes(f *testing.F) { fuzzData(f, fromSizes, someSizes, "size_kb,cdf\n1,0.5\n2,1", "7 1") }
