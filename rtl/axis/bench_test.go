// Package axis_test drives switch_axil in Verilator, cycle by cycle, and checks switch_axis packet by packet.
package axis_test

import (
	"fmt"
	"io/fs"
	"math/bits"
	"strings"
	"testing"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/regmap"
	"hwsim/cosim/verilator"
	"hwsim/hwmodel/random"
	"hwsim/internal/must"
	"hwsim/rtl"
)

// size holds the parameters of switch_axil.
type size struct {
	regmap.Sizes
	maxPacket, pipelined int
}

func (s size) parameters() string {
	const text = ".Ports(%d), .Priorities(%d), .Rules(%d), .Buffer(%d), .DestWidth(%d), .CounterBits(%d), " +
		".MaxPacket(%d), .Pipelined(%d)"
	return fmt.Sprintf(text, s.Ports, s.Lanes, s.Rules, s.Buffer, s.AddrBits, s.CounterBits, s.maxPacket, s.pipelined)
}

func bitsFor(count int) int { return max(bits.Len(uint(count-1)), 1) }

// spec names the pins of the bench after the ports of switch_axil.
func (s size) spec() *pins.Spec {
	spec := &pins.Spec{Unit: "bench"}
	add := func(bus *pins.Bus, prefix, signals string, count, bits int) {
		for _, signal := range strings.Fields(signals) {
			bus.Add(pins.Pin{Name: prefix + signal, Count: count, Bits: bits})
		}
	}
	in, out := &spec.Inputs, &spec.Outputs
	add(in, "", "rst", 1, 1)
	add(in, "", "fault", 1, 8)
	add(in, "", "s_axis_tvalid s_axis_tlast m_axis_tready", s.Ports, 1)
	add(in, "s_axis_", "tdata", s.Ports, 32)
	add(in, "s_axis_", "tdest", s.Ports, s.AddrBits)
	add(in, "s_axis_", "priority", s.Ports, bitsFor(s.Lanes))
	add(in, "s_axil_", "awvalid wvalid bready arvalid rready", 1, 1)
	add(in, "s_axil_", "awaddr araddr", 1, 19)
	add(in, "s_axil_", "wdata", 1, 32)
	add(in, "s_axil_", "wstrb", 1, 4)
	add(out, "", "s_axis_tready m_axis_tvalid m_axis_tlast", s.Ports, 1)
	add(out, "m_axis_", "tdata", s.Ports, 32)
	add(out, "m_axis_", "tid", s.Ports, bitsFor(s.Ports))
	add(out, "m_axis_", "priority", s.Ports, bitsFor(s.Lanes))
	add(out, "s_axil_", "awready wready bvalid arready rvalid", 1, 1)
	add(out, "s_axil_", "bresp rresp", 1, 2)
	add(out, "s_axil_", "rdata", 1, 32)
	return spec
}

const benchModule = `module bench (input wire clk_i%s);
  switch_axil #(%s) block (.aclk(clk_i), .aresetn(!rst_i),
    .s_axis_tkeep('1), .s_axis_tuser('0), .m_axis_tkeep(), .m_axis_tuser()%s);
endmodule
`

// bench returns the RTL in a bench, with every fault planted. The pin fault turns one on, counting from 1.
func (s size) bench(t *testing.T, faults []planted) *verilator.Sources {
	var ports, connections string
	connect := func(bus pins.Bus, direction string) {
		for _, p := range bus {
			ports += fmt.Sprintf(", %s wire [%d:0] %s_%c", direction, p.Width()-1, p.Name, direction[0])
			if strings.Contains(p.Name, "_axi") {
				connections += fmt.Sprintf(", .%s(%[1]s_%c)", p.Name, direction[0])
			}
		}
	}
	connect(s.spec().Inputs, "input")
	connect(s.spec().Outputs, "output")
	sources := must.Get(verilator.ReadSources("rtl", rtl.Files))
	sources.Files["bench.sv"] = fmt.Appendf(nil, benchModule, ports, s.parameters(), connections)
	for _, path := range must.Get(fs.Glob(rtl.Files, "axis/*")) { // a build looks for modules in one folder
		sources.Files[strings.TrimPrefix(path, "axis/")] = sources.Files[path]
	}
	for i, f := range faults {
		text := string(sources.Files[f.module+".sv"])
		if strings.Count(text, f.right) != 1 {
			t.Fatalf("%s must have %q just once", f.module, f.right)
		}
		either := fmt.Sprintf("(bench.fault_i == %d ? (%s) : (%s))", i+1, f.wrong, f.right)
		sources.Files[f.module+".sv"] = []byte(strings.Replace(text, f.right, either, 1))
	}
	sources.Digest = sources.Files.Digest()
	return sources
}

// block is a running switch_axil, with an AXI4-Lite master and a source and a sink at each port.
type block struct {
	size
	master
	streams

	t       *testing.T
	session cosim.Session
	pins    map[string]*pins.Pin
	in, out pins.Frames
	draws   random.Stream
	now     int
}

// violation is the panic that ends a check.
type violation struct{ error }

func (b *block) require(holds bool, format string, args ...any) {
	if !holds {
		panic(violation{fmt.Errorf("cycle %d: "+format, append([]any{b.now}, args...)...)})
	}
}

// run makes one check from reset, with a fault or with none, and returns what it finds.
func (s size) run(t *testing.T, target cosim.Target, fault int, check func(*block)) (found error) {
	spec := s.spec()
	b := &block{
		size: s, streams: newStreams(s.Ports), t: t, session: must.Get(target.Start(t.Context(), spec, 1)),
		pins: map[string]*pins.Pin{}, in: spec.Inputs.Frames(1), out: spec.Outputs.Frames(1), draws: random.New(1, 0),
	}
	defer b.session.Close()
	for _, bus := range []pins.Bus{spec.Inputs, spec.Outputs} {
		for i := range bus {
			b.pins[bus[i].Name] = &bus[i]
		}
	}
	defer func() {
		switch stopped := recover().(type) {
		case nil:
		case violation:
			found = stopped
		default:
			panic(stopped)
		}
	}()
	b.set("fault", 0, uint64(fault))
	b.reset()
	check(b)
	return nil
}

// set drives the low bits of a value.
func (b *block) set(pin string, port int, value uint64) {
	p := b.pins[pin]
	b.in.At(0).Put(p.At(port), p.Bits, value&(1<<p.Bits-1))
}

func (b *block) setBit(pin string, port int, high bool) {
	b.set(pin, port, map[bool]uint64{true: 1}[high])
}

func (b *block) get(pin string, port int) uint64 { return b.pins[pin].Get(b.out.At(0), port) }

func (b *block) high(pin string, port int) bool { return b.get(pin, port) != 0 }

func (b *block) clock() {
	must.Succeed(b.session.Send(b.in))
	_, err := b.session.Receive(b.t.Context(), b.out)
	b.require(err == nil, "%v", err)
	b.now++
}

// reset takes one cycle, and makes both sides forget what was under way.
func (b *block) reset() {
	b.master, b.streams = master{}, newStreams(b.Ports)
	b.driveMaster()
	b.driveStreams()
	b.set("rst", 0, 1)
	b.clock()
	b.set("rst", 0, 0)
}

func (b *block) step() {
	b.driveMaster()
	b.driveStreams()
	b.clock()
	b.watchMaster()
	b.watchStreams()
}

func (b *block) wait(cycles int) {
	for range cycles {
		b.step()
	}
}

// until steps while something happens at least every few hundred cycles.
func (b *block) until(what string, done func() bool) {
	const patience = 1000
	for since := b.now; !done(); b.step() {
		b.require(b.now-max(since, b.lastAnswer, b.lastBeat) < patience, "it hangs before %s", what)
	}
}
