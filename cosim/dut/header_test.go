package dut

import (
	"fmt"
	"slices"
	"testing"
)

const sampleHeader = `
interface link; endinterface
module other; parameter Elsewhere = 1; endmodule
module top import p::*; #(
  N = 4, M,  // parameter Remark = 1,
  parameter type a_t = logic [N-1:0], b_t = struct packed { logic x, y; },
  parameter logic [N == 1 ? 0 : 1 : 0] Table [2] = '{0, 1}, Text = "a, b)",
  localparam type c_t = a_t, d_t = a_t
) ((* keep *) link.sink in [N], spare, input link_t flat, interface any);
  parameter Late = 2, Later = 3;
  initial $display("parameter Said = 1;");
endmodule`

func TestHeader(t *testing.T) {
	c := &code{text: sampleHeader}
	h := c.header("top")
	got := fmt.Sprintln(h.names, h.types, h.defaults["a_t"])
	for _, b := range c.findBundles(h) {
		got += fmt.Sprintln(b.name, b.kind, b.modport, b.declared)
	}
	const want = "[N M a_t b_t Table Text Late Later] [a_t b_t] logic [N-1:0]\n" +
		"in link sink [N]\nspare link sink \nany interface  \n"
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func FuzzHeader(f *testing.F) {
	f.Add(sampleHeader)
	f.Fuzz(func(t *testing.T, text string) {
		c := &code{text: text}
		h := c.header("top")
		c.findBundles(h)
		if slices.ContainsFunc(h.types, func(name string) bool { return !slices.Contains(h.names, name) }) {
			t.Errorf("got %+v", h)
		}
	})
}

func TestTypesAreNothingElse(t *testing.T) {
	for text, want := range map[string]bool{
		"logic [7:0]": true, "p::flit_t": true, "struct packed { logic a, b; struct packed { bit c; } d; }": true,
		"logic); initial $finish; //": false, "logic; wire x": false, "`T": false, "a /* b": false, "struct {": false,
	} {
		if isType(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
