package property

import "fmt"

// Design is the module that the bench holds. It has the inputs clk_i, rst_i, enable_i, request_i,
// advance_i and seed_i, and the outputs grant_o and misnamed_o, which is high if the design's index
// or valid is at odds with its grant.
const Design = "hwsim_arbiter"

// bench keeps a request up until its grant is taken, while stay_i is high. So the stimulus
// need not wait for the design's answers, and can be sent ahead in batches.
const bench = `module %[1]s (
  input  wire         clk_i, rst_i, stay_i, advance_i,
  input  wire [%[2]d:0] request_i,
  input  wire [31:0]  seed_i,
  output wire         rst_o, advance_o, misnamed_o,
  output wire [%[2]d:0] request_o, grant_o
);
  reg [%[2]d:0] waiting_q;
  assign rst_o     = rst_i;
  assign advance_o = advance_i || %[3]s;
  assign request_o = request_i | (!rst_i && (stay_i || %[4]s) ? waiting_q : '0);
  always @(posedge clk_i) waiting_q <= rst_i ? '0 : request_o & ~(advance_o ? grant_o : '0);
  ` + Design + ` arbiter (
    .clk_i(clk_i), .rst_i(rst_i), .enable_i(1'b1), .request_i(request_o), .advance_i(advance_o),
    .seed_i(seed_i), .grant_o(grant_o), .misnamed_o(misnamed_o)
  );
endmodule
`

// Bench returns a Verilog module of this name that has the pins of Spec. Any values on them are legal stimulus.
func (a *Arbiter) Bench(name string) string {
	bit := map[bool]string{false: "1'b0", true: "1'b1"}
	return fmt.Sprintf(bench, name, a.Inputs*a.Outputs-1, bit[!a.Advances], bit[a.Waives(Withdrawals)])
}
