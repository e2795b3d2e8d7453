// Package pins describes a unit from outside: its name, parameters and pins.
// Vector layout, harness code and waveforms all derive from that description.
package pins

import (
	"fmt"
	"slices"
	"strings"
)

// Spec describes one unit at one size.
type Spec struct {
	Unit     string  `json:"unit"`
	Revision int     `json:"revision"` // rises when the unit's behaviour changes on purpose
	Params   []Param `json:"parameters"`
	Inputs   Bus     `json:"inputs"`
	Outputs  Bus     `json:"outputs"`
}

// Param is a parameter of the RTL. Its value is a decimal number or a word.
type Param struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Literal returns the value as Verilog has it: a word is in quotes.
func (p Param) Literal() string {
	if strings.Trim(p.Value, "0123456789") != "" {
		return `"` + p.Value + `"`
	}
	return p.Value
}

// Pin is a port of the RTL: Count elements side by side, the first in the low bits.
type Pin struct {
	Name   string  `json:"name"`
	Count  int     `json:"count"`
	Bits   int     `json:"bits"`
	When   string  `json:"when,omitempty"`   // element e means something only while bit e of this earlier pin is high
	Fields []Field `json:"fields,omitempty"` // of an element, from bit 0 up
	Word   int     `json:"-"`                // where it begins in a frame
}

// Field is a named part of an element.
type Field struct {
	Name string `json:"name"`
	Bits int    `json:"bits"`
}

// Bus lists the pins of one direction.
type Bus []Pin

// Add places a pin after the others, on a word boundary as Verilator has it.
func (b *Bus) Add(p Pin) Pin {
	p.Word = b.Words() - 1
	*b = append(*b, p)
	return p
}

// Words returns the length of the bus's frames. They end in a spare zero word, so that
// a read may always take two words, even from the last pin.
func (b Bus) Words() int {
	if len(b) == 0 {
		return 1
	}
	last := &b[len(b)-1]
	return last.Word + last.Words() + 1
}

// Find returns the pin of that name, or nil.
func (b Bus) Find(name string) *Pin {
	if i := slices.IndexFunc(b, func(p Pin) bool { return p.Name == name }); i >= 0 {
		return &b[i]
	}
	return nil
}

// Ones returns the frame with every pin high.
func (b Bus) Ones() Frame {
	f := make(Frame, b.Words())
	for _, p := range b {
		for at := 0; at < p.Width(); at += 64 {
			f[p.Word+at/64] = mask(min(p.Width()-at, 64))
		}
	}
	return f
}

// Meaningful tells whether an element means something in a frame.
func (b Bus) Meaningful(f Frame, p *Pin, element int) bool {
	return p.When == "" || f[b.Find(p.When).Word]>>element&1 != 0
}

// Width returns the bits of the whole port.
func (p *Pin) Width() int { return p.Count * p.Bits }

// Words returns the words that the pin takes in a frame.
func (p *Pin) Words() int { return (p.Width() + 63) >> 6 }

// At returns the bit of a frame at which an element begins.
func (p *Pin) At(element int) int { return p.Word*64 + element*p.Bits }

// ElementName returns a name such as out_data[3].
func (p *Pin) ElementName(element int) string {
	if p.Count == 1 {
		return p.Name
	}
	return fmt.Sprintf("%s[%d]", p.Name, element)
}

// String gives the pin as a vector's header does.
func (p Pin) String() string {
	text := fmt.Sprintf("%s %dx%d", p.Name, p.Count, p.Bits)
	if p.When != "" {
		text += " when " + p.When
	}
	for _, f := range p.Fields {
		text += fmt.Sprintf(" %s:%d", f.Name, f.Bits)
	}
	return text
}

// Settings gives the parameters as Name=Value, separated by spaces.
func (s *Spec) Settings() string {
	var words []string
	for _, p := range s.Params {
		words = append(words, p.Name+"="+p.Value)
	}
	return strings.Join(words, " ")
}

// ParseSettings is the reverse of Settings.
func ParseSettings(settings string) (params []Param) {
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		params = append(params, Param{name, value})
	}
	return params
}
