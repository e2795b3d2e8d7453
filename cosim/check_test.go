package cosim_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/vector"
	"hwsim/fault"
	"hwsim/scenario"
)

// echo is a target made of the model, with a hook to spoil its outputs.
type echo struct {
	revision int
	spoil    func(spec *pins.Spec, cycle int64, out pins.Frame)

	spec    *pins.Spec
	model   *unit.Model
	cycle   int64
	pending chan pins.Frames
}

func (e *echo) Revision(string) int { return e.revision }

func (e *echo) Start(_ context.Context, spec *pins.Spec, _ int64) (cosim.Session, error) {
	u, _ := unit.Find(spec.Unit)
	instance, err := u.New(spec.Params)
	e.spec, e.model, e.pending = spec, instance.NewModel(), make(chan pins.Frames, cosim.Batches)
	return e, err
}

func (e *echo) Send(in pins.Frames) error { e.pending <- in; return nil }

func (e *echo) Receive(_ context.Context, out pins.Frames) (int, error) {
	in := <-e.pending
	for i := range in.Len() {
		if err := e.model.Step(in.At(i), out.At(i)); err != nil {
			return i, err
		} else if e.spoil != nil {
			e.spoil(e.spec, e.cycle, out.At(i))
		}
		e.cycle++
	}
	return in.Len(), nil
}

func (e *echo) Close() {}

func wideSwitch(t *testing.T) *scenario.Scenario {
	const text = "warmup = 0\ncycles = 3000\nswitch = {ports = 3, width = 200}\nstimulus.stalls = false"
	s, err := scenario.Parse("test", text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// rewritten returns a scenario's vector after an edit, with a checksum that matches.
func rewritten(t *testing.T, edit func(h *vector.Header, in, out pins.Frames)) io.Reader {
	var original, edited bytes.Buffer
	if _, err := cosim.Generate(t.Context(), wideSwitch(t), &original, nil); err != nil {
		t.Fatal(err)
	}
	r, err := vector.NewReader("original", &original)
	if err != nil {
		t.Fatal(err)
	}
	in, out := r.Inputs.Frames(3000), r.Outputs.Frames(3000)
	if n, err := r.Read(in, out, nil); n != 3000 {
		t.Fatal(n, err)
	}
	edit(&r.Header, in, out)
	w := vector.NewWriter(&edited, &r.Header)
	if err := errors.Join(w.Write(in, out), w.Close()); err != nil {
		t.Fatal(err)
	}
	return &edited
}

func TestTheFirstDivergenceIsFoundAtAnyCycle(t *testing.T) {
	instance, _ := unit.For(wideSwitch(t))
	batch := int64(cosim.BatchCycles(&instance.Spec))
	for _, at := range []int64{0, 1, batch - 1, batch, batch + 3, 2999} {
		target := &echo{spoil: func(spec *pins.Spec, cycle int64, out pins.Frame) {
			if cycle >= at {
				out[spec.Outputs.Find("reg_rvalid").Word] ^= 1
			}
		}}
		_, err := cosim.Checker{Target: target}.Scenario(t.Context(), wideSwitch(t))
		m, ok := errors.AsType[*cosim.Mismatch](err)
		if !ok || fault.KindOf(err) != fault.Wrong {
			t.Fatalf("spoilt from cycle %d: got %v", at, err)
		}
		if m.Cycle != at || m.Signal != "reg_rvalid" || m.Trace.First != max(at-64, 0) {
			t.Fatalf("spoilt from cycle %d: got %v, with a trace from cycle %d", at, err, m.Trace.First)
		}
		if report := m.Report(); !strings.Contains(report, "bits that differ: 0") || m.WriteVCD(io.Discard) != nil {
			t.Errorf("cycle %d: %s", at, report)
		}
	}
}

func TestDataCountsExactlyWhileItIsValid(t *testing.T) {
	for valid, want := range []fault.Kind{fault.None, fault.Wrong} {
		target := &echo{spoil: func(spec *pins.Spec, _ int64, out pins.Frame) {
			if out[spec.Outputs.Find("out_valid").Word]>>2 == uint64(valid) {
				out.Or(spec.Outputs.Find("out_data").At(2)+199, 1)
			}
		}}
		if _, err := (cosim.Checker{Target: target}).Scenario(t.Context(), wideSwitch(t)); fault.KindOf(err) != want {
			t.Errorf("with the top bit stuck while valid is %d: %v", valid, err)
		}
	}
}

func TestVerdictsOnSoundFiles(t *testing.T) {
	for name, c := range map[string]struct {
		edit   func(h *vector.Header, in, out pins.Frames)
		target cosim.Target
		kind   fault.Kind
		want   string
	}{
		"wrong expectation": {
			func(h *vector.Header, _, out pins.Frames) { out.At(77)[h.Outputs.Find("in_credit").Word] ^= 4 },
			nil, fault.Wrong, "cycle 77, in_credit[1]",
		},
		"stimulus that breaks the protocol": {
			func(h *vector.Header, in, _ pins.Frames) {
				in.At(2)[1], in.At(2)[h.Inputs.Find("in_valid").Word] = 1, 4
			},
			&echo{}, fault.BadInput, "cycle 2: the stimulus breaks the protocol: input 2",
		},
		"bad parameter": {
			func(h *vector.Header, _, _ pins.Frames) { h.Params[0].Value = "65" },
			nil, fault.BadInput, "Ports",
		},
		"other pins": {
			func(h *vector.Header, _, _ pins.Frames) { h.Params[0].Value = "4" },
			nil, fault.BadInput, "its pins are not",
		},
		"stale": {
			func(*vector.Header, pins.Frames, pins.Frames) {},
			&echo{revision: 99}, fault.BadInput, "gen --refresh",
		},
		"newer": {
			func(h *vector.Header, _, _ pins.Frames) { h.Revision = 99 },
			nil, fault.BadInput, "newer than the design",
		},
		"made for that RTL": {
			func(h *vector.Header, _, _ pins.Frames) { h.Revision = 99 },
			&echo{revision: 99}, fault.None, "",
		},
	} {
		_, err := cosim.Checker{Target: c.target}.Vector(t.Context(), "v.hwv", rewritten(t, c.edit))
		if fault.KindOf(err) != c.kind || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestADamagedFileIsNeverBlamedOnTheDesign(t *testing.T) {
	text, _ := io.ReadAll(rewritten(t, func(*vector.Header, pins.Frames, pins.Frames) {}))
	wrong := func(_ *pins.Spec, _ int64, out pins.Frame) { out[0] ^= 1 }
	truncated := bytes.NewReader(text[:len(text)-99])
	_, err := cosim.Checker{Target: &echo{spoil: wrong}}.Vector(t.Context(), "v.hwv", truncated)
	if fault.KindOf(err) != fault.BadInput {
		t.Errorf("truncated: %v", err)
	}
	altered := bytes.Replace(text, []byte("| 0,"), []byte("| 1,"), 1)
	_, err = cosim.Checker{}.Vector(t.Context(), "v.hwv", bytes.NewReader(altered))
	if fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), "in_credit[0] first differs") {
		t.Errorf("altered: %v", err)
	}
}
