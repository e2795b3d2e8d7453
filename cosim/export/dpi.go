package export

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/fault"
	"hwsim/internal/cache"
)

// DPI returns the format that gives the golden model as C functions, a SystemVerilog package and
// a Python module. They start the program at this path, whose command `serve` must call Serve.
func DPI(program string) Format {
	return func(s *Source) ([]File, error) {
		arguments := []string{s.Unit, layout(&s.Spec)}
		for _, p := range s.Params {
			arguments = append(arguments, p.Name+"="+p.Value)
		}
		if _, err := instanceFor(arguments); err != nil {
			const text = "the vector is not for this hwsim's model of %s; export a scenario instead"
			return nil, fault.BadInput.Errorf(text, s.Unit)
		}
		data := func() any { return map[string]any{"Source": s, "Arguments": arguments, "Program": escaped(program)} }
		const modelStart = "// hwsim's golden model of "
		return []File{
			fill(s.Name+"_model.h", modelStart, "model.h.tmpl", data),
			fill(s.Name+"_model.c", "// Starts `hwsim serve`", "model.c.tmpl", data),
			fill(s.Name+"_model.sv", modelStart, "model.sv.tmpl", data),
			fill(s.Name+"_model.py", "# hwsim's golden model of ", "model.py.tmpl", data),
		}, nil
	}
}

// escaped returns a text as it may stand between the quotes of a string in C, or of bytes in Python.
func escaped(text string) (inside string) {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || strings.IndexByte(`"\?`, c) >= 0 {
			inside += fmt.Sprintf(`\%03o`, c)
		} else {
			inside += string(c)
		}
	}
	return inside
}

// layout sums up what exported code relies on.
func layout(spec *pins.Spec) string {
	return cache.Digest(fmt.Sprint(spec.Revision, spec.Inputs, spec.Outputs))
}

// instanceFor reads a unit's name, its layout, and its parameters as NAME=VALUE.
func instanceFor(arguments []string) (*unit.Instance, error) {
	if len(arguments) < 2 {
		return nil, fault.BadInput.Errorf("want a unit and its layout")
	}
	u, err := unit.Find(arguments[0])
	if err != nil {
		return nil, err
	}
	var params []pins.Param
	for _, setting := range arguments[2:] {
		name, value, _ := strings.Cut(setting, "=")
		params = append(params, pins.Param{Name: name, Value: value})
	}
	instance, err := u.New(params)
	if err == nil && layout(&instance.Spec) != arguments[1] {
		const text = "this hwsim has another revision of %s than the one that was exported; run `hwsim export --dpi` again"
		return nil, fault.BadInput.Errorf(text, u.Name)
	}
	return instance, err
}

// Serve runs a model for the exported C code, until its requests end. A request is a
// frame of inputs. The answer is a zero byte and a frame of outputs; one zero byte
// also greets. Any other answer is the text of an error, and the last.
func Serve(arguments []string, requests io.Reader, answers io.Writer) (err error) {
	w := bufio.NewWriter(answers)
	defer func() {
		if err != nil {
			fmt.Fprint(w, err)
		}
		_ = w.Flush() // nobody is left to be told
	}()
	instance, err := instanceFor(arguments)
	if err != nil {
		return err
	}
	r, model, ones := bufio.NewReader(requests), instance.NewModel(), instance.Inputs.Ones()
	in, out := instance.Inputs.Frames(1), instance.Outputs.Frames(1)
	_ = w.WriteByte(0) // Flush reports a failure
	for cycle := 0; ; cycle++ {
		if r.Buffered() < len(in.Bytes()) {
			if err := w.Flush(); err != nil {
				return err
			}
		}
		if _, err := io.ReadFull(r, in.Bytes()); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		for i := range ones {
			in.Words[i] &= ones[i]
		}
		if err := model.Step(in.At(0), out.At(0)); err != nil {
			return fmt.Errorf("step %d: %w", cycle, err)
		}
		_ = w.WriteByte(0)
		_, _ = w.Write(out.Bytes())
	}
}
