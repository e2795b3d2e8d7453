package fpga

import (
	"context"
	"fmt"
	"strings"

	"hwsim/cosim/verilator"
	"hwsim/internal/cache"
	"hwsim/internal/fault"
)

// The netlist has a LUT's formula and a block RAM's cell, which yosys turns into plain Verilog.
const decompileScript = `read_verilog chip.v
read_verilog -defer -DNO_ICE40_DEFAULT_ASSIGNMENTS +/ice40/cells_sim.v
hierarchy -top ` + top + `
proc
flatten
opt_expr -mux_bool -fine
opt_clean -purge
write_verilog -noattr netlist.v
`

// decompile returns a top level that does what an iCE40 does with a packed bitstream.
func (b *Board) decompile(ctx context.Context, bitstream string, announce func(tool string)) (*verilator.Sources, error) {
	if b.Family != "ice40" {
		return nil, fault.BadInput.Errorf("only an iCE40's bitstream can be decompiled, and %s is of the family %s", b.Name, b.Family)
	}
	packed, err := b.readBitstream(bitstream)
	if err != nil {
		return nil, err
	}
	toVerilog := command(icestorm, "icebox_vlog", "-s", "-c", "-n", top, "-d", strings.ToLower(b.Package), "-p", "pins.pcf", "chip.asc")
	toVerilog.output = "chip.v"
	files, err := runSteps(ctx, cache.Files{"chip.bin": packed, "pins.pcf": b.pins, "decompile.ys": []byte(decompileScript)}, announce,
		command(icestorm, "iceunpack", "chip.bin", "chip.asc"), toVerilog, yosys("decompile.ys"))
	if files != nil && err != nil && ctx.Err() == nil {
		return nil, fault.BadInput.Errorf("%s is no sound bitstream for %s: %w", bitstream, b.Name, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", bitstream, err)
	}
	netlist := cache.Files{top + ".sv": files["netlist.v"]}
	return &verilator.Sources{Origin: bitstream, Digest: netlist.Digest(), Files: netlist}, nil
}
