package verilator

import (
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
	serveSource string
)

var verilatorFlags = []string{
	"--cc", "--prefix", "Vdesign", "--Mdir", "code", "-y", "rtl", "+libext+.sv+.v",
	"--assert", "--x-assign", "unique", "--x-initial", "unique", "--no-timing",
	"-Wno-fatal", "-Wno-lint", "-Wno-style",
}

var compilerFlags = []string{"-std=gnu++17", "-O1", "-w", "-pipe", "-pthread"}

// Build returns the path of a program that is made of a unit's Verilated code and
// a main, which may include "design.h".
//
// Programs are cached twice: by all of the RTL, so that a warm start runs no tool,
// and by the generated code, so that an edit recompiles only the units that it changes.
func (t *Target) Build(ctx context.Context, spec *pins.Spec, main string) (string, error) {
	if t.RTL.Files[spec.Unit+".sv"] == nil {
		return "", fault.Unchecked.Errorf("RTL folder %s has no %s.sv", t.RTL.Origin, spec.Unit)
	}
	arguments := slices.Concat(verilatorFlags, t.RTL.configuration(), []string{"--top-module", spec.Unit, "rtl/" + spec.Unit + ".sv"})
	for _, p := range spec.Params {
		if strings.Trim(p.Value, "0123456789") != "" {
			p.Value = `"` + p.Value + `"`
		}
		arguments = append(arguments, "-G"+p.Name+"="+p.Value)
	}
	harness := cache.Files{"design.h": designHeader, "pins.h": pinsHeader(spec), "main.cpp": []byte(main)}
	key := cache.Digest(t.toolchain(), t.RTL.Digest, harness.Digest(), fmt.Sprint(arguments, spec.Inputs, spec.Outputs))
	return t.cache.Get(ctx, spec.Unit+"-"+key, func(work, product string) error {
		if t.OnBuild != nil {
			t.OnBuild()
		}
		code, err := t.verilate(ctx, work, arguments)
		if err != nil {
			return err
		}
		if err := checkPorts(spec, code["Vdesign.h"]); err != nil {
			return fault.Unchecked.Errorf("%s.sv in %s: %w", spec.Unit, t.RTL.Origin, err)
		}
		maps.Copy(code, harness)
		program, err := t.compile(ctx, code)
		if err != nil {
			return err
		}
		return os.Symlink(filepath.Base(program), product)
	})
}

// toolchain tells one installation of the tools from another.
func (t *Target) toolchain() string { return fmt.Sprint(*t.Tools, compilerFlags) }

// verilate returns the C++ files that Verilator makes of the RTL.
func (t *Target) verilate(ctx context.Context, work string, arguments []string) (cache.Files, error) {
	if err := t.RTL.Files.Write(filepath.Join(work, "rtl")); err != nil {
		return nil, err
	}
	if _, err := t.Tools.Verilator.Run(ctx, work, arguments...); err != nil {
		return nil, fault.Unchecked.Errorf("the RTL in %s does not build: %w", t.RTL.Origin, err)
	}
	if err := checkInputs(work); err != nil {
		return nil, fault.Unchecked.Errorf("the RTL in %s: %w", t.RTL.Origin, err)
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

// compile builds the files as one translation unit, which saves reading
// Verilator's headers again for each.
func (t *Target) compile(ctx context.Context, code cache.Files) (string, error) {
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(code)) {
		if filepath.Ext(name) == ".cpp" {
			fmt.Fprintf(&all, "#include %q\n", name)
		}
	}
	code["all.cpp"] = []byte(all.String())
	return t.cache.Get(ctx, "program-"+cache.Digest(t.toolchain(), code.Digest()), func(work, product string) error {
		runtime, flags, err := t.runtime(ctx)
		if err != nil {
			return err
		}
		if err := code.Write(work); err != nil {
			return err
		}
		_, err = t.Tools.Compiler.Run(ctx, work, append(flags, "all.cpp", runtime, "-o", product)...)
		return err
	})
}

// runtime returns Verilator's own library, which all designs share, and the flags that go with it.
func (t *Target) runtime(ctx context.Context) (object string, flags []string, err error) {
	root, err := t.Tools.Verilator.Run(ctx, "", "--getenv", "VERILATOR_ROOT")
	if err != nil {
		return "", nil, err
	}
	include := filepath.Join(strings.TrimSpace(root), "include")
	flags = slices.Concat(compilerFlags, []string{"-I", include, "-I", filepath.Join(include, "vltstd"), "-DVL_TIME_CONTEXT"})
	object, err = t.cache.Get(ctx, "runtime-"+cache.Digest(t.toolchain())+".o", func(work, product string) error {
		source := []byte("#include \"verilated.cpp\"\n#include \"verilated_threads.cpp\"\n")
		if err := (cache.Files{"runtime.cpp": source}).Write(work); err != nil {
			return err
		}
		_, err := t.Tools.Compiler.Run(ctx, work, append(flags, "-c", "runtime.cpp", "-o", product)...)
		return err
	})
	return object, flags, err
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

var portDeclaration = regexp.MustCompile(`VL_(IN|OUT)(?:8|16|64|W)?\(&(\w+),(\d+),(\d+)`)

// checkPorts makes sure that no pin is missing or cut, and that no input floats.
func checkPorts(spec *pins.Spec, header []byte) error {
	type port struct {
		direction string
		bits      int
	}
	found := map[string]port{}
	for _, m := range portDeclaration.FindAllStringSubmatch(string(header), -1) {
		var high, low int
		if _, err := fmt.Sscan(m[3]+" "+m[4], &high, &low); err != nil {
			return err
		}
		found[m[2]] = port{strings.ToLower(m[1]) + "put", high - low + 1}
	}
	wanted := map[string]port{"clk_i": {"input", 1}}
	for _, p := range spec.Inputs {
		wanted[p.Name+"_i"] = port{"input", p.Width()}
	}
	for _, p := range spec.Outputs {
		wanted[p.Name+"_o"] = port{"output", p.Width()}
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if has, ok := found[name]; !ok {
			return fmt.Errorf("it has no port %s; its ports are %s", name, strings.Join(slices.Sorted(maps.Keys(found)), ", "))
		} else if want := wanted[name]; has != want {
			return fmt.Errorf("port %s is an %s of %d bits, want an %s of %d", name, has.direction, has.bits, want.direction, want.bits)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if _, ok := wanted[name]; !ok && found[name].direction == "input" {
			return fmt.Errorf("nothing drives its input %s", name)
		}
	}
	return nil
}
