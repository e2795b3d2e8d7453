package unit_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/vector"
	"hwsim/fault"
	"hwsim/scenario"
)

func TestAVectorStoresTheKeysOfItsOwnUnitAlone(t *testing.T) {
	for name, stored := range map[string]bool{"delay": true, "rr_arbiter": false} {
		s, err := scenario.Parse("s", "warmup = 0\ncycles = 100", "unit="+name)
		if err != nil {
			t.Fatal(err)
		}
		var file bytes.Buffer
		if _, err := cosim.Generate(t.Context(), s, &file, nil); err != nil {
			t.Fatal(err)
		}
		reader, err := vector.NewReader(name, &file)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(reader.Scenario, "[delay]\nwidth = 8") != stored {
			t.Errorf("the vector of %s has the scenario\n%s", name, reader.Scenario)
		}
	}
}

func TestAnUnknownUnitIsRefusedWithItsLine(t *testing.T) {
	_, err := scenario.Parse("s", "seed = 2\nunit = 'swich'")
	if got := fmt.Sprint(err); !strings.Contains(got, "s:2: unit") || !strings.Contains(got, `did you mean "switch"`) {
		t.Errorf("got %v", err)
	}
}

// scripted is a twin with one constant output, and a Tick that returns err.
type scripted struct {
	output uint64
	err    error
}

func (t *scripted) Reset()                     {}
func (t *scripted) Eval(_, out pins.Frame)     { out[0] = t.output }
func (t *scripted) Tick(_, _ pins.Frame) error { return t.err }

func declareWith(twin unit.Twin, inputs ...pins.Pin) (*unit.Instance, error) {
	definition := unit.Definition{Name: "test", Declare: func(d *unit.Declaration) {
		for _, p := range inputs {
			d.Input(p)
		}
		d.Output(pins.Pin{Name: "result", Bits: 2})
		if twin != nil {
			d.NewTwin = func() unit.Twin { return twin }
		}
	}}
	return definition.New(nil)
}

func TestAnIllFormedDeclarationIsRefused(t *testing.T) {
	for want, p := range map[string]pins.Pin{
		`pin "enable": want a new name`: {Name: "enable", Bits: 1},
		"some bits":                     {Name: "data"},
		"valid must be an earlier pin":  {Name: "data", Bits: 8, When: "valid"},
		"set NewTwin":                   {Name: "data", Bits: 8},
	} {
		_, err := declareWith(nil, p)
		if fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnErrorOfTickBlamesTheStimulusOrTheModel(t *testing.T) {
	for want, twin := range map[fault.Kind]*scripted{
		fault.None:     {},
		fault.BadInput: {err: unit.Illegal("a push into a full buffer")},
		fault.Wrong:    {err: errors.New("an entry is lost")},
	} {
		n, err := declareWith(twin)
		if err != nil {
			t.Fatal(err)
		}
		in, out := n.Inputs.Frames(1).At(0), n.Outputs.Frames(1).At(0)
		in[n.Inputs.Find("enable").Word] = 1
		if err := n.NewModel().Step(in, out); fault.KindOf(err) != want {
			t.Errorf("got %v, want kind %d", err, want)
		}
	}
}

func TestAValueWiderThanItsPinIsCaught(t *testing.T) {
	s, err := scenario.Parse("s", "")
	if err != nil {
		t.Fatal(err)
	}
	for want, c := range map[string]struct{ input, output uint64 }{
		"<nil>": {7, 3},
		"input data is given more than its 3 bits":    {8, 3},
		"output result is given more than its 2 bits": {7, 4},
	} {
		n, err := declareWith(&scripted{output: c.output}, pins.Pin{Name: "data", Bits: 3})
		if err != nil {
			t.Fatal(err)
		}
		g := n.NewGenerator(s)
		g.Held = []unit.Held{{Pin: n.Inputs.Find("data"), Value: []uint64{c.input}}}
		err = g.Next(n.Inputs.Frames(1).At(0), n.Outputs.Frames(1).At(0))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
