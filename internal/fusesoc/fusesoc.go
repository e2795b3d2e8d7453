// Package fusesoc reads FuseSoC's core files, in the format CAPI2.
package fusesoc

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Core is what a core's default target gives to a design that depends on it.
type Core struct {
	Name    Name
	Top     string // or ""
	Files   []File
	Depends []Dependency
	Defines []string // each NAME=VALUE
}

// File is one of a core's.
type File struct {
	Path    string // relative to the core
	Type    string // such as systemVerilogSource
	Library string // of VHDL
	Include string // if the file is to be included, the folder to search for it; else ""
	Line    int
}

// Dependency names another core.
type Dependency struct {
	Name
	Line int
}

// Name is that of a core, without its version.
type Name struct{ Vendor, Library, Name string }

func (n Name) String() string { return n.Vendor + ":" + n.Library + ":" + n.Name }

var oldVersion = regexp.MustCompile(`-(r?\d[\w.]*)$`)

// parseName reads one such as >=vendor:library:name:1.2, or name-1.2.
func parseName(text string) Name {
	parts := strings.Split(strings.TrimLeft(text, "<>=^~ "), ":")
	if len(parts) < 3 {
		return Name{Name: oldVersion.ReplaceAllString(parts[0], "")}
	}
	return Name{parts[0], parts[1], parts[2]}
}

type document struct {
	Name       string
	Filesets   map[string]fileset
	Targets    map[string]target
	Parameters map[string]struct {
		Paramtype string
		Default   any
	}
}

type attributes struct {
	Type        string `yaml:"file_type"`
	Library     string `yaml:"logical_name"`
	IsInclude   bool   `yaml:"is_include_file"`
	IncludePath string `yaml:"include_path"`
}

type fileset struct {
	attributes `yaml:",inline"`
	Files      []yaml.Node
	MoreFiles  []yaml.Node `yaml:"files_append"`
	Depend     []yaml.Node
	MoreDepend []yaml.Node `yaml:"depend_append"`
}

type target struct {
	Filesets     []yaml.Node
	MoreFilesets []yaml.Node `yaml:"filesets_append"`
	Parameters   []string
	Generate     []yaml.Node
	Toplevel     any
}

// Parse reads the text of a core. Its errors begin with the name of the file.
func Parse(file, text string) (*Core, error) {
	first, rest, _ := strings.Cut(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	if !strings.HasPrefix(strings.TrimSpace(first), "CAPI=2") {
		return nil, fmt.Errorf("%s:1: want CAPI=2: on the first line of a FuseSoC core", file)
	}
	var d document
	if err := yaml.Unmarshal([]byte("\n"+rest), &d); err != nil {
		return nil, fmt.Errorf("%s: %.500s", file, strings.TrimPrefix(err.Error(), "yaml: "))
	}
	core, err := d.core()
	if err != nil {
		return nil, fmt.Errorf("%s:%w", file, err)
	}
	return core, nil
}

// core returns an error that begins with a line's number.
func (d *document) core() (*Core, error) {
	core := &Core{Name: parseName(d.Name)}
	t, hasDefault := d.Targets["default"]
	if !hasDefault { // then it has all filesets
		for _, name := range slices.Sorted(maps.Keys(d.Filesets)) {
			t.Filesets = append(t.Filesets, yaml.Node{Value: name})
		}
	}
	for _, entry := range t.Generate {
		if entry.Kind != yaml.ScalarNode || chosen(entry.Value) != nil {
			return nil, fmt.Errorf("%d: generators are not run; run FuseSoC, and name the files that it makes", entry.Line)
		}
	}
	for _, entry := range slices.Concat(t.Filesets, t.MoreFilesets) {
		for _, name := range chosen(entry.Value) {
			set, exists := d.Filesets[name]
			if !exists {
				return nil, fmt.Errorf("%d: there is no fileset %.80q", entry.Line, name)
			}
			if slices.Concat(set.Files, set.MoreFiles, set.Depend, set.MoreDepend) == nil {
				return nil, fmt.Errorf("%d: the fileset %.80q has neither `files` nor `depend`", max(entry.Line, 1), name)
			}
			if err := core.add(set); err != nil {
				return nil, err
			}
		}
	}
	core.Top, _ = t.Toplevel.(string)
	core.Defines = d.defines(t.Parameters)
	return core, nil
}

func (c *Core) add(set fileset) error {
	for _, entry := range slices.Concat(set.Depend, set.MoreDepend) {
		for _, name := range chosen(entry.Value) {
			c.Depends = append(c.Depends, Dependency{parseName(name), entry.Line})
		}
	}
	for _, entry := range slices.Concat(set.Files, set.MoreFiles) {
		name, own := entry.Value, set.attributes
		if entry.Kind != yaml.ScalarNode {
			if entry.Kind != yaml.MappingNode || len(entry.Content) != 2 || entry.Content[1].Decode(&own) != nil {
				return fmt.Errorf("%d: want a file's name, or that with a table of its attributes", entry.Line)
			}
			name = entry.Content[0].Value
		}
		for _, path := range chosen(name) {
			file := File{Path: path, Type: own.Type, Library: own.Library, Line: entry.Line}
			if own.IsInclude {
				file.Include = cmp.Or(own.IncludePath, filepath.Dir(path))
			}
			c.Files = append(c.Files, file)
		}
	}
	return nil
}

// defines returns the macros among a target's parameters that have a value.
func (d *document) defines(entries []string) (macros []string) {
	for _, entry := range entries {
		for _, setting := range chosen(entry) {
			name, value, given := strings.Cut(setting, "=")
			parameter := d.Parameters[name]
			if !given && parameter.Default != nil {
				value = fmt.Sprint(parameter.Default)
			}
			if strings.EqualFold(value, "true") {
				value = "1"
			}
			if parameter.Paramtype == "vlogdefine" && value != "" && !strings.EqualFold(value, "false") {
				macros = append(macros, name+"="+value)
			}
		}
	}
	return macros
}

var conditional = regexp.MustCompile(`^(!?)\s*(\w+)\s*\?\s*\((.*)\)$`)

// flags are those that hold.
var flags = []string{"tool_verilator", "target_default"}

// chosen returns what an entry stands for: itself, or if it is like `flag? (a b)`, those words or none.
func chosen(entry string) []string {
	m := conditional.FindStringSubmatch(strings.TrimSpace(entry))
	switch {
	case m == nil:
		return []string{strings.TrimSpace(entry)}
	case slices.Contains(flags, m[2]) == (m[1] == "!"):
		return nil
	case strings.Contains(m[3], "?"):
		return chosen(m[3])
	}
	return strings.Fields(m[3])
}
