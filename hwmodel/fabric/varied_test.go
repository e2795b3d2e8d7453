package fabric_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"hwsim/scenario"
)

// draft is a random scenario that is being written, a key to a line.
type draft struct {
	*rand.Rand
	lines []string
}

func pick[T any](d *draft, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d *draft) set(key string, choices ...any) any {
	value := pick(d, choices...)
	d.lines = append(d.lines, fmt.Sprintf("%s=%v", key, value))
	return value
}

// maybe sets a key one time in three.
func (d *draft) maybe(key string, choices ...any) {
	if d.IntN(3) == 0 {
		d.set(key, choices...)
	}
}

func (d *draft) network() {
	routings := []any{"'minimal'", "'random'", "'adaptive'"}
	switch d.set("network.topology", "'single'", "'fattree'", "'fattree'", "'dragonfly'", "'flatfly'", "'file'") {
	case "'single'":
		d.set("switch.ports", 2, 5, 16, 64)
	case "'fattree'":
		d.set("network.k", 2, 3, 4)
		d.set("network.levels", 2, 3, 4)
		routings = append(routings, "'circuit'")
	case "'dragonfly'":
		d.set("network.a", 2, 4)
		d.set("network.global_latency", 1, 7, 40)
		routings = append(routings, "'valiant'", "'ugal'")
	case "'flatfly'":
		d.set("network.k", 2, 4, 5)
		d.set("network.dims", 1, 2, 3)
		routings = append(routings, "'valiant'", "'ugal'")
	case "'file'":
		d.set("network.file", "'links.csv'")
	}
	d.set("network.routing", routings...)
	d.set("network.link_latency", 1, 1, 2, 5, 30, 200)
}

func (d *draft) hardware() {
	d.maybe("switch.buffer", 32, 48, 128, 400)
	d.maybe("switch.speedup", 2)
	d.maybe("switch.queues", "'fifo'")
	d.maybe("switch.arbiter", "'pim'", "'wavefront'")
	d.maybe("switch.iterations", 1, 2)
	d.maybe("switch.lanes", 8, 16)
	d.maybe("switch.ttw", 0, 10, 1000)
	d.maybe("nic.packet", 1, 4, 16)
	d.maybe("nic.slots", 2, 5)
	switch d.set("nic.protocol", "'none'", "'srp'", "'ecn'") {
	case "'srp'":
		d.maybe("nic.srp.n_min", 0, 20)
		d.maybe("nic.srp.n_max", 32, 64)
		d.maybe("nic.srp.overtaking", "'nack'")
	case "'ecn'":
		d.set("nic.ecn.queue", 8, 40, 500)
		d.maybe("nic.ecn.period", 20)
	}
}

// software adds what hosts do beyond posting messages as they come.
func (d *draft) software() {
	d.maybe("nic.profile", "'rdma'")
	d.maybe("nic.isolation", "'justitia'")
	d.set("nic.justitia.period_us", 0.3)
	d.set("nic.rdma.post_ns", 0, 50)
	d.set("nic.rdma.poll_ns", 0, 30)
	d.maybe("nic.rates", "'phase'")
	d.maybe("nic.protocol_start", 700)
}

func (d *draft) group(withSoftware bool) {
	d.lines = append(d.lines, "[[traffic]]")
	kinds := []string{"open", "open", "closed"}
	if withSoftware {
		kinds = append(kinds, "phases", "pairs", "trace", "all-to-all")
	}
	kind := pick(d, kinds...)
	switch kind {
	case "trace":
		d.set("pattern", "'trace'")
		d.set("file", "'trace.csv'")
		return
	case "all-to-all":
		d.set("pattern", "'all-to-all'", "'stencil'")
	default:
		d.set("pattern", "'uniform'", "'permutation'", "'tornado'", "'diagonal'")
	}
	d.set("message", 1, 4, 32, 100, 700)
	switch kind {
	case "open":
		d.set("load", 0.001, 0.02, 0.2, 0.5, 1)
		d.maybe("destinations", "'0'", "'0-1'")
		d.maybe("burst", 4)
		d.maybe(pick(d, "start", "stop", "halt"), 900)
		d.maybe("speculative", true, false)
	case "closed":
		d.set("outstanding", 1, 3)
		d.maybe("priority", 1)
	case "pairs":
		d.set("queue_pairs", 2, 3)
		d.set("outstanding", 2)
		d.maybe("batch", 2)
	case "phases":
		d.set("phases", 1, 3)
		d.set("flows", 1, 2)
	}
}

// parse reads a scenario whose lines are separated by spaces. Its files are in testdata.
func parse(text string) (*scenario.Scenario, error) {
	return scenario.Parse("testdata/varied.toml", strings.ReplaceAll(text, " ", "\n"))
}

// varied returns a random scenario that is possible, as parse takes it.
func varied(t *testing.T, seed uint64, withSoftware bool) string {
	d := &draft{Rand: rand.New(rand.NewPCG(seed, 0))}
	for range 1000 {
		d.lines = nil
		d.set("seed", d.IntN(1000))
		d.set("warmup", 0, 300)
		d.set("cycles", 2500)
		d.network()
		d.hardware()
		if withSoftware {
			d.software()
		}
		for range pick(d, 1, 1, 2, 3) {
			d.group(withSoftware)
		}
		text := strings.Join(d.lines, " ")
		if _, err := parse(text); err == nil {
			return text
		}
	}
	t.Fatal("no scenario is possible")
	return ""
}
