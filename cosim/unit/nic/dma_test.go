package nic

import (
	"fmt"
	"strings"
	"testing"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/internal/must"
	"hwsim/scenario"
)

// linkUse returns the share of cycles in which a NIC sends, with endless messages of one full packet,
// credits that return at once, and memory that always takes this long.
func linkUse(t *testing.T, packet, sizedFor, latency int) float64 {
	const text = `unit = "nic_dma"
nic = {packet = %d, slots = 128, dma = {read_latency = %d}}
traffic = [{load = 1.0, message = %[1]d}]`
	n := must.Get(unit.For(must.Get(scenario.Parse("s", fmt.Sprintf(text, packet, sizedFor)))))
	model := n.NewModel()
	twin := model.Twin.(*nicTwin)
	in, out := n.Inputs.Frames(1).At(0), n.Outputs.Frames(1).At(0)
	lane := twin.Lanes.Control
	in[n.Inputs.Find("enable").Word] = 1
	in[twin.post.Word], in[twin.flits.Word], in[twin.lane.Word] = 1, uint64(packet), uint64(lane)

	const warmup, cycles = 200, 2000
	answers, flits := make([]uint64, warmup+cycles+latency), 0
	for cycle := range warmup + cycles {
		in[twin.readAnswer.Word] = answers[cycle]
		in[twin.Out.Credit.Word] = out[twin.Out.Valid.Word] << (lane * (twin.Format.LengthBits + 1))
		if err := model.Step(in, out); err != nil {
			t.Fatal(err)
		}
		answers[cycle+latency] = out[twin.read.Word]
		if cycle >= warmup {
			flits += int(out[twin.Out.Valid.Word])
		}
	}
	return float64(flits) / cycles
}

func TestTheReadBufferHidesTheLatencyThatItIsSizedFor(t *testing.T) {
	for _, packet := range []int{1, 2, 8} {
		for _, latency := range []int{1, 2, 3, 40} {
			if use := linkUse(t, packet, latency, latency); use != 1 {
				t.Errorf("packets of %d, latency %d: the link is %.3f full", packet, latency, use)
			}
		}
		// Little's law: at most the buffer's flits are on their way.
		use, most := linkUse(t, packet, 20, 100), float64(20+2*packet)/100
		if use > most || use < 0.7*most {
			t.Errorf("packets of %d, with too small a buffer: the link is %.3f full, want nearly %.3f", packet, use, most)
		}
	}
}

// faulty is a twin whose outputs are spoilt.
type faulty struct {
	*nicTwin
	spoil func(t *nicTwin, in, out pins.Frame)
}

func (f faulty) Eval(in, out pins.Frame) {
	f.nicTwin.Eval(in, out)
	f.spoil(f.nicTwin, in, out)
}

func TestTheScoreboardCatchesANICThatIgnoresItsMemory(t *testing.T) {
	const text = `unit = "nic_dma"
switch = {ports = 3, buffer = 8}
nic = {packet = 4, slots = 4}
traffic = [{load = 0.9, sizes = [3, 4]}]
stimulus = {resets = false, pauses = false}`
	for want, spoil := range map[string]func(t *nicTwin, in, out pins.Frame){
		"withdraws a write": func(t *nicTwin, in, _ pins.Frame) { in[t.writeReady.Word] = 1 },
		"before memory has answered": func(t *nicTwin, _, out pins.Frame) {
			out[t.sent.Word] |= t.reads.pinned[0]
		},
		"in mid-packet": func(t *nicTwin, _, out pins.Frame) { out[t.received.Word] = out[t.write.Word] },
		"does not write it": func(t *nicTwin, in, out pins.Frame) {
			in[t.writeReady.Word], out[t.write.Word], out[t.received.Word] = 0, 0, 0
		},
		"loses or misplaces": func(t *nicTwin, in, out pins.Frame) {
			if t.writes.waiting[t.incoming.Lane] == 1 && out[t.writeOffset.Word] == 1 {
				in[t.writeReady.Word], out[t.write.Word] = 1, 0
			}
		},
	} {
		s := must.Get(scenario.Parse("s", text))
		n := must.Get(unit.For(s))
		g := n.NewGenerator(s)
		g.Twin = faulty{g.Twin.(*nicTwin), spoil}
		in, out := n.Inputs.Frames(1).At(0), n.Outputs.Frames(1).At(0)
		for cycle := 0; cycle < 5000 && g.Next(in, out) == nil; cycle++ {
		}
		if g.Err == nil || !strings.Contains(g.Err.Error(), want) {
			t.Errorf("want %q, got %v", want, g.Err)
		}
	}
}
