package axis_test

import (
	"maps"
	"slices"
	"testing"

	"hwsim/cosim"
	"hwsim/cosim/regmap"
	"hwsim/cosim/verilator"
	"hwsim/internal/must"
)

var checks = map[string]func(*block){
	"readsBack": readsBack, "routesAndCounts": routesAndCounts, "reroutesBetweenFrames": reroutesBetweenFrames,
	"keepsFramesWhole": keepsFramesWhole, "servesHigherFirst": servesHigherFirst, "passesABacklog": passesABacklog,
	"takesTurns": takesTurns, "sparesOtherOutputs": sparesOtherOutputs, "meetAtAGate": meetAtAGate,
	"fillsALink": fillsALink,
}

// planted is a fault: an expression of a module, what stands in its place, and the check that must notice.
type planted struct{ module, right, wrong, check string }

var faults = []planted{
	{"axil_port", "!s_axil_awready && !s_axil_wready", "!s_axil_awready", "readsBack"},
	{"axil_port", "!s_axil_arready && !s_axil_rvalid", "!s_axil_arready", "readsBack"},
	{"axil_port", "!s_axil_bready", "1'b0", "readsBack"},
	{"axil_port", "!s_axil_rready", "1'b0", "readsBack"},
	{"axil_port", "wstrb_q[b]", "1'b1", "readsBack"},
	{"axil_port", "write_waits ? awaddr_q : araddr_q", "write_waits ? s_axil_awaddr : araddr_q", "readsBack"},
	{"axil_port", "readable_i ? Okay : SlaveError", "Okay", "readsBack"},
	{"axil_port", "fetched_q && writing_q && writable_i", "fetched_q && writing_q", "readsBack"},
	{"axil_registers", "falls[p*Ports+:Ports]", "steps[p*Ports+:Ports]", "readsBack"},
	{"axil_registers", "{word_i, held_q[31:0]}", "{word_i, word_i}", "readsBack"},
	{"axil_registers", "32'(index) < Ports", "32'(index) <= Ports", "readsBack"},
	{"switch_axil", "m_axis_tvalid & m_axis_tready & m_axis_tlast", "m_axis_tvalid & m_axis_tlast", "routesAndCounts"},
	{"axis_ingress", "start && !routed_q && first_q", "start && !routed_q", "routesAndCounts"},
	{"axis_cutter", "cut_q && cut_first_q", "cut_q", "reroutesBetweenFrames"},
	{"axis_cutter", "in_frame_q ? {address_q, lane_q} : {address_i, lane_i}", "{address_i, lane_i}", "keepsFramesWhole"},
	{"axis_gate", "inside_q == '0", "1'b1", "keepsFramesWhole"},
	{"axis_gate", "enters_i == '0", "1'b1", "meetAtAGate"},
	{"axis_gate", "long_went_q && short_waits_i != '0", "1'b0", "takesTurns"},
	{"axis_gate", "`HWSIM_ABOVE(next_long)", "'0", "takesTurns"},
	{"axis_ingress", "first_q && !last_q ? gate : '0", "first_q && !last_q ? gate_q : '0", "sparesOtherOutputs"},
	{"axis_gate", "|(short_waits_i & ~short_pass_o | long_waits_i & ~long_pass_o)", "1'b1", "fillsALink"},
	{"axis_egress", "in_frame_q ? 32'(serving_q) == l : filled[l]", "filled[l]", "keepsFramesWhole"},
	{"axis_egress", "!(ready_i && beat_o[Width-1])", "ready_i ? !beat_o[Width-1] : in_frame_q", "keepsFramesWhole"},
	{"switch_axis_core", "LaneBits'(Lanes - 1) - level", "level", "servesHigherFirst"},
	{"axis_egress", "in_frame_q ? 32'(serving_q) == l : filled[l]",
		"in_frame_q || filled[serving_q] ? 32'(serving_q) == l : filled[l]", "passesABacklog"},
}

func (s size) open(t *testing.T, faults []planted) cosim.Target {
	return must.Get(verilator.New(t.Context(), s.bench(t, faults)))
}

func (s size) passes(t *testing.T, target cosim.Target, names ...string) {
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			if err := s.run(t, target, 0, checks[name]); err != nil {
				t.Error(err)
			}
		})
	}
}

var small = size{
	Sizes:     regmap.Sizes{Ports: 3, Lanes: 3, Rules: 2, Buffer: 24, AddrBits: 5, ViaBits: 1, CounterBits: 6},
	maxPacket: 4,
}

func TestTheBlockPassesAndItsFaultsDoNot(t *testing.T) {
	target := small.open(t, faults)
	small.passes(t, target, slices.Sorted(maps.Keys(checks))...)
	for i, f := range faults {
		err := small.run(t, target, i+1, checks[f.check])
		if err == nil {
			t.Errorf("%s passes, though %s has %s for %s", f.check, f.module, f.wrong, f.right)
		}
		t.Logf("%s: %v", f.wrong, err)
	}
}

func TestThePipelinedBlockPasses(t *testing.T) {
	pipelined := small
	pipelined.pipelined, pipelined.Buffer = 1, 48
	pipelined.passes(t, pipelined.open(t, nil), slices.Sorted(maps.Keys(checks))...)
}
