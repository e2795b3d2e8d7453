package ghdl

import (
	"path/filepath"
	"strings"
	"testing"

	"hwsim/cosim/pins"
	"hwsim/fault"
	"hwsim/internal/inputtest"
	"hwsim/internal/must"
	"hwsim/internal/tool"
)

// The Verilog must do what GHDL's simulator makes of the VHDL.
func TestVerilogDoesWhatTheVHDLDoes(t *testing.T) {
	work, data := t.TempDir(), must.Get(filepath.Abs("testdata"))
	run := func(name string, arguments ...string) string {
		return must.Get(must.Get(tool.Find(name, name)).Run(t.Context(), work, arguments...))
	}
	source := filepath.Join(data, "operators.vhd")
	generics := []pins.Param{{Name: "mask", Value: "00111100"}, {Name: "Inverts", Value: "true"}}
	verilog := must.Get(must.Get(Read([]File{{Path: source}})).Verilog(t.Context(), "operators", generics))
	inputtest.Write(t, filepath.Join(work, "operators.sv"), verilog)
	run("iverilog", "-g2012", "operators.sv", filepath.Join(data, "bench.sv"))
	got := strings.Fields(run("vvp", "a.out"))

	run("ghdl", "-a", "--std=08", source, filepath.Join(data, "bench.vhd"))
	want := strings.Fields(run("ghdl", "--elab-run", "--std=08", "bench", "--ieee-asserts=disable"))
	if len(got) != 500 || len(want) != 500 {
		t.Fatalf("%d cycles in Verilog, and %d in VHDL", len(got), len(want))
	}
	for cycle := range want {
		for result := range 32 {
			at := 256 - 8*(result+1)
			if got, want := got[cycle][at:][:8], want[cycle][at:][:8]; got != want {
				t.Fatalf("in cycle %d, result %d is %s, want %s", cycle, result, got, want)
			}
		}
	}
}

func translate(t *testing.T, text string, generics ...pins.Param) (string, error) {
	path := filepath.Join(t.TempDir(), "top.vhd")
	inputtest.Write(t, path, "library ieee; use ieee.std_logic_1164.all;\n"+text)
	return must.Get(Read([]File{{Path: path}})).Verilog(t.Context(), "top", generics)
}

func TestWhatCannotBeTranslatedIsRefused(t *testing.T) {
	const entity = "entity top is generic (n: natural := 1); port (a: in std_logic; y: out std_logic); end;\n" +
		"architecture rtl of top is\n"
	for body, want := range map[string]struct {
		kind fault.Kind
		text string
	}{
		`begin assert n > 1 report "too few" severity failure; y <= a; end;`:                {fault.BadInput, "too few"},
		"component c port (y: out std_logic); end component; begin u: c port map (y); end;": {fault.Unchecked, "not bound"},
		"begin y <= b; end;": {fault.Unchecked, "top.vhd:4:"},
	} {
		if _, err := translate(t, entity+body); fault.KindOf(err) != want.kind || !strings.Contains(err.Error(), want.text) {
			t.Errorf("%s: %v", body, err)
		}
	}
	const lost = "wire n1_o;\n/* top.vhd:6:9  */\nassign n1_o = 1'b0; // posedge\nassign y = n1_o ? a : y;"
	if _, err := mend(lost, "", "GHDL"); err == nil || !strings.Contains(err.Error(), "top.vhd:6:9") {
		t.Errorf("a register without flip-flops gives %v", err)
	}
}

func TestVHDL93MayUseLaterKeywords(t *testing.T) {
	const text = "entity top is port (force: in std_logic; y: out std_logic); end;\n" +
		"architecture rtl of top is begin y <= force; end;"
	if verilog, err := translate(t, text); err != nil || !strings.Contains(verilog, `\force `) {
		t.Errorf("got %s, %v", verilog, err)
	}
}

func FuzzEntities(f *testing.F) {
	f.Add("entity a is generic (x, y: in integer range 0 to 3 := 2; s: string := \"a;b\"); port (")
	f.Fuzz(func(t *testing.T, text string) {
		for _, entity := range findEntities(text) {
			if word.FindString(entity.Name) != entity.Name {
				t.Errorf("found %+v", entity)
			}
		}
	})
}
