package workload_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/fault"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

// withFile returns a scenario in which a flit is a byte, and a cycle a nanosecond.
func withFile(t *testing.T, name, content, settings string) *scenario.Scenario {
	t.Helper()
	text := fmt.Sprintf("switch.width = 8\ntraffic = [{pattern = 'trace', file = %q}]", name)
	return parse(t, text, settings, name, content)
}

// labelled returns the deliveries by their labels.
func labelled(t *testing.T, s *scenario.Scenario) map[string]fabric.Delivery {
	t.Helper()
	byLabel := map[string]fabric.Delivery{}
	for _, d := range deliveries(t, s) {
		byLabel[s.Fabric().Groups[0].Labels.Label(d.ID)] = d
	}
	return byLabel
}

// goal takes the statements of each rank, with semicolons between them.
func goal(ranks ...string) string {
	text := fmt.Sprintln("num_ranks", len(ranks))
	for rank, statements := range ranks {
		text += fmt.Sprintf("rank %d {\n%s\n}\n", rank, strings.ReplaceAll(statements, ";", "\n"))
	}
	return text
}

// LogGOPSim gives 152,850 for it with -L 1000 -o 0 -g 0 -G 1.
func TestARingAgreesWithLogGOPSim(t *testing.T) {
	const ranks, steps = 16, 30
	blocks := make([]string, ranks)
	for rank := range blocks {
		for step := range steps {
			blocks[rank] += fmt.Sprintf("s%d: send 4096b to %d tag %[1]d;", step, (rank+1)%ranks)
			blocks[rank] += fmt.Sprintf("r%d: recv 4096b from %d tag %[1]d;", step, (rank+ranks-1)%ranks)
			if step > 0 {
				blocks[rank] += fmt.Sprintf("s%d requires r%d;", step, step-1)
			}
		}
	}
	// Two links, the switch and the NICs make 1,000 cycles from one step's last byte to the next one's first.
	r := run(t, withFile(t, "ring.goal", goal(blocks...), "network.link_latency=496"))
	if got := *r.Completion + hwmodel.ReceiveDelay; got != 152_850 {
		t.Errorf("the last receive ends in cycle %d", got)
	}
}

// LogGOPSim gives 20,380 for it: four levels, as long as each rank serves its children one after the other.
func TestABinomialBroadcastAgreesWithLogGOPSim(t *testing.T) {
	blocks := make([]string, 16)
	for distance := 1; distance < len(blocks); distance *= 2 {
		for rank := range distance {
			blocks[rank+distance] = fmt.Sprintf("r: recv 4096b from %d;", rank)
			blocks[rank] += fmt.Sprintf("s%d: send 4096b to %d;", distance, rank+distance)
			if rank > 0 {
				blocks[rank] += fmt.Sprintf("s%d requires r;", distance)
			}
		}
	}
	r := run(t, withFile(t, "tree.goal", goal(blocks...), "network.link_latency=496"))
	if got := *r.Completion + hwmodel.ReceiveDelay; got != 20_380 {
		t.Errorf("the last receive ends in cycle %d", got)
	}
}

func TestOperationsWaitForWhatTheScheduleSays(t *testing.T) {
	const probe = "p: send 1b to 0 tag 99;" // whose creation is the result
	const late = "c: calc 90000; r: recv 1b from 0; r requires c"
	for name, c := range map[string]struct {
		ranks    []string
		from, to int64
	}{
		"requires":           {[]string{"a: calc 500;" + probe + "p requires a"}, 500, 500},
		"irequires":          {[]string{"a: calc 70; b: calc 500 cpu 1; b requires a;" + probe + "p irequires b"}, 70, 70},
		"one cpu":            {[]string{"a: calc 500; b: calc 300;" + probe + "p requires a; p requires b"}, 800, 800},
		"two cpus":           {[]string{"a: calc 500; b: calc 300 cpu 1;" + probe + "p requires a; p requires b"}, 500, 500},
		"a send needs a cpu": {[]string{"a: calc 500; b: calc 10 cpu 1;" + probe + "p requires b"}, 500, 500},
		"a send goes first":  {[]string{"a: calc 500;" + probe}, 0, 0},
		"eager":              {[]string{"s: send 65535b to 1;" + probe + "p requires s", late}, 0, 5},
		"rendezvous":         {[]string{"s: send 65536b to 1;" + probe + "p requires s", late}, 90000, 90000},
		"an early message": {[]string{
			"c: calc 900; r: recv 1b from 1; r requires c;" + probe + "p requires r", "send 1b to 0",
		}, 900, 900},
		"tags": {[]string{
			"a: recv 1b from 1 tag 2; b: recv 1b from 1 tag 1;" + probe + "p requires a",
			"send 1b to 0 tag 1; c: calc 400; s: send 1b to 0 tag 2; s requires c",
		}, 400, 420},
		"the first receive that fits": {[]string{
			"a: recv 1b from -1 tag -1; b: recv 1b from 1 tag 1;" + probe + "p requires b",
			"send 1b to 0 tag 1; c: calc 400; s: send 1b to 0 tag 1; s requires c",
		}, 400, 420},
		"a message is taken once": {[]string{
			"c: calc 99; a: recv 1b from -1; b: recv 1b from 1; a requires c; b requires a;" + probe + "p requires b",
			"send 1b to 0; c: calc 400; s: send 1b to 0; s requires c",
		}, 400, 420},
	} {
		if made := labelled(t, withFile(t, "s.goal", goal(c.ranks...), ""))["p"].Created; made < c.from || made > c.to {
			t.Errorf("%s: the probe is sent in cycle %d, want %d to %d", name, made, c.from, c.to)
		}
	}
}

func TestAScheduleEndsWithItsLastComputing(t *testing.T) {
	for _, text := range []string{goal("calc 7000000"), goal("send 1b to 1", "recv 1b from 0; c: calc 7000000 cpu 1")} {
		if end := *run(t, withFile(t, "s.goal", text, "traffic.main.start=5")).Completion; end != 7_000_005 {
			t.Errorf("it ends in cycle %d", end)
		}
	}
}

func TestWhatCanNeverFinishNamesTheOperationThatWaits(t *testing.T) {
	const exchange = "r: recv 8b from %d; s: send 8b to %[1]d; s requires r"
	for _, c := range []struct{ file, text, want string }{
		{
			"s.goal", goal("a: recv 8b from 1", "b: recv 8b from 2 tag 7; s: send 8b to 0; s requires b", "send 8b to 1 tag 6"),
			"s.goal:6: rank 1's recv b waits for a message from rank 2 with tag 7, which is never sent",
		},
		{"s.goal", goal("send 99999b to 1 tag 3", ""), "waits for a receive with tag 3, which rank 1 never posts"},
		{
			"s.goal", goal(fmt.Sprintf(exchange, 1), fmt.Sprintf(exchange, 0)),
			"4 of its operations left: s.goal:3: rank 0's recv r waits for rank 1's send s in line 9, which in turn",
		},
		{"s.goal", goal("a: calc 1; b: calc 1; a requires b; b irequires a"), "calc a waits for rank 0's calc b in line 4"},
		{
			"m.cm", "Connections 2\nTriggers 1\n0->1 start 0 size 9 recv_done_trigger 5\n1->2 id 2 trigger 5 size 9\n" +
				"trigger id 5 barrier count 2",
			"m.cm:4: the flow waits for firing 2 of trigger 5, which has had 1",
		},
	} {
		s := withFile(t, c.file, c.text, "")
		_, err := experiment.Run(t.Context(), s, experiment.Options{})
		text := strings.ReplaceAll(fmt.Sprint(err), s.Files()[0], c.file)
		if fault.KindOf(err) != fault.BadInput || !strings.Contains(text, c.want) {
			t.Errorf("got %s, want %s", text, c.want)
		}
	}
}

func TestTriggersStartFlowsAsHtsimDoes(t *testing.T) {
	const matrix = `Nodes 16
Connections 9
Triggers 3
0->1 id 1 start 0.1 size 1000 recv_done_trigger 1 send_done_trigger 2
2->3 id 2 start 0 size 3000 recv_done_trigger 1 send_done_trigger 3
4->5 id 3 start 0 size 5000 send_done_trigger 3
6->7 id 11 trigger 1 size 1
8->9 id 12 trigger 1 size 1
6->7 id 21 trigger 2 size 1
8->9 id 22 trigger 2 size 1
6->7 id 31 trigger 3 size 1
8->9 id 32 trigger 3 size 1
trigger id 1 multishot
trigger id 2 oneshot
trigger id 3 barrier count 2
`
	flows := labelled(t, withFile(t, "m.cm", matrix, "network.link_latency=20"))
	received := func(id string) int64 { return flows[id].Delivered + hwmodel.ReceiveDelay }
	reply := flows["11"].Delivered - flows["11"].Created
	for id, want := range map[string]int64{
		"1": 100, "11": received("1"), "12": received("2"),
		"21": received("1") + reply, "22": received("1") + reply, "31": received("3") + reply, "32": received("3") + reply,
	} {
		if flows[id].Created != want {
			t.Errorf("flow %s starts in cycle %d, want %d", id, flows[id].Created, want)
		}
	}
}

func TestAMessageThatMeetsNoOtherHasASlowdownOfOne(t *testing.T) {
	const rows = "cycle,source,destination,flits\n0,0,1,1\n5000,0,15,40\n10000,15,4,1000\n20000,3,3,2\n"
	for _, settings := range []string{
		"", "switch.speedup=2 network.topology=fattree", "network.topology=clos network.link_latency=30",
		"network.topology=torus network.k=4 network.link_latency=3", "network.topology=dragonfly network.global_latency=40",
	} {
		table := run(t, withFile(t, "t.csv", rows, settings)).Traffic[0].Slowdown
		for _, row := range table {
			if row.Max != 1 || row.Mean != 1 || row.Messages != 1 || len(table) != 4 {
				t.Errorf("%s: %+v", settings, table)
			}
		}
	}
}

func TestFlowsThatShareALinkSlowEachOtherDown(t *testing.T) {
	const rows = "cycle,source,destination,flits\n0,1,0,9000\n0,2,0,9000\n0,3,0,9000\n0,4,5,100\n"
	table := run(t, withFile(t, "t.csv", rows, "")).Traffic[0].Slowdown
	if len(table) != 2 || table[0].P99 != 1 || math.Abs(table[1].P50-3) > 0.02 || table[1].MaxBytes != 9000 {
		t.Errorf("%+v", table)
	}
}

func TestRareSmallSizesShareARowOfSlowdowns(t *testing.T) {
	rows := "cycle,source,destination,flits\n0,1,0,1\n0,2,3,4\n" + strings.Repeat("0,4,5,100\n", 98)
	table := run(t, withFile(t, "t.csv", rows, "")).Traffic[0].Slowdown
	want := experiment.Slowdown{MinBytes: 1, MaxBytes: 4, Messages: 2, Mean: 1, P50: 1, P95: 1, P99: 1, Max: 1}
	if len(table) != 2 || table[0] != want {
		t.Errorf("%+v", table)
	}
}

// A short flow shares its source's link with the long ones, and does not wait for them to end.
func TestSizesFromAFileAreFlowsThatGoSideBySide(t *testing.T) {
	const text = "warmup = 200000\ncycles = 2000000\nswitch.ports = 2\n" +
		"traffic = [{pattern = 'shift', sizes = 'sizes.txt', load = 0.3}]"
	const sizes = "256 0\n256 90\n80000 90\n80000 100"
	short := func(settings string) (experiment.Slowdown, float64) {
		r, err := experiment.Run(t.Context(), parse(t, text, settings, "sizes.txt", sizes), experiment.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return r.Traffic[0].Slowdown[0], r.Traffic[0].Offered
	}
	flows, offered := short("")
	inOrder, same := short("traffic.main.queue_pairs=1")
	if flows.P99 > 10 || inOrder.P99 < 100 || offered != same || math.Abs(offered-0.3) > 0.08 {
		t.Errorf("as flows %+v of %v, and in order %+v of %v", flows, offered, inOrder, same)
	}
}

func TestARunTooShortForItsSizesSaysSo(t *testing.T) {
	const text = "switch.ports = 4\nnic.packet = 256\ntraffic = [{load = 0.3, sizes = 'sizes.txt'}]"
	const sizes = "0 0\n1200 30\n10000 60\n300000 90\n500000 100"
	for settings, steady := range map[string]bool{"warmup=10000 cycles=100000": false, "": true} {
		r, err := experiment.Run(t.Context(), parse(t, text, settings, "sizes.txt", sizes), experiment.Options{})
		if g := r.Traffic[0]; err != nil || g.Steady != steady || steady && math.Abs(g.Accepted-0.3) > 0.01 {
			t.Errorf("%v: with %q it accepts %v, and doubts: %s", err, settings, g.Accepted, g.Doubt)
		}
	}
}

func TestAnOverloadOfFlowsIsSaturatedAndCountedWhole(t *testing.T) {
	const text = "traffic = [{sources = '1-4', destinations = 0, sizes = 'sizes.txt'}]"
	r, err := experiment.Run(t.Context(), parse(t, text, "", "sizes.txt", "0 0\n800 1"), experiment.Options{})
	if g := r.Traffic[0]; err != nil || !g.Saturated || g.Slowdown != nil || math.Abs(g.Offered-0.5) > 0.03 {
		t.Errorf("%v: %+v", err, g)
	}
}

func TestOtherToolsFlowsBetweenTwoNodesGoSideBySide(t *testing.T) {
	for file, text := range map[string]string{
		"flow.txt": "2\n0 1 3 100 90000 0\n0 1 3 100 32 0.000001",
		"m.cm":     "Connections 2\n0->1 id 1 start 0 size 90000\n0->1 id 2 start 1 size 32",
	} {
		if short := labelled(t, withFile(t, file, text, ""))["2"]; short.Delivered > 1200 {
			t.Errorf("%s: %+v", file, short)
		}
	}
}

func TestATracesOwnIDsComeBack(t *testing.T) {
	const table = "flow_id,cycle,src,dst,flits\n=a,9,0,1,1\nb,0,0,2,1\n"
	const phased = "id,cycle,src,dst,flits,phase\n=a,0,0,1,9,2\nb,0,0,2,9,1\n"
	for _, c := range []struct{ file, text, settings, want string }{
		{"t.csv", table, "", "id b '=a"},
		{"t.csv", table, "traffic.main.queue_pairs=1", "id b '=a"},
		{"t.csv", phased, "", "id b '=a"},
		{"t.csv", phased, "nic.rates=phase", "id b '=a"},
		{"m.cm", "Connections 2\n0->1 start 1 size 1\n0->1 id 77 start 0 size 1", "", "id 77 "},
		{"flow.txt", "2\n0 1 3 100 999 0\n2 3 3 100 1 0", "", "id 2 1"},
		{"s.goal", goal("hello: send 1b to 0"), "", "id hello"},
	} {
		var log strings.Builder
		s := withFile(t, c.file, c.text, c.settings)
		_, err := experiment.Run(t.Context(), s, experiment.Options{Messages: &log})
		var ids []string
		for row := range strings.Lines(log.String()) {
			ids = append(ids, strings.TrimSpace(row[strings.LastIndex(row, ",")+1:]))
		}
		if err != nil || strings.Join(ids, " ") != c.want {
			t.Errorf("%s %s: %v\n%s", c.file, c.settings, err, log.String())
		}
	}
}
