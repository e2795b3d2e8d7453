package fpga

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/cache"
)

// icebox_vlog declares each port in the module's header, and again as a wire. Only a Verilog-1995 header allows that.
var (
	moduleHeader = regexp.MustCompile(`(?m)^module \w+ \((.*)\);`)
	portType     = regexp.MustCompile(`(input|output|inout) (\[\d+:\d+\] )?`)
)

func olderHeader(header string) string {
	ports := moduleHeader.FindStringSubmatch(header)[1]
	names, declarations := portType.ReplaceAllString(ports, ""), strings.ReplaceAll(ports, ",", ";")
	return fmt.Sprintf("module %s (%s); %s;", top, names, declarations)
}

// decompile returns a top level that does what an iCE40 does with a packed bitstream.
func (b *Board) decompile(
	ctx context.Context, bitstream string, announce func(tool string),
) (*verilator.Sources, error) {
	if b.Family != "ice40" {
		const text = "only an iCE40's bitstream can be decompiled, and %s is of the family %s"
		return nil, fault.BadInput.Errorf(text, b.Name, b.Family)
	}
	packed, err := b.readBitstream(bitstream)
	if err != nil {
		return nil, err
	}
	toText := command(icestorm, "iceunpack", "chip.bin", "chip.asc")
	toVerilog := command(icestorm, "icebox_vlog",
		"-s", "-c", "-n", top, "-d", strings.ToLower(b.Package), "-p", "pins.pcf", "chip.asc")
	toVerilog.output = "chip.v"
	given := cache.Files{
		"chip.bin": packed,
		"pins.pcf": b.constraints(),
		"cells.ys": []byte("write_file cells.v +/ice40/cells_sim.v"),
	}
	files, err := runSteps(ctx, given, announce, toText, toVerilog, yosys("cells.ys"))
	if files != nil && err != nil && ctx.Err() == nil {
		return nil, fault.BadInput.Errorf("%s is no sound bitstream for %s: %w", bitstream, b.Name, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", bitstream, err)
	}
	// The netlist has each LUT's formula, and leaves the block RAMs to yosys's model of them.
	netlist := cache.Files{
		top + ".sv":      []byte(moduleHeader.ReplaceAllStringFunc(string(files["chip.v"]), olderHeader)),
		"SB_RAM40_4K.sv": append([]byte("`define NO_ICE40_DEFAULT_ASSIGNMENTS\n"), files["cells.v"]...),
	}
	return &verilator.Sources{Origin: bitstream, Digest: netlist.Digest(), Files: netlist}, nil
}
