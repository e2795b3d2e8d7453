package dut

import (
	"path/filepath"
	"strings"
	"testing"

	"hwsim/internal/inputtest"
)

func TestFileListsAsSimulatorsTakeThem(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"check/d.toml": "top = 'a'\nfiles = 'list.f'", "check/a.v": "", "check/b.v": "", "check/rtl/c.v": "",
		"a.v": "", "ip/ip.f": "ip/d.v", "ip/d.v": "",
	} {
		inputtest.Write(t, name, text)
	}
	for list, want := range map[string]string{
		"/*----\n b.v\n----*/ a.v":                               "check/a.v",
		"/** b.v **/\n/**/a.v /*b.v*/":                           "check/a.v",
		"a.v/* first */b.v/*\nrtl/c.v */":                        "check/a.v check/b.v",
		"rtl/*.v /* a.v */ // /*\nb.v":                           "check/rtl/c.v check/b.v",
		"+v2k -timescale=1ns/1ps -timescale 1ns/100ps a.v":       "check/a.v",
		"--top-module bench -Wall -full64 +lint=all --trace a.v": "check/a.v",
		"--x-assign unique +systemverilogext+.sv -l run.log a.v": "check/a.v",
		"-f ip/ip.f":                 "ip/d.v",
		"a.v\n\n/* b.v":              "list.f:3: a comment begins with /* and has no end",
		"a.v -GWidth=8":              "move it to `parameters` in the design file",
		"a.v --top-module":           "ends before the value of its last --top-module",
		"/* one\ntwo */ a.v\n-UFAST": "list.f:3: hwsim does not know the option -UFAST, which may change the design",
	} {
		inputtest.Write(t, "check/list.f", list)
		d, err := Load("check/d.toml")
		if err != nil {
			if !inputtest.Refused(t, err) || !strings.HasSuffix(err.Error(), want) {
				t.Errorf("%q: %v", list, err)
			}
			continue
		}
		here, _ := filepath.Abs(".")
		got := strings.ReplaceAll(strings.Join(d.sources.files, " "), here+"/", "")
		if got != want {
			t.Errorf("%q gives %s, want %s", list, got, want)
		}
	}
}
