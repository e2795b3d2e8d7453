//go:build long

package axis_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"hwsim/cosim"
	"hwsim/cosim/regmap"
	"hwsim/internal/must"
	"hwsim/verify/regress"
	"hwsim/verify/target"
)

func TestMasksOfMoreThan32PortsTakeTwoWords(t *testing.T) {
	wide := size{Sizes: regmap.Sizes{Ports: 33, Lanes: 1, Rules: 1, Buffer: 1, AddrBits: 20, ViaBits: 1}, maxPacket: 1}
	wide.passes(t, wide.open(t, nil), "readsBack")
}

// Each case passes the packet check, with no waiver, and carries at least so much of a full load.
func TestThePacketCheckAndThroughput(t *testing.T) {
	const usual = "switch.buffer=256 nic.packet=32 cycles=60000 "
	for _, c := range []struct {
		top, settings string
		accepted      float64
	}{
		{"switch_axis", usual + "traffic.main.message=1", 0.95},
		{"switch_axis", usual + "traffic.main.message=32", 0.87},
		{"switch_axis", usual + "traffic.main.message=190", 0.6},
		{"switch_axis", usual + "switch.pipelined=true traffic.main.message=1", 0.93},
		{"switch_axis", usual + "switch.pipelined=true traffic.main.message=190", 0.58},
		{"switch_axis", usual + "switch.pipelined=true switch.width=512", 0.93},
		{"switch_axis", "switch.ports=3 switch.buffer=1 nic.packet=1 switch.width=8", 0.05},
		{"switch_axis", "switch.ports=5 switch.buffer=3 nic.packet=3 switch.pipelined=true", 0.05},
		{"switch_axil", usual + "switch.pipelined=true", 0.93},
	} {
		t.Run(c.top+" "+c.settings, func(t *testing.T) {
			const folder = "../../examples/designs/"
			options := target.Options{DUT: folder + c.top + ".toml", Timeout: 10 * time.Minute, Log: io.Discard}
			design := must.Get(options.Open(t.Context(), target.Verilator))
			defer design.Close()
			settings := strings.Fields("traffic.main.load=1 " + c.settings)
			cases := must.Get(regress.Fresh(t.Context(), folder+"frames.toml", settings, nil, 1))
			suite := regress.Suite{Checker: cosim.Checker{Target: design.Target}, Jobs: 1, Out: t.TempDir()}
			result := must.Get(suite.Run(t.Context(), cases)).Results[0]
			if result.Status != regress.Pass || len(result.Waived) > 0 {
				t.Fatal(result)
			}
			accepted := result.Performance.Design.Accepted
			t.Logf("accepted %.3f", accepted)
			if accepted < c.accepted {
				t.Errorf("it accepts %.3f, want at least %g", accepted, c.accepted)
			}
		})
	}
}
