package fabric_test

import (
	"cmp"
	"errors"
	"flag"
	"slices"
	"strings"
	"testing"

	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/host"
	"hwsim/hwmodel/random"
	"hwsim/hwmodel/traffic"
)

var scenarios = flag.Uint64("scenarios", 60, "random scenarios on which the engine meets the plain fabric")

// gossip is a workload that posts in every way that there is: from each call and from an alarm, at its own node and
// at others, to a flow and to a queue pair, and for the past, for now and for the near and the distant future.
type gossip struct {
	*host.Group
	draws random.Stream
	count int
}

func init() { host.Workloads["gossip"] = newGossip }

func newGossip(g *host.Group) host.Workload {
	w := &gossip{Group: g, draws: random.New(g.Seed(), uint64(g.Place))}
	for range g.Sources {
		w.post()
	}
	w.ring()
	return w
}

func (w *gossip) post() {
	delays := []int64{-50, 0, 0, 0, 1, 3, 40, 300, 5000}
	w.count++
	m := traffic.Message{
		ID:          w.count,
		Created:     w.Now() + delays[w.draws.Below(len(delays))],
		Destination: w.Destinations[w.draws.Below(len(w.Destinations))],
		Flits:       1 + w.draws.Below(w.Largest()),
	}
	rank := w.draws.Below(len(w.Sources))
	if w.draws.Below(4) == 0 {
		w.QueuePairs(rank)[0].Post(m)
	} else {
		w.Post(w.Sources[rank], m)
	}
}

func (w *gossip) ring() {
	w.post()
	w.SetAlarm(w.Now()+int64(w.draws.Below(100)), w.ring)
}

func (w *gossip) Sent(_ *host.QueuePair, m traffic.Message) {
	if m.ID%2 == 0 {
		w.post()
	}
}

func (w *gossip) Ended(_ *host.QueuePair, m traffic.Message, _ host.Outcome) {
	if m.ID%2 == 1 {
		w.post()
	}
}

// sparse holds scenarios whose hosts sleep for thousands of cycles, so that a late wake-up shows.
var sparse = []string{
	"warmup=0 cycles=400000 traffic.load=0.001",
	"warmup=0 cycles=100000 network.topology='fattree' network.link_latency=9 traffic.load=0.01 traffic.message=40",
	"warmup=0 cycles=20000 network.topology='fattree' network.k=16 traffic.load=0.002",
	"warmup=0 cycles=30000 network.topology='fattree' network.link_latency=40 traffic.pattern='gossip'",
}

func TestTheEngineAgreesWithThePlainFabric(t *testing.T) {
	texts := slices.Clone(sparse)
	for seed := range *scenarios {
		text := varied(t, 1<<32+seed, seed%3 != 0)
		withWorkload := text + " [[traffic]] pattern='gossip' message=100"
		if _, err := parse(withWorkload); err == nil && seed%2 == 0 {
			text = withWorkload
		}
		texts = append(texts, text)
	}
	messages, gossiping := 0, 0
	for _, text := range texts {
		messages += compareWithPlain(t, text)
		gossiping += strings.Count(text, "gossip")
	}
	if messages == 0 || gossiping < 2 {
		t.Errorf("only %d messages were delivered, and %d scenarios had a workload", messages, gossiping)
	}
}

func TestTheEngineAgreesWithThePlainFabricInStages(t *testing.T) {
	messages := 0
	for seed, compared := uint64(3<<32), uint64(0); compared < *scenarios/3; seed++ {
		text := strings.Replace(varied(t, seed, seed%3 == 0), " ", " switch.pipelined=true ", 1)
		if _, err := parse(text); err == nil { // it has nothing that cannot be pipelined
			messages += compareWithPlain(t, text)
			compared++
		}
	}
	if messages == 0 {
		t.Error("no message was delivered")
	}
}

func compareWithPlain(t *testing.T, text string) (messages int) {
	s, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	reference := newPlain(s.Fabric())
	if err := reference.run(); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	var deliveries []fabric.Delivery
	f := fabric.New(s.Fabric())
	f.Ledger.OnMessage = func(d fabric.Delivery) { deliveries = append(deliveries, d) }
	if err := f.Run(t.Context(), nil); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	if want := inOrder(reference.deliveries); !slices.Equal(inOrder(deliveries), want) {
		t.Errorf("the engine's %d deliveries are not the plain fabric's %d: %s", len(deliveries), len(want), text)
	}
	if !slices.Equal(f.Ledger.Phases, reference.log.Phases) {
		t.Errorf("the engine's phases are %v, and the plain fabric's %v: %s", f.Ledger.Phases, reference.log.Phases, text)
	}
	return len(deliveries)
}

// start returns a scenario's fabric at cycle 0.
func start(t *testing.T, text string) *fabric.Fabric {
	s, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return fabric.New(s.Fabric())
}

func TestSoftwareLeavesTheWindowsLong(t *testing.T) {
	const network = "warmup=0 cycles=5000 network.topology='fattree' network.link_latency=30 "
	for _, software := range []string{
		"traffic.pattern='gossip' traffic.message=100",
		"traffic.pattern='all-to-all' traffic.message=1000 nic.rates='phase'",
		"traffic.outstanding=4 traffic.message=1000 nic.isolation='justitia' nic.justitia.period_us=0.01",
	} {
		f := start(t, network+software)
		if _, err := f.Advance(2000); err != nil {
			t.Fatal(err)
		}
		if cycles := f.RunOneWindow(); cycles <= 1 {
			t.Errorf("%s: a window has only %d cycle", software, cycles)
		}
	}
}

func TestThreadsDoNotChangeWhatAWorkloadSends(t *testing.T) {
	const text = "warmup=0 cycles=400 network.topology='fattree' network.k=12 network.levels=3 " +
		"network.link_latency=5 [[traffic]] pattern='gossip' message=20 [[traffic]] phases=5 message=8"
	one, two := start(t, text), start(t, text)
	two.UseThreads(2)
	if err := errors.Join(one.Run(t.Context(), nil), two.Run(t.Context(), nil)); err != nil {
		t.Fatal(err)
	}
	if one.Ledger.Digest != two.Ledger.Digest || len(one.Ledger.Phases) == 0 {
		t.Errorf("digests %x and %x, after %d phases", one.Ledger.Digest, two.Ledger.Digest, len(one.Ledger.Phases))
	}
}

func inOrder(deliveries []fabric.Delivery) []fabric.Delivery {
	slices.SortFunc(deliveries, func(a, b fabric.Delivery) int {
		return cmp.Or(cmp.Compare(a.Delivered, b.Delivered), a.Destination-b.Destination)
	})
	return deliveries
}
