package fpga

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hwsim/internal/cache"
)

// family holds what differs between makers' FPGAs.
type family struct {
	devices                []string       // as nextpnr names them; nil if any part will do
	synthesis, write       string         // yosys commands
	luts, rams             map[string]int // by the netlist's cell types, what each takes
	ramBits                int64          // of one block
	constraints, bitstream string         // file names
	optional               bool           // its placer is not packaged, so a build may end without it

	// prepare, if there is one, returns files that synthesis needs.
	prepare func(context.Context) (cache.Files, error)

	// place returns the commands that make the bitstream, and any files that they need. The options are nextpnr's.
	place func(b *Board, options ...string) ([]step, cache.Files)
}

const (
	icestorm = "sudo apt-get install fpga-icestorm"
	cadSuite = "the OSS CAD Suite"
)

func yosys(script string) step {
	return command("sudo apt-get install yosys", "yosys", "-q", "-s", script)
}

const placeLog = "place.log"

func nextpnr(b *Board, install string, options []string, arguments ...string) step {
	usual := []string{
		"nextpnr-" + b.Family, "--" + b.Device, "--json", "netlist.json", "--freq", fmt.Sprint(b.clockMHz()),
		"--quiet", "--log", placeLog,
	}
	return command(install, slices.Concat(usual, options, arguments)...)
}

var families = map[string]*family{
	"ice40": {
		devices:   strings.Fields("lp384 lp1k lp4k lp8k hx1k hx4k hx8k up3k up5k u1k u2k u4k"),
		synthesis: "synth_ice40 -top " + top, write: "write_json netlist.json",
		luts: map[string]int{"SB_LUT4": 1}, rams: map[string]int{"SB_RAM40_4K": 1}, ramBits: 4 << 10,
		constraints: "pins.pcf", bitstream: "bitstream.bin",
		place: func(b *Board, options ...string) ([]step, cache.Files) {
			return []step{
				nextpnr(b, "sudo apt-get install nextpnr-ice40", options,
					"--package", strings.ToLower(b.Package), "--pcf", "pins.pcf", "--asc", "placed.asc"),
				command(icestorm, "icepack", "placed.asc", "bitstream.bin"),
			}, nil
		},
	},
	"ecp5": {
		devices:   strings.Fields("12k 25k 45k 85k um-25k um-45k um-85k um5g-25k um5g-45k um5g-85k"),
		synthesis: "synth_ecp5 -nowidelut -top " + top, write: "write_json netlist.json",
		luts: map[string]int{"LUT4": 1, "CCU2C": 2, "TRELLIS_DPR16X4": 6},
		rams: map[string]int{"DP16KD": 1, "PDPW16KD": 1}, ramBits: 18 << 10,
		constraints: "pins.lpf", bitstream: "bitstream.bit", optional: true,
		place: func(b *Board, options ...string) ([]step, cache.Files) {
			return []step{
				nextpnr(b, cadSuite, options,
					"--package", strings.ToUpper(b.Package), "--lpf", "pins.lpf", "--textcfg", "placed.config"),
				command(cadSuite, "ecppack", "--compress", "placed.config", "bitstream.bit"),
			}, nil
		},
	},
	"xilinx": {
		synthesis: xilinxSynthesis, prepare: mendBlockRAMMap, write: "write_edif -pvector bra " + top + ".edif",
		luts: map[string]int{"LUT1": 1, "LUT2": 1, "LUT3": 1, "LUT4": 1, "LUT5": 1, "LUT6": 1, "RAM32M": 4, "RAM64M": 4},
		rams: map[string]int{"RAMB18E1": 1, "RAMB36E1": 2}, ramBits: 18 << 10,
		constraints: "pins.xdc", bitstream: "bitstream.bit", optional: true,
		place: func(b *Board, _ ...string) ([]step, cache.Files) {
			clock := "get_ports clk"
			if b.Divider > 1 {
				clock = "get_pins u_clock/O"
			}
			vivado := command("AMD's installer", "vivado",
				"-mode", "batch", "-nojournal", "-log", placeLog, "-source", "place.tcl")
			script := fmt.Appendf(nil, vivadoScript, top, b.Device, 1000/b.clockMHz(), clock)
			return []step{vivado}, cache.Files{"place.tcl": script}
		},
	},
}

// vivadoScript reports the clock rate in nextpnr's words.
const vivadoScript = `read_edif %[1]s.edif
read_xdc pins.xdc
link_design -top %[1]s -part %[2]s
set period %[3]g
create_clock -name clock -period $period [%[4]s]
opt_design
place_design
route_design
set slack [get_property SLACK [get_timing_paths -delay_type max]]
puts [format "Max frequency for clock 'clock': %%.2f MHz" [expr {1000.0 / ($period - $slack)}]]
if {$slack < 0} {error "timing is missed"}
write_bitstream -force bitstream.bit
`
