package dut

import (
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/cosim/property"
	"hwsim/hwmodel"
)

// asArbiter describes the design to the check of properties, and returns the module that its bench holds.
func (w *wrapper) asArbiter(of *pins.Spec) (a *property.Arbiter, module string, err error) {
	a, err = w.describeArbiter(of)
	if err != nil {
		return nil, "", err
	}
	own := w.arbiterPins(a)
	for _, p := range own.Outputs {
		if p.Name != "grant" {
			w.line("wire [%d:0] %s_o;", p.Width()-1, p.Name)
		}
	}
	fit, err := w.connectPins(own, "clk_i")
	if err != nil {
		return nil, "", err
	}
	bench := a.Spec()
	a.Advances = own.Inputs.Find("advance") != nil
	for _, held := range fit.Held {
		switch held.Pin.Name {
		case "seed":
			held.Pin = bench.Inputs.Find("seed")
			a.Held = append(a.Held, held)
		case "advance":
			a.Advances = false
		}
		if held.Pin.Name == "request" || held.Pin.Name == "advance" && held.Value[0] == 0 {
			return nil, "", w.file.Blame("hold."+held.Pin.Name, "then no grant could be checked")
		}
	}
	w.decodeGrants(a, own.Outputs)
	a.Unchecked = w.uncheckedPins(own)

	inBench := &pins.Spec{Inputs: bench.Inputs, Outputs: pins.Bus{*bench.Outputs.Find("grant")}}
	inBench.Inputs.Find("stay").Name = "enable" // the bench keeps the one to itself, and holds the other high
	inBench.Outputs.Add(*bench.Outputs.Find("misnamed"))
	module, err = w.moduleNamed(property.Design, inBench)
	return a, module, err
}

func (w *wrapper) describeArbiter(of *pins.Spec) (a *property.Arbiter, err error) {
	keys := &w.Properties
	a = &property.Arbiter{
		Latency: w.Latency, Maximal: keys.Maximal, Patience: int64(keys.Patience),
		ShareRatio: keys.ShareRatio, Weights: keys.Weights, Waived: keys.Waive,
	}
	if request := of.Inputs.Find("request"); request != nil && keys.Inputs == 0 {
		a.Inputs, a.Outputs = request.Count, request.Bits
	} else if err := w.measureArbiter(a); err != nil {
		return nil, err
	}
	if !w.file.Has("properties", "maximal") {
		inFull := pins.Param{Name: "Iterations", Value: fmt.Sprint(a.Inputs)}
		a.Maximal = of.Unit == "wavefront" || slices.Contains(of.Params, inFull)
	}
	if a.Weights != nil && (a.IsMatcher() || len(a.Weights) != a.Outputs) {
		return nil, w.file.Blame("properties.weights", "want one for each requester of an arbiter, which is no matcher")
	}
	return a, nil
}

// measureArbiter takes the size from the ports.
func (w *wrapper) measureArbiter(a *property.Arbiter) error {
	requests := w.bitsOf("request", "input")
	a.Inputs = max(w.Properties.Inputs, 1)
	if w.Properties.Inputs == 0 && (w.has("match", "output") || w.bitsOf("valid", "output") > 1) {
		a.Inputs = max(int(math.Sqrt(float64(requests))), 1)
	}
	a.Outputs = requests / a.Inputs
	switch {
	case requests == 0:
		const text = `name the design's requests, as pins = { request = "req" }, or give a scenario with the unit's size%s`
		return w.file.Blame("pins", text, w.listing())
	case a.Inputs*a.Outputs != requests || a.IsMatcher() && w.Properties.Inputs == 0 && a.Inputs != a.Outputs:
		return w.file.Blame("pins.request", "it has %d bits; for a matcher that is not square, "+
			"set `inputs` in [properties] to a number that divides them", requests)
	case a.Outputs < 2 || a.Outputs > hwmodel.MaxPorts:
		return w.file.Blame("pins.request", "it has %d bits for each input; want 2 to %d", a.Outputs, hwmodel.MaxPorts)
	}
	return nil
}

// bitsOf returns those of a pin's ports, or 0 if it has none.
func (w *wrapper) bitsOf(pin, direction string) (bits int) {
	for _, name := range w.portsFor(pin, direction) {
		if p := w.port(strings.TrimLeft(name, "!~ ")); p != nil {
			bits += p.Width()
		}
	}
	return bits
}

// has tells whether the design has a pin, or the design file speaks of it.
func (w *wrapper) has(pin, direction string) bool {
	uses := func(expression string) bool {
		return slices.Contains(expressionWord.FindAllString(expression, -1), pin)
	}
	glued := w.Glue[pin] != "" || direction == "input" && slices.ContainsFunc(slices.Collect(maps.Values(w.Glue)), uses)
	return glued || w.Hold[pin] != nil || w.portsFor(pin, direction) != nil
}

// arbiterPins returns those that the design has of an arbiter's or a matcher's.
func (w *wrapper) arbiterPins(a *property.Arbiter) *pins.Spec {
	bench := a.Spec()
	own := &pins.Spec{Unit: bench.Unit, Params: bench.Params}
	for _, p := range []pins.Pin{
		{Name: "rst", Count: 1, Bits: 1}, {Name: "enable", Count: 1, Bits: 1},
		*bench.Inputs.Find("request"), *bench.Inputs.Find("advance"), *bench.Inputs.Find("seed"),
	} {
		if p.Name != "advance" && p.Name != "seed" || w.has(p.Name, "input") {
			own.Inputs.Add(p)
		}
	}
	grant := *bench.Outputs.Find("grant")
	if a.IsMatcher() && !w.has("grant", "output") {
		grant.Name = "match"
	}
	// Beside a grant, a port that happens to be called index or valid may mean something else.
	oneHot := w.has(grant.Name, "output")
	given := func(pin string) bool {
		return w.Pins[pin] != nil || w.Glue[pin] != "" || !oneHot && w.has(pin, "output")
	}
	if oneHot || !given("index") {
		own.Outputs.Add(grant)
	}
	if given("index") {
		width := max(w.bitsOf("index", "output")/a.Inputs, bits.Len(uint(a.Outputs-1)))
		own.Outputs.Add(pins.Pin{Name: "index", Count: a.Inputs, Bits: width})
	}
	if given("valid") || a.IsMatcher() && !oneHot && given("index") {
		own.Outputs.Add(pins.Pin{Name: "valid", Count: a.Inputs, Bits: 1})
	}
	return own
}

// decodeGrants drives grant_o and misnamed_o from the outputs that the design has.
func (w *wrapper) decodeGrants(a *property.Arbiter, outputs pins.Bus) {
	index, oneHot := outputs.Find("index"), outputs[0].Name != "index"
	if outputs.Find("match") != nil {
		w.line("assign grant_o = match_o;")
	}
	if !oneHot && outputs.Find("valid") == nil { // a lone index counts whenever there was a request
		w.line("reg [%d:0] asked_q;", a.Latency)
		w.line("wire [%d:0] asked = {asked_q, |request_i};", a.Latency+1)
		w.line("always @(posedge clk_i) asked_q <= asked[%d:0];", a.Latency)
		w.line("wire [0:0] valid_o = !hidden && asked[%d];", a.Latency)
	}
	faults := []string{"1'b0"}
	for input := range a.Inputs {
		row, valid := fmt.Sprintf("grant_o[%d+:%d]", input*a.Outputs, a.Outputs), fmt.Sprintf("valid_o[%d]", input)
		if oneHot && outputs.Find("valid") == nil {
			valid = "(|" + row + ")"
		}
		faults = append(faults, fmt.Sprintf("%s != (|%s)", valid, row))
		if index == nil {
			continue
		}
		named := fmt.Sprintf("(%s ? %d'b1 << index_o[%d+:%d] : %[2]d'b0)", valid, a.Outputs, input*index.Bits, index.Bits)
		if oneHot {
			faults = append(faults, named+" != "+row)
		} else {
			w.line("assign %s = %s;", row, named)
		}
	}
	w.line("assign misnamed_o = %s;", strings.Join(faults, " || "))
}

// uncheckedPins lists the inputs that keep one value, and the design's outputs that nothing reads.
func (w *wrapper) uncheckedPins(own *pins.Spec) (names []string) {
	for _, p := range own.Inputs {
		if w.Hold[p.Name] != nil || p.Name == "enable" && w.has("enable", "input") {
			names = append(names, p.Name+" (held)")
		}
	}
	read := expressionWord.FindAllString(w.body.String(), -1)
	for i := range w.ports {
		if p := &w.ports[i]; p.Direction == "output" && !slices.Contains(read, w.wire(p)) {
			names = append(names, p.Name+" (not checked)")
		}
	}
	return names
}
