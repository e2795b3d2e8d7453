package experiment_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/scenario"
)

func TestThreadsLeaveNoTrace(t *testing.T) {
	const common = "warmup=50 cycles=200 traffic.main.load=0.3 nic.packet=4 switch.buffer=64 switch.ttw=5 traffic.main.message=12 "
	const tree = common + "network.topology=fattree network.k=4 network.levels=5 "
	for _, settings := range []string{
		tree + "network.routing=random",
		tree + "network.routing=adaptive nic.protocol=srp nic.srp.n_min=0 switch.speedup=2",
		tree + "traffic.main.outstanding=2 traffic.main.speculative=true",
		tree + "traffic.main.queue_pairs=2 traffic.main.outstanding=1",
		common + "network.topology=dragonfly network.p=4 network.a=9 network.h=5 network.link_latency=3 network.global_latency=17 network.routing=ugal",
	} {
		s, err := scenario.Parse("threads", "", strings.Fields(settings)...)
		if err != nil {
			t.Fatal(err)
		}
		var results [2]*experiment.Result
		var messages [2]bytes.Buffer
		for i, threads := range []int{1, 3} {
			if results[i], err = experiment.Run(t.Context(), s, experiment.Options{Threads: threads, Messages: &messages[i], Samples: 4}); err != nil {
				t.Fatal(err)
			}
		}
		if !reflect.DeepEqual(results[0], results[1]) || !bytes.Equal(messages[0].Bytes(), messages[1].Bytes()) || results[0].Flits.Delivered == 0 {
			t.Errorf("%s: one thread gives %+v, and three %+v", settings, results[0].Flits, results[1].Flits)
		}
	}
}

// This would take hours if idle cycles were run one by one.
func TestIdleTimeIsSkipped(t *testing.T) {
	r := run(t, "", "cycles=1e11 traffic.main.load=1e-9")
	if g := r.Traffic[0]; r.Packets.Data < 1000 || g.Latency.Min != zeroLoadLatency || g.Latency.Max != zeroLoadLatency {
		t.Errorf("%d packets, with latency %+v", r.Packets.Data, g.Latency)
	}
}
