package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"hwsim/cosim/board/soak"
	"hwsim/cosim/fpga"
	"hwsim/cosim/unit"
	"hwsim/scenario"
)

var boardCases = []struct{ board, example string }{{"hx8k", "hx8k"}, {"icebreaker", "icebreaker"}, {"hx8k", "hx8k-nic"}}

// boardTable counts shares in cycles of the emulated board, and fails if one is too low.
func (b bench) boardTable() {
	const streamed, soaked, leastOfLine, leastOfTime = 4000, 3e6, 0.85, 0.95
	header("example", "pins, of the line rate", "unit clocked in a soak test", fmt.Sprintf("signature model on %d cores, cycles/s", runtime.GOMAXPROCS(0)), "of the board's clock")
	for _, c := range boardCases {
		path, board := filepath.Join("examples", c.example+".toml"), must(fpga.FindBoard(c.board))
		instance := must(unit.For(must(scenario.Load(path))))
		cyclesPerByte := 10 * float64(board.ClockHz()) / float64(board.Baud)
		line := streamed * cyclesPerByte * float64(max(instance.Inputs.PackedBytes(), instance.Outputs.PackedBytes())) /
			b.emulated(board, path, "verify", path, "--on", "board", "--set", fmt.Sprint("cycles=", streamed))
		clocked := soaked / b.emulated(board, path, "board", "soak", "--cycles", fmt.Sprint(int(soaked)))
		rate := signatureRate(soak.For(instance))
		fmt.Printf("| %s | %.1f%% | %.1f%% | %.2f M | %.0f%% |\n", c.example, 100*line, 100*clocked, rate/1e6, 100*rate/float64(board.ClockHz()))
		if line < leastOfLine || clocked < leastOfTime {
			log.Panicf("want %.0f%% of the line and %.0f%% of the time", 100*leastOfLine, 100*leastOfTime)
		}
	}
}

// emulated runs a command on an emulated board, and returns the board's cycles from its first byte to its last.
func (b bench) emulated(board *fpga.Board, scenario string, arguments ...string) float64 {
	port := filepath.Join(b.scratch, "board")
	emulator := exec.Command(b.hwsim, "board", "emulate", board.Name, scenario, "--link", port, "--json")
	var output bytes.Buffer
	emulator.Stdout = &output
	must(0, emulator.Start())
	ended := make(chan error, 1)
	go func() { ended <- emulator.Wait() }()
	for _, err := os.Stat(port); err != nil && len(ended) == 0; _, err = os.Stat(port) {
		time.Sleep(10 * time.Millisecond)
	}
	func() {
		defer func() { must(0, emulator.Process.Signal(os.Interrupt)) }()
		b.command(append(arguments, "--port", port, "--baud", fmt.Sprint(board.Baud))...)()
	}()
	must(0, <-ended)
	var counts struct{ Cycles float64 }
	must(0, json.Unmarshal(output.Bytes(), &counts))
	return counts.Cycles / float64(board.Divider)
}

// signatureRate returns the cycles a second of a round on each core.
func signatureRate(test *soak.Test) float64 {
	const round = 1 << 20
	cores := runtime.GOMAXPROCS(0)
	best := race(rounds, func() timing {
		start := time.Now()
		var running sync.WaitGroup
		for core := range cores {
			running.Go(func() { must(test.Start(0x9e3779b97f4a7c15 << core).Run(round)) })
		}
		running.Wait()
		return timing{seconds: time.Since(start).Seconds()}
	})
	return float64(cores*round) / best[0].seconds
}
