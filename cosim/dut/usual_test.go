package dut

import (
	"strings"
	"testing"

	"hwsim/cosim/verilator"
)

func TestClocksAndResetsAreFoundByTheirNames(t *testing.T) {
	for ports, want := range map[string]string{
		"Clk Rst":                            "Clk Rst",
		"S_AXI_ACLK S_AXI_ARESETN":           "S_AXI_ACLK !S_AXI_ARESETN",
		"HCLK HRESETn first burst clk_en":    "HCLK !HRESETn",
		"sysClk sysRstN":                     "sysClk !sysRstN",
		"CLK_I RST_IN":                       "CLK_I RST_IN",
		"i_Clock nReset":                     "i_Clock !nReset",
		"core_clk rst_b reset_count":         "core_clk !rst_b",
		"s_aclk m_aclk s_aresetn m_aresetn":  "s_aclk m_aclk !s_aresetn !m_aresetn",
		"clk rst scan_clk soft_reset":        "clk rst",
		"Clk Rst tied_clk tied_rst worst_in": "Clk Rst",
	} {
		w := &wrapper{Design: &Design{Tie: map[string]any{"tied_clk": 0, "tied_rst": 0}}}
		for name := range strings.FieldsSeq(ports) {
			w.ports = append(w.ports, verilator.Port{Name: name, Direction: "input", Bits: 1})
		}
		found := append(w.basicPorts(nil, usualClocks, likeClock), w.basicPorts(nil, usualResets, likeReset)...)
		if got := strings.Join(found, " "); got != want {
			t.Errorf("among %s: got %s, want %s", ports, got, want)
		}
	}
}
