package verilator

import (
	"cmp"
	"context"
	"fmt"
	"maps"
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
		parts := []part{func(ctx context.Context) (string, error) {
			return t.designObject(ctx, work, code, slices.Contains(library, "verilated_cov"))
		}}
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

// part compiles one piece of a program, and returns the path of its object.
type part = func(context.Context) (string, error)

// compileParts returns each part's object. The first build sees to the library, on other cores if
// there are any. Later ones do their design, and then stand aside until the library is there.
func (t *Target) compileParts(ctx context.Context, parts []part) (objects []string, err error) {
	if t.begun.CompareAndSwap(false, true) {
		return parallel.Map(ctx, runtime.GOMAXPROCS(0), parts, func(ctx context.Context, compile part) (string, error) {
			return compile(ctx)
		})
	}
	objects = make([]string, len(parts))
	for i := 0; i < len(parts) && err == nil; i++ {
		objects[i], err = parts[i](ctx)
	}
	return objects, err
}

// compile writes the files, and has the compiler make output of the one that is named last in the arguments.
func (t *Target) compile(
	ctx context.Context, folder string, files cache.Files, output string, arguments ...string,
) error {
	root, err := t.cache.Read(ctx, "root-"+cache.Digest(t.toolchain()), func(string) ([]byte, error) {
		root, err := t.Tools.Verilator.Run(ctx, "", "--getenv", "VERILATOR_ROOT")
		return []byte(strings.TrimSpace(root)), err
	})
	if err = cmp.Or(err, files.Write(folder)); err != nil {
		return err
	}
	include := filepath.Join(string(root), "include")
	flags := []string{"-I", include, "-I", filepath.Join(include, "vltstd"), "-DVL_TIME_CONTEXT", "-c", "-o", output}
	_, err = t.Tools.Compiler.Run(ctx, folder, slices.Concat(compilerFlags, flags, arguments)...)
	return err
}

// designObject compiles the files as one translation unit. It begins with Verilator's headers,
// which take g++ several times as long as a small design does unless they are precompiled.
func (t *Target) designObject(ctx context.Context, work string, code cache.Files, coverage bool) (string, error) {
	headers, err := t.cache.Get(ctx, "headers-"+cache.Digest(t.toolchain()), func(_, product string) error {
		prelude := cache.Files{"prelude.h": []byte("#include <verilated.h>\n")}
		return t.compile(ctx, product, prelude, "prelude.h.gch", "-x", "c++-header", "prelude.h")
	})
	if err != nil {
		return "", err
	}
	all := []byte("#include <prelude.h>\n")
	if coverage {
		all = append(all, "#define HWSIM_COVERAGE\n"...)
	}
	for _, name := range slices.Sorted(maps.Keys(code)) {
		if filepath.Ext(name) == ".cpp" {
			all = fmt.Appendf(all, "#include %q\n", name)
		}
	}
	files, object := cache.Files{"all.cpp": all}, filepath.Join(work, "all.o")
	maps.Copy(files, code)
	return object, t.compile(ctx, work, files, object, "-I", headers, "all.cpp")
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
		return t.compile(ctx, work, cache.Files{"library.cpp": source}, product, "library.cpp")
	})
}
