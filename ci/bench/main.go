// Command bench times hwsim beside its peers and limits, and prints Markdown tables
// of ratios within this one run, each beside its target. It runs in the checkout's root.
//
//	bench HWSIM [TABLE...]
//
// $BOOKSIM names BookSim 2's binary. $COCOTB lists folders, as $PATH does, that hold a
// python3 with cocotb 2 and a Verilator that it accepts. $VERILOG_AXIS names a checkout of
// verilog-axis. A peer that is absent is left out.
// Vectors and exports are written under $TMPDIR; on a disk, their rates are mostly the disk's.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hwsim/internal/must"
)

// bench holds the command under test, a scratch folder, and the verdicts so far.
type bench struct {
	hwsim, scratch string
	judged         []*target
}

type table struct {
	name  string
	print func(*bench)
	slow  bool // runs only when named
}

// A child's peak memory counts its parent's, so the tables that work in this process come last.
var tables = []table{
	{name: "switch", print: (*bench).switchTable},
	{name: "fabric", print: (*bench).fabricTable},
	{name: "threads", print: (*bench).threadsTable},
	{name: "growth", print: (*bench).growthTable},
	{name: "features", print: (*bench).featuresTable},
	{name: "verify", print: (*bench).verifyTable},
	{name: "streams", print: (*bench).streamsTable},
	{name: "cocotb", print: (*bench).cocotbTable},
	{name: "vectors", print: (*bench).vectorsTable},
	{name: "hil", print: (*bench).hilTable},
	{name: "startup", print: (*bench).startupTable},
	{name: "commands", print: (*bench).commandsTable},
	{name: "sweep", print: (*bench).sweepTable},
	{name: "library", print: (*bench).libraryTable},
	{name: "board", print: (*bench).boardTable},
	{name: "suites", print: (*bench).suitesTable, slow: true},
	{name: "area", print: (*bench).areaTable, slow: true},
	{name: "flits", print: (*bench).flitsTable, slow: true},
}

func main() {
	log.SetFlags(0)
	var names []string
	for _, t := range tables {
		names = append(names, t.name)
	}
	unknown := func(name string) bool { return !slices.Contains(names, name) }
	if len(os.Args) < 2 || slices.ContainsFunc(os.Args[2:], unknown) {
		log.Fatalf("usage: bench HWSIM [%s]", strings.Join(names, "] ["))
	}
	b := &bench{hwsim: os.Args[1], scratch: must.Get(os.MkdirTemp("", "hwsim-bench-"))}
	var failed []string
	for _, t := range tables {
		if wanted := os.Args[2:]; (slices.Contains(wanted, t.name) || len(wanted) == 0 && !t.slow) && !b.completes(t) {
			failed = append(failed, t.name)
		}
	}
	b.summary()
	must.Succeed(os.RemoveAll(b.scratch))
	if failed != nil {
		log.Fatalf("these tables failed: %s", strings.Join(failed, ", "))
	}
}

// completes prints a table. One that fails does not cost the others.
func (b *bench) completes(t table) bool {
	defer func() {
		if problem := recover(); problem != nil {
			log.Printf("%s: %v", t.name, problem)
		}
	}()
	start := time.Now()
	t.print(b)
	log.Printf("(%s took %.0f s)", t.name, time.Since(start).Seconds())
	return true
}

// path returns that of a scratch file.
func (b *bench) path(name string) string { return filepath.Join(b.scratch, name) }

// file writes a scratch file, and returns its path.
func (b *bench) file(name, content string) string {
	return must.Get(b.path(name), os.WriteFile(b.path(name), []byte(content), 0o666))
}

func header(titles ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(titles, " | "), strings.Repeat("---|", len(titles)))
}

func row(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

// whole gives a number with its thousands set apart.
func whole(value float64) string {
	text := fmt.Sprintf("%.0f", value)
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

func times(ratio float64) string {
	if ratio >= 100 {
		return whole(ratio) + "x"
	}
	return fmt.Sprintf("%#.3gx", ratio)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func duration(seconds float64) string {
	if seconds >= 1 {
		return fmt.Sprintf("%.2f s", seconds)
	}
	return fmt.Sprintf("%.1f ms", 1000*seconds)
}
