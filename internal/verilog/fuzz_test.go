package verilog_test

import (
	"os"
	"strings"
	"testing"

	"hwsim/internal/inputtest"
	"hwsim/internal/verilog"
)

func FuzzRead(f *testing.F) {
	f.Add(counter)
	f.Add(lanes)
	f.Add("`include \"top.sv\"\nfor (genvar i = 0; i < 2; i++) begin : g\n" +
		" assign a = {2{b[i+:1]}}, c = d ? 3'(e) : {f, \"g\"}; end\n" +
		"always_comb unique case (a) 1: x += $clog2(y); default: ; endcase")
	arbiter, _ := os.ReadFile("../../rtl/rr_arbiter.sv")
	f.Add(string(arbiter))
	f.Fuzz(func(t *testing.T, text string) {
		inputtest.Within(t, 256, func() {
			d, err := verilog.Read(map[string][]byte{"top.sv": []byte(text)}, "top")
			if err != nil {
				if !strings.Contains(err.Error(), "top.sv") {
					t.Fatalf("the error names no place: %v", err)
				}
				return
			}
			if plain := string(d.WithMutants(nil)["top.sv"]); plain != text {
				t.Fatalf("without mutants it reads %q", plain)
			}
			switches, ids := map[*verilog.Mutant]string{}, map[string]bool{}
			for _, m := range d.Mutants {
				switches[m], ids[m.ID] = "on", true
			}
			for _, m := range d.Structural {
				ids[m.ID] = true
			}
			if len(ids) != len(d.Mutants)+len(d.Structural) {
				t.Fatal("two mutants share an id")
			}
			for _, changed := range []map[string][]byte{d.WithMutants(switches), d.WithMarks("mark;")} {
				if strings.Count(string(changed["top.sv"]), "\n") != strings.Count(text, "\n") {
					t.Fatalf("lines have moved:\n%s", changed["top.sv"])
				}
			}
		})
	})
}
