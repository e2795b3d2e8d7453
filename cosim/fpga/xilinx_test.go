package fpga

import (
	"encoding/json"
	"slices"
	"testing"

	"hwsim/internal/cache"
	"hwsim/internal/must"
)

func TestEveryBitReachesAWideBlockRAM(t *testing.T) {
	const ram = `module board_top (input clk, write, input [8:0] to, from, input [71:0] in, output reg [71:0] out);
  reg [71:0] words[512];
  always @(posedge clk) begin
    if (write) words[to] <= in;
    out <= words[from];
  end
endmodule`
	xilinx := *families["xilinx"]
	xilinx.write = "write_json netlist.json"
	files := must.Get(xilinx.run(t.Context(), cache.Files{"ram.v": []byte(ram)}, "rtl/ram.v", func(string) {}))
	var netlist struct {
		Modules map[string]struct {
			Cells map[string]struct {
				Type        string
				Connections map[string][]any
			}
		}
	}
	must.Succeed(json.Unmarshal(files["netlist.json"], &netlist))
	nets := map[any]bool{}
	for _, cell := range netlist.Modules[top].Cells {
		if cell.Type == "RAMB36E1" {
			pins := cell.Connections
			for _, net := range slices.Concat(pins["DIADI"], pins["DIBDI"], pins["DIPADIP"], pins["DIPBDIP"]) {
				nets[net] = true
			}
		}
	}
	if len(nets) != 72 {
		t.Errorf("%d of 72 bits reach the block RAM", len(nets))
	}
}
