package fpga

import (
	"testing"
)

// Whatever else the tools print, a clock that is too slow is a misfit, and no count is negative.
func FuzzLogs(f *testing.F) {
	f.Add("Info: \t ICESTORM_LC:  3000/ 7680  39%\n" +
		"Info: Max frequency for clock 'clk': 50.10 MHz (PASS at 12.00 MHz)\n   SB_LUT4  12\n 30 SB_LUT4\n")
	f.Add("ERROR: IO 'tx' is unconstrained in PCF\nmodule chip (input clk, output [2:0] led);\n")
	f.Add("SB_LUT4 -1")
	d := &Design{Board: Known()[0]}
	f.Fuzz(func(t *testing.T, log string) {
		build := &Build{ClockMHz: 12}
		const tooSlow = "\nERROR: Max frequency for clock 'clk': 11.99 MHz (FAIL at 12.00 MHz)\n"
		if err := d.readPlacement(build, []byte(log+tooSlow)); err == nil {
			t.Errorf("%+v is taken to fit", build)
		}
		if cells := countCells([]byte(log), families["ice40"].luts); cells < 0 || build.LUTs < 0 {
			t.Errorf("%d cells, and %d LUTs", cells, build.LUTs)
		}
		moduleHeader.ReplaceAllStringFunc(log, olderHeader)
	})
}
