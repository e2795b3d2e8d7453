// Cuts the work request at the head of each queue pair into pieces. A piece is as
// long as the limit allows in the cycle in which it is taken, so the limit may change
// at any time. The host keeps a request on the pins until its last piece is taken.
// The outputs follow the inputs in the same cycle, and are zero without a request.
// Go twin: hwmodel.Splitter.
// Revision: 1
`include "checks.svh"
`default_nettype none

module splitter #(
  parameter int QueuePairs = 2,  // 1 to 64
  parameter int FlitBits   = 8   // 1 to 30
) (
  input  wire                            clk_i,     // rising edge
  input  wire                            rst_i,     // synchronous; every request begins anew
  input  wire                            enable_i,  // clock enable
  input  wire  [QueuePairs-1:0]          valid_i,   // these queue pairs have a request
  input  wire  [QueuePairs*FlitBits-1:0] flits_i,   // of the whole request
  input  wire  [QueuePairs*FlitBits-1:0] limit_i,   // of a piece; zero for none
  input  wire  [QueuePairs-1:0]          taken_i,   // these pieces are taken
  output logic [QueuePairs*FlitBits-1:0] offset_o,  // of the piece in its request
  output logic [QueuePairs*FlitBits-1:0] piece_o,   // its flits
  output logic [QueuePairs-1:0]          last_o     // it ends its request
);
  `HWSIM_CHECK_RANGE(QueuePairs, 1, 64)
  `HWSIM_CHECK_RANGE(FlitBits, 1, 30)

  for (genvar q = 0; q < QueuePairs; q++) begin : g_pair
    logic [FlitBits-1:0] offset_q, left, limit;
    logic                last;

    assign left  = flits_i[q*FlitBits+:FlitBits] - offset_q;
    assign limit = limit_i[q*FlitBits+:FlitBits];
    assign last  = limit == '0 || left <= limit;

    assign offset_o[q*FlitBits+:FlitBits] = valid_i[q] ? offset_q : '0;
    assign piece_o[q*FlitBits+:FlitBits]  = !valid_i[q] ? '0 : last ? left : limit;
    assign last_o[q]                      = valid_i[q] && last;

    always_ff @(posedge clk_i) begin
      if (rst_i) offset_q <= '0;
      else if (enable_i && taken_i[q]) offset_q <= last ? '0 : offset_q + limit;
    end
  end

  `HWSIM_CHECK((taken_i & ~valid_i) == '0, "only a piece of a request is taken")
endmodule

`default_nettype wire
