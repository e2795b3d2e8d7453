package switches

import (
	"slices"
	"strings"
	"testing"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/fault"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

const busySwitch = `
switch = {ports = 4, buffer = 8, ttw = 6, lanes = 4}
stimulus = {resets = false, pauses = false}
traffic = [{message = 3}, {message = 3, speculative = true}]`

func newSwitch(t *testing.T) (*unit.Instance, *unit.Generator, *switchTwin) {
	s, err := scenario.Parse("test", busySwitch)
	if err != nil {
		t.Fatal(err)
	}
	instance, err := unit.For(s)
	if err != nil {
		t.Fatal(err)
	}
	g := instance.NewGenerator(s)
	return instance, g, g.Twin.(*switchTwin)
}

// Each fault is planted in the model, as if both twins shared it.
func TestTheScoreboardCatchesAWrongModel(t *testing.T) {
	inEachPacket := func(plant func(*switchTwin, *hwmodel.Packet)) func(*switchTwin) {
		return func(t *switchTwin) {
			for p := range t.payloads.pool.InUse() {
				plant(t, p)
			}
		}
	}
	for name, c := range map[string]struct {
		want  string
		plant func(*switchTwin)
	}{
		"payload": {
			"payload is corrupted",
			inEachPacket(func(t *switchTwin, p *hwmodel.Packet) { t.payloads.words[p.Ref] |= 1 }),
		},
		"header":     {"corrupted or out of order", inEachPacket(func(_ *switchTwin, p *hwmodel.Packet) { p.Mark = true })},
		"tag":        {"out of order: tag", inEachPacket(func(_ *switchTwin, p *hwmodel.Packet) { p.Tag = 0 })},
		"stray flit": {"but packets begin", func(t *switchTwin) { t.outputsAt(t.now)[t.Out.Valid.Word] |= 1 }},
		"lost head":  {"but packets begin", func(t *switchTwin) { t.outputsAt(t.now)[t.Out.Head.Word] = 0 }},
		"duplicate": {"duplicated", func(t *switchTwin) {
			t.core.Arrive(t.now, 0, 1, &hwmodel.Packet{Header: hwmodel.Header{Length: 1}})
		}},
		"lost": {"stalls without cause", func(t *switchTwin) {
			t.core = hwmodel.NewSwitch(&t.SwitchConfig, &t.payloads.pool)
		}},
		"free credit":       {"without credits", func(t *switchTwin) { t.core.Credit(t.now, 0, 1, 1) }},
		"lost credit":       {"stalls without cause", func(t *switchTwin) { t.core.Credit(t.now, 0, 1, -1) }},
		"unreturned credit": {"credits are not conserved", func(t *switchTwin) { clear(t.In.Credit.Of(t.outputsAt(t.now))) }},
	} {
		instance, g, twin := newSwitch(t)
		in, out := instance.Inputs.Frames(1).At(0), instance.Outputs.Frames(1).At(0)
		for range 200 {
			if err := g.Next(in, out); err != nil {
				t.Fatalf("%s: before the fault: %v", name, err)
			}
		}
		var err error
		for cycle := 0; cycle < 20000 && err == nil; cycle++ {
			c.plant(twin)
			err = g.Next(in, out)
		}
		if fault.KindOf(err) != fault.Wrong || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestIllegalStimulusIsRefused(t *testing.T) {
	type cycle struct {
		valid, head uint64
		header      hwmodel.Header
		credit      uint64
	}
	start := func(h hwmodel.Header) cycle { return cycle{1, 1, h, 0} }
	flit := cycle{valid: 1}
	three := start(hwmodel.Header{Length: 3})
	for want, cycles := range map[string][]cycle{
		"head high while valid is low":  {{head: 1}},
		"a gap":                         {three, flit, {}},
		"before the last has ended":     {three, three},
		"outside any packet":            {flit},
		"packet of 0 flits":             {start(hwmodel.Header{})},
		"address 9, which has no route": {start(hwmodel.Header{Length: 1, Destination: 9})},
		"no route for a NACK":           {start(hwmodel.Header{Length: 1, Lane: 3, Source: 9})},
		"with 2 credits, and needs 3":   slices.Repeat([]cycle{three, flit, flit}, 10),
		"is owed 0":                     {start(hwmodel.Header{Length: 1}), {}, {}, {credit: 1}},
	} {
		instance, _, p := newSwitch(t)
		model := instance.NewModel()
		var err error
		for i := 0; i < len(cycles) && err == nil; i++ {
			in, c := make(pins.Frame, instance.Inputs.Words()), cycles[i]
			in[instance.Inputs.Find("enable").Word] = 1
			in[p.In.Valid.Word], in[p.In.Head.Word] = c.valid, c.head
			in[p.In.Header.Word] = p.Format.Pack(&c.header)
			in[p.Out.Credit.Word] = c.credit
			err = model.Step(in, make(pins.Frame, instance.Outputs.Words()))
		}
		if fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
