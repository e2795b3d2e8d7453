package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"hwsim/internal/must"
)

// timing describes one run.
type timing struct {
	seconds   float64
	cpu       float64 // seconds, with the children's
	megabytes float64 // peak resident memory
	output    string
	built     bool // it found its cache lacking
}

// memory gives the megabytes. A child's peak counts its parent's, which hides a smaller one.
func (t timing) memory() string {
	var own syscall.Rusage
	must.Succeed(syscall.Getrusage(syscall.RUSAGE_SELF, &own))
	if t.megabytes <= float64(own.Maxrss)/1024 {
		return "at most " + whole(t.megabytes)
	}
	return whole(t.megabytes)
}

// side is one side of a ratio.
type side func() timing

// timed runs a whole command, which must end with this status.
func timed(status int, command *exec.Cmd) timing {
	var messages strings.Builder
	command.Stderr = &messages
	start := time.Now()
	output, err := command.Output()
	seconds := time.Since(start).Seconds()
	state := command.ProcessState
	if state.ExitCode() != status {
		panic(fmt.Sprintf("%s: want exit status %d: %v\n%s%s", command, status, err, output, &messages))
	}
	return timing{
		seconds: seconds, cpu: (state.UserTime() + state.SystemTime()).Seconds(),
		megabytes: float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024,
		output:    string(output), built: strings.Contains(messages.String(), "Building with"),
	}
}

// command returns a side that runs hwsim.
func (b *bench) command(arguments ...string) side {
	return func() timing { return timed(0, exec.Command(b.hwsim, arguments...)) }
}

// into returns a side that runs hwsim, and then removes what that wrote to out.
func (b *bench) into(out string, arguments ...string) side {
	return func() timing { return must.Get(b.command(arguments...)(), os.RemoveAll(out)) }
}

// call returns a side that runs in this process.
func call(work func()) side {
	return func() timing {
		start := time.Now()
		work()
		return timing{seconds: time.Since(start).Seconds()}
	}
}

// race runs the sides in turn, so that they share the machine's moods, and returns each
// one's best run. A side has up to seven turns, and no more once it has had that many seconds.
// A run that had to build does not count.
func race(seconds float64, sides ...side) []timing {
	const turns = 7
	best, spent := make([]timing, len(sides)), make([]float64, len(sides))
	for turn := range turns {
		for i, run := range sides {
			if turn == 0 || spent[i] < seconds {
				t := run()
				if t.built {
					t = run()
				}
				spent[i] += t.seconds
				if turn == 0 || t.seconds < best[i].seconds {
					best[i] = t
				}
			}
		}
	}
	return best
}
