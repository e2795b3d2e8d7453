package experiment

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"hwsim/fault"
)

type loggedSlice struct {
	Name, Cat, Ph string
	Tid           int
	Ts, Dur       float64
	Args          struct {
		Cycle, Cycles, Flits                 int64
		Source, Destination, At, To, Outcome string
	}
}

type loggedPacket struct {
	loggedSlice
	steps []loggedSlice
}

// cyclesOf adds up the steps of a category, or with a reason.
func (p *loggedPacket) cyclesOf(name string) (cycles int64) {
	for _, step := range p.steps {
		if step.Cat == name || step.Name == name {
			cycles += step.Args.Cycles
		}
	}
	return cycles
}

// readPackets checks that each packet's steps fill its slice, in cycles and on a viewer's clock.
func readPackets(t *testing.T, log []byte) (packets []*loggedPacket) {
	t.Helper()
	var file struct{ TraceEvents []loggedSlice }
	if err := json.Unmarshal(log, &file); err != nil {
		t.Fatal(err)
	}
	for _, e := range file.TraceEvents {
		if e.Cat == "packet" {
			packets = append(packets, &loggedPacket{loggedSlice: e})
		} else if e.Ph == "X" {
			p := packets[len(packets)-1]
			p.steps = append(p.steps, e)
		}
	}
	for _, p := range packets {
		cycle, time := p.Args.Cycle, p.Ts
		for _, step := range p.steps {
			if step.Tid != p.Tid || step.Args.Cycle != cycle || step.Args.Cycles < 1 || math.Abs(step.Ts-time) > 1e-6 {
				t.Fatalf("%+v does not follow on in %+v", step, p)
			}
			cycle, time = cycle+step.Args.Cycles, step.Ts+step.Dur
		}
		if cycle != p.Args.Cycle+p.Args.Cycles || math.Abs(time-p.Ts-p.Dur) > 1e-6 {
			t.Fatalf("the steps end in cycle %d of %+v", cycle, p)
		}
	}
	return packets
}

func TestWaitsAddUpToLatency(t *testing.T) {
	const text = `warmup = 0
cycles = 1000
clock_mhz = 781.25
network = {topology = 'fattree', k = 3, link_latency = 7}
traffic = {message = 8, load = 0.7, stop = 400}
`
	for settings, reasons := range map[string]string{
		"":                                    "busy link,busy input,source queue",
		"switch.buffer=16":                    "credits",
		"switch.queues=fifo":                  "head of line",
		"switch.speedup=2":                    "busy link",
		"switch.iterations=1":                 "matching",
		"traffic.main.message=1":              "busy link,busy input",
		"traffic.main.outstanding=3":          "busy link",
		"nic.packet=4":                        "earlier packets",
		"network.routing=circuit":             "busy link",
		"nic.protocol=ecn nic.ecn.queue=32":   "throttle",
		"nic.profile=rdma nic.rdma.post_ns=9": "posting,execution unit",

		"network.routing=random nic.packet=4 nic.slots=2":    "slots",
		"nic.protocol=srp nic.srp.n_min=0 switch.ttw=3":      "grant",
		"nic.isolation=justitia nic.justitia.chunk_bytes=64": "tokens",
	} {
		s := parseBeside(t, text, "", settings)
		var log, messages bytes.Buffer
		logged, err := Run(t.Context(), s, Options{Packets: &log, Follow: []string{"count=9999"}, Messages: &messages})
		if err != nil {
			t.Fatal(err)
		}
		if plain, _ := Run(t.Context(), s, Options{}); plain.Digest != logged.Digest {
			t.Errorf("%s: the log changes the run", settings)
		}
		spent, ended := map[string]int64{}, map[string]bool{}
		for _, p := range readPackets(t, log.Bytes()) {
			for _, step := range p.steps {
				spent[step.Name] += step.Args.Cycles
			}
			if p.Args.Outcome != "delivered" {
				continue
			}
			ended[fmt.Sprint(p.Args.Source, p.Args.Destination, p.Args.Cycle, p.Args.Cycles)] = true
			// What is no wait is the latency of an empty network.
			links, perSwitch := p.cyclesOf("wire")/7, int64(2+s.Switch.Speedup)
			if want := 3 + 7*links + perSwitch*(links-1) + p.Args.Flits - 1; p.cyclesOf("transit") != want {
				t.Fatalf("%s: %+v is in transit for %d cycles, want %d", settings, p, p.cyclesOf("transit"), want)
			}
		}
		rows, _ := csv.NewReader(&messages).ReadAll()
		for _, row := range rows[1:] {
			if !ended[fmt.Sprintf("nic:%snic:%s%s %s", row[2], row[3], row[1], row[6])] {
				t.Fatalf("%s: no packet has the latency of the message %v", settings, row)
			}
		}
		for reason := range strings.SplitSeq(reasons, ",") {
			if spent[reason] == 0 {
				t.Errorf("%s: nothing waits for %q: %v", settings, reason, spent)
			}
		}
		if settings == "" && spent["credits"]+spent["head of line"]+spent["slots"]+spent["matching"] > 0 {
			t.Errorf("with ample buffers and a full matching, packets wait for %v", spent)
		}
	}
}

// followTrace runs a trace on one switch, and returns the chosen packets.
func followTrace(t *testing.T, rows, settings string, choices ...string) []*loggedPacket {
	t.Helper()
	var log bytes.Buffer
	s := parseBeside(t, "warmup = 0\ncycles = 500\n"+traced, traceHeader+rows, settings)
	if _, err := Run(t.Context(), s, Options{Packets: &log, Follow: choices}); err != nil {
		t.Fatal(err)
	}
	return readPackets(t, log.Bytes())
}

func TestAWaitHasItsPlaceAndLength(t *testing.T) {
	// Node 1's first packet waits for node 0's, and its second, in a FIFO, for both.
	packets := followTrace(t, "0,0,2,30\n4,1,2,10\n4,1,3,10\n", "switch.queues=fifo", "source=1")
	var waits []string
	for _, p := range packets {
		for _, step := range p.steps {
			if step.Cat == "wait" {
				waits = append(waits, fmt.Sprintf("%d %s at %s", step.Args.Cycles, step.Name, step.Args.At))
			}
		}
	}
	const want = "26 busy link at switch:0, 1 source queue at nic:1, 9 busy link at nic:1, " +
		"16 head of line at switch:0, 10 busy input at switch:0"
	if got := strings.Join(waits, ", "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestPacketsAreChosen(t *testing.T) {
	const rows = "0,0,1,320\n0,2,3,320\n200,4,1,32\n480,5,6,32\n"
	for choices, want := range map[string]int{
		"": 22, "count=3": 3, "every=2": 11, "source=0 source=nic:4": 11, "destination=3": 10,
		"source=2 from=0.1us": 6, "traffic=main from=400": 1,
	} {
		if got := len(followTrace(t, rows, "", strings.Fields(choices)...)); got != want {
			t.Errorf("%q chooses %d packets, want %d", choices, got, want)
		}
	}
	for bad := range strings.FieldsSeq("count=0 source=99 source=switch:0 traffic=x from=soon colour=red count") {
		_, err := Run(t.Context(), parseBeside(t, "", "", ""), Options{Packets: io.Discard, Follow: []string{bad}})
		if fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), bad) {
			t.Errorf("%s gives %v", bad, err)
		}
	}
}
