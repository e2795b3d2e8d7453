package fpga

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/term"

	"hwsim/cosim/verilator"
	"hwsim/internal/cache"
	"hwsim/internal/tool"
)

//go:embed harness/emulator.cpp
var emulatorSource []byte

// Emulator is a board's top level that runs in Verilator, behind a pseudo-terminal.
type Emulator struct {
	Port string // leads to the terminal

	process *tool.Process
	ended   chan struct{}
	cycles  int64
	err     error
}

// Verilator's settings for the state at power-up.
const (
	zeroState   = 0
	randomState = 2
)

// Emulate starts the design's sources from random state, which is harsher than an FPGA's zeros.
func (d *Design) Emulate(ctx context.Context, simulator *verilator.Target) (*Emulator, error) {
	return d.Board.emulate(ctx, simulator, d.Sources, randomState)
}

// EmulateBitstream starts the netlist decompiled from a packed iCE40 bitstream.
// Announce hears of each tool that it runs.
func (b *Board) EmulateBitstream(
	ctx context.Context, simulator *verilator.Target, path string, announce func(tool string),
) (*Emulator, error) {
	netlist, err := b.decompile(ctx, path, announce)
	if err != nil {
		return nil, err
	}
	return b.emulate(ctx, simulator, netlist, zeroState)
}

func (b *Board) emulate(
	ctx context.Context, simulator *verilator.Target, sources *verilator.Sources, state int,
) (*Emulator, error) {
	header := fmt.Sprintf("#define FIRST_STATE %d\n", state)
	if level, has := map[string]int{"low": 0, "high": 1}[b.Button]; has {
		header += fmt.Sprintf("#define BUTTON %d\n", level)
	}
	program, err := simulator.Compile(ctx, &verilator.Program{
		RTL: sources, Top: top, Flags: []string{"-DSYNTHESIS", "--output-split-cfuncs", "500"},
		Harness: cache.Files{"main.cpp": emulatorSource, "board.h": []byte(header)},
	})
	if err != nil {
		return nil, err
	}
	bridge, terminal, err := pty.Open()
	if err != nil {
		return nil, fmt.Errorf("cannot open a pseudo-terminal: %w", err)
	}
	defer bridge.Close()
	defer terminal.Close()
	if _, err := term.MakeRaw(int(terminal.Fd())); err != nil {
		return nil, err
	}

	// The child keeps the terminal open too, so that it stays up between its users.
	e := &Emulator{Port: terminal.Name(), ended: make(chan struct{})}
	e.process = tool.Command(context.WithoutCancel(ctx), program, fmt.Sprint(b.ClockHz()*b.Divider), fmt.Sprint(b.Baud))
	var messages tool.Output
	e.process.Stdin, e.process.Stderr, e.process.ExtraFiles = bridge, &messages, []*os.File{terminal}
	pipe, err := e.process.StdoutPipe()
	if err == nil {
		err = e.process.Start()
	}
	if err != nil {
		return nil, err
	}
	if runtime.GOOS == "linux" { // this path vanishes with the emulator; the terminal's own would be reused
		e.Port = fmt.Sprintf("/proc/%d/fd/3", e.process.Process.Pid)
	}
	output := bufio.NewReader(pipe)
	_, unready := output.ReadString('\n')
	go func() {
		defer close(e.ended)
		_, err := fmt.Fscan(output, &e.cycles)
		if err = errors.Join(e.process.Wait(), err); err != nil {
			e.err = fmt.Errorf("the emulator died (%v)%s", e.process.ProcessState, messages.FirstLines())
		}
	}()
	if unready != nil {
		<-e.ended
		return nil, e.err
	}
	return e, nil
}

// Ended is closed once the emulator has stopped or died.
func (e *Emulator) Ended() <-chan struct{} { return e.ended }

// Press presses the board's button, if it has one.
func (e *Emulator) Press() error { return e.process.Process.Signal(ButtonSignal) }

// Stop unplugs the board. It returns the oscillator's cycles from the first byte on the line to the last.
func (e *Emulator) Stop() (cycles int64, err error) {
	_ = e.process.Process.Signal(syscall.SIGTERM) // it may have ended
	<-e.ended
	return e.cycles, e.err
}
