package cosim

import (
	"io"

	"hwsim/cosim/pins"
	"hwsim/cosim/vcd"
)

// WriteVCD writes the cycles around the divergence as a value change dump, with
// the scopes inputs, expected and actual. What means nothing is x.
func (m *Mismatch) WriteVCD(to io.Writer) error {
	t := &m.Trace
	dump, text := vcd.New(t.Spec.Unit, t.First,
		vcd.Scope{Bus: pins.Bus{{Name: "first_mismatch", Count: 1, Bits: 1}}},
		vcd.Scope{Name: "inputs", Bus: t.Spec.Inputs},
		vcd.Scope{Name: "expected", Bus: t.Spec.Outputs, Masked: true},
		vcd.Scope{Name: "actual", Bus: t.Spec.Outputs})
	for i := range t.In.Len() {
		marker := pins.Frame{0, 0}
		if t.First+int64(i) == m.Cycle {
			marker[0] = 1
		}
		text = dump.Append(text, marker, t.In.At(i), t.Want.At(i), t.Got.At(i))
	}
	_, err := to.Write(text)
	return err
}

// WriteVCD writes the cycles around the violation as a value change dump.
func (v *Violation) WriteVCD(to io.Writer) error {
	dump, text := vcd.New("design", v.First, vcd.Scope{Bus: v.Bus})
	for i := range v.Frames.Len() {
		text = dump.Append(text, v.Frames.At(i))
	}
	_, err := to.Write(text)
	return err
}
