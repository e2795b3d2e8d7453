package fusesoc

import (
	"fmt"
	"strings"
	"testing"

	"hwsim/internal/inputtest"
)

const sample = `CAPI=2:
name: acme:ip:turn:1.0
filesets:
  rtl: &rtl
    depend: [">=acme:ip:cells:2", "tool_vivado? (acme:ip:xilinx)", fifo-1.3]
    files:
      - inc/acme/a.svh: {is_include_file: true, include_path: inc}
      - "!tool_verilator ? (slow.v)"
      - tool_verilator? (fast.v)
      - b.vhd: {file_type: vhdlSource-2008, logical_name: lib}
    file_type: verilogSource
  bench: {files: [bench.v], file_type: verilogSource}
targets:
  default:
    filesets: [rtl, "target_sim? (bench)"]
    parameters: [FAST=true, SLOW, DEPTH, WIDE]
    toplevel: turn
parameters:
  FAST: {paramtype: vlogdefine}
  SLOW: {paramtype: vlogdefine, default: false}
  DEPTH: {paramtype: vlogdefine, default: 8}
  WIDE: {paramtype: vlogparam, default: 1}
`

func TestDefaultTarget(t *testing.T) {
	const want = "{acme:ip:turn turn " +
		"[{inc/acme/a.svh verilogSource  inc 7} {fast.v verilogSource   9} {b.vhd vhdlSource-2008 lib  10}] " +
		"[acme:ip:cells ::fifo] [FAST=1 DEPTH=8]}"
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		core, err := Parse("a.core", strings.ReplaceAll(sample, "\n", lineEnd))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(*core); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for change, want := range map[[2]string]string{
		{"CAPI=2:", "CAPI=1"}:                   "a.core:1: want CAPI=2",
		{"[rtl, ", "[rlt, "}:                    `a.core:15: there is no fileset "rlt"`,
		{"toplevel: turn", "generate: [regs]"}:  "a.core:17: generators are not run",
		{"- tool_verilator? (fast.v)", "- [a]"}: "a.core:9: want a file's name",
		{"    files:\n", "\tfiles:\n"}:          "a.core: line 6",
	} {
		_, err := Parse("a.core", strings.Replace(sample, change[0], change[1], 1))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with %q: %v", change[1], err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("CAPI=2:\na: &a [x, x]\nb: &b [*a, *a]\nfilesets: {f: {files: *b}}")
	f.Fuzz(func(t *testing.T, text string) {
		inputtest.Within(t, 128, func() {
			if _, err := Parse("a.core", text); err != nil && !strings.HasPrefix(err.Error(), "a.core:") {
				t.Errorf("got %v", err)
			}
		})
	})
}
