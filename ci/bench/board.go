package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"hwsim/cosim/board/soak"
	"hwsim/cosim/fpga"
	"hwsim/cosim/unit"
	"hwsim/internal/must"
	"hwsim/scenario"
)

var boardCases = []struct{ board, example string }{{"hx8k", "hx8k"}, {"icebreaker", "icebreaker"}, {"hx8k", "hx8k-nic"}}

// boardTable counts shares in cycles of the emulated board. It fails if one is too low.
func (b *bench) boardTable() {
	const streamed, soaked = 4000, 8e6
	line := newTarget("A board's pins, of the line rate", atLeast, 0.85, percent)
	clocked := newTarget("A board's unit clocked in a soak test, of the time", atLeast, 0.95, percent)
	signature := newTarget("The signature model, of the board's clock", atLeast, 1, percent)
	header("example", "pins, of the line rate, "+line.String(), "unit clocked in a soak test, "+clocked.String(),
		fmt.Sprintf("signature model on %d cores, cycles/s", runtime.GOMAXPROCS(0)), "of the board's clock")
	for _, c := range boardCases {
		path, board := filepath.Join("examples", c.example+".toml"), must.Get(fpga.FindBoard(c.board))
		instance := must.Get(unit.For(must.Get(scenario.Load(path))))
		cyclesPerByte := 10 * float64(board.ClockHz()) / float64(board.Baud)
		ofLine := streamed * cyclesPerByte * float64(max(instance.Inputs.PackedBytes(), instance.Outputs.PackedBytes())) /
			b.emulated(board, path, "verify", path, "--on", "board", "--set", fmt.Sprint("cycles=", streamed))
		ofTime := soaked / b.emulated(board, path, "board", "soak", "--cycles", fmt.Sprint(int(soaked)))
		rate := signatureRate(soak.For(instance))
		row(c.example, b.judge(line, ofLine), b.judge(clocked, ofTime),
			whole(rate), b.judge(signature, rate/float64(board.ClockHz())))
	}
	if slices.ContainsFunc(line.values, line.misses) || slices.ContainsFunc(clocked.values, clocked.misses) {
		panic(fmt.Sprintf("want %v of the line and %v of the time", line, clocked))
	}
}

// emulated runs a command on an emulated board, and returns the board's cycles from its first byte to its last.
func (b *bench) emulated(board *fpga.Board, scenario string, arguments ...string) float64 {
	port := b.path("board")
	emulator := exec.Command(b.hwsim, "board", "emulate", board.Name, scenario, "--link", port, "--json")
	var output bytes.Buffer
	emulator.Stdout = &output
	must.Succeed(emulator.Start())
	ended := make(chan error, 1)
	go func() { ended <- emulator.Wait() }()
	for _, err := os.Stat(port); err != nil && len(ended) == 0; _, err = os.Stat(port) {
		time.Sleep(10 * time.Millisecond)
	}
	func() {
		defer func() { must.Succeed(emulator.Process.Signal(os.Interrupt)) }()
		b.command(append(arguments, "--port", port, "--baud", fmt.Sprint(board.Baud))...)()
	}()
	must.Succeed(<-ended)
	var counts struct{ Cycles float64 }
	must.Succeed(json.Unmarshal(output.Bytes(), &counts))
	return counts.Cycles / float64(board.Divider)
}

// signatureRate returns the cycles a second of a round on each core.
func signatureRate(test *soak.Test) float64 {
	const round = 1 << 20
	cores := runtime.GOMAXPROCS(0)
	best := race(0.8, call(func() {
		var running sync.WaitGroup
		for core := range cores {
			running.Go(func() { must.Get(test.Start(0x9e3779b97f4a7c15 << core).Run(round)) })
		}
		running.Wait()
	}))
	return float64(cores*round) / best[0].seconds
}
