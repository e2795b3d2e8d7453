//go:build long

package fpga_test

import (
	"path/filepath"
	"testing"

	"hwsim/cosim"
	"hwsim/cosim/board"
	"hwsim/cosim/board/link"
	"hwsim/cosim/fpga"
	"hwsim/cosim/unit"
	"hwsim/cosim/verilator"
	"hwsim/internal/must"
	"hwsim/rtl"
	"hwsim/scenario"
	"hwsim/vectors"
)

// Each example's bitstream fits and meets timing, or Make would fail. Its vector and a
// soak test pass on the emulated sources, and on the gates that the bitstream describes.
func TestTheExamplesFromSourceToBitstream(t *testing.T) {
	for example, name := range map[string]string{"hx8k": "hx8k", "hx8k-nic": "hx8k", "icebreaker": "icebreaker"} {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			ctx, b, sources := t.Context(), must.Get(fpga.FindBoard(name)), must.Get(verilator.ReadSources("rtl", rtl.Files))
			instance := must.Get(unit.For(must.Get(scenario.Load("../../examples/" + example + ".toml"))))
			simulator := must.Get(verilator.New(ctx, sources))
			design := must.Get(fpga.NewDesign(b, instance, sources, fpga.Options{Player: true, Soak: true}))
			check := func(emulator *fpga.Emulator, err error) {
				must.Get(emulator, err)
				defer func() { must.Get(emulator.Stop()) }()
				target := must.Get(board.Connect(ctx, "emulator", link.New(link.Port(emulator.Port), b.Baud)))
				defer target.Close()
				if target.Identity != design.Identity {
					t.Errorf("the board says %+v, want %+v", target.Identity, design.Identity)
				}
				vector := must.Get(vectors.Files.Open("boards/" + example + ".hwv"))
				if _, err := (cosim.Checker{Target: target}).Vector(ctx, example, vector); err != nil {
					t.Error(err)
				}
				if result, err := target.Soak(ctx, board.Soak{Cycles: 30000, Round: 15000}); err != nil || result.Drops == 0 {
					t.Errorf("soak: %+v, %v", result, err)
				}
			}
			check(design.Emulate(ctx, simulator))
			build := must.Get(design.Make(ctx, filepath.Join(t.TempDir(), example), func(string) {}))
			t.Logf("%d logic cells, %d RAMs, %.1f MHz", build.LUTs, build.RAMs, *build.FmaxMHz)
			check(b.EmulateBitstream(ctx, simulator, *build.Bitstream, func(string) {}))
		})
	}
}
