package experiment_test

import "testing"

// These are for profiling; `make bench` has the figures that count.
func BenchmarkRun(b *testing.B) {
	const fabric = "warmup=0 switch.buffer=512 switch.iterations=1 traffic.main.load=0.4 traffic.main.message=32 "
	const tree = fabric + "network.topology=fattree network.k=16 network.routing=random "
	for _, c := range []struct{ name, settings string }{
		{"switch", "switch.iterations=1"},
		{"busy", "traffic.main.load=0.9"},
		{"tree", tree + "cycles=50000"},
		{"srp", tree + "cycles=50000 traffic.main.message=256 nic.protocol=srp"},
		{"pipelined", tree + "cycles=50000 switch.pipelined=true"},
		{"pipelined srp", tree + "cycles=25000 traffic.main.message=256 nic.protocol=srp switch.pipelined=true"},
		{"large", tree + "cycles=3000 network.levels=3"},
		{"dragonfly", fabric + "cycles=10000 network.topology=dragonfly network.p=4 network.a=8 network.h=4 " +
			"network.link_latency=10 network.global_latency=100"},
	} {
		b.Run(c.name, func(b *testing.B) {
			var packets int64
			for b.Loop() {
				r := run(b, "", c.settings)
				packets += r.Packets.Data + r.Packets.Control
			}
			b.ReportMetric(float64(b.Elapsed())/float64(packets), "ns/packet")
		})
	}
}
