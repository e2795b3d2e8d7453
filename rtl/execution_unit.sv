// The execution unit that the queue pairs of an RDMA NIC share. It says which of
// them may have a piece of work taken. A piece occupies it for RequestCycles and then
// a cycle per flit, and costs its queue pair PairCycles of rest before another turn.
// A turn goes on while its pieces end their requests, up to TurnRequests of them or
// TurnFlits: then the first free cycle is kept for the same queue pair, rested or not.
// Go twin: hwmodel.ExecutionUnit.
// Revision: 1
`include "checks.svh"
`default_nettype none

module execution_unit #(
  parameter int QueuePairs    = 2,   // 1 to 64
  parameter int FlitBits      = 8,   // 1 to 30
  parameter int RequestCycles = 2,   // 0 to 2^20
  parameter int PairCycles    = 5,   // 0 to 2^20
  parameter int TurnFlits     = 16,  // 1 to 2^24
  parameter int TurnRequests  = 3    // 1 to 256
) (
  input  wire                   clk_i,     // rising edge
  input  wire                   rst_i,     // synchronous
  input  wire                   enable_i,  // clock enable
  input  wire  [QueuePairs-1:0] taken_i,   // one of open_o, or zero
  input  wire  [FlitBits-1:0]   flits_i,   // of the piece that is taken; not zero
  input  wire                   last_i,    // it ends its request
  output logic [QueuePairs-1:0] open_o     // from registers
);
  localparam int BusyBits    = $clog2(RequestCycles + 2 ** FlitBits);
  localparam int RestBits    = $clog2(TurnRequests * PairCycles + 2);
  localparam int TurnBits    = $clog2(TurnFlits + 2 ** FlitBits);
  localparam int RequestBits = $clog2(TurnRequests + 1);

  `HWSIM_CHECK_RANGE(QueuePairs, 1, 64)
  `HWSIM_CHECK_RANGE(FlitBits, 1, 30)
  `HWSIM_CHECK_RANGE(RequestCycles, 0, 2 ** 20)
  `HWSIM_CHECK_RANGE(PairCycles, 0, 2 ** 20)
  `HWSIM_CHECK_RANGE(TurnFlits, 1, 2 ** 24)
  `HWSIM_CHECK_RANGE(TurnRequests, 1, 256)

  logic [BusyBits-1:0]    busy_q;
  logic [QueuePairs-1:0]  owner_q, rested;  // the owner of a turn that goes on, or zero
  logic [TurnBits-1:0]    flits_q, flits;   // of the turn so far
  logic [RequestBits-1:0] requests_q, requests;

  assign open_o   = |busy_q ? '0 : |owner_q ? owner_q : rested;
  assign flits    = (|owner_q ? flits_q : '0) + TurnBits'(flits_i);
  assign requests = (|owner_q ? requests_q : '0) + 1'b1;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      busy_q  <= '0;
      owner_q <= '0;
    end else if (enable_i && |taken_i) begin
      busy_q     <= BusyBits'(RequestCycles) + BusyBits'(flits_i) - 1'b1;
      owner_q    <= last_i && 32'(flits) < TurnFlits && 32'(requests) < TurnRequests ? taken_i : '0;
      flits_q    <= flits;
      requests_q <= requests;
    end else if (enable_i) begin
      if (|busy_q) busy_q <= busy_q - 1'b1;
      else owner_q <= '0;
    end
  end

  for (genvar q = 0; q < QueuePairs; q++) begin : g_pair
    logic [RestBits-1:0] rest_q, rest;

    assign rested[q] = rest_q == '0;
    assign rest      = taken_i[q] ? rest_q + RestBits'(PairCycles) : rest_q;

    always_ff @(posedge clk_i) begin
      if (rst_i) rest_q <= '0;
      else if (enable_i) rest_q <= rest - RestBits'(|rest);
    end
  end

  `HWSIM_CHECK((taken_i & ~open_o) == '0, "only an open queue pair's piece is taken")
endmodule

`default_nettype wire
