package dut

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"hwsim/cosim/ghdl"
	"hwsim/cosim/pins"
	"hwsim/fault"
	"hwsim/internal/literal"
)

var vhdlExtensions = []string{".vhd", ".vhdl"}

func (l *sourceList) addVHDL(file ghdl.File) error {
	if !slices.ContainsFunc(l.vhdl, func(other ghdl.File) bool { return other.Path == file.Path }) {
		l.vhdl = append(l.vhdl, file)
	}
	return l.checkSize()
}

// readVHDL reads the VHDL files, and those in the folders, since no name of a file tells what it holds.
func (l sourceList) readVHDL() (*ghdl.Design, error) {
	l.vhdl = slices.Clone(l.vhdl)
	for i := 0; i < len(l.folders) && len(l.vhdl) > 0; i++ {
		paths, _ := find("*", l.folders[i:i+1]) // a folder may be empty
		for _, path := range paths {
			if !slices.Contains(vhdlExtensions, extensionOf(path)) {
				continue
			}
			if err := l.addVHDL(ghdl.File{Path: path}); err != nil {
				return nil, err
			}
		}
	}
	return ghdl.Read(l.vhdl)
}

// checkUnmixed refuses Verilog that has an instance of a VHDL entity.
func (d *Design) checkUnmixed(c *code, vhdl *ghdl.Design) error {
	if len(vhdl.Entities) == 0 {
		return nil
	}
	entities := undefined(uncommented(c.text), moduleUse, func(name string) bool { return vhdl.Entity(name) != nil })
	if entities != nil {
		return d.file.Blame("files", "the Verilog has an instance of the VHDL entity %s, and %s", entities[0], noMixing)
	}
	return nil
}

const noMixing = "designs that mix the two languages are not supported"

// translate returns the Verilog of a VHDL design, at the size that a unit's parameters give it.
func (t *Target) translate(ctx context.Context, of []pins.Param) (*code, error) {
	d := t.design
	generics, err := d.settings("parameters", d.Parameters, of, spellGeneric)
	if err != nil {
		return nil, err
	}
	if err := d.checkGenerics(t.vhdl.Entity(d.Top), generics); err != nil {
		return nil, err
	}
	text, err := t.vhdl.Verilog(ctx, d.Top, generics)
	switch {
	case fault.KindOf(err) == fault.BadInput:
		return nil, d.file.Blame("parameters", "%w", err)
	case err != nil && len(d.sources.files) > 0 && strings.Contains(err.Error(), "is not bound"):
		return nil, d.file.Blame("files", "%s: %w", noMixing, err)
	case err != nil:
		return nil, err
	}
	text = fmt.Sprintf("`line 1 %q 0\n%s", filepath.Join("ghdl", d.Top+".sv"), text)
	return &code{text: text, built: text, waivers: t.code.Load().waivers}, nil
}

// checkGenerics makes sure that those which are given exist, and that the others have defaults.
func (d *Design) checkGenerics(entity *ghdl.Entity, given settings) error {
	var known []string
	for _, generic := range entity.Generics {
		known = append(known, generic.Name)
	}
	for _, p := range given {
		if !slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, p.Name) }) {
			return d.file.Blame("parameters", "entity %s has no generic %s; it has %s", d.Top, p.Name, listOrNone(known))
		}
	}
	for _, generic := range entity.Generics {
		isGiven := slices.ContainsFunc(given, func(p pins.Param) bool { return strings.EqualFold(p.Name, generic.Name) })
		if generic.Default == "" && !isGiven {
			return d.file.Blame("parameters", "the generic %s has no default; give it a value", generic.Name)
		}
	}
	return nil
}

// spellGeneric writes a TOML value as GHDL takes it. A number such as 8'hff becomes a vector of that many bits.
func spellGeneric(_ string, value any) (string, error) {
	switch v := value.(type) {
	case bool, int64:
		return fmt.Sprint(v), nil
	case string:
		size, _, _ := strings.Cut(v, "'")
		if bits, err := strconv.ParseUint(size, 10, 16); err == nil && literal.IsVerilog(v) {
			number, err := literal.Parse(v, int(bits))
			return fmt.Sprintf("%0*b", int(bits), number), err
		} else if v != "" && !strings.ContainsFunc(v, unicode.IsControl) {
			return v, nil
		}
	}
	return "", fmt.Errorf("want a whole number, true, false or text, not %.80q", fmt.Sprint(value))
}
