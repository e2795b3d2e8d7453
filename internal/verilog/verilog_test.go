package verilog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"hwsim/internal/verilog"
)

const counter = `module top #(parameter int Bits = 4) (input logic clk_i, input logic up_i, output logic [Bits-1:0] n_o);
  localparam int Most = most_of(Bits);
  function automatic int most_of(input int bits);
    most_of = (1 << bits) - 1;
  endfunction
  always_ff @(posedge clk_i) if (up_i && // a comment; n_o <= 0;
    n_o[Bits-1:0] < Most) n_o <= n_o + 1'b1;
  part #(.Size(Bits + 1)) u_part (.clk_i(clk_i), .a_i(~up_i), .b_o(spare));
endmodule`

func read(t *testing.T, top string) *verilog.Design {
	d, err := verilog.Read(map[string][]byte{"top.sv": []byte(top), "part.sv": []byte("module part (input a_i, output b_o); endmodule"), "unused.sv": []byte("assign (")}, "top")
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestOnlyLogicIsMutated(t *testing.T) {
	var got []string
	for _, m := range read(t, counter).Mutants {
		got = append(got, fmt.Sprint(m.Line, " ", m.To))
	}
	want := []string{
		"6 !(up_i && n_o[Bits-1:0] < Most)", "6 up_i || (n_o[Bits-1:0] < Most)", "6 up_i && 1'b1", "6 1'b1 && (n_o[Bits-1:0] < Most)",
		"7 n_o[Bits-1:0] <= Most", "7 Most ^ 1'sb1", "7 ;", "7 (n_o + 1'b1) ^ 1'sb1", "7 n_o - 1'b1", "7 1'b1 ^ 1'sb1",
		"8 (~up_i) ^ 1'sb1", "8 up_i",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}

func TestLinesAndIDsLast(t *testing.T) {
	d, moved := read(t, counter), read(t, strings.ReplaceAll("// More.\n"+counter, "\n", "\r\n"))
	switches := map[*verilog.Mutant]string{}
	for i, m := range d.Mutants {
		if switches[m] = "on"; m.ID != moved.Mutants[i].ID {
			t.Errorf("%s has another id a line further down", m)
		}
	}
	if planted := string(d.WithMutants(switches)["top.sv"]); strings.Count(planted, "\n") != strings.Count(counter, "\n") {
		t.Errorf("lines have moved:\n%s", planted)
	}
	if plain := string(d.WithMutants(nil)["top.sv"]); plain != counter {
		t.Errorf("without mutants it reads:\n%s", plain)
	}
}

func TestHugeExpressionsAreRefused(t *testing.T) {
	for _, text := range []string{strings.Repeat("(", 20000), strings.Repeat("!", 20000), strings.Repeat("a + ", 5000) + "a;"} {
		if _, err := verilog.Read(map[string][]byte{"top.sv": []byte("assign b = " + text)}, "top"); err == nil || !strings.Contains(err.Error(), "at most") {
			t.Errorf("%.20s: %v", text, err)
		}
	}
}

func TestACutFileNeverHangsOrPanics(t *testing.T) {
	refused := 0
	for end := range len(counter) {
		if _, err := verilog.Read(map[string][]byte{"top.sv": []byte(counter[:end])}, "top"); err != nil {
			refused++
		}
	}
	if refused == 0 {
		t.Error("no cut is an error")
	}
}
