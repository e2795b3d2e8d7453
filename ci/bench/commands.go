package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"hwsim/internal/must"
)

// cold runs hwsim with an empty cache, and counts the built parts of Verilator's runtime that it leaves there.
func (b *bench) cold(arguments ...string) (t timing, runtimes float64) {
	cache, command := must.Get(os.MkdirTemp(b.scratch, "cache")), exec.Command(b.hwsim, arguments...)
	command.Env = append(os.Environ(), "HWSIM_CACHE="+cache)
	return timed(0, command), float64(len(must.Get(filepath.Glob(filepath.Join(cache, "verilator", "runtime-*.o")))))
}

func (b *bench) startupTable() {
	header("start-up", "target", "measured")
	judge := func(t *target, value float64) { row(t.what, t.String(), b.judge(t, value)) }
	judge(newTarget("A `run` of 16 ports for 1,000 cycles", atMost, 0.02, duration),
		race(1, b.command("run", "examples/uniform.toml", "--set=warmup=0", "--set=cycles=1000"))[0].seconds)
	judge(newTarget("Warm `verify --vectors` on the shipped set", atMost, 5, duration),
		race(2, b.command("verify", "--vectors"))[0].seconds)
	cold, runtimes := b.cold("verify", "--vectors", "builtin:rr_arbiter", "builtin:islip", "builtin:pim")
	cores := runtime.GOMAXPROCS(0)
	judge(newTarget(fmt.Sprintf("Cold `verify` of the arbiters' vectors: use of %d cores", cores), atLeast, 0.8, percent),
		cold.cpu/cold.seconds/float64(cores))
	_, parts := b.cold("verify", "--vectors", "vectors/rr_arbiter/ports_5.hwv")
	judge(newTarget("Its builds of each part of Verilator's runtime", atMost, 1, whole), runtimes/parts)
}

// line returns a side that runs a command line, in which OUT stands for a scratch path.
func (b *bench) line(text string) side {
	out := b.path("out")
	return b.into(out, strings.Fields(strings.ReplaceAll(text, "OUT", out))...)
}

// commandsTable times every command, with its builds cached. The large inputs that take minutes are in suitesTable.
func (b *bench) commandsTable() {
	const (
		small, large = "vectors/switch/small.hwv", "vectors/switch/ports_64.hwv"
		brief        = " examples/uniform.toml --set=warmup=0 --set=cycles=1000"
	)
	long, shrink := b.record(sixteenPorts, 4).vector, b.shrinking()
	b.command("gen", "examples/designs/arbiter.toml", "--set=cycles=1e6", "-o", b.path("arbiter.hwv"))()
	header("command", "small input", "time", "large input", "time")
	for _, c := range [][5]string{
		{"run --out", "16 ports, 1,000 cycles", "run -o OUT" + brief,
			"256 nodes with a hot spot", "run -o OUT examples/hotspot.toml"},
		{"run --hil --free", "16 ports, 1,000 cycles", "run --hil=switch:0=verilator --free" + brief,
			"20,000 cycles", "run --hil=switch:0=verilator --free" + brief + " --set=cycles=2e4"},
		{"sweep", "2 runs of 1,000 cycles", "sweep -o OUT --seeds=2" + brief, "500 such runs",
			"sweep -o OUT --seeds=50 --vary=traffic.main.load=0.1:1:0.1" + brief},
		{"gen", "16 ports, 1,000 cycles", "gen -o OUT" + brief, "110,000 cycles", "gen -o OUT examples/uniform.toml"},
		{"gen --tap", "16 ports, 1,000 cycles", "gen -o OUT --tap=switch:0" + brief,
			"a dragonfly's switch, 30,000 cycles", "gen -o OUT --tap=switch:3 examples/dragonfly.toml"},
		{"verify", "a shipped vector", "verify --vectors " + small, "16 ports, 100,000 cycles", "verify --vectors " + long},
		{"verify --on model", "the same", "verify --on=model --vectors " + small,
			"the shipped set", "verify --on=model --vectors"},
		{"verify --on icarus", "an arbiter's vectors", "verify --on=icarus --vectors builtin:rr_arbiter",
			"a switch's vector", "verify --on=icarus --vectors vectors/boards/icebreaker.hwv"},
		{"verify --on netlist", "an arbiter's vector",
			"verify --on=netlist --vectors vectors/rr_arbiter/ports_5.hwv", "", ""},
		{"verify --dut", "an arbiter", "verify examples/designs/arbiter.toml --dut examples/designs/my_arbiter.toml",
			"a million cycles", "verify examples/designs/arbiter.toml --dut examples/designs/my_arbiter.toml --set=cycles=1e6"},
		{"show", "a shipped vector", "show " + small, "64 ports", "show " + large},
		{"export", "the same", "export -o OUT " + small, "16 ports, 100,000 cycles", "export -o OUT " + long},
		{"export --dpi", "an arbiter", "export --dpi -o OUT examples/designs/arbiter.toml",
			"64 ports", "export --dpi -o OUT " + large},
		{"shrink", "an arbiter's failure", shrink + "vectors/rr_arbiter/ports_5.hwv",
			"a vector of a million cycles", shrink + b.path("arbiter.hwv")},
		{"cover --on model", "an arbiter's vectors",
			"cover --on=model builtin:rr_arbiter", "the shipped set", "cover --on=model"},
		{"mutate", "an arbiter", "mutate builtin:rr_arbiter --only=rr_arbiter.sv", "", ""},
		{"prove", "an arbiter's fairness", "prove arbiter_fairness", "", ""},
		{"reproduce", "`hol`", "reproduce hol -o OUT", "", ""},
		{"units", "", "units", "", ""},
		{"doctor", "", "doctor", "", ""},
		{"board list", "", "board list", "", ""},
	} {
		clock := func(line string) string {
			if line == "" {
				return ""
			}
			return duration(race(0.3, b.line(line))[0].seconds)
		}
		row("`"+c[0]+"`", c[1], clock(c[2]), c[3], clock(c[4]))
	}
}

// shrinking returns the start of a command line that shrinks an arbiter's vector,
// on RTL whose pointer ignores advance_i.
func (b *bench) shrinking() string {
	must.Succeed(os.CopyFS(b.path("rtl"), os.DirFS("rtl")))
	b.file("rtl/rr_arbiter.sv", strings.Replace(string(must.Get(os.ReadFile("rtl/rr_arbiter.sv"))), "&& advance_i", "", 1))
	return "shrink -o OUT/short.hwv --rtl " + b.path("rtl") + " "
}

// suitesTable times the commands that take minutes, once each.
func (b *bench) suitesTable() {
	header("command", "time", "cores used")
	report := func(name string, t timing) { row(name, duration(t.seconds), fmt.Sprintf("%.2f", t.cpu/t.seconds)) }
	cold, _ := b.cold("verify", "--vectors")
	report("`verify --vectors`, from an empty cache", cold)
	for _, line := range []string{
		"verify --vectors --on icarus", "verify --vectors vectors/boards --on netlist",
		"cover", "mutate --sample 100", "prove", "reproduce -o OUT",
	} {
		report("`"+line+"`", b.line(line)())
	}
}
