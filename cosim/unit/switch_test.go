package unit

import (
	"strings"
	"testing"

	"hwsim/cosim/pins"
	"hwsim/fault"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

const busySwitch = `
switch = {ports = 4, buffer = 8, ttw = 6, lanes = 4}
stimulus = {resets = false, pauses = false}
traffic = [{message = 3}, {message = 3, speculative = true}]`

func newSwitch(t *testing.T) (*Instance, *Generator, *switchTwin) {
	s, err := scenario.Parse("test", busySwitch)
	if err != nil {
		t.Fatal(err)
	}
	instance, err := For(s)
	if err != nil {
		t.Fatal(err)
	}
	g := instance.NewGenerator(s)
	return instance, g, g.twin.(*switchTwin)
}

// Each fault is planted in the model, as if both twins shared it.
func TestTheMonitorCatchesAWrongModel(t *testing.T) {
	held := func(plant func(*switchTwin, *hwmodel.Packet)) func(*switchTwin) {
		return func(t *switchTwin) {
			for p := range t.cargo.pool.InUse() {
				plant(t, p)
			}
		}
	}
	extra := func(lane uint8) func(*switchTwin) {
		return func(t *switchTwin) {
			t.core.Arrive(t.now, 0, 1, &hwmodel.Packet{Header: hwmodel.Header{Lane: lane, Length: 1}})
		}
	}
	for name, c := range map[string]struct {
		plant func(*switchTwin)
		want  string
	}{
		"payload":     {held(func(t *switchTwin, p *hwmodel.Packet) { t.cargo.words[p.Ref] |= 1 }), "payload is corrupted"},
		"header":      {held(func(_ *switchTwin, p *hwmodel.Packet) { p.Mark = true }), "corrupted or out of order"},
		"tag":         {held(func(_ *switchTwin, p *hwmodel.Packet) { p.Tag = 0 }), "out of order: tag"},
		"stray flit":  {func(t *switchTwin) { t.outputsAt(t.now)[t.out.valid.Word] |= 1 }, "but packets begin"},
		"lost head":   {func(t *switchTwin) { t.outputsAt(t.now)[t.out.head.Word] = 0 }, "but packets begin"},
		"duplicate":   {extra(0), "duplicated"},
		"lost":        {func(t *switchTwin) { t.core = hwmodel.NewSwitch(&t.SwitchConfig, &t.cargo.pool) }, "stalls without cause"},
		"free credit": {func(t *switchTwin) { t.core.Credit(t.now, 0, 1, 1) }, "without credits"},
		"lost credit": {func(t *switchTwin) { t.core.Credit(t.now, 0, 1, -1) }, "stalls without cause"},
		"unreturned credit": {func(t *switchTwin) {
			clear(t.in.credit.Of(t.outputsAt(t.now)))
		}, "credits are not conserved"},
	} {
		instance, g, twin := newSwitch(t)
		in, out := instance.Inputs.Frames(1).At(0), instance.Outputs.Frames(1).At(0)
		var err error
		for cycle := 0; cycle < 20000 && err == nil; cycle++ {
			if err = g.Next(in, out); err != nil && cycle <= 200 {
				t.Fatalf("%s: before the fault: %v", name, err)
			} else if cycle >= 200 {
				c.plant(twin)
			}
		}
		if fault.KindOf(err) != fault.Wrong || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestUnlawfulStimulusIsRefused(t *testing.T) {
	type cycle struct {
		valid, head uint64
		header      hwmodel.Header
		credit      uint64
	}
	start := func(h hwmodel.Header) cycle { return cycle{1, 1, h, 0} }
	flit := cycle{valid: 1}
	three := start(hwmodel.Header{Length: 3})
	blocked := []cycle{}
	for range 10 {
		blocked = append(blocked, three, flit, flit)
	}
	for want, cycles := range map[string][]cycle{
		"head high while valid is low":  {{head: 1}},
		"a gap":                         {three, flit, {}},
		"before the last has ended":     {three, three},
		"outside any packet":            {flit},
		"packet of 0 flits":             {start(hwmodel.Header{})},
		"address 9, which has no route": {start(hwmodel.Header{Length: 1, Destination: 9})},
		"no route for a NACK":           {start(hwmodel.Header{Length: 1, Lane: 3, Source: 9})},
		"with 2 credits, and needs 3":   blocked,
		"is owed 0":                     {start(hwmodel.Header{Length: 1}), {}, {}, {credit: 1}},
	} {
		instance, _, p := newSwitch(t)
		model := instance.NewModel()
		var err error
		for i := 0; i < len(cycles) && err == nil; i++ {
			in, c := make(pins.Frame, instance.Inputs.Words()), cycles[i]
			in[enableWord], in[p.in.valid.Word], in[p.in.head.Word] = 1, c.valid, c.head
			in[p.in.header.Word], in[p.out.credit.Word] = p.pack(&c.header), c.credit
			err = model.Step(in, make(pins.Frame, instance.Outputs.Words()))
		}
		if fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
