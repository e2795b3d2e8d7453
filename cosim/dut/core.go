package dut

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"hwsim/cosim/ghdl"
	"hwsim/internal/fusesoc"
	"hwsim/internal/textfile"
)

const coreExtension = ".core"

func readCore(path string) (*fusesoc.Core, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return fusesoc.Parse(path, text)
}

// addCore adds the sources of a FuseSoC core, after those of the cores that it depends on.
func (l *sourceList) addCore(path string) error {
	if _, opened := l.lists[path]; opened {
		return nil
	}
	l.lists[path] = true
	core, err := readCore(path)
	if err != nil {
		return err
	}
	for _, dependency := range core.Depends {
		found, err := l.findCore(dependency.Name, filepath.Dir(path))
		if err == nil {
			err = l.addCore(found)
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, dependency.Line, err)
		}
	}
	for _, file := range core.Files {
		if err := l.addOfCore(file, filepath.Dir(path)); err != nil {
			return fmt.Errorf("%s:%d: %w", path, file.Line, err)
		}
	}
	l.defines = append(l.defines, core.Defines...)
	return l.checkSize()
}

// addOfCore passes over files that hold no logic, such as constraints and a bench's C++.
func (l *sourceList) addOfCore(file fusesoc.File, folder string) error {
	isVHDL := strings.HasPrefix(file.Type, "vhdlSource")
	isVerilog := strings.Contains(strings.ToLower(file.Type), "verilogsource") || file.Type == "vlt"
	switch {
	case file.Type == "":
		return fmt.Errorf("%.80s has no file_type", file.Path)
	case !isVHDL && !isVerilog:
		return nil
	case file.Include != "":
		return l.addFolder(file.Include, folder)
	}
	found, err := find(file.Path, []string{folder})
	switch {
	case err != nil:
		return err
	case isVHDL:
		return l.addVHDL(ghdl.File{Path: found[0], Library: file.Library})
	}
	return l.addFile(found[0], folder)
}

// findCore looks in and below the design's folders, and then in and below that of the core that asks.
func (l *sourceList) findCore(name fusesoc.Name, beside string) (string, error) {
	for _, folder := range append(slices.Clone(l.folders), beside) {
		cores, err := l.coresBelow(folder)
		if err != nil {
			return "", err
		}
		switch found := cores[name]; {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			const text = "%s and %s are both the core %s; put the folder of the right one first under `libraries`"
			return "", fmt.Errorf(text, found[0], found[1], name)
		}
	}
	return "", fmt.Errorf("it depends on the core %.200s, which was not found; put its folder under `libraries`", name)
}

// coresBelow returns their paths by their names. It passes over any that it cannot read, as FuseSoC does.
func (l *sourceList) coresBelow(folder string) (map[fusesoc.Name][]string, error) {
	const maxEntries = 200_000
	if cores, known := l.cores[folder]; known {
		return cores, nil
	}
	cores, entries := map[fusesoc.Name][]string{}, 0
	l.cores[folder] = cores
	return cores, filepath.WalkDir(folder+"/", func(path string, entry fs.DirEntry, unread error) error {
		entries++
		switch {
		case entries > maxEntries:
			return fmt.Errorf("%s has over %d files to search for cores; name a folder within it", folder, maxEntries)
		case unread != nil || entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case extensionOf(path) == coreExtension:
			if core, err := readCore(path); err == nil {
				cores[core.Name] = append(cores[core.Name], path)
			}
		}
		return nil
	})
}
