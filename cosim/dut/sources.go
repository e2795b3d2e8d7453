package dut

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hwsim/cosim/ghdl"
	"hwsim/cosim/verilator"
	"hwsim/internal/fusesoc"
	"hwsim/internal/textfile"
)

// sourceList holds what the design file and its file lists name, by absolute paths.
type sourceList struct {
	files   []string
	vhdl    []ghdl.File
	waivers []string          // Verilator's .vlt files
	folders []string          // with includes, and modules in files of their own names
	defines []string          // NAME or NAME=VALUE
	reader  *verilator.Reader // the tool that builds the design, unless that is Verilator

	lists map[string]bool                      // the file lists and cores that were opened, and whether each has ended
	cores map[string]map[fusesoc.Name][]string // by the folders that were searched for them
}

// maxPaths bounds the files, folders and file lists of a design.
const maxPaths = 10_000

// addPath adds one that a list lacks.
func (l *sourceList) addPath(list *[]string, path string) error {
	if slices.Contains(*list, path) {
		return nil
	}
	*list = append(*list, path)
	return l.checkSize()
}

func (l *sourceList) checkSize() error {
	if len(l.files)+len(l.vhdl)+len(l.waivers)+len(l.folders)+len(l.lists) > maxPaths {
		return fmt.Errorf("the design is past the limit of %d files and folders", maxPaths)
	}
	return nil
}

// ForSynthesis has the design read as yosys reads it, and keeps gates out of its clock.
func (d *Design) ForSynthesis() {
	d.synthesized = true
	d.define("SYNTHESIS")
	d.sources.reader = &verilator.Reader{Defines: []string{"YOSYS=1"}}
}

// ForIcarus has the design read as Icarus Verilog reads it.
func (d *Design) ForIcarus() { d.sources.reader = &verilator.Reader{Defines: []string{"__ICARUS__=1"}} }

func (d *Design) define(macro string) { d.sources.defines = append(d.sources.defines, macro) }

func (d *Design) listSources() error {
	l := &d.sources
	l.lists, l.cores = map[string]bool{}, map[string]map[fusesoc.Name][]string{}
	for _, key := range []struct {
		name  string
		paths []string
		add   func(path string, from ...string) error
	}{{"includes", d.Includes, l.addFolder}, {"libraries", d.Libraries, l.addFolder}, {"files", d.Files, l.addFile}} {
		for _, path := range key.paths {
			if err := key.add(path, d.folder()); err != nil {
				return d.file.Blame(key.name, "%w", err)
			}
		}
	}
	if len(l.files)+len(l.vhdl) == 0 {
		return d.file.Blame("files", "want the design's Verilog or VHDL files, file lists or FuseSoC cores")
	}
	return d.listDefines()
}

func (d *Design) listDefines() error {
	macros, isList := d.Defines.([]any)
	if table, isTable := d.Defines.(map[string]any); isTable {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			switch value := table[name].(type) {
			case bool:
				if value {
					macros = append(macros, name+"=1")
				}
			case string, int64, float64:
				macros = append(macros, fmt.Sprint(name, "=", value))
			default:
				return d.file.Blame("defines."+name, "want a number, true, false or text")
			}
		}
	} else if !isList && d.Defines != nil {
		macros = []any{d.Defines}
	}
	for _, macro := range macros {
		d.define(strings.TrimSpace(fmt.Sprint(macro)))
	}
	for _, macro := range d.sources.defines {
		if name, _, _ := strings.Cut(macro, "="); !identifier.MatchString(name) || strings.ContainsAny(macro, "\r\n") {
			return d.file.Blame("defines", "want NAME or NAME=VALUE on one line, not %.80q", macro)
		}
	}
	return nil
}

var variable = regexp.MustCompile(`\$(?:\((\w+)\)|\{(\w+)\}|(\w+))`)

// literally keeps a folder's name from being taken for a pattern.
var literally = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

// find returns what a path names in the first of these folders that has it. The path
// may hold variables of the environment, and wildcards.
func find(path string, from []string) (found []string, err error) {
	path = variable.ReplaceAllStringFunc(path, func(use string) string {
		value, ok := os.LookupEnv(strings.Trim(use, "$(){}"))
		if !ok {
			err = fmt.Errorf("%s is not set in the environment", use)
		}
		return value
	})
	for i := 0; i < len(from) && err == nil; i++ {
		var folder string
		folder, err = filepath.Abs(from[i])
		if err != nil {
			break
		}
		whole := textfile.Resolve(folder, path)
		if _, missing := os.Stat(whole); missing == nil {
			return []string{whole}, nil
		}
		found, err = filepath.Glob(textfile.Resolve(literally.Replace(folder), path))
		if len(found) > 0 {
			return found, nil
		}
	}
	if err == nil {
		err = fmt.Errorf("%.1000s does not exist", textfile.Resolve(from[0], path))
	}
	return nil, err
}

func (l *sourceList) addFolder(path string, from ...string) error {
	found, err := find(path, from)
	for i := 0; i < len(found) && err == nil; i++ {
		err = l.addPath(&l.folders, found[i])
	}
	return err
}

func (l *sourceList) addFile(path string, from ...string) error {
	found, err := find(path, from)
	for i := 0; i < len(found) && err == nil; i++ {
		if info, _ := os.Stat(found[i]); info == nil || !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a file; a folder of modules goes under `libraries`", found[i])
		}
		err = l.addByKind(found[i], from)
	}
	return err
}

func (l *sourceList) addByKind(file string, from []string) error {
	if err := checkKind(file); err != nil {
		return err
	}
	switch extension := extensionOf(file); {
	case slices.Contains(listExtensions, extension):
		return l.addList(file, from)
	case extension == coreExtension:
		return l.addCore(file)
	case slices.Contains(vhdlExtensions, extension):
		return l.addVHDL(ghdl.File{Path: file})
	case extension == ".vlt":
		return l.addPath(&l.waivers, file)
	}
	return l.addPath(&l.files, file)
}
