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
	"hwsim/fault"
	"hwsim/internal/cache"
	"hwsim/internal/tool"
)

var (
	//go:embed harness/design.h
	designHeader []byte
	//go:embed harness/serve.cpp
	serveSource []byte
)

var verilatorFlags = []string{
	"--prefix", "Vdesign", "--Mdir", "code", "-y", "rtl", "+libext+.sv+.v",
	"--assert", "--x-assign", "unique", "--x-initial", "unique", "--no-timing",
	"-Wno-fatal", "-Wno-lint", "-Wno-style", "-Werror-USERERROR", "-Werror-USERFATAL",
}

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
		const text = "the RTL in %s has no %s.sv; name the folder that has it with --rtl"
		return "", fault.Unchecked.Errorf(text, p.RTL.Origin, p.Top)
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
	top := []string{"--top-module", p.Top, "rtl/" + p.Top + ".sv"}
	arguments := slices.Concat(verilatorFlags, p.RTL.configuration(), p.Flags, top)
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
	settings := fmt.Sprintf("%q %v", p.arguments(), p.Ports)
	return cache.Digest(t.toolchain(), p.RTL.Files.Digest(), p.Harness.Digest(), settings)
}

// run has Verilator read a program in a folder, and returns its messages. The mode says what it is to write.
func (t *Target) run(ctx context.Context, work string, p *Program, mode ...string) (string, error) {
	if err := p.RTL.Files.Write(filepath.Join(work, "rtl")); err != nil {
		return "", err
	}
	var messages strings.Builder
	job := tool.Job{Arguments: slices.Concat(mode, p.arguments()), Folder: work, Messages: &messages}
	if _, err := t.Tools.Verilator.Do(ctx, job); err != nil {
		return "", t.explainBuild(p, err, messages.String())
	}
	return messages.String(), nil
}

// verilate returns the C++ files that Verilator makes of the RTL, and its list of them.
func (t *Target) verilate(ctx context.Context, work string, p *Program) (cache.Files, error) {
	messages, err := t.run(ctx, work, p, "--cc")
	if err != nil {
		return nil, err
	}
	if err := checkInputs(work); err != nil && !p.RTL.Preprocessed {
		return nil, fault.Unchecked.Errorf("the RTL in %s: %w", p.RTL.Origin, err)
	}
	code, err := cache.ReadFiles(os.DirFS(filepath.Join(work, "code")), func(name string) bool {
		return filepath.Ext(name) == ".cpp" || filepath.Ext(name) == ".h" || name == classList
	})
	if err != nil {
		return nil, err
	}
	if p.RTL.Preprocessed {
		dropDeadCounters(code)
	}
	watchInitialBlocks(code)
	repeatWarnings(code, messages)
	return code, nil
}

var (
	sourceRead    = regexp.MustCompile(`(?m)^S .*"(.*)"$`)
	verilatorsOwn = regexp.MustCompile(`/(verilator_bin[^/]*|include/verilated\w*\.\w+)$`)
)

// checkInputs refuses a build that read a file which the cache's digest does not
// cover, since a change to that file would go unnoticed.
func checkInputs(work string) error {
	list, err := os.ReadFile(filepath.Join(work, "code", "Vdesign__verFiles.dat"))
	for _, m := range sourceRead.FindAllStringSubmatch(string(list), -1) {
		if !verilatorsOwn.MatchString(m[1]) && !filepath.IsLocal(m[1]) {
			return fmt.Errorf("it includes %s, which lies outside the folder; copy or link that file into it", m[1])
		}
	}
	return err
}

// pinsHeader tells design.h where each port sits in a frame.
func pinsHeader(spec *pins.Spec) []byte {
	list := func(bus pins.Bus, suffix string) (text string) {
		for _, p := range bus {
			text += fmt.Sprintf(" X(%s%s, %d)", p.Name, suffix, p.Word)
		}
		return text
	}
	const text = "constexpr int kInputWords = %d, kOutputWords = %d;\n#define INPUTS(X)%s\n#define OUTPUTS(X)%s\n"
	inputs, outputs := spec.Inputs, spec.Outputs
	return fmt.Appendf(nil, text, inputs.Words(), outputs.Words(), list(inputs, "_i"), list(outputs, "_o"))
}
