package verilog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"hwsim/internal/verilog"
)

const counter = `module top #(parameter int Bits = 4) ` +
	`(input logic clk_i, input logic up_i, output logic [Bits-1:0] n_o);
  localparam int Most = most_of(Bits);
  function automatic int most_of(input int bits);
    most_of = (1 << bits) - 1;
  endfunction
  always_ff @(posedge clk_i) if (up_i && // a comment; n_o <= 0;
    n_o[Bits-1:0] < Most) n_o <= n_o + 1'b1;
  part #(.Size(Bits + 1)) u_part (.clk_i(clk_i), .a_i(~up_i), .b_o(spare));
endmodule`

func read(t *testing.T, top string) *verilog.Design {
	files := map[string][]byte{
		"top.sv":    []byte(top),
		"part.sv":   []byte("module part (input a_i, output b_o); endmodule"),
		"unused.sv": []byte("assign ("),
	}
	d, err := verilog.Read(files, "top")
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
		"6 !(up_i && n_o[Bits-1:0] < Most)", "6 up_i || (n_o[Bits-1:0] < Most)",
		"6 up_i && 1'b1", "6 1'b1 && (n_o[Bits-1:0] < Most)",
		"7 n_o[Bits-1:0] <= Most", "7 Most ^ 1'sb1", "7 ;", "7 (n_o + 1'b1) ^ 1'sb1", "7 n_o - 1'b1", "7 1'b1 ^ 1'sb1",
		"8 (~up_i) ^ 1'sb1", "8 up_i",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}

const lanes = `module top #(parameter int Lanes = 2) (input logic [7:0] a_i, output logic [7:0] b_o, c_o);
  localparam int Last = Lanes - 1, LaneBits = $clog2(Lanes) + 1;
  localparam int Unread[2] = '{0, 1};
  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    if (l < Last) begin : g_low
      assign b_o[l+1] = l >= Last ? g_lane[l+1].x : a_i[Last:l];
    end
  end
  always @* for (int i = Last; i >= 0; i--) c_o[i*2+:Lanes+1]++;
endmodule`

func faults(mutants []*verilog.Mutant) (all []string) {
	for _, m := range mutants {
		all = append(all, fmt.Sprint(m.Line, " ", m.From, " -> ", m.To))
	}
	return all
}

func TestParametersAndLoopVariablesAreMutated(t *testing.T) {
	const whole = "l >= Last ? g_lane[l+1].x : a_i[Last:l]"
	want := []string{
		"6 " + whole + " -> (" + whole + ") ^ 1'sb1",
		"6 l >= Last -> !(l >= Last)", "6 l >= Last -> l > Last", "6 l -> l ^ 2'sd1", "6 Last -> Last ^ 2'sd1",
		"9 for (int i = Last; i >= 0; i--) -> for (int i = Last - 1; i >= 0; i--)",
		"9 for (int i = Last; i >= 0; i--) -> for (int i = Last; i >= 0 + 1; i--)",
		"9 i*2 -> i + 2", "9 i -> i ^ 2'sd1", "9 2 -> 2 ^ 2'sd1",
	}
	if got := faults(read(t, lanes).Mutants); !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}

func TestStructureIsMutatedButForWidths(t *testing.T) {
	const loop = "for (genvar l = 0; l < Lanes; l++)"
	want := []string{
		"2 Lanes - 1 -> (Lanes - 1) ^ 2'sd1", "2 Lanes - 1 -> Lanes + 1", "2 Lanes -> Lanes ^ 2'sd1", "2 1 -> 1 ^ 2'sd1",
		"4 " + loop + " -> for (genvar l = 0 + 1; l < Lanes; l++)",
		"4 " + loop + " -> for (genvar l = 0; l < Lanes - 1; l++)",
		"5 l < Last -> !(l < Last)", "5 l < Last -> l <= Last", "5 l -> l ^ 2'sd1", "5 Last -> Last ^ 2'sd1",
	}
	d := read(t, lanes)
	if got := faults(d.Structural); !slices.Equal(got, want) {
		t.Fatalf("got:\n%s", strings.Join(got, "\n"))
	}
	planted := string(d.WithMutant(d.Structural[7])["top.sv"])
	if planted != strings.Replace(lanes, "if (l < Last)", "if ((l <= Last))", 1) {
		t.Errorf("it is planted as:\n%s", planted)
	}
}

func TestLinesAndIDsLast(t *testing.T) {
	d, moved := read(t, counter), read(t, strings.ReplaceAll("// More.\n"+counter, "\n", "\r\n"))
	switches := map[*verilog.Mutant]string{}
	for i, m := range d.Mutants {
		switches[m] = "on"
		if m.ID != moved.Mutants[i].ID {
			t.Errorf("%s has another id a line further down", m)
		}
	}
	planted := string(d.WithMutants(switches)["top.sv"])
	if strings.Count(planted, "\n") != strings.Count(counter, "\n") {
		t.Errorf("lines have moved:\n%s", planted)
	}
	if plain := string(d.WithMutants(nil)["top.sv"]); plain != counter {
		t.Errorf("without mutants it reads:\n%s", plain)
	}
}

func TestHugeExpressionsAreRefused(t *testing.T) {
	huge := []string{strings.Repeat("(", 20000), strings.Repeat("!", 20000), strings.Repeat("a + ", 5000) + "a;"}
	for _, text := range huge {
		_, err := verilog.Read(map[string][]byte{"top.sv": []byte("assign b = " + text)}, "top")
		if err == nil || !strings.Contains(err.Error(), "at most") {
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
