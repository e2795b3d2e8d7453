package verilator

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"hwsim/internal/cache"
	"hwsim/internal/parallel"
)

var compilerFlags = []string{"-std=gnu++17", "-O1", "-w", "-pipe", "-pthread"}

// toolchain tells one installation of the tools from another.
func (t *Target) toolchain() string { return fmt.Sprint(*t.Tools, compilerFlags) }

// link returns the program that the C++ files make, with the parts of Verilator's library that they need.
func (t *Target) link(ctx context.Context, code cache.Files) (string, error) {
	return t.cache.Get(ctx, "program-"+cache.Digest(t.toolchain(), code.Digest()), func(work, product string) error {
		library := libraryOf(code)
		design := func(ctx context.Context) (string, error) {
			if slices.Contains(library, "verilated_cov") {
				return t.compile(ctx, work, code, "-DHWSIM_COVERAGE")
			}
			return t.compile(ctx, work, code)
		}
		parts := []func(context.Context) (string, error){design}
		for _, name := range library {
			parts = append(parts, func(ctx context.Context) (string, error) { return t.libraryObject(ctx, name) })
		}
		objects, err := t.compileParts(ctx, parts)
		if err == nil {
			_, err = t.Tools.Compiler.Run(ctx, work, slices.Concat(compilerFlags, objects, []string{"-o", product})...)
		}
		return err
	})
}

// compileParts returns each part's object. The first build sees to the library, on other cores if
// there are any. Later ones do their design, and then stand aside until the library is there.
func (t *Target) compileParts(ctx context.Context, parts []func(context.Context) (string, error)) (objects []string, err error) {
	if t.begun.CompareAndSwap(false, true) {
		return parallel.Map(ctx, runtime.GOMAXPROCS(0), parts, func(ctx context.Context, part func(context.Context) (string, error)) (string, error) {
			return part(ctx)
		})
	}
	objects = make([]string, len(parts))
	for i := 0; i < len(parts) && err == nil; i++ {
		objects[i], err = parts[i](ctx)
	}
	return objects, err
}

// compile returns the object of some files. They make one translation unit, which saves reading Verilator's headers again for each.
func (t *Target) compile(ctx context.Context, work string, code cache.Files, flags ...string) (string, error) {
	root, err := t.cache.Read(ctx, "root-"+cache.Digest(t.toolchain()), func(string) ([]byte, error) {
		root, err := t.Tools.Verilator.Run(ctx, "", "--getenv", "VERILATOR_ROOT")
		return []byte(strings.TrimSpace(root)), err
	})
	if err != nil {
		return "", err
	}
	var all []byte
	for _, name := range slices.Sorted(maps.Keys(code)) {
		if filepath.Ext(name) == ".cpp" {
			all = fmt.Appendf(all, "#include %q\n", name)
		}
	}
	files := cache.Files{"all.cpp": all}
	maps.Copy(files, code)
	if err := files.Write(work); err != nil {
		return "", err
	}
	include := filepath.Join(string(root), "include")
	flags = append(flags, "-I", include, "-I", filepath.Join(include, "vltstd"), "-DVL_TIME_CONTEXT", "-c", "all.cpp", "-o", "all.o")
	_, err = t.Tools.Compiler.Run(ctx, work, slices.Concat(compilerFlags, flags)...)
	return filepath.Join(work, "all.o"), err
}

// classList is the file in which Verilator lists what a design needs of its library.
const classList = "Vdesign_classes.mk"

var libraryName = regexp.MustCompile(`(?m)^\s+(verilated\w*) \\$`)

// libraryOf reads that list. Every design needs the threads, so they are compiled with the core.
func libraryOf(code cache.Files) (names []string) {
	for _, m := range libraryName.FindAllStringSubmatch(string(code[classList]), -1) {
		if m[1] != "verilated_threads" {
			names = append(names, m[1])
		}
	}
	return names
}

// libraryObject returns a part of Verilator's library, which all designs share.
func (t *Target) libraryObject(ctx context.Context, name string) (string, error) {
	source := fmt.Appendf(nil, "#include <%s.cpp>\n", name)
	if name == "verilated" {
		source = append(source, "#include <verilated_threads.cpp>\n"...)
	}
	return t.cache.Get(ctx, "runtime-"+cache.Digest(t.toolchain(), name)+".o", func(work, product string) error {
		object, err := t.compile(ctx, work, cache.Files{"library.cpp": source})
		if err != nil {
			return err
		}
		return os.Rename(object, product)
	})
}
