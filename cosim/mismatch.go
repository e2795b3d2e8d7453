package cosim

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"text/tabwriter"

	"hwsim/cosim/pins"
)

// Side names what differed from the expected outputs.
type Side string

// The sides.
const (
	ModelSide  Side = "model"
	TargetSide Side = "RTL"
)

// Assertion is the Signal of a Mismatch in which the pins agreed, but a check inside the design failed.
const Assertion = "assertion"

// Mismatch is the first divergence of a check.
type Mismatch struct {
	Side   Side        `json:"side"`
	Cycle  int64       `json:"cycle"`
	Line   int         `json:"line,omitzero"` // of the vector
	Signal string      `json:"signal"`
	Want   string      `json:"want"`
	Got    string      `json:"got"`
	Fields []FieldPair `json:"fields,omitempty"`
	Others []string    `json:"others,omitempty"` // signals that differ in the same cycle
	Trace  Trace       `json:"-"`

	element element
}

// Unknown is the error of a four-state target whose last cycle has an X or Z on a checked output.
type Unknown struct {
	Pin     *pins.Pin
	Element int
	Bits    string // the highest first
}

func (u *Unknown) Error() string {
	return fmt.Sprintf("%s is 0b%s", u.Pin.ElementName(u.Element), u.Bits)
}

// FieldPair is one field of the signal, on both sides.
type FieldPair struct {
	Name string `json:"name"`
	Want uint64 `json:"want"`
	Got  uint64 `json:"got"`
}

// Trace holds the cycles around a divergence.
type Trace struct {
	Spec          *pins.Spec
	First         int64
	In, Want, Got pins.Frames
}

func (m *Mismatch) frames() (want, got pins.Frame) {
	at := int(m.Cycle - m.Trace.First)
	return m.Trace.Want.At(at), m.Trace.Got.At(at)
}

func (m *Mismatch) describe(differences []element) {
	m.element = differences[0]
	p, index := m.element.pin, m.element.index
	want, got := m.frames()
	m.Signal, m.Want, m.Got = p.ElementName(index), p.Hex(want, index), p.Hex(got, index)
	gotFields := p.FieldValues(got, index)
	for i, value := range p.FieldValues(want, index) {
		m.Fields = append(m.Fields, FieldPair{p.Fields[i].Name, value, gotFields[i]})
	}
	for _, other := range differences[1:] {
		m.Others = append(m.Others, other.pin.ElementName(other.index))
	}
}

// stoppedBy describes the error with which a target ended its last cycle, whose outputs are given.
func (m *Mismatch) stoppedBy(err error, outputs pins.Frame) {
	u, ok := errors.AsType[*Unknown](err)
	if !ok {
		m.Signal, m.Want, m.Got = Assertion, "holds", err.Error()
		return
	}
	want, _ := m.frames()
	m.Signal, m.Want, m.Got = u.Pin.ElementName(u.Element), u.Pin.Hex(want, u.Element), "0b"+u.Bits
	copy(outputs, want) // so that no comparison of two states takes this one's place
}

// Error gives the divergence in one line.
func (m *Mismatch) Error() string {
	if m.Signal == Assertion {
		return fmt.Sprintf("an assertion failed at cycle %d: %s", m.Cycle, m.Got)
	}
	return fmt.Sprintf("first mismatch at cycle %d, %s: expected %s, %s has %s", m.Cycle, m.Signal, m.Want, m.Side, m.Got)
}

// Report gives the divergence in full: which fields or bits differ, and what led up to it.
func (m *Mismatch) Report() string {
	var text strings.Builder
	text.WriteString(m.Error() + "\n")
	if len(m.Fields) > 0 {
		rows := [][]string{{"", "field", "expected", string(m.Side)}}
		for _, f := range m.Fields {
			rows = append(rows, []string{pointer(f.Want != f.Got), f.Name, fmt.Sprint(f.Want), fmt.Sprint(f.Got)})
		}
		text.WriteString(table(rows))
	} else if m.element.pin != nil {
		fmt.Fprintf(&text, "bits that differ: %s\n", some(m.differingBits()))
	}
	if len(m.Others) > 0 {
		fmt.Fprintf(&text, "in the same cycle: %s\n", some(m.Others))
	}
	return text.String() + "the cycles before, in hex:\n" + table(m.history())
}

func (m *Mismatch) differingBits() (positions []string) {
	p, index := m.element.pin, m.element.index
	want, got := m.frames()
	difference := new(big.Int).Xor(p.Value(want, index), p.Value(got, index))
	for position := range p.Bits {
		if difference.Bit(position) != 0 {
			positions = append(positions, fmt.Sprint(position))
		}
	}
	return positions
}

// history lists the last cycles of the signal, beside the narrow pins that moved.
// The waveform has the rest.
func (m *Mismatch) history() [][]string {
	const cycles, columns = 8, 8
	t, last := &m.Trace, int(m.Cycle-m.Trace.First)
	rows := [][]string{{"", "cycle"}}
	for i := max(last-cycles, 0); i <= last; i++ {
		rows = append(rows, []string{pointer(i == last), fmt.Sprint(t.First + int64(i))})
	}
	add := func(title string, always bool, value func(cycle int) string) {
		var cells []string
		for i := max(last-cycles, 0); i <= last; i++ {
			cells = append(cells, value(i))
		}
		moved := slices.ContainsFunc(cells, func(cell string) bool { return strings.Trim(cell, "0,-") != "" })
		if always || moved && len(rows[0]) < 2+columns {
			for i, cell := range append([]string{title}, cells...) {
				rows[i] = append(rows[i], cell)
			}
		}
	}
	beside := func(bus pins.Bus, frames pins.Frames) {
		for i := range bus {
			p := &bus[i]
			// Wide, conditional and register pins say little at a glance.
			plain := p.Width() <= 64 && p.When == "" && len(p.Fields) == 0 && !strings.HasPrefix(p.Name, "reg_")
			if plain && p != m.element.pin {
				add(p.Name, false, func(cycle int) string { return wholePin(p, frames.At(cycle)) })
			}
		}
	}
	beside(t.Spec.Inputs, t.In)
	beside(t.Spec.Outputs, t.Want)
	if p, index := m.element.pin, m.element.index; p != nil {
		for _, side := range []struct {
			title  string
			frames pins.Frames
		}{{m.Signal + ": expected", t.Want}, {string(m.Side), t.Got}} {
			add(side.title, true, func(cycle int) string {
				if !t.Spec.Outputs.Meaningful(t.Want.At(cycle), p, index) {
					return "-"
				}
				return p.Value(side.frames.At(cycle), index).Text(16)
			})
		}
	}
	return rows
}

func wholePin(p *pins.Pin, f pins.Frame) string {
	var elements []string
	for index := range p.Count {
		elements = append(elements, p.Value(f, index).Text(16))
	}
	return strings.Join(elements, ",")
}

func pointer(here bool) string {
	if here {
		return ">"
	}
	return ""
}

// some lists the first few of many.
func some(items []string) string {
	const most = 12
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

func table(rows [][]string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(row, "\t")+"\t")
	}
	_ = w.Flush() // a Builder cannot fail
	return text.String()
}
