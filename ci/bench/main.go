// Command bench times the hwsim command beside its peers, and prints Markdown
// tables of ratios within this one run. $BOOKSIM names BookSim 2's binary.
//
//	bench HWSIM [TABLE...]
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// rounds is how often the sides of a ratio take turns. Each side's best time counts.
const rounds = 3

// bench holds the command under test, and a scratch folder.
type bench struct{ hwsim, scratch string }

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: bench HWSIM [switch] [fabric] [cost] [verify] [board] [sweep]")
	}
	b := bench{hwsim: os.Args[1], scratch: must(os.MkdirTemp("", "hwsim-bench-"))}
	defer os.RemoveAll(b.scratch)
	wanted := func(table string) bool { return len(os.Args) == 2 || slices.Contains(os.Args[2:], table) }
	if wanted("switch") {
		b.runTable(switchCases)
	}
	if wanted("fabric") {
		b.runTable(fabricCases)
	}
	if wanted("cost") {
		b.costTable()
	}
	if wanted("verify") {
		b.verifyTable()
	}
	if wanted("board") {
		b.boardTable()
	}
	if wanted("sweep") {
		b.sweepTable()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

// timing describes one run of a whole command.
type timing struct {
	seconds   float64
	megabytes float64 // peak resident memory
	output    string
}

// timed runs a command that must end with this status.
func timed(status int, program string, arguments ...string) timing {
	command := exec.Command(program, arguments...)
	start := time.Now()
	output, err := command.CombinedOutput()
	seconds := time.Since(start).Seconds()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || command.ProcessState.ExitCode() != status {
		log.Panicf("%s: %v\n%s", command, err, output)
	}
	return timing{seconds, float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024, string(output)}
}

// race runs the sides in turn, so that they share the machine's moods, and returns each one's best run.
func race(rounds int, sides ...func() timing) []timing {
	best := make([]timing, len(sides))
	for round := range rounds {
		for i, side := range sides {
			if t := side(); round == 0 || t.seconds < best[i].seconds {
				best[i] = t
			}
		}
	}
	return best
}

// file writes a scratch file, and returns its path.
func (b bench) file(name, content string) string {
	path := filepath.Join(b.scratch, name)
	return must(path, os.WriteFile(path, []byte(content), 0o666))
}

// command returns a side that runs hwsim.
func (b bench) command(arguments ...string) func() timing {
	return func() timing { return timed(0, b.hwsim, arguments...) }
}

func header(titles ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(titles, " | "), strings.Repeat("---|", len(titles)))
}
