package verilog

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const foreignText = "assign bench = a && b;\n`line 10 \"/src/top.sv\" 0\n" + `module top #(parameter On = 0) ();
  wire [3:0] sum = a + pkg::Step, other;
  assign s = '{x: 1};
  always_comb begin : named
    word_t local_word;
    if (On && go) y = 1;
    if (bad) $error("a \
      b");
    unique case (k) inside [0:1]: y = x inside {1, 2}; default y = z; endcase
  end
endmodule
` + "`line 1 \"hwsim\" 0\nassign bench = a || b;\n"

func TestForeignCodeGetsMutantsInItsOwnPlaces(t *testing.T) {
	design := ReadFlat(foreignText)
	var found []string
	for _, m := range design.Mutants {
		found = append(found, m.String())
	}
	for _, want := range []string{
		"top.sv:11: a + pkg::Step  ->  a - pkg::Step",
		"top.sv:15: go  ->  !go",
		"top.sv:18: z  ->  z ^ 1'sb1",
	} {
		if !slices.Contains(found, want) {
			t.Errorf("no mutant %s among\n%s", want, strings.Join(found, "\n"))
		}
	}
	for _, spared := range []string{"On", "bad", "a && b", "a || b"} {
		if strings.Contains(strings.Join(found, "\n"), spared) {
			t.Errorf("%s has a mutant", spared)
		}
	}
	if unread := fmt.Sprint(design.Unread); unread != "[top.sv:12]" {
		t.Errorf("unread: %s", unread)
	}
}

func FuzzReadFlat(f *testing.F) {
	f.Add(foreignText)
	f.Fuzz(func(t *testing.T, text string) {
		design := ReadFlat(text)
		switches := map[*Mutant]string{}
		for _, m := range design.Mutants {
			switches[m] = "on"
			design.Touches(m, m.Place)
			design.Elaborates(m.Place)
		}
		if strings.Count(string(design.WithMutants(switches)), "\n") != strings.Count(text, "\n") {
			t.Error("the lines have moved")
		}
	})
}
