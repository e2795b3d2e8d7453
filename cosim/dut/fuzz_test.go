package dut

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hwsim/cosim/unit"
	"hwsim/cosim/verilator"
	"hwsim/internal/inputtest"
	"hwsim/internal/tomlfile"
	"hwsim/scenario"
)

// project makes a folder with a few sources.
func project(f *testing.F) string {
	folder := f.TempDir()
	for _, name := range []string{"a.v", "b c.sv", "w.vlt", "sub/d.v"} {
		inputtest.Write(f, filepath.Join(folder, name), "")
	}
	inputtest.Write(f, filepath.Join(folder, "sub/inner.f"), "d.v +define+INNER")
	f.Setenv("RTL", filepath.Join(folder, "sub"))
	return folder
}

// leaves tells whether some paths might lead out of the project.
func leaves(paths string) bool {
	paths = strings.NewReplacer("sub/", "x", "$RTL/", "x", "\n// ", "\n", " /* so */ ", " ").Replace(paths)
	return strings.ContainsAny(paths, "/\\$\x00") || strings.Contains(strings.ReplaceAll(paths, `"`, ""), "..")
}

func checkSources(t *testing.T, l *sourceList) {
	for i, file := range l.files {
		info, err := os.Stat(file)
		if err != nil || !info.Mode().IsRegular() || !filepath.IsAbs(file) || slices.Index(l.files, file) != i {
			t.Fatalf("want distinct files by their whole paths, not %q", l.files)
		}
	}
	for _, macro := range l.defines {
		if name, _, _ := strings.Cut(macro, "="); !identifier.MatchString(name) {
			t.Fatalf("it defines %q", macro)
		}
	}
}

func FuzzFileList(f *testing.F) {
	f.Add("a.v \"b c.sv\" w.vlt\r\n// so\n" +
		"+incdir+sub+. +define+A+B=1 -DC -Isub -y sub -sv /* so */ -f sub/inner.f # so\n$RTL/*.v -v a.v")
	f.Add("-F list.f")
	folder := project(f)
	inputtest.Write(f, filepath.Join(folder, "d.toml"), "top = 'a'\nfiles = 'list.f'")
	f.Fuzz(func(t *testing.T, text string) {
		if leaves(text) {
			return
		}
		inputtest.Write(t, filepath.Join(folder, "list.f"), text)
		inputtest.Within(t, 128, func() {
			if d, err := Load(filepath.Join(folder, "d.toml")); !inputtest.Refused(t, err) {
				checkSources(t, &d.sources)
			}
		})
	})
}

// statement matches a line of a wrapper's body. Outside its strings, no line may hold a second statement,
// a comment, a directive or a system task.
var (
	statement = regexp.MustCompile("^(?:  (?:wire|reg|assign|always|hwsim_axis_\\w+|\\\\\\w+) [^;`$/\"]*;)$")
	quoted    = regexp.MustCompile(`"[^"\\]*"`)
)

func FuzzDesign(f *testing.F) {
	const start = "top = 'a'\nfiles = ['a.v', 'sub/inner.f']\n"
	f.Add(start + `reset = '!rst_n'
latency = 1
parameters = {N = '$Ports', S = 'a;b', X = "8'hff", R = 0.5}
pins = {request = 'req', grant = 'gnt'}
hold = {advance = 1}
tie = {mode = -1, s_tvalid = 0, s_tdata = 0, s_tdest = 0}
reverse = 'request'`)
	f.Add(start + `includes = 'sub'
defines = {A = 1, B = true}
glue = {req = 'request & {5{advance}}', grant = 'gnt << 1'}
tie = {mode = 0, s_tvalid = 0, s_tdata = 0, s_tdest = 0}`)
	f.Add(start + `defines = ['A=1']
tie = {mode = 0, req = 0}
ignore = 'tuser'
[axis]
inputs = 's_'
routes = [1, 0]
shift = 1`)
	f.Add(start + `tie = {'req[4]' = 1, mode = 0}
[stream]
inputs = {count = 2, valid = 's_tvalid', data = 's_tdata[7:0]', user = '!s_tdest', credit = 'gnt[1:0]'}
outputs = {valid = 'm_*valid', data = ['m_tdata']}
credits = [2, 3]
route = 'data[1:0]'
length = 'data[4:2]'
routes = [[0, 2], 1]
reach = [[0], [0, 1]]`)
	f.Add(start + `tie = {req = 0}
[axis]
output_clock = 'mode'
multicast = true
closed = [1]
drop = {longer_than = 4, marked = '!tuser'}
writes = [[0, 1]]`)
	path := filepath.Join(project(f), "d.toml")
	s, _ := scenario.Parse("s.toml", "unit = 'rr_arbiter'\nswitch.ports = 5")
	arbiter, _ := unit.For(s)
	var ports []verilator.Port
	for direction, widths := range map[string]map[string]int{
		"input":  {"clk": 1, "rst_n": 1, "req": 5, "mode": 2, "s_tvalid": 2, "s_tdata": 16, "s_tdest": 4},
		"output": {"gnt": 5, "m_tvalid": 2, "m_tdata": 16},
	} {
		for name, bits := range widths {
			ports = append(ports, verilator.Port{Name: name, Direction: direction, Bits: bits})
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		var named Design
		if file, err := tomlfile.Parse(path, text); err == nil {
			_ = file.Decode(&named) // Load reports what is wrong with it
		}
		if slices.ContainsFunc(slices.Concat(named.Files, named.Includes, named.Libraries), leaves) {
			return
		}
		inputtest.Write(t, path, text)
		inputtest.Within(t, 128, func() {
			module, err := wrap(t, path, arbiter, ports)
			if inputtest.Refused(t, err) {
				return
			}
			_, body, _ := strings.Cut(strings.TrimSuffix(module, "\nendmodule\n"), "\n);\n")
			for line := range strings.SplitSeq(body, "\n") {
				if !statement.MatchString(quoted.ReplaceAllString(line, "text")) {
					t.Fatalf("the wrapper has the line %q", line)
				}
			}
		})
	})
}

// wrap returns the module around a design that has these ports.
func wrap(t *testing.T, path string, instance *unit.Instance, ports []verilator.Port) (string, error) {
	d, err := Load(path)
	if err != nil {
		return "", err
	}
	checkSources(t, &d.sources)
	w := &wrapper{Design: d, ports: ports, driven: map[string]string{}}
	w.params, err = d.settings("parameters", d.Parameters, instance.Params, new(header).spell)
	if err == nil && d.IsStream() {
		_, err = w.inBench()
	} else if err == nil {
		_, err = w.standIn(&instance.Spec)
	}
	if err != nil {
		return "", err
	}
	return w.module(&instance.Spec)
}
