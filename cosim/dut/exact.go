package dut

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/verilator"
	"hwsim/internal/literal"
)

// standIn connects the design to a unit's pins.
func (w *wrapper) standIn(spec *pins.Spec) (*cosim.Fit, error) {
	if w.portsFor("enable", "input") != nil {
		return w.connectPins(spec, "clk_i")
	}
	if !w.synthesized {
		return w.connectPins(spec, "clk_i && (enable_i || rst_i)") // which lets it follow the pauses in a vector
	}
	fit, err := w.connectPins(spec, "clk_i")
	if err == nil {
		fit.Held = slices.Insert(fit.Held, 0, unit.Held{Pin: spec.Inputs.Find("enable"), Value: []uint64{1}})
	}
	return fit, err
}

// connectPins is standIn with the expression that clocks the design.
func (w *wrapper) connectPins(spec *pins.Spec, clock string) (*cosim.Fit, error) {
	if err := w.checkPinNames(spec); err != nil {
		return nil, err
	}
	fit := &cosim.Fit{Latency: w.Latency, Ignored: w.Ignore, NoEnable: w.portsFor("enable", "input") == nil}
	if err := w.connectBasics(clock); err != nil {
		return nil, err
	}
	w.hide()
	glued, err := w.glue(spec)
	if err != nil {
		return nil, err
	}
	for i := range spec.Inputs {
		p := &spec.Inputs[i]
		if value, ok := w.Hold[p.Name]; ok {
			held, err := w.hold(p, value)
			if err != nil {
				return nil, err
			} else if p.Name != "enable" || !fit.NoEnable {
				fit.Held = append(fit.Held, held)
			}
		}
		lacked := p.Name == "enable" || w.Hold[p.Name] != nil || slices.Contains(glued, p.Name)
		if p.Name == "rst" || lacked && w.portsFor(p.Name, "input") == nil {
			continue
		} else if err := w.connect(spec, p, "input"); err != nil {
			return nil, err
		}
	}
	for i := range spec.Outputs {
		if p := &spec.Outputs[i]; slices.Contains(w.Ignore, p.Name) {
			w.line("assign %s_o = 0;", p.Name)
		} else if slices.Contains(glued, p.Name) {
			continue
		} else if err := w.connect(spec, p, "output"); err != nil {
			return nil, err
		}
	}
	return fit, nil
}

// checkPinNames makes sure that the design file speaks of pins that the unit has.
func (w *wrapper) checkPinNames(spec *pins.Spec) error {
	names := func(bus pins.Bus) (list []string) {
		for _, p := range bus {
			if p.Name != "rst" {
				list = append(list, p.Name)
			}
		}
		return list
	}
	inputs, outputs := names(spec.Inputs), names(spec.Outputs)
	for _, key := range []struct {
		name, what   string
		given, known []string
	}{
		{"pins", "pin", slices.Sorted(maps.Keys(w.Pins)), slices.Concat(inputs, outputs)},
		{"reverse", "pin", w.Reverse, slices.Concat(inputs, outputs)},
		{"hold", "input", slices.Sorted(maps.Keys(w.Hold)), inputs},
		{"ignore", "output", w.Ignore, outputs},
	} {
		for _, name := range key.given {
			if !slices.Contains(key.known, name) {
				const text = "unit %s has no %s %q; it has %s%s"
				return w.file.Blame(key.name, text, spec.Unit, key.what, name, strings.Join(key.known, ", "), w.listing())
			}
		}
	}
	for _, p := range spec.Outputs {
		if slices.Contains(w.Ignore, p.When) && !slices.Contains(w.Ignore, p.Name) {
			const text = "%s is compared only while %s is high; ignore both, or give %[2]s under `glue`"
			return w.file.Blame("ignore", text, p.Name, p.When)
		}
	}
	if !slices.ContainsFunc(outputs, func(name string) bool { return !slices.Contains(w.Ignore, name) }) {
		return w.file.Blame("ignore", "it leaves no output to compare")
	}
	return nil
}

// namedPorts lists those that the design file ties, glues or maps.
func (w *wrapper) namedPorts() []string {
	taken := slices.AppendSeq(slices.Collect(maps.Keys(w.Tie)), maps.Keys(w.Glue))
	for _, names := range w.Pins {
		for _, name := range names {
			taken = append(taken, strings.TrimLeft(name, "!~ "))
		}
	}
	return taken
}

// portsFor returns the ports of a pin: those that are given, or else one of the
// pin's own name that the design file puts to no other use.
func (w *wrapper) portsFor(pin, direction string) []string {
	taken := w.namedPorts()
	own := []string{pin + "_" + direction[:1], pin, direction[:1] + "_" + pin}
	return w.firstOf(w.Pins[pin], slices.DeleteFunc(own, func(name string) bool { return slices.Contains(taken, name) }))
}

func (w *wrapper) hold(p *pins.Pin, value any) (unit.Held, error) {
	number, err := literal.Parse(fmt.Sprint(value), p.Width())
	if err != nil {
		return unit.Held{}, w.file.Blame("hold."+p.Name, "%w", err)
	} else if p.Name == "enable" && number.Sign() == 0 {
		return unit.Held{}, w.file.Blame("hold.enable", "at 0 the unit would never run")
	}
	return unit.Held{Pin: p, Value: literal.Words(number, p.Words())}, nil
}

// hide declares the wire that is high in the cycles which cosim.Fit leaves out.
func (w *wrapper) hide() {
	if w.Latency == 0 {
		w.line("wire hidden = rst_i;")
		return
	}
	w.line("reg [%d:0] unsettled_q;", w.Latency-1)
	w.line("always @(posedge clk_i) unsettled_q <= rst_i || !enable_i ? ~%d'b0 : unsettled_q >> 1;", w.Latency)
	w.line("wire hidden = rst_i || unsettled_q[0];")
}

// connect joins a pin to its ports, the first of them in the low bits.
func (w *wrapper) connect(spec *pins.Spec, p *pins.Pin, direction string) error {
	key, names := "pins."+p.Name, w.portsFor(p.Name, direction)
	if len(names) == 0 {
		otherwise := map[string]string{"input": "hold", "output": "ignore"}[direction]
		isStream := func(p verilator.Port) bool { return strings.Contains(strings.ToLower(p.Name), "tvalid") }
		if slices.ContainsFunc(w.ports, isStream) {
			otherwise += "`; for an AXI4-Stream switch, add the table `[axis]"
		}
		const text = "the %s %s of unit %s has no port; name one here, or put it under `%s`%s"
		return w.file.Blame("pins", text, direction, p.Name, spec.Unit, otherwise, w.listing())
	}
	ordered, bits := "pin_"+p.Name, 0 // the pin in the design's order
	w.line("wire [%d:0] %s;", p.Width()-1, ordered)
	for _, name := range names {
		port, inversion, err := w.use(key, name, direction)
		if err != nil {
			return err
		}
		to, from := fmt.Sprintf("%s[%d+:%d]", ordered, bits, port.Width()), w.wire(port)
		if direction == "input" {
			to, from = from, to
		}
		w.line("assign %s = %s%s;", to, inversion, from)
		bits += port.Width()
	}
	if bits != p.Width() {
		const text = "%s has %d bits, and the pin of unit %s has %d (with %s); " +
			"change `parameters`, or the scenario's size%s"
		ports := strings.Join(names, " with ")
		return w.file.Blame(key, text, ports, bits, spec.Unit, p.Width(), spec.Settings(), w.listing())
	}
	if direction == "input" {
		w.line("assign %s = %s;", ordered, w.inOrder(p, p.Name+"_i"))
	} else {
		w.line("assign %s_o = hidden ? %d'b0 : %s;", p.Name, p.Width(), w.inOrder(p, ordered))
	}
	return nil
}

// inOrder returns a wire as it is, or if the pin is to be reversed, with its
// elements the other way round; with its bits, if it has one element.
func (w *wrapper) inOrder(p *pins.Pin, wire string) string {
	if !slices.Contains(w.Reverse, p.Name) {
		return wire
	}
	step, parts := p.Bits, []string{}
	if p.Count == 1 {
		step = 1
	}
	for at := 0; at < p.Width(); at += step {
		parts = append(parts, fmt.Sprintf("%s[%d+:%d]", wire, at, step))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
