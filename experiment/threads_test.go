package experiment_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

func TestThreadsLeaveNoTrace(t *testing.T) {
	const common = "warmup=50 cycles=200 traffic.main.load=0.3 traffic.main.message=12 " +
		"nic.packet=4 switch.buffer=64 switch.ttw=5 "
	const tree = common + "network.topology=fattree network.k=4 network.levels=5 "
	for _, settings := range []string{
		tree + "network.routing=random",
		tree + "network.routing=adaptive nic.protocol=srp nic.srp.n_min=0 switch.speedup=2",
		tree + "traffic.main.outstanding=2 traffic.main.speculative=true",
		tree + "traffic.main.queue_pairs=2 traffic.main.outstanding=1",
		common + "network.topology=dragonfly network.p=4 network.a=9 network.h=5 " +
			"network.link_latency=3 network.global_latency=17 network.routing=ugal",
	} {
		s, err := scenario.Parse("threads", "", strings.Fields(settings)...)
		if err != nil {
			t.Fatal(err)
		}
		var results [2]*experiment.Result
		var messages [2]bytes.Buffer
		for i, threads := range []int{1, 3} {
			options := experiment.Options{Threads: threads, Messages: &messages[i], Samples: 4}
			results[i], err = experiment.Run(t.Context(), s, options)
			if err != nil {
				t.Fatal(err)
			}
		}
		same := reflect.DeepEqual(results[0], results[1]) && bytes.Equal(messages[0].Bytes(), messages[1].Bytes())
		if !same || results[0].Flits.Delivered == 0 {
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

// Hosts that sleep for long must wake on time, however long that is.
func TestSparseTrafficNeverWaits(t *testing.T) {
	for _, settings := range []string{"load=0.004", "load=0.001", "load=0.0002 cycles=2e7"} {
		r := run(t, "cycles = 2000000\n[[traffic]]\npattern = 'permutation'", "traffic.main."+settings)
		if latency := r.Traffic[0].Latency; latency == nil || latency.Max != zeroLoadLatency {
			t.Errorf("%s: latency %+v", settings, latency)
		}
	}
}

func TestWindowsLeaveNoTrace(t *testing.T) {
	const tree = "network.topology=fattree network.k=4 cycles=1e5 traffic.main.message=40 "
	for _, settings := range []string{
		"cycles=3e5 traffic.main.load=0.002 network.link_latency=30",
		tree + "traffic.main.load=0.05 network.link_latency=9 nic.protocol=srp nic.srp.n_min=0",
		tree + "traffic.main.load=0.002 network.levels=4 network.routing=adaptive",
		tree + "traffic.main.load=0.1 traffic.main.destinations=0 traffic.main.speculative=true " +
			"switch.ttw=9000 switch.speedup=2 switch.output_buffer=4096",
	} {
		s, err := scenario.Parse("windows", "", strings.Fields(settings)...)
		if err != nil {
			t.Fatal(err)
		}
		var digests [2]uint64
		for i, stride := range []int64{1, 1 << 20} {
			f := fabric.New(s.Fabric())
			for more := true; more; {
				more, err = f.Advance(stride)
				if err != nil {
					t.Fatal(err)
				}
			}
			digests[i] = f.Ledger.Digest
		}
		if digests[0] != digests[1] || digests[0] == 0 {
			t.Errorf("%s: cycle by cycle the digest is %x, and in windows %x", settings, digests[0], digests[1])
		}
	}
}
