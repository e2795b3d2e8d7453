package fpga

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"maps"
	"math/big"
	"math/bits"
	"slices"
	"strings"
	"text/template"

	"hwsim/cosim/board/soak"
	"hwsim/cosim/pins"
	"hwsim/firmware"
)

const top = "board_top"

// instantiation is that of a module which has the unit's clock, reset and enable.
type instantiation struct {
	Module, Parameters string
	Ports              []string
}

var topTemplate = template.Must(template.New(top).Parse(firmware.Top))

func (d *Design) topLevel(test *soak.Test) ([]byte, error) {
	spec := &d.instance.Spec
	in, out := packed(spec.Inputs), packed(spec.Outputs)
	instances := []instantiation{{Module: spec.Unit, Parameters: overrides(spec.Params)}}
	for _, p := range spec.Inputs[2:] {
		instances[0].Ports = append(instances[0].Ports, fmt.Sprintf(".%s_i(inputs%s)", p.Name, in[p.Name]))
	}
	for _, p := range spec.Outputs {
		instances[0].Ports = append(instances[0].Ports, fmt.Sprintf(".%s_o(outputs%s)", p.Name, out[p.Name]))
	}
	free := maps.Clone(in)
	for _, constraint := range test.Constraints {
		ports := []string{".noise_i", ".knobs_i"}
		for _, name := range constraint.Drives {
			ports = append(ports, fmt.Sprintf(".%s_o(stimulus%s)", name, in[name]))
			delete(free, name)
		}
		for _, name := range constraint.Watches {
			ports = append(ports, fmt.Sprintf(".%s_i(outputs%s)", name, out[name]))
		}
		instances = append(instances, instantiation{constraint.Module, overrides(constraint.Params), ports})
	}
	var text bytes.Buffer
	err := topTemplate.Execute(&text, map[string]any{
		"Spec": spec, "Board": d.Board, "InputBytes": d.InputBytes, "OutputBytes": d.OutputBytes,
		"Parameters": d.firmwareParameters(test.SpellBits), "Instances": instances,
		"Assignments": slices.Concat(noise(spec.Inputs, free), masks(spec.Outputs, out), []string{fold(test.Folds)}),
	})
	return text.Bytes(), err
}

func (d *Design) firmwareParameters(spellBits int) string {
	hello, perBit, flag := d.Hello(), big.NewRat(int64(d.ClockHz), int64(d.Board.Baud)), map[bool]int{true: 1}
	return fmt.Sprintf(".Clocks(%s), .Bits(%s), .Slots(%d), .SlotBytes(%d), .InputBytes(%d), .OutputBytes(%d),\n"+
		"    .Plays(%d), .Soaks(%d), .SpellBits(%d), .BeatBits(%d), .HelloBytes(%d),\n    .Hello(%d'h%s)",
		perBit.Num(), perBit.Denom(), d.Slots, d.SlotBytes, d.InputBytes, d.OutputBytes,
		flag[d.Plays], flag[d.Soaks], spellBits, bits.Len(uint(d.ClockHz)), len(hello),
		8*len(hello), hex.EncodeToString([]byte(hello)))
}

func overrides(params []pins.Param) string {
	var list []string
	for _, p := range params {
		list = append(list, fmt.Sprintf(".%s(%s)", p.Name, p.Literal()))
	}
	return strings.Join(list, ", ")
}

// span is a run of bits in a packed frame.
type span struct{ at, bits int }

func (s span) String() string { return fmt.Sprintf("[%d+:%d]", s.at, s.bits) }

// packed returns where each pin is, and under the name "" the bits that fill the last byte.
func packed(bus pins.Bus) map[string]span {
	spans, at := map[string]span{}, 0
	for _, p := range bus {
		spans[p.Name], at = span{at, p.Width()}, at+p.Width()
	}
	spans[""] = span{at, -at & 7}
	return spans
}

// noise drives the free inputs from the soak engine, word by word as a frame has them.
func noise(inputs pins.Bus, free map[string]span) []string {
	lines := []string{"stimulus[1:0] = 2'b10"} // enabled, and not in reset
	for _, p := range inputs[2:] {
		for word := 0; free[p.Name].bits > 64*word; word++ {
			s := span{free[p.Name].at + 64*word, min(p.Width()-64*word, 64)}
			lines = append(lines, fmt.Sprintf("stimulus%s = %d'(`HWSIM_DRAW(%d))", s, s.bits, p.Word+word))
		}
	}
	if filling := free[""]; filling.bits > 0 {
		lines = append(lines, fmt.Sprintf("stimulus%s = '0", filling))
	}
	return lines
}

// masks clears the outputs that mean nothing, so that they do not enter a signature.
func masks(outputs pins.Bus, spans map[string]span) (lines []string) {
	for _, p := range outputs {
		if p.When == "" {
			lines = append(lines, fmt.Sprintf("meaningful%[1]s = outputs%[1]s", spans[p.Name]))
		}
		for element := 0; p.When != "" && element < p.Count; element++ {
			s := span{spans[p.Name].at + element*p.Bits, p.Bits}
			valid := spans[p.When].at + element
			lines = append(lines, fmt.Sprintf("meaningful%[1]s = outputs[%[2]d] ? outputs%[1]s : '0", s, valid))
		}
	}
	if filling := spans[""]; filling.bits > 0 {
		lines = append(lines, fmt.Sprintf("{meaningful%[1]s, outputs%[1]s} = '0", filling))
	}
	return lines
}

func fold(folds []soak.Fold) string {
	text := "folded = '0"
	for _, f := range folds {
		text += fmt.Sprintf("\n    ^ `HWSIM_TURN(sampled%s, %d)", span{f.Packed, f.Bits}, 64-f.Turn)
	}
	return text
}
