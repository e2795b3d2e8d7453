package fabric_test

import (
	"cmp"
	"flag"
	"slices"
	"testing"

	"hwsim/hwmodel/fabric"
)

var scenarios = flag.Uint64("scenarios", 60, "random scenarios on which the engine meets the plain fabric")

func inOrder(deliveries []fabric.Delivery) []fabric.Delivery {
	slices.SortFunc(deliveries, func(a, b fabric.Delivery) int {
		return cmp.Or(cmp.Compare(a.Delivered, b.Delivered), a.Destination-b.Destination)
	})
	return deliveries
}

// sparse holds scenarios whose hosts sleep for thousands of cycles, so that a late wake-up shows.
var sparse = []string{
	"warmup=0 cycles=400000 traffic.load=0.001",
	"warmup=0 cycles=100000 network.topology='fattree' network.link_latency=9 traffic.load=0.01 traffic.message=40",
	"warmup=0 cycles=20000 network.topology='fattree' network.k=16 traffic.load=0.002",
}

func TestTheEngineAgreesWithThePlainFabric(t *testing.T) {
	texts := slices.Clone(sparse)
	for seed := range *scenarios {
		texts = append(texts, varied(t, 1<<32+seed, false))
	}
	messages := 0
	for _, text := range texts {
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
		for more := true; more; {
			if more, err = f.Advance(1000); err != nil {
				t.Fatalf("%s: %v", text, err)
			}
		}
		if !slices.Equal(inOrder(deliveries), inOrder(reference.deliveries)) {
			t.Errorf("the engine's %d deliveries are not the plain fabric's %d: %s", len(deliveries), len(reference.deliveries), text)
		}
		messages += len(deliveries)
	}
	if messages == 0 {
		t.Error("no message was delivered")
	}
}
