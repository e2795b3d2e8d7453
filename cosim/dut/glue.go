package dut

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"hwsim/cosim/pins"
)

var (
	expressionSyntax = regexp.MustCompile(`^[\w \t'~!&|^<>=+\-?:,(){}\[\]]+$`) // no statement, directive or comment
	expressionWord   = regexp.MustCompile(`'?\w+`)
)

// glue drives the design's inputs, and the unit's outputs, that the design file gives
// as expressions. It returns the unit's pins that the expressions use or drive.
func (w *wrapper) glue(spec *pins.Spec) (used []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(w.Glue)) {
		key, text, output := "glue."+name, w.Glue[name], spec.Outputs.Find(name)
		if !expressionSyntax.MatchString(text) {
			return nil, w.file.Blame(key, "want an expression of names, numbers and operators")
		}
		// An output's expression may use only the design's ports. Else the glue could pass the check by itself.
		inputs, known := spec.Inputs, "an input of the unit, or an output of the design"
		if output != nil {
			inputs, known = nil, "an output of the design"
		}
		text = expressionWord.ReplaceAllStringFunc(text, func(word string) string {
			switch port := w.port(word); {
			case !identifier.MatchString(word):
				return word
			case inputs.Find(word) != nil:
				used = append(used, word)
				return word + "_i"
			case port != nil && port.Direction == "output":
				return w.wire(port)
			}
			err = w.file.Blame(key, "%s is not %s%s", word, known, w.listing())
			return word
		})
		if err != nil {
			return nil, err
		} else if output != nil {
			if w.Pins[name] != nil || slices.Contains(w.Ignore, name) {
				return nil, w.file.Blame(key, "%s is under `pins` or `ignore` too", name)
			}
			used = append(used, name)
			w.line("assign %s_o = hidden ? %d'b0 : (%s);", name, output.Width(), text)
			continue
		}
		port, inversion, err := w.use(key, name, "input")
		if err != nil {
			return nil, err
		}
		w.line("assign %s = %s(%s);", w.wire(port), inversion, strings.TrimSpace(text))
	}
	return used, nil
}
