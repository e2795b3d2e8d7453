package main

import (
	"encoding/json"
	"fmt"
	"os"

	"hwsim/cosim/fpga"
	"hwsim/internal/must"
)

// areaTable builds units of several sizes, each beside the firmware's player. Only the
// iCE40 has a free placer, so what is too large for it has no clock rate.
func (b *bench) areaTable() {
	header("unit", "board", "LUTs", "block RAMs", "top clock rate")
	build := func(name, board, example, settings string) {
		arguments := b.scenarioFile(string(must.Get(os.ReadFile("examples/"+example+".toml"))), settings)
		var built fpga.Build
		command := []string{"board", "build", "--json", "--engine=player", "-o", b.path("built"), board}
		output := b.command(append(command, arguments...)...)().output
		must.Succeed(json.Unmarshal([]byte(output), &built))
		rate := "not placed"
		if built.FmaxMHz != nil {
			rate = fmt.Sprintf("%.1f MHz", *built.FmaxMHz)
		}
		row(name, board, whole(float64(built.LUTs)), fmt.Sprint(built.RAMs), rate)
	}
	for _, ports := range []int{4, 8, 16} {
		build(fmt.Sprintf("`islip`, %d ports, 1 iteration", ports), "hx8k", "hx8k",
			fmt.Sprint("unit=islip switch.address_bits=0 switch.ports=", ports))
	}
	for _, c := range []struct {
		ports, addressBits int
		board              string
	}{{2, 1, "hx8k"}, {3, 2, "hx8k"}, {4, 2, "hx8k"}, {4, 2, "ulx3s"}, {8, 3, "ulx3s"}} {
		build(fmt.Sprintf("`switch`, %d ports", c.ports), c.board, "hx8k",
			fmt.Sprintf("switch.ports=%d switch.address_bits=%d", c.ports, c.addressBits))
	}
	for _, slots := range []int{2, 4, 8} {
		build(fmt.Sprintf("`nic` with SRP, %d slots", slots), "hx8k", "hx8k-nic", fmt.Sprint("nic.slots=", slots))
	}
}
