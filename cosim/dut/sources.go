package dut

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hwsim/internal/textfile"
)

// sourceList holds what the design file and its file lists name, by absolute paths.
type sourceList struct {
	files   []string
	waivers []string // Verilator's .vlt files
	folders []string // with includes, and modules in files of their own names
	defines []string // NAME or NAME=VALUE
}

// ForSynthesis defines the macro SYNTHESIS, and keeps gates out of the design's clock.
func (d *Design) ForSynthesis() {
	d.synthesized = true
	d.define("SYNTHESIS")
}

func (d *Design) define(macro string) { d.sources.defines = append(d.sources.defines, macro) }

func (d *Design) listSources() error {
	l := &d.sources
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
	if len(l.files) == 0 {
		return d.file.Blame("files", "want the design's Verilog files or file lists")
	}
	switch defines := d.Defines.(type) {
	case nil:
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(defines)) {
			if value, isFlag := defines[name].(bool); !isFlag {
				d.define(fmt.Sprint(name, "=", defines[name]))
			} else if value {
				d.define(name + "=1")
			}
		}
	case []any:
		for _, macro := range defines {
			d.define(fmt.Sprint(macro))
		}
	default:
		d.define(fmt.Sprint(defines))
	}
	for _, macro := range l.defines {
		if name, _, _ := strings.Cut(macro, "="); !identifier.MatchString(name) {
			return d.file.Blame("defines", "want NAME or NAME=VALUE, not %q", macro)
		}
	}
	return nil
}

var variable = regexp.MustCompile(`\$(?:\((\w+)\)|\{(\w+)\}|(\w+))`)

// find returns what a path names in the first of these folders that has it. The path
// may hold variables of the environment, and wildcards.
func find(path string, from []string) (found []string, err error) {
	path = variable.ReplaceAllStringFunc(strings.ReplaceAll(path, `\`, "/"), func(use string) string {
		value, ok := os.LookupEnv(strings.Trim(use, "$(){}"))
		if !ok {
			err = fmt.Errorf("%s is not set in the environment", use)
		}
		return value
	})
	if filepath.IsAbs(path) {
		from = []string{""}
	}
	for i := 0; i < len(from) && err == nil; i++ {
		var whole string
		if whole, err = filepath.Abs(filepath.Join(from[i], path)); err != nil {
			break
		} else if _, missing := os.Stat(whole); missing == nil {
			return []string{whole}, nil
		} else if found, err = filepath.Glob(whole); len(found) > 0 {
			return found, nil
		}
	}
	if err == nil {
		err = fmt.Errorf("%s does not exist", filepath.Join(from[0], path))
	}
	return nil, err
}

func (l *sourceList) addFolder(path string, from ...string) error {
	found, err := find(path, from)
	l.folders = append(l.folders, found...)
	return err
}

func (l *sourceList) addFile(path string, from ...string) error {
	found, err := find(path, from)
	for i := 0; i < len(found) && err == nil; i++ {
		switch file := found[i]; strings.ToLower(filepath.Ext(file)) {
		case ".f", ".flist", ".lst", ".vc":
			err = l.addList(file, from)
		case ".vlt":
			l.waivers = append(l.waivers, file)
		default:
			if info, _ := os.Stat(file); info == nil || !info.Mode().IsRegular() {
				return fmt.Errorf("%s is not a file; a folder of modules goes under `libraries`", file)
			} else if !slices.Contains(l.files, file) {
				l.files = append(l.files, file)
			}
		}
	}
	return err
}

// maxListDepth bounds the file lists within each other.
const maxListDepth = 16

var listToken = regexp.MustCompile(`(?s:/\*\s.*?\*/)|(?://|#)[^\r\n]*|(?:"[^"\r\n]*"|\S)+`)

// addList reads a file list as simulators take it. Its paths may be relative to
// itself, or to whatever led to it.
func (l *sourceList) addList(path string, from []string) error {
	text, err := textfile.Read(path)
	if err != nil {
		return err
	} else if from = append([]string{filepath.Dir(path)}, from...); len(from) > maxListDepth {
		return fmt.Errorf("file lists include each other")
	}
	var option string // that awaits its path
	for _, at := range listToken.FindAllStringIndex(text, -1) {
		word := text[at[0]:at[1]]
		if strings.HasPrefix(word, "//") || strings.HasPrefix(word, "/*") || word[0] == '#' {
			continue
		}
		if option, err = l.addWord(option, word, from); err != nil {
			return fmt.Errorf("%s:%d: %w", path, 1+strings.Count(text[:at[0]], "\n"), err)
		}
	}
	return nil
}

// addWord takes the next word of a file list, and returns it if it is an option that awaits a path.
func (l *sourceList) addWord(option, word string, from []string) (awaiting string, err error) {
	path, parts := strings.ReplaceAll(word, `"`, ""), strings.Split(strings.TrimRight(word, "+")+"+", "+")
	switch {
	case option == "-y" || option == "-I" || option == "-incdir":
		err = l.addFolder(path, from...)
	case option == "-f" || option == "-F":
		var found []string
		if found, err = find(path, from); err == nil {
			err = l.addList(found[0], from)
		}
	case slices.Contains([]string{"-y", "-I", "-incdir", "-f", "-F"}, word):
		return word, nil
	case strings.HasPrefix(word, "+incdir+"):
		for i := 2; i < len(parts)-1 && err == nil; i++ {
			err = l.addFolder(strings.Trim(parts[i], `"`), from...)
		}
	case strings.HasPrefix(word, "+define+"):
		l.defines = append(l.defines, parts[2:len(parts)-1]...)
	case strings.HasPrefix(word, "-I"):
		err = l.addFolder(path[2:], from...)
	case strings.HasPrefix(word, "-D"):
		l.defines = append(l.defines, word[2:])
	case word == "-v" || word == "-sv" || word == "-sverilog" || strings.HasPrefix(word, "+libext+") || strings.HasPrefix(word, "-W"):
	case word[0] == '-' || word[0] == '+':
		err = fmt.Errorf("hwsim does not know the option %s", word)
	default:
		err = l.addFile(path, from...)
	}
	return "", err
}
