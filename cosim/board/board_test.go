package board_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"hwsim/cosim"
	"hwsim/cosim/board"
	"hwsim/cosim/board/link"
	"hwsim/cosim/fpga"
	"hwsim/cosim/unit"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/must"
	"hwsim/rtl"
	"hwsim/scenario"
)

// bench is an emulated board, and the scenario of its unit.
type bench struct {
	*fpga.Emulator
	scenario *scenario.Scenario
	design   *fpga.Design
}

func newBench(t *testing.T, sources *verilator.Sources, name, example string, overrides ...string) *bench {
	t.Helper()
	b := &bench{scenario: must.Get(scenario.Load("../../examples/"+example+".toml", overrides...))}
	instance, both := must.Get(unit.For(b.scenario)), fpga.Options{Player: true, Soak: true}
	b.design = must.Get(fpga.NewDesign(must.Get(fpga.FindBoard(name)), instance, sources, both))
	b.Emulator = must.Get(b.design.Emulate(t.Context(), must.Get(verilator.New(t.Context(), sources))))
	t.Cleanup(func() { must.Get(b.Stop()) })
	return b
}

func soundRTL() *verilator.Sources { return must.Get(verilator.ReadSources("rtl", rtl.Files)) }

// connect opens the serial port, with a tamperer in each direction if one is given.
func (b *bench) connect(t *testing.T, tamper func(toBoard bool) func([]byte) []byte) *board.Board {
	t.Helper()
	open := func(baud int) (link.Transport, error) {
		port, err := link.Port(b.Port)(baud)
		if err != nil || tamper == nil {
			return port, err
		}
		return &tampered{port, tamper(true), tamper(false)}, nil
	}
	connected := must.Get(board.Connect(t.Context(), "emulator", link.New(open, b.design.Board.Baud)))
	t.Cleanup(connected.Close)
	return connected
}

func (b *bench) verify(t *testing.T, target cosim.Target) (cosim.Result, error) {
	return cosim.Checker{Target: target}.Scenario(t.Context(), b.scenario)
}

type tampered struct {
	link.Transport
	sent, received func([]byte) []byte
}

func (t *tampered) Write(line []byte) (int, error) {
	_, err := t.Transport.Write(t.sent(line))
	return len(line), err
}

func (t *tampered) Read(buffer []byte) (int, error) {
	n, err := t.Transport.Read(buffer[:len(buffer)/2])
	return copy(buffer, t.received(buffer[:n])), err
}

// noise drops, alters or inserts one byte in that many.
func noise(oneIn int) func(bool) func([]byte) []byte {
	return func(toBoard bool) func([]byte) []byte {
		draws := rand.New(rand.NewPCG(1, map[bool]uint64{true: 1}[toBoard]))
		return func(line []byte) (noisy []byte) {
			for _, b := range line {
				switch draws.IntN(3 * oneIn) {
				case 0:
				case 1:
					noisy = append(noisy, b^byte(1+draws.IntN(255)))
				case 2:
					noisy = append(noisy, b, byte(draws.Uint32()))
				default:
					noisy = append(noisy, b)
				}
			}
			return noisy
		}
	}
}

func TestEveryKindOfUnitPlaysAndSoaks(t *testing.T) {
	for name, c := range map[string][]string{
		"switch": {
			"ulx3s", "hx8k", "switch.ports=3", "switch.lanes=5", "nic.packet=3", "switch.width=70",
			"switch.counter_bits=5", "switch.address_bits=5",
		},
		"nic":     {"hx8k", "hx8k-nic"},
		"system":  {"hx8k", "hx8k-nic", "unit=system", "switch.ports=2", "nic.protocol=ecn", "nic.slots=2"},
		"queues":  {"arty-a7", "hx8k", "unit=voq_buffer", "switch.ports=3"},
		"matcher": {"icebreaker", "hx8k", "unit=pim", "switch.ports=9", "switch.address_bits=0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t, soundRTL(), c[0], c[1], append(c[2:], "cycles=100")...)
			target := b.connect(t, nil)
			if result, err := b.verify(t, target); err != nil || result.Cycles != 100 {
				t.Errorf("verify: %d cycles, %v", result.Cycles, err)
			}
			soak := board.Soak{Cycles: 50000, Round: 20000, Jobs: 2}
			if result, err := target.Soak(t.Context(), soak); err != nil || result.Cycles != 50000 {
				t.Errorf("soak: %+v, %v", result, err)
			}

			folder := t.TempDir()
			must.Succeed(b.design.Sources.Files.Write(folder))
			lint := exec.Command("verilator", "--lint-only", "-Wall", "-y", folder, filepath.Join(folder, "board_top.sv"))
			if messages, err := lint.CombinedOutput(); err != nil {
				t.Errorf("the top level fails lint: %s", messages)
			}
		})
	}
}

func TestNoiseLeavesTheVerdictAlone(t *testing.T) {
	t.Parallel()
	bugged := soundRTL()
	timer := string(bugged.Files["budget_timer.sv"])
	timer = strings.Replace(timer, "now_q + 1'b1 + TimeBits", "now_q + 2'd2 + TimeBits", 1)
	bugged.Files["budget_timer.sv"] = []byte(timer)
	for _, sources := range []*verilator.Sources{soundRTL(), bugged} {
		b := newBench(t, sources, "icebreaker", "icebreaker")
		verdicts := func(tamper func(bool) func([]byte) []byte) (text []string, repeats int) {
			target := b.connect(t, tamper)
			defer target.Close()
			_, played := b.verify(t, target)
			_, soaked := target.Soak(t.Context(), board.Soak{Cycles: 20000, Round: 100})
			for _, err := range []error{played, soaked} {
				if want := map[bool]fault.Kind{true: fault.Wrong}[sources == bugged]; fault.KindOf(err) != want {
					t.Fatalf("want exit status %d, got %v", want, err)
				} else if err != nil {
					text = append(text, err.Error())
				}
			}
			return text, target.Link.Repeats
		}
		clean, _ := verdicts(nil)
		for _, oneIn := range []int{2000, 500} {
			if noisy, repeats := verdicts(noise(oneIn)); !slices.Equal(noisy, clean) || repeats == 0 {
				t.Errorf("one byte in %d: %d repeats gave %q, want %q", oneIn, repeats, noisy, clean)
			}
		}
	}
}

func wantUnchecked(t *testing.T, err error, cause string) {
	t.Helper()
	if fault.KindOf(err) != fault.Unchecked || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want a check that could not be made, since %q", err, cause)
	}
}

func TestAFaultInMidRunIsNamed(t *testing.T) {
	for cause, strike := range map[string]func(*bench, *atomic.Int64){
		"was unplugged":     func(b *bench, _ *atomic.Int64) { must.Get(b.Stop()) },
		"was reset":         func(b *bench, _ *atomic.Int64) { must.Succeed(b.Press()) },
		"has gone silent":   func(_ *bench, kept *atomic.Int64) { kept.Store(0) },
		"line is too noisy": func(_ *bench, kept *atomic.Int64) { kept.Store(100) },
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			b := newBench(t, soundRTL(), "icebreaker", "icebreaker", "cycles=100000")
			var kept atomic.Int64 // of each write's last bytes
			kept.Store(1000)
			target := b.connect(t, func(toBoard bool) func([]byte) []byte {
				writes := 0
				return func(line []byte) []byte {
					if !toBoard {
						return line
					}
					writes++
					if writes == 20 {
						strike(b, &kept)
					}
					return append([]byte{0x7e}, line[max(len(line)-int(kept.Load()), 0):]...)
				}
			})
			_, err := b.verify(t, target)
			wantUnchecked(t, err, cause)
			_, err = b.verify(t, target) // and later checks do not wait for it again
			wantUnchecked(t, err, cause)
		})
	}
}

func TestALostBoardEndsASoakTestThatLagsBehind(t *testing.T) {
	t.Parallel()
	b := newBench(t, soundRTL(), "icebreaker", "icebreaker")
	const aheadBytes = 20_000 // the answers for over 400 rounds
	var heard atomic.Int64
	target := b.connect(t, func(toBoard bool) func([]byte) []byte {
		return func(line []byte) []byte {
			if !toBoard {
				heard.Add(int64(len(line)))
			}
			return line
		}
	})
	var unplug sync.Once
	slowModel := func(int64) {
		unplug.Do(func() {
			for heard.Load() < aheadBytes {
				time.Sleep(10 * time.Millisecond)
			}
			must.Get(b.Stop())
		})
		time.Sleep(500 * time.Millisecond)
	}
	result, err := target.Soak(t.Context(), board.Soak{Cycles: 1e9, Round: 100, Progress: slowModel})
	wantUnchecked(t, err, "was unplugged")
	if result.Signatures > 400 {
		t.Errorf("the model went on through %d rounds", result.Signatures)
	}
}

func TestAWronglyProgrammedBoardIsNamed(t *testing.T) {
	for cause, behave := range map[string]func(*os.File){
		"is silent": func(*os.File) {},
		"echoes":    func(f *os.File) { _, _ = io.Copy(f, f) },
		"holds another design": func(f *os.File) {
			for err := error(nil); err == nil; _, err = f.Read(make([]byte, 100)) {
				_, _ = f.WriteString("Hello, world! ~ ")
			}
		},
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			far, near, err := pty.Open()
			must.Get(term.MakeRaw(int(must.Get(near, err).Fd())))
			t.Cleanup(func() { must.Succeed(errors.Join(near.Close(), far.Close())) })
			go behave(far)
			_, err = board.Connect(t.Context(), "port", link.New(link.Port(near.Name()), fpga.Bauds...))
			wantUnchecked(t, err, cause)
		})
	}
}

func TestOnePortHasOneUser(t *testing.T) {
	b := newBench(t, soundRTL(), "icebreaker", "icebreaker")
	b.connect(t, nil)
	_, err := board.Connect(t.Context(), "port", link.New(link.Port(b.Port), fpga.Bauds...))
	wantUnchecked(t, err, "another program")
}
