package fabric_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"hwsim/internal/inputtest"
)

// plans returns groups of each built-in kind of plan, and one of sizes from a file, for that many nodes.
// They are written as parse takes them.
func plans(t *testing.T, nodes int) []string {
	draws, folder := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	schedule, matrix := fmt.Sprintln("num_ranks", nodes), fmt.Sprintf("Connections %d\nTriggers %d\n", 2*nodes, nodes)
	for node := range nodes {
		next, previous := (node+1)%nodes, (node+nodes-1)%nodes
		schedule += fmt.Sprintf("rank %d {\n", node)
		for step := range 4 {
			schedule += fmt.Sprintf("c%d: calc %d\ns%[1]d: send %[3]db to %[4]d\nr%[1]d: recv 1b from %[5]d\n",
				step, draws.IntN(60), draws.IntN(400), next, previous)
			schedule += fmt.Sprintf("s%d requires c%[1]d\n", step)
			if step > 0 {
				schedule += fmt.Sprintf("c%d requires r%d\nc%[1]d requires s%[2]d\n", step, step-1)
			}
		}
		schedule += "}\n"
		matrix += fmt.Sprintf("%d->%d start 0.0%d size 300 send_done_trigger %d\n", node, next, draws.IntN(99), node+1)
		matrix += fmt.Sprintf("%d->%d trigger %d size 90\ntrigger id %[3]d oneshot\n", next, draws.IntN(nodes), node+1)
	}
	traceOf := func(name, text string) string {
		inputtest.Write(t, filepath.Join(folder, name), text)
		return fmt.Sprintf("pattern='trace' file='%s'", filepath.Join(folder, name))
	}
	sizes := filepath.Join(folder, "sizes.txt")
	inputtest.Write(t, sizes, "0 0\n20 90\n900 100")
	return []string{
		traceOf("s.goal", schedule) + " eager=200", traceOf("m.cm", matrix),
		"pattern='all-reduce' message=100 repeat=3 pause=40",
		"pattern='all-reduce' algorithm='tree' message=200 chunk=2 compute=3",
		"pattern='all-gather' algorithm='halving-doubling' message=150 repeat=4",
		"pattern='broadcast' message=300 compute=20",
		fmt.Sprintf("load=0.7 sizes='%s'", sizes),
	}
}

func TestTheEngineAgreesWithThePlainFabricOnPlans(t *testing.T) {
	groups, compared := plans(t, 4), 0
	for seed := range uint64(14) {
		text := varied(t, 2<<32+seed, seed%4 != 0) + " [[traffic]] " + groups[seed%7]
		if _, err := parse(text); err == nil {
			compareWithPlain(t, text)
			compared++
		}
	}
	together := "warmup=0 cycles=4000 network.topology='fattree' network.link_latency=20 network.routing='random' " +
		"[[traffic]] " + strings.Join(plans(t, 16), " [[traffic]] ")
	if messages := compareWithPlain(t, together); compared < 10 || messages < 2000 {
		t.Errorf("only %d scenarios were compared, and the last had %d messages", compared, messages)
	}
}

func TestThreadsDoNotChangeWhatPlansSend(t *testing.T) {
	text := "warmup=0 cycles=150 network.topology='fattree' network.k=12 network.levels=3 network.link_latency=5 " +
		"[[traffic]] " + strings.Join(plans(t, 12*12*12), " [[traffic]] ")
	one, two := start(t, text), start(t, text)
	two.UseThreads(2)
	if err := errors.Join(one.Run(t.Context(), nil), two.Run(t.Context(), nil)); err != nil {
		t.Fatal(err)
	}
	if one.Ledger.Digest != two.Ledger.Digest || one.Ledger.Groups[0].Ended == 0 {
		t.Errorf("digests %x and %x", one.Ledger.Digest, two.Ledger.Digest)
	}
}
