// Package directed makes a vector of a test that is typed as a CSV file.
package directed

import (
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
	"hwsim/internal/fault"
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
	columns       []column
	in, out, idle pins.Frames
	cycle         int64
}

// Write makes the vector of a directed test: a CSV file with a row of inputs for each
// cycle, of the unit that a scenario describes. The model fills in the outputs, and
// must agree with any that the file gives. docs/export.md has the columns.
func Write(ctx context.Context, s *scenario.Scenario, path string, to io.Writer) (cosim.Result, error) {
	instance, err := unit.For(s)
	if err != nil {
		return cosim.Result{}, err
	}
	t := &test{
		// With no scenario in it, the vector cannot be refreshed into a random one.
		model: instance.NewModel(), writer: vector.NewWriter(to, &vector.Header{Spec: instance.Spec, Seed: s.Seed}),
		columns: slices.Concat(columns(instance.Inputs, false), columns(instance.Outputs, true)),
		in:      instance.Inputs.Frames(1), out: instance.Outputs.Frames(1), idle: instance.Inputs.Frames(1),
	}
	t.idle.Words[instance.Inputs.Find("enable").Word] = 1
	names := []string{"cycle"}
	for _, c := range t.columns {
		names = append(names, c.name)
	}
	var blamed fault.Kind // if the file is not at fault
	err = table.ReadKnown(path, append(names, remarks...), func(row []string) (err error) {
		cycle := t.cycle
		if row[0] != "" {
			if cycle, err = table.Whole("cycle", row[0], t.cycle, maxCycles); err != nil {
				return err
			}
		}
		for err == nil && t.cycle < cycle {
			err = cmp.Or(context.Cause(ctx), t.step(nil))
		}
		if err == nil {
			err = cmp.Or(context.Cause(ctx), t.step(row[1:len(names)]))
		}
		blamed = fault.KindOf(err)
		return err
	})
	if err != nil {
		return cosim.Result{}, cmp.Or(blamed, fault.BadInput).Errorf("%w", err)
	} else if t.cycle == 0 {
		return cosim.Result{}, fault.BadInput.Errorf("%s has no row below its header", path)
	}
	return cosim.Result{Spec: &instance.Spec, Cycles: t.cycle, Events: &t.model.Events}, t.writer.Close()
}

// step runs a cycle with a row's cells. Inputs that they leave out are idle.
func (t *test) step(cells []string) error {
	copy(t.in.Words, t.idle.Words)
	if err := t.each(cells, false, func(c column, value pins.Frame) error { t.in.At(0).Copy(c.at, value, 0, c.bits); return nil }); err != nil {
		return err
	} else if err := t.model.Step(t.in.At(0), t.out.At(0)); err != nil {
		return fmt.Errorf("cycle %d: %w", t.cycle, err)
	}
	err := t.each(cells, true, func(c column, typed pins.Frame) error {
		modelled, shown := make(pins.Frame, len(typed)), pins.Pin{Count: 1, Bits: c.bits}
		if modelled.Copy(0, t.out.At(0), c.at, c.bits); slices.Equal(modelled, typed) {
			return nil
		}
		return fault.Wrong.Errorf("cycle %d: %s is given as %s, and the model has %s; leave the cell empty to take the model's", t.cycle, c.name, shown.Hex(typed, 0), shown.Hex(modelled, 0))
	})
	if t.cycle++; err != nil {
		return err
	}
	return t.writer.Write(t.in, t.out)
}

// each visits the values that a row gives for inputs, or for outputs.
func (t *test) each(cells []string, outputs bool, visit func(column, pins.Frame) error) error {
	for i, cell := range cells {
		if c := t.columns[i]; cell != "" && c.output == outputs {
			value, err := literal.Parse(cell, c.bits)
			if err != nil {
				return fault.BadInput.Errorf("%s: %w", c.name, err)
			} else if err := visit(c, literal.Words(value, c.bits/64+2)); err != nil {
				return err
			}
		}
	}
	return nil
}
