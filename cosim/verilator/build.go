package verilator

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/internal/cache"
	"hwsim/internal/fault"
)

var (
	//go:embed harness/design.h
	designHeader []byte
	//go:embed harness/serve.cpp
	serveSource []byte
)

var verilatorFlags = []string{
	"--cc", "--prefix", "Vdesign", "--Mdir", "code", "-y", "rtl", "+libext+.sv+.v",
	"--assert", "--x-assign", "unique", "--x-initial", "unique", "--no-timing",
	"-Wno-fatal", "-Wno-lint", "-Wno-style",
}

var compilerFlags = []string{"-std=gnu++17", "-O1", "-w", "-pipe", "-pthread"}

// Program says what to build. Its C++ knows the top module as the class Vdesign.
type Program struct {
	RTL     *Sources // a module is looked for in the file of its name, at the top of this folder
	Top     string
	Params  []pins.Param
	Flags   []string    // more arguments for Verilator, which sees the folder as rtl/
	Harness cache.Files // C++ sources and headers, with a main
	Ports   *pins.Spec  // if not nil, the pins that the top module must have
}

// Unit returns the program that Start runs: a unit's RTL, served through shared memory.
func (t *Target) Unit(spec *pins.Spec) *Program {
	return &Program{
		RTL: t.RTL, Top: spec.Unit, Params: spec.Params, Ports: spec,
		Harness: cache.Files{"design.h": designHeader, "pins.h": pinsHeader(spec), "main.cpp": serveSource},
	}
}

// Build compiles a unit with another main, which may include "design.h".
func (t *Target) Build(ctx context.Context, spec *pins.Spec, main string) (string, error) {
	p := t.Unit(spec)
	p.Harness["main.cpp"] = []byte(main)
	return t.Compile(ctx, p)
}

// Compile returns the path of a program in the cache.
//
// Programs are cached twice: by all of the RTL, so that a warm start runs no tool,
// and by the generated code, so that an edit recompiles only the units that it changes.
func (t *Target) Compile(ctx context.Context, p *Program) (string, error) {
	if p.RTL.Files[p.Top+".sv"] == nil {
		return "", fault.Unchecked.Errorf("RTL folder %s has no %s.sv", p.RTL.Origin, p.Top)
	}
	return t.cache.Get(ctx, p.Top+"-"+t.key(p), func(work, product string) error {
		if t.OnBuild != nil {
			t.OnBuild()
		}
		code, err := t.verilate(ctx, work, p)
		if err != nil {
			return err
		}
		if p.Ports != nil {
			if err := CheckPorts(p.Ports, parsePorts(code["Vdesign.h"])); err != nil {
				return fault.Unchecked.Errorf("%s.sv in %s: %w", p.Top, p.RTL.Origin, err)
			}
		}
		maps.Copy(code, p.Harness)
		program, err := t.link(ctx, code)
		if err != nil {
			return err
		}
		return os.Symlink(filepath.Base(program), product)
	})
}

func (p *Program) arguments() []string {
	arguments := slices.Concat(verilatorFlags, p.RTL.configuration(), p.Flags, []string{"--top-module", p.Top, "rtl/" + p.Top + ".sv"})
	if p.RTL.Preprocessed {
		// In 5.006 this pass miscompiles a vector whose bits feed each other, as in a tree of arbiters.
		arguments = append(arguments, "-fno-dfg")
	}
	for _, param := range p.Params {
		arguments = append(arguments, "-G"+param.Name+"="+param.Literal())
	}
	return arguments
}

// key sums up all that goes into a program.
func (t *Target) key(p *Program) string {
	return cache.Digest(t.toolchain(), p.RTL.Files.Digest(), p.Harness.Digest(), fmt.Sprintf("%q %v", p.arguments(), p.Ports))
}

// toolchain tells one installation of the tools from another.
func (t *Target) toolchain() string { return fmt.Sprint(*t.Tools, compilerFlags) }

// verilate returns the C++ files that Verilator makes of the RTL.
func (t *Target) verilate(ctx context.Context, work string, p *Program) (cache.Files, error) {
	if err := p.RTL.Files.Write(filepath.Join(work, "rtl")); err != nil {
		return nil, err
	}
	if _, err := t.Tools.Verilator.Run(ctx, work, p.arguments()...); err != nil {
		return nil, fault.Unchecked.Errorf("the RTL in %s does not build: %w", p.RTL.Origin, err)
	}
	if err := checkInputs(work); err != nil && !p.RTL.Preprocessed {
		return nil, fault.Unchecked.Errorf("the RTL in %s: %w", p.RTL.Origin, err)
	}
	entries, err := os.ReadDir(filepath.Join(work, "code"))
	code := cache.Files{}
	for _, entry := range entries {
		if name := entry.Name(); err == nil && (filepath.Ext(name) == ".cpp" || filepath.Ext(name) == ".h") {
			code[name], err = os.ReadFile(filepath.Join(work, "code", name))
		}
	}
	return code, err
}

var sourceRead = regexp.MustCompile(`(?m)^S .*"(.*)"$`)

// checkInputs refuses a build that read a file which the cache's digest does not
// cover, since a change to that file would go unnoticed.
func checkInputs(work string) error {
	list, err := os.ReadFile(filepath.Join(work, "code", "Vdesign__verFiles.dat"))
	for _, m := range sourceRead.FindAllStringSubmatch(string(list), -1) {
		if own := strings.HasPrefix(filepath.Base(m[1]), "verilat"); !own && !filepath.IsLocal(m[1]) {
			return fmt.Errorf("it includes %s, which lies outside the folder; copy or link that file into it", m[1])
		}
	}
	return err
}

// link builds the files as one translation unit, which saves reading
// Verilator's headers again for each.
func (t *Target) link(ctx context.Context, code cache.Files) (string, error) {
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(code)) {
		if filepath.Ext(name) == ".cpp" {
			fmt.Fprintf(&all, "#include %q\n", name)
		}
	}
	code["all.cpp"] = []byte(all.String())
	return t.cache.Get(ctx, "program-"+cache.Digest(t.toolchain(), code.Digest()), func(work, product string) error {
		coverage := bytes.Contains(code["Vdesign.h"], []byte("verilated_cov.h"))
		flags, err := t.flags(ctx, coverage)
		if err != nil {
			return err
		}
		// The first build sees to the runtime, and the others compile meanwhile.
		if t.begun.CompareAndSwap(false, true) {
			if _, err := t.runtime(ctx, flags, coverage); err != nil {
				return err
			}
		}
		if err := code.Write(work); err != nil {
			return err
		} else if _, err := t.Tools.Compiler.Run(ctx, work, append(flags, "-c", "all.cpp", "-o", "all.o")...); err != nil {
			return err
		}
		runtime, err := t.runtime(ctx, flags, coverage)
		if err == nil {
			_, err = t.Tools.Compiler.Run(ctx, work, slices.Concat(compilerFlags, []string{"all.o", "-o", product}, runtime)...)
		}
		return err
	})
}

// flags returns the compiler's.
func (t *Target) flags(ctx context.Context, coverage bool) ([]string, error) {
	root, err := t.Tools.Verilator.Run(ctx, "", "--getenv", "VERILATOR_ROOT")
	include := filepath.Join(strings.TrimSpace(root), "include")
	flags := slices.Concat(compilerFlags, []string{"-I", include, "-I", filepath.Join(include, "vltstd"), "-DVL_TIME_CONTEXT"})
	if coverage {
		flags = append(flags, "-DHWSIM_COVERAGE")
	}
	return flags, err
}

// runtime returns the objects of Verilator's own library, which all designs share.
func (t *Target) runtime(ctx context.Context, flags []string, coverage bool) (objects []string, err error) {
	sources := []string{"#include \"verilated.cpp\"\n#include \"verilated_threads.cpp\"\n"}
	if coverage {
		sources = append(sources, "#include \"verilated_cov.cpp\"\n")
	}
	for _, source := range sources {
		object, err := t.cache.Get(ctx, "runtime-"+cache.Digest(t.toolchain(), source)+".o", func(work, product string) error {
			if err := (cache.Files{"runtime.cpp": []byte(source)}).Write(work); err != nil {
				return err
			}
			_, err := t.Tools.Compiler.Run(ctx, work, append(flags, "-c", "runtime.cpp", "-o", product)...)
			return err
		})
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}

// pinsHeader tells design.h where each port sits in a frame.
func pinsHeader(spec *pins.Spec) []byte {
	list := func(bus pins.Bus, suffix string) (text string) {
		for _, p := range bus {
			text += fmt.Sprintf(" X(%s%s, %d)", p.Name, suffix, p.Word)
		}
		return text
	}
	return fmt.Appendf(nil, "constexpr int kInputWords = %d, kOutputWords = %d;\n#define INPUTS(X)%s\n#define OUTPUTS(X)%s\n",
		spec.Inputs.Words(), spec.Outputs.Words(), list(spec.Inputs, "_i"), list(spec.Outputs, "_o"))
}
