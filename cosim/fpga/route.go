package fpga

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/cache"
)

// Routed is what a unit takes of a board without the firmware, and how fast it can be clocked there.
type Routed struct {
	Board         string    `json:"name"`
	EnableTied    bool      `json:"enable_tied"`
	LUTs          int       `json:"luts"` // once placed on an iCE40, logic cells
	RAMs          int       `json:"rams"`
	FmaxMHz       *float64  `json:"fmax_mhz"` // the median of the placements; nil if it is not placed
	PlacementsMHz []float64 `json:"placements_mhz"`
	Path          []string  `json:"path"`               // the slowest of the median placement
	Unplaced      string    `json:"unplaced,omitempty"` // why there is no rate
	TooLarge      bool      `json:"too_large"`
}

// placement is the outcome of one seed.
type placement struct {
	mhz float64
	log []byte
}

// Routing says how to route a unit.
type Routing struct {
	Placements  int  // each from another seed; 0 acts as 1
	ClockEnable bool // feed it as any other input. Else it is tied high, as in a design that never pauses
}

// Route places and routes a unit. Announce hears of each tool that it runs.
func (b *Board) Route(ctx context.Context, spec *pins.Spec, rtl *verilator.Sources, how Routing,
	announce func(tool string)) (*Routed, error) {
	seeds, tied := max(how.Placements, 1), !how.ClockEnable && spec.Inputs.Find("enable") != nil
	f := families[b.Family]
	undivided := *b
	undivided.Divider = 1
	placer := func(seed int) ([]step, cache.Files) {
		steps, files := f.place(&undivided, "--seed", fmt.Sprint(seed), "--timing-allow-fail")
		return steps[:1], files // the others make the bitstream
	}
	steps, files := placer(1)
	r := &Routed{Board: b.Name, EnableTied: tied, PlacementsMHz: []float64{}, Path: []string{}}
	if _, missing := locate(steps); missing != nil {
		r.Unplaced = missing.Error()
	}
	sources := &verilator.Sources{Origin: rtl.Origin, Files: maps.Clone(rtl.Files)}
	sources.Files[top+".sv"] = shiftedTop(spec, tied)
	project, err := b.synthesize(ctx, sources, announce)
	if err != nil {
		return nil, err
	}
	r.LUTs, r.RAMs = f.count(project)
	if r.LUTs > b.LUTs || r.RAMs > b.RAMs {
		return r.tooLargeFor(b), nil
	}
	if r.Unplaced != "" {
		return r, nil
	}
	maps.Copy(project, files)
	project[f.constraints] = b.constraints()
	var placements []placement
	for seed := 1; seed <= seeds; seed++ {
		steps, _ := placer(seed)
		placed, err := runSteps(ctx, project, announce, steps...)
		log := placed[placeLog]
		r.LUTs = cmp.Or(placedCells(log), r.LUTs)
		if r.LUTs > b.LUTs || crowded.Match(log) {
			return r.tooLargeFor(b), nil
		}
		p, err := b.readRouting(log, err)
		if err != nil {
			return nil, err
		}
		placements = append(placements, p)
		r.PlacementsMHz = append(r.PlacementsMHz, p.mhz)
	}
	slices.SortFunc(placements, func(a, b placement) int { return cmp.Compare(a.mhz, b.mhz) })
	median := placements[(seeds-1)/2]
	r.FmaxMHz, r.Path = &median.mhz, slowestPath(median.log)
	return r, nil
}

func (r *Routed) tooLargeFor(b *Board) *Routed {
	r.TooLarge = true
	r.Unplaced = fmt.Sprintf("the design does not fit %s, which has %d LUTs and %d block RAMs", b.Name, b.LUTs, b.RAMs)
	return r
}

// readRouting reads the log of a placer, which may have failed.
func (b *Board) readRouting(log []byte, failure error) (placement, error) {
	if err := cmp.Or(b.refusal(log), failure); err != nil {
		return placement{}, err
	}
	mhz := slowestClock(log)
	if mhz == nil {
		return placement{}, fault.Unchecked.Errorf("the placer found no path from one register to another")
	}
	return placement{*mhz, log}, nil
}

// shiftedModule needs three pins, and puts a register at each of the unit's. The shift register inverts, so that
// synthesis cannot take its next stage for a register of the unit.
const shiftedModule = `module %[1]s (input wire clk, input wire rx, output wire tx);
  reg  [%[2]d:0] inputs_q;
  wire [%[3]d:0] outputs;
  reg  [%[3]d:0] outputs_q, folded_q;

  always @(posedge clk) begin
    inputs_q  <= ~{inputs_q, rx};
    outputs_q <= outputs;
    folded_q  <= (folded_q >> 1) ^ outputs_q;
  end
  assign tx = folded_q[0];

  %[4]s #(%[5]s) unit (.clk_i(clk)%[6]s);
endmodule
`

// shiftedTop returns a top level that feeds every input from a shift register, and folds the outputs into another.
func shiftedTop(spec *pins.Spec, enableTied bool) []byte {
	var ports strings.Builder
	connect := func(bus pins.Bus, suffix, wire string) (bits int) {
		for _, p := range bus {
			fmt.Fprintf(&ports, ",\n    .%s%s(%s[%d+:%d])", p.Name, suffix, wire, bits, p.Width())
			bits += p.Width()
		}
		return bits
	}
	fed := spec.Inputs
	if enableTied {
		fed = slices.DeleteFunc(slices.Clone(fed), func(p pins.Pin) bool { return p.Name == "enable" })
		ports.WriteString(", .enable_i(1'b1)")
	}
	inputs := connect(fed, "_i", "inputs_q")
	outputs := connect(spec.Outputs, "_o", "outputs")
	return fmt.Appendf(nil, shiftedModule, top, inputs-1, outputs-1, spec.Unit, overrides(spec.Params), &ports)
}

var (
	criticalPath = regexp.MustCompile(`(?s)Critical path report for clock .*?\n\S* *[\d.]+ ns logic`)
	pathNet      = regexp.MustCompile(`(?m)(?: Net| Setup) (?:unit\.)?([^\s$]\S*)`)
	cellSuffix   = regexp.MustCompile(`(_SB_|_LUT4_|_TRELLIS_|_CCU2C_|\$).*`)
)

// slowestPath lists the nets of nextpnr's critical path. Synthesis names a net after a signal that is near it.
func slowestPath(log []byte) []string {
	names := []string{}
	for _, m := range pathNet.FindAllSubmatch(criticalPath.Find(log), -1) {
		names = append(names, string(bytes.TrimSpace(cellSuffix.ReplaceAll(m[1], nil))))
	}
	return slices.Compact(names)
}
