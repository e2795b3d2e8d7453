package experiment

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

const (
	measuredSpan = "warmup = 10000\ncycles = 30000\n"
	wholeRun     = "warmup = 0\n"

	// Nothing contends on this tree, whose links are long.
	longTree = "network = {topology = 'fattree', k = 4, link_latency = 100}\n"
	shifted  = "[[traffic]]\npattern = 'shift'\nshift = 4\n"
	traced   = "[[traffic]]\npattern = 'trace'\nfile = 'flows.csv'\n"

	// The victims go to other nodes than the hot one, through the links that lead to it.
	hotSpot = `network = {topology = 'fattree', k = 4}
switch.buffer = 128
[[traffic]]
name = 'victims'
sources = '4-7'
destinations = '8,12'
message = 8
load = 0.2
[[traffic]]
name = 'hot'
sources = '4-15'
destinations = 0
message = 128
`
)

// incast is a trace in which nodes 4 to 9 send to node 0.
func incast(flits int) string {
	rows := traceHeader
	for source := 4; source < 10; source++ {
		rows += fmt.Sprintf("0,%d,0,%d\n", source, flits)
	}
	return rows
}

func firstGroup(t *testing.T, text, rows, settings string) GroupResult {
	t.Helper()
	r, err := Run(t.Context(), parseBeside(t, text, rows, settings), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r.Traffic[0]
}

func TestAPlantedLimitIsNamedAndItsKeyHelps(t *testing.T) {
	const (
		open    = measuredSpan + longTree + shifted + "message = 32\nload = 0.9\n"
		closed  = measuredSpan + longTree + shifted + "message = 2048\noutstanding = 4\n"
		phased  = wholeRun + longTree + shifted + "message = 4096\nphases = 3\n"
		single  = measuredSpan + "[[traffic]]\n"
		oneFlow = traceHeader + "0,0,4,20000\n"
		anyLink = `\w+:\d+ to \w+:\d+`
		anyNIC  = `nic:\d+`
		oneSRP  = "nic.protocol=srp nic.srp.n_max=128 nic.srp.window=1"
		eager   = "nic.protocol=ecn nic.ecn.queue=1 nic.ecn.step=64"
	)
	for _, c := range []struct{ name, text, rows, planted, cause, where, remedy string }{
		{"open loop", open, "", "switch.buffer=128", credits, anyLink, "switch.buffer=512"},
		{"closed loop", closed, "", "switch.buffer=128", credits, anyLink, "switch.buffer=512"},
		{"a few too few", closed, "", "switch.buffer=208", credits, anyLink, "switch.buffer=512"},
		{"phases", phased, "", "switch.buffer=128", credits, anyLink, "switch.buffer=512"},
		{"trace", wholeRun + longTree + traced, oneFlow, "switch.buffer=128", credits, anyLink, "switch.buffer=512"},
		{"under SRP", closed, "", "nic.protocol=srp switch.buffer=64", credits, anyLink, "switch.buffer=1024"},
		{
			"one long link", single + "sources = '0-7'\ndestinations = '8-15'\nload = 0.11\nmessage = 8", "",
			"network.topology=dragonfly network.global_latency=100 switch.buffer=128",
			credits, "switch:0 to switch:4", "switch.buffer=512",
		},

		{"sprayed", open, "", "network.routing=random nic.packet=16 nic.slots=8", slots, anyNIC, "nic.slots=64"},
		{"under SRP", open, "", "nic.protocol=srp nic.srp.n_min=0 nic.slots=8", slots, anyNIC, "nic.slots=128"},

		{"closed loop", closed, "", oneSRP, reservations, anyNIC, "nic.srp.window=4096"},
		{"trace", wholeRun + longTree + traced, oneFlow, oneSRP, reservations, "nic:0", "nic.srp.window=4096"},
		{
			"headroom", single + "sources = '1-8'\ndestinations = 0\nmessage = 512\noutstanding = 2", "",
			"nic.protocol=srp nic.srp.epsilon=0.9 switch.ttw=0", reservations, "nic:0", "nic.srp.epsilon=0.05",
		},

		{"ECN", open, "", eager, throttling, anyNIC, "nic.ecn.queue=1000"},
		{"ECN, closed loop", closed, "", eager, throttling, anyNIC, "nic.ecn.queue=1000"},
		{
			"Justitia", single + "pattern = 'shift'\nmessage = 512\noutstanding = 8", "",
			"nic.isolation=justitia nic.justitia.max_rate=0.5", throttling, anyNIC, "nic.justitia.max_rate=0.9",
		},

		{"closed loop", closed, "", "traffic.main.message=32", ownSource, anyNIC, "traffic.main.outstanding=16"},
		{
			"under SRP", closed, "", "nic.protocol=srp traffic.main.message=64 traffic.main.outstanding=1",
			ownSource, anyNIC, "traffic.main.outstanding=4",
		},
		{"phases", phased, "", "traffic.main.message=64", ownSource, anyNIC, "traffic.main.message=640"},
		{
			"requests", single + "pattern = 'shift'\nmessage = 8\nload = 0.5", "", "nic.profile=rdma",
			ownSource, anyNIC, "traffic.main.message=64",
		},
		{
			"traced requests", wholeRun + traced, traceHeader + strings.Repeat("0,0,1,8\n0,0,2,8\n0,0,3,8\n", 500),
			"nic.profile=rdma", ownSource, "nic:0", "nic.rdma.request_ns=15",
		},
		{
			"traced phases", wholeRun + longTree + traced, "phase," + traceHeader + "0,0,0,4,64\n1,0,0,8,64\n", "",
			ownSource, "nic:0", "network.link_latency=10",
		},

		{"FIFOs", single + "load = 0.8", "", "switch.queues=fifo", crossbar, "switch:0", "switch.queues=voq"},
		{
			"one iteration", single + "load = 0.9", "", "switch.arbiter=pim switch.iterations=1",
			crossbar, "switch:0", "switch.speedup=2",
		},
		{"no budget", single + "speculative = true", "", "switch.ttw=0", drops, "switch:0", "switch.ttw=100"},

		{
			"one route", single + "pattern = 'shift'\nshift = 8\nload = 0.3\nmessage = 4", "",
			"network.topology=dragonfly switch.buffer=64", fullLink, `switch:\d+ to switch:\d+`, "network.routing=ugal",
		},
		{
			"incast", wholeRun + longTree + traced, incast(3000), "network.link_rate=64Gb/s switch.width=64",
			fullLink, "switch:0 to nic:0", "network.link_rate=128Gb/s",
		},
	} {
		t.Run(c.cause+", "+c.name, func(t *testing.T) {
			before := firstGroup(t, c.text, c.rows, c.planted)
			key, _, _ := strings.Cut(c.remedy, "=")
			l, place := before.LimitedBy, regexp.MustCompile("^"+c.where+"$")
			if l == nil || l.Cause != c.cause || l.Raise != key || !place.MatchString(l.Where) {
				t.Errorf("at %.3f it is limited by %v", before.Accepted, l)
			}
			after := firstGroup(t, c.text, c.rows, c.planted+" "+c.remedy)
			if after.Gbps < 1.05*before.Gbps {
				t.Errorf("%s takes it from %.3f to %.3f Gb/s", c.remedy, before.Gbps, after.Gbps)
			}
		})
	}
}

// Whatever passes a full link's limit on to the sources, the link is named.
func TestTheRootIsNamedAndNoVictim(t *testing.T) {
	const (
		hot    = measuredSpan + longTree + "[[traffic]]\nsources = '4-9'\ndestinations = 0\nmessage = 256\n"
		lately = "0,4,0,1\n20000,4,0,3000\n20000,8,0,3000\n20000,12,0,3000\n"
	)
	for name, c := range map[string]struct{ text, rows, settings string }{
		"back-pressure":    {hot, "", ""},
		"few credits":      {hot, "", "switch.buffer=256"},
		"deep buffers":     {hot, "", "switch.buffer=65536"},
		"slots":            {hot, "", "network.routing=random nic.slots=4"},
		"reservations":     {hot, "", "nic.protocol=srp"},
		"closed loop":      {hot, "", "traffic.main.outstanding=1"},
		"FIFOs":            {hot, "", "switch.queues=fifo"},
		"other traffic":    {measuredSpan + hotSpot, "", ""},
		"a late hot spot":  {measuredSpan + hotSpot, "", "traffic.hot.start=25000"},
		"trace":            {wholeRun + longTree + traced, incast(3000), ""},
		"buffered trace":   {wholeRun + longTree + traced, incast(500), "switch.buffer=4096"},
		"trace under SRP":  {wholeRun + longTree + traced, incast(3000), "nic.protocol=srp"},
		"trace with a gap": {wholeRun + longTree + traced, traceHeader + lately, ""},
	} {
		g := firstGroup(t, c.text, c.rows, c.settings)
		if l := g.LimitedBy; l == nil || *l != (Limit{fullLink, "switch:0 to nic:0", "network.link_rate"}) {
			t.Errorf("%s: at %.3f of %.3f it is limited by %v", name, g.Accepted, g.Offered, l)
		}
	}
}

func TestWhatGetsAllItOffersHasNoLimit(t *testing.T) {
	random, draws := traceHeader, rand.New(rand.NewPCG(1, 2))
	for i := range 4000 {
		random += fmt.Sprintf("%d,%d,%d,8\n", 2*i, draws.IntN(16), draws.IntN(16))
	}
	for name, c := range map[string]struct{ text, rows string }{
		"a random trace": {wholeRun + longTree + traced, random},
		"open loop":      {measuredSpan + "traffic.load = 0.9", ""},
		"closed loop":    {measuredSpan + longTree + shifted + "message = 2048\noutstanding = 2", ""},
		"a brief loop":   {measuredSpan + longTree + shifted + "message = 2048\noutstanding = 2\nstop = 30000", ""},
		"a long phase":   {wholeRun + longTree + shifted + "message = 30000\nphases = 1", ""},
		"idle after it":  {"cycles = 900000\n" + longTree + "traffic = {pattern = 'all-to-all', message = 2000}", ""},
		"a late phase":   {wholeRun + longTree + shifted + "message = 30000\nphases = 1\nstart = 50000", ""},
		"a light trace":  {wholeRun + longTree + traced, traceHeader + "0,0,4,500\n2000,1,5,500\n9000,0,6,500\n"},
	} {
		if g := firstGroup(t, c.text, c.rows, ""); g.LimitedBy != nil {
			t.Errorf("%s: at %.3f it is limited by %v", name, g.Accepted, g.LimitedBy)
		}
	}
}
