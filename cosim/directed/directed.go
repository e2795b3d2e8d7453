// Package directed makes a vector of a test that is typed as a CSV file.
package directed

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/vector"
	"hwsim/fault"
	"hwsim/internal/literal"
	"hwsim/internal/table"
	"hwsim/scenario"
)

// maxCycles bounds the cycles that a directed test may name.
const maxCycles = 100_000_000

// remarks lists the columns that are not read.
var remarks = []string{"comment", "comments", "note", "notes", "remark", "remarks"}

// column is a part of a pin that a directed test may give.
type column struct {
	name     string
	output   bool
	at, bits int
}

// columns lists each pin, then each of its elements (or bits, if it has one element), and their fields.
func columns(bus pins.Bus, output bool) (list []column) {
	for _, p := range bus {
		add := func(name string, at, bits int) { list = append(list, column{strings.ToLower(name), output, at, bits}) }
		add(p.Name, p.At(0), p.Width())
		for element := range p.Count {
			name, at := p.ElementName(element), p.At(element)
			if p.Count > 1 {
				add(name, at, p.Bits)
			}
			for _, f := range p.Fields {
				add(name+"."+f.Name, at, f.Bits)
				at += f.Bits
			}
		}
		for bit := 0; p.Count == 1 && p.Bits > 1 && bit < min(p.Bits, 64); bit++ {
			add(fmt.Sprintf("%s[%d]", p.Name, bit), p.At(0)+bit, 1)
		}
	}
	return list
}

// test is one that is being written.
type test struct {
	model         *unit.Model
	writer        *vector.Writer
	columns       map[string]column
	in, out, idle pins.Frames
	cycle         int64
}

// Write makes the vector of a directed test: a CSV file with a row of inputs for each
// cycle, of the unit that a scenario describes. The model fills in the outputs, and
// must agree with any that the file gives. docs/export.md has the columns.
func Write(ctx context.Context, s *scenario.Scenario, path string, to io.Writer) (cosim.Result, error) {
	s, err := s.Build()
	if err != nil {
		return cosim.Result{}, err
	}
	instance, err := unit.For(s)
	if err != nil {
		return cosim.Result{}, err
	}
	buffer := bufio.NewWriterSize(to, 1<<16) // the vector is written a cycle at a time
	t := &test{
		// With no scenario in it, the vector cannot be refreshed into a random one.
		model: instance.NewModel(), writer: vector.NewWriter(buffer, &vector.Header{Spec: instance.Spec, Seed: s.Seed}),
		columns: map[string]column{},
		in:      instance.Inputs.Frames(1), out: instance.Outputs.Frames(1), idle: instance.Inputs.Frames(1),
	}
	t.idle.Words[instance.Inputs.Find("enable").Word] = 1
	names := []string{"cycle"}
	for _, c := range slices.Concat(columns(instance.Inputs, false), columns(instance.Outputs, true)) {
		names = append(names, c.name)
		t.columns[c.name] = c
	}
	var blamed fault.Kind // if the file is not at fault
	err = table.ReadKnown(path, names, remarks, func(row []table.Cell) (err error) {
		cycle := t.cycle
		if i := slices.IndexFunc(row, func(c table.Cell) bool { return c.Column == "cycle" && c.Text != "" }); i >= 0 {
			cycle, err = row[i].Whole(t.cycle, maxCycles)
			if err != nil {
				return err
			}
		}
		for err == nil && t.cycle < cycle {
			err = cmp.Or(context.Cause(ctx), t.step(nil))
		}
		if err == nil {
			err = cmp.Or(context.Cause(ctx), t.step(row))
		}
		blamed = fault.KindOf(err)
		return err
	})
	if err != nil {
		return cosim.Result{}, cmp.Or(blamed, fault.BadInput).Errorf("%w", err)
	} else if t.cycle == 0 {
		return cosim.Result{}, fault.BadInput.Errorf("%s has no row below its header", path)
	}
	result := cosim.Result{Spec: &instance.Spec, Cycles: t.cycle, Events: &t.model.Events}
	return result, cmp.Or(t.writer.Close(), buffer.Flush())
}

// step runs a cycle with a row's cells. Inputs that they leave out are idle.
func (t *test) step(cells []table.Cell) error {
	values, err := t.parse(cells)
	if err != nil {
		return err
	}
	in, out := t.in.At(0), t.out.At(0)
	copy(in, t.idle.Words)
	for _, v := range values {
		if !v.output {
			in.Copy(v.at, v.typed, 0, v.bits)
		}
	}
	for _, v := range values {
		if !v.output && !slices.Equal(v.of(in), v.typed) {
			const text = "%s is given as %s, and another column changes it to %s"
			return fault.BadInput.Errorf(text, v.name, v.hex(v.typed), v.hex(v.of(in)))
		}
	}
	if err := t.model.Step(in, out); err != nil {
		return fmt.Errorf("cycle %d: %w", t.cycle, err)
	}
	for _, v := range values {
		if v.output && !slices.Equal(v.of(out), v.typed) {
			const text = "cycle %d: %s is given as %s, and the model has %s; leave the cell empty to take the model's"
			return fault.Wrong.Errorf(text, t.cycle, v.name, v.hex(v.typed), v.hex(v.of(out)))
		}
	}
	t.cycle++
	return t.writer.Write(t.in, t.out)
}

// value is what a row gives for a column.
type value struct {
	column
	typed pins.Frame
}

func (t *test) parse(cells []table.Cell) (values []value, err error) {
	for _, cell := range cells {
		if c, isPin := t.columns[cell.Column]; isPin && cell.Text != "" {
			number, err := literal.Parse(cell.Text, c.bits)
			if err != nil {
				return nil, fault.BadInput.Errorf("%s: %w", c.name, err)
			}
			values = append(values, value{c, literal.Words(number, c.bits/64+2)})
		}
	}
	return values, nil
}

// of returns the column's part of a frame.
func (v value) of(f pins.Frame) pins.Frame {
	part := make(pins.Frame, len(v.typed))
	part.Copy(0, f, v.at, v.bits)
	return part
}

func (c column) hex(part pins.Frame) string { return (&pins.Pin{Count: 1, Bits: c.bits}).Hex(part, 0) }
