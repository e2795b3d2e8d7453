// Package ghdl turns a VHDL design into Verilog, by GHDL's synthesis.
package ghdl

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/fault"
	"hwsim/internal/cache"
	"hwsim/internal/tool"
)

// File is a source, by its whole path.
type File struct {
	Path    string
	Library string // "" for the one that the sources name, or else for work
}

// Design is some files, in any order.
type Design struct {
	Text     string // of all of them
	Entities []Entity

	files []File
	code  string // the text without its comments
}

var comment = regexp.MustCompile(`--.*|(?s:/\*.*?\*/)`)

// Read reads the files. It needs no tool.
func Read(files []File) (*Design, error) {
	d := &Design{files: files}
	for _, file := range files {
		text, err := os.ReadFile(file.Path)
		if err != nil {
			return nil, err
		}
		d.Text += string(text) + "\n"
	}
	d.code = comment.ReplaceAllString(d.Text, " ")
	d.Entities = findEntities(d.code)
	return d, nil
}

// Verilog returns an entity as a module of the same name. The generics' values are as GHDL's option -g takes them.
func (d *Design) Verilog(ctx context.Context, entity string, generics []pins.Param) (string, error) {
	ghdl, err := tool.FindVersion(ctx, "ghdl", "ghdl", "--version")
	if err != nil {
		return "", err
	}
	folder, err := cache.Open("ghdl")
	if err != nil {
		return "", err
	}
	arguments := d.arguments(entity, generics)
	text, err := folder.Read(ctx, cache.Digest(ghdl.Identity, d.Text, fmt.Sprintf("%q", arguments)),
		func(work string) ([]byte, error) { return synthesize(ctx, ghdl, work, arguments) })
	if err != nil {
		return "", err
	}
	verilog, vhdl, _ := strings.Cut(string(text), separator)
	return mend(verilog, vhdl, ghdl.Short())
}

func (d *Design) arguments(entity string, generics []pins.Param) []string {
	// A component that no entity fills would become an empty module.
	arguments := []string{"-frelaxed", "-fsynopsys", "--no-formal", "-Werror=binding", "-Wno-pragma", "-Wno-hide"}
	for _, generic := range generics {
		arguments = append(arguments, "-g"+generic.Name+"="+generic.Value)
	}
	// GHDL looks for the entity in the library that is named last.
	files, usual := slices.Clone(d.files), d.library()
	for i := range files {
		if files[i].Library == "" {
			files[i].Library = usual
		}
	}
	home := usual
	for _, file := range files {
		arguments = append(arguments, "--work="+file.Library, file.Path)
		if declares(file, entity) {
			home = file.Library
		}
	}
	return append(arguments, "--work="+home, "-e", entity)
}

func declares(file File, entity string) bool {
	alone, err := Read([]File{file})
	return err == nil && alone.Entity(entity) != nil
}

var libraryClause = regexp.MustCompile(`(?i)\blibrary\s+([\w\s,]+);`)

// library returns that of files which name none: the first that the sources use and that nothing else provides.
func (d *Design) library() string {
	provided := []string{"ieee", "std", "work"}
	for _, file := range d.files {
		provided = append(provided, strings.ToLower(file.Library))
	}
	for _, m := range libraryClause.FindAllStringSubmatch(d.code, -1) {
		for _, name := range word.FindAllString(strings.ToLower(m[1]), -1) {
			if !slices.Contains(provided, name) {
				return name
			}
		}
	}
	return "work"
}

// separator stands between the two forms of a netlist.
const separator = "\x00"

var refusal = regexp.MustCompile(`(?m)^.*(assertion (error|failure)|no generic|for generic|in override).*`)

// synthesize returns the netlist as Verilog, and as VHDL. It reads VHDL-2008, or failing that VHDL-93.
func synthesize(ctx context.Context, ghdl *tool.Tool, work string, arguments []string) ([]byte, error) {
	run := func(standard, language string) (string, error) {
		return ghdl.Run(ctx, work, append([]string{"--synth", "--std=" + standard, "--out=" + language}, arguments...)...)
	}
	standard := "08"
	verilog, err := run(standard, "verilog")
	if err != nil {
		if older, failure := run("93c", "verilog"); failure == nil {
			standard, verilog, err = "93c", older, nil
		}
	}
	if said := refusal.FindString(fmt.Sprint(err)); said != "" {
		return nil, fault.BadInput.Errorf("the design refuses its parameters: %s", strings.TrimSpace(said))
	} else if err != nil {
		return nil, fault.Unchecked.Errorf("%s cannot synthesize the design: %w", ghdl.Short(), err)
	}
	vhdl, err := run(standard, "vhdl")
	return []byte(verilog + separator + vhdl), err
}
