package dut

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hwsim/cosim/ghdl"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/suggest"
)

var sourceExtensions = append([]string{".sv", ".v"}, vhdlExtensions...)

// findSources settles the files, the folders with what those lack, and the top.
func (d *drafter) findSources(ctx context.Context, sources []string) (*Target, error) {
	for _, source := range sources {
		if err := d.addSource(source); err != nil {
			return nil, fault.BadInput.Errorf("%w", err)
		}
	}
	wanted, nearby := d.Top, filesAround(d.files)
	d.Top = "unknown"
	text, vhdl, err := d.readSources(ctx, nearby)
	if err != nil {
		return nil, err
	}
	d.Top, err = d.chooseTop(wanted, text, vhdl)
	if err != nil {
		return nil, err
	}
	for d.addLibrary(text, vhdl, nearby) {
		text, _, err = d.readSources(ctx, nearby) // what a library of VHDL lacks, the top may not need
		if err != nil {
			return nil, err
		}
	}
	return d.open(ctx)
}

// addSource adds a file, or those of a folder. Packages go first, as Verilator needs.
func (d *drafter) addSource(source string) error {
	path, err := filepath.Abs(source)
	if err != nil {
		return err
	}
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	paths := []string{path}
	if info.IsDir() {
		paths, _ = find("*", paths) // it may be empty
		paths = slices.DeleteFunc(paths, func(path string) bool {
			return !slices.Contains(sourceExtensions, extensionOf(path))
		})
	}
	if len(paths) == 0 {
		return fmt.Errorf("%s holds no files that end in %s", source, strings.Join(sourceExtensions, ", "))
	}
	for _, path := range paths {
		if err := checkKind(path); err != nil {
			return err
		}
		at := len(d.files)
		if holdsPackage(path) {
			at = slices.IndexFunc(append(d.files, ""), func(other string) bool { return !holdsPackage(other) })
		}
		d.files = slices.Insert(d.files, at, path)
	}
	return nil
}

func holdsPackage(path string) bool {
	if extensionOf(path) != ".sv" {
		return false
	}
	text, _ := os.ReadFile(path) // the design file will report it
	return defined(uncommented(string(text)), "package") != nil
}

// filesAround lists those of the project that some files belong to, the nearest to the first of them first.
func filesAround(files []string) (nearby []string) {
	const maxEntries = 100_000
	var roots []string
	for _, file := range files {
		roots = append(roots, projectRoot(filepath.Dir(file)))
	}
	for _, root := range slices.Compact(slices.Sorted(slices.Values(roots))) {
		// What cannot be listed offers nothing.
		_ = filepath.WalkDir(root+"/", func(path string, entry fs.DirEntry, unread error) error {
			switch {
			case len(nearby) > maxEntries:
				return fs.SkipAll
			case unread != nil || entry.IsDir() && entry.Name()[0] == '.':
				return fs.SkipDir
			}
			nearby = append(nearby, path)
			return nil
		})
	}
	distances := map[string]int{}
	for _, path := range nearby {
		way, _ := filepath.Rel(filepath.Dir(files[0]), path) // both are whole paths
		distances[path] = strings.Count(way, string(filepath.Separator))
	}
	slices.SortStableFunc(nearby, func(a, b string) int { return distances[a] - distances[b] })
	return nearby
}

// projectRoot returns the checkout that a folder is in; failing that, the folder, or the one above if it is like rtl/.
func projectRoot(folder string) string {
	for above := folder; above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Stat(filepath.Join(above, ".git")); err == nil {
			return above
		}
	}
	if slices.Contains(strings.Fields("rtl src hdl verilog vhdl sv source sources"), filepath.Base(folder)) {
		return filepath.Dir(folder)
	}
	return folder
}

var missingInclude = regexp.MustCompile(`Cannot find include file: '?([^\s']+)`)

// readSources returns the Verilog without its comments, and the VHDL. It adds the folders of missing includes.
func (d *drafter) readSources(ctx context.Context, nearby []string) (string, *ghdl.Design, error) {
	design, err := d.load()
	if err != nil {
		return "", nil, err
	}
	vhdl, err := design.sources.readVHDL()
	if err != nil {
		return "", nil, fault.BadInput.Errorf("%w", err)
	}
	tools, err := verilator.New(ctx, nil)
	if err != nil {
		return "", nil, err
	}
	text, err := design.preprocess(ctx, tools, nil)
	if m := missingInclude.FindStringSubmatch(fmt.Sprint(err)); m != nil {
		for _, path := range nearby {
			folder, fits := strings.CutSuffix(path, string(filepath.Separator)+m[1])
			if fits && !slices.Contains(d.includes, folder) {
				d.includes = append(d.includes, folder)
				return d.readSources(ctx, nearby)
			}
		}
	}
	return uncommented(text), vhdl, err
}

// addLibrary adds the folder of a file that is named after something which the sources lack. It tells if there was one.
func (d *drafter) addLibrary(text string, vhdl *ghdl.Design, nearby []string) bool {
	extensions := sourceExtensions[:2]
	if vhdl.Entity(d.Top) != nil {
		extensions = vhdlExtensions
	}
	folders := map[string]string{}
	for _, path := range slices.Backward(nearby) {
		if slices.Contains(extensions, extensionOf(path)) {
			folders[baseName(path)] = filepath.Dir(path)
		}
	}
	offered := func(name string) bool { return folders[name] != "" && !slices.Contains(d.libraries, folders[name]) }
	lacking := slices.Concat(undefined(text, packageUse, offered), undefined(text, moduleUse, offered))
	lacking = append(lacking, slices.DeleteFunc(vhdl.Lacks(), func(name string) bool { return !offered(name) })...)
	if len(lacking) == 0 {
		return false
	}
	folder := folders[lacking[0]]
	d.libraries = append(d.libraries, folder)
	d.includes = slices.DeleteFunc(d.includes, func(other string) bool { return other == folder })
	return true
}

func baseName(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// withPorts returns the bodies of the modules that have ports. The others are benches.
func withPorts(modules []definition) map[string]string {
	bodies := map[string]string{}
	for _, module := range modules {
		text, _, _ := strings.Cut(module.text, "endmodule")
		if h := parseHeader(text); strings.Join(h.ports, "") != "" {
			bodies[module.name] = h.body
		}
	}
	return bodies
}

// chooseTop returns the wanted one; or the only one that has ports and that nothing instantiates;
// or the one that a lone file or core names.
func (d *drafter) chooseTop(wanted, text string, vhdl *ghdl.Design) (string, error) {
	all, bodies := defined(text, "module"), withPorts(definitions(text, "module"))
	inside := strings.Join(slices.Collect(maps.Values(bodies)), ";")
	instantiated := used(inside, moduleUse, func(name string) bool { return slices.Contains(all, name) })
	roots := slices.DeleteFunc(slices.Collect(maps.Keys(bodies)), func(name string) bool {
		return slices.Contains(instantiated, name)
	})
	for _, entity := range vhdl.Entities {
		all = append(all, entity.Name)
		if entity.HasPorts && !vhdl.Instantiates(entity.Name) {
			roots = append(roots, entity.Name)
		}
	}
	named := baseName(d.files[0])
	if core, err := readCore(d.files[0]); err == nil {
		named = core.Top
	}
	switch {
	case len(all) == 0:
		return "", fault.BadInput.Errorf("the files hold no module or entity; want %s", readKinds)
	case wanted != "":
		top, err := suggest.Find("module", wanted, all)
		if err != nil {
			return "", fault.BadInput.Errorf("--top: %w", err)
		}
		return top, nil
	case len(roots) == 1:
		return roots[0], nil
	case len(d.files) == 1 && slices.Contains(all, named):
		return named, nil
	case len(roots) == 0:
		roots = all
	}
	return "", fault.BadInput.Errorf("any of these may be the top, so name it with --top: %.1000s", listOrNone(roots))
}
