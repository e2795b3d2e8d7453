// Wrapped wavefront matcher. Diagonal d holds the pairs with input - output = d
// modulo Ports, which cannot conflict. A wave sweeps the diagonals from the
// pointer and takes every requested pair that is still free, so the matching is
// maximal. The pointer moves past the first diagonal that had a request.
// Go twin: hwmodel.Wavefront.
// Revision: 1
`include "checks.svh"
`include "masks.svh"
`default_nettype none

module wavefront #(
  parameter int Ports = 4  // 2 to 64
) (
  input  wire                    clk_i,      // rising edge
  input  wire                    rst_i,      // synchronous; diagonal 0 comes first again
  input  wire                    enable_i,   // clock enable
  input  wire  [Ports*Ports-1:0] request_i,  // a row per input, a bit per output
  output logic [Ports*Ports-1:0] match_o     // same cycle and layout
);
  `HWSIM_CHECK_RANGE(Ports, 2, 64)

  logic [Ports-1:0] ahead_q, requested, leader;  // a bit per diagonal

  // Two passes, first over the diagonals ahead of the pointer and then over the
  // rest, avoid the combinational loop of a wrapped array.
  always @* begin : sweep
    logic [Ports-1:0] free_inputs, free_outputs;
    match_o      = '0;
    requested    = '0;
    free_inputs  = '1;
    free_outputs = '1;
    if (|request_i) begin
      for (int pass = 0; pass < 2; pass++) begin
        for (int d = 0; d < Ports; d++) begin
          if (ahead_q[d] == (pass == 0)) begin
            for (int o = 0; o < Ports; o++) begin
              if (request_i[(o+d)%Ports*Ports+o]) begin
                requested[d] = 1'b1;
                if (free_outputs[o] && free_inputs[(o+d)%Ports]) begin
                  match_o[(o+d)%Ports*Ports+o] = 1'b1;
                  free_inputs[(o+d)%Ports] = 1'b0;
                  free_outputs[o] = 1'b0;
                end
              end
            end
          end
        end
      end
    end
  end

  assign leader = `HWSIM_ROUND_ROBIN(requested, ahead_q);

  always_ff @(posedge clk_i) begin
    if (rst_i) ahead_q <= '0;
    else if (enable_i && |requested) ahead_q <= `HWSIM_ABOVE(leader);
  end

  `HWSIM_CHECK((match_o & ~request_i) == '0, "only requested pairs are matched")
endmodule

`default_nettype wire
