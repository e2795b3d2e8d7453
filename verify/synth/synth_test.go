package synth

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hwsim/cosim/netlist"
	"hwsim/fault"
	"hwsim/internal/must"
	"hwsim/scenario"
)

// synthesize takes a module of testdata/designs.sv, and further lines of its design file.
func synthesize(t *testing.T, p Plan, top, keys string) (*Report, error) {
	p.DUT = filepath.Join(t.TempDir(), "design.toml")
	text := fmt.Sprintf("top = %q\nfiles = %q\n%s", top, must.Get(filepath.Abs("testdata/designs.sv")), keys)
	must.Succeed(os.WriteFile(p.DUT, []byte(text), 0o666))
	return p.Run(t.Context(), must.Get(scenario.Parse("test", "")))
}

func TestCostsAreThoseWorkedOutByHand(t *testing.T) {
	type cost struct{ depth, luts, flipFlops, ramBits, unclockedRAMBits int }
	for _, c := range []struct {
		top, keys string
		want      cost
		from, to  string
	}{
		{"parity", "", cost{1, 1, 7, 0, 0}, "held_q[", "odd_q"},
		{"memory", "", cost{2, 2, 1, 2048, 0}, "words", "odd_q"},
		{"memory", "parameters.Clocked = 0", cost{4, 2, 1, 2048, 2048}, "read_at[", "odd_q"},
	} {
		r := must.Get(synthesize(t, Plan{}, c.top, c.keys))
		if got := (cost{r.Depth, r.LUTs, r.FlipFlops, r.RAMBits, r.UnclockedRAMBits}); got != c.want {
			t.Errorf("%s %s costs %+v, want %+v", c.top, c.keys, got, c.want)
		}
		if path := r.Paths[0]; !strings.HasPrefix(path.From, c.from) || path.To != c.to {
			t.Errorf("%s %s: the longest path is %+v, want it from %s to %s", c.top, c.keys, path, c.from, c.to)
		}
	}
}

func TestATiedInputCostsNothing(t *testing.T) {
	if r := must.Get(synthesize(t, Plan{}, "parity", "tie.bits = 0")); r.Depth != 0 || r.LUTs != 0 {
		t.Errorf("got %s", r)
	}
}

func TestWhatHasNoDepthIsRefused(t *testing.T) {
	for _, c := range []struct {
		top, board string
		kind       fault.Kind
		says       string
	}{
		{"loop", "", fault.Wrong, "has a loop, through state"},
		{"latch", "", fault.BadInput, "kept is a latch"},
		{"parity", "hx9k", fault.BadInput, "hx8k"},
	} {
		_, err := synthesize(t, Plan{Board: c.board}, c.top, "")
		if fault.KindOf(err) != c.kind || !strings.Contains(fmt.Sprint(err), c.says) {
			t.Errorf("%s: got %v, want an error of kind %d with %q", c.top, err, c.kind, c.says)
		}
	}
}

func TestWhatIsTooLargeForItsBoardStillHasAReport(t *testing.T) {
	r := must.Get(synthesize(t, Plan{Board: "hx8k"}, "large_memory", ""))
	if r.Kind() != fault.BadInput || r.RAMBits != 1<<18 || r.Board.RAMs != 64 || r.Board.FmaxMHz != nil {
		t.Errorf("got %s", r)
	}
}

func TestTheDepthIsThatOfYosys(t *testing.T) {
	s := must.Get(scenario.Parse("test", "unit = 'islip'\nswitch = {ports = 4, iterations = 2}"))
	d := must.Get(Plan{}.design(t.Context(), s))
	yosys := must.Get(netlist.FindYosys(t.Context()))
	longest := must.Get(yosys.Product(t.Context(), d.rtl, d.spec.Unit, d.spec.Params, mapping+"tee -o product ltp -noff"))
	r := must.Get(Plan{}.Run(t.Context(), s))
	if !strings.Contains(string(longest), fmt.Sprintf("(length=%d)", r.Depth)) || r.Depth < 4 {
		t.Errorf("the depth is %d, and yosys says:\n%s", r.Depth, longest)
	}
}

func TestALongerCarryChainIsSlowerOnABoard(t *testing.T) {
	p := Plan{Board: "hx8k"}
	short := must.Get(synthesize(t, p, "counter", "parameters.Bits = 8")).Board
	p.Placements = 3
	long := must.Get(synthesize(t, p, "counter", "parameters.Bits = 96")).Board
	if *long.FmaxMHz > *short.FmaxMHz/2 || *long.FmaxMHz != slices.Sorted(slices.Values(long.PlacementsMHz))[1] {
		t.Errorf("8 bits reach %.1f MHz, and 96 reach %.1f of %v", *short.FmaxMHz, *long.FmaxMHz, long.PlacementsMHz)
	}
	// Each bit is a cell of the counter, and two that take its output.
	if long.LUTs < 3*96 || long.LUTs > 3*96+12 || !slices.Contains(long.Path, "count_q") {
		t.Errorf("96 bits take %d cells, and the slowest path is %v", long.LUTs, long.Path)
	}
}
