// Takes one work request a cycle from the queue pairs, in turn, into the lowest
// free slot. A queue pair's messages go one at a time, unless congestion control
// may hold one back: then only those for one destination do. A destination has
// one reservation at a time. Go twin: hwmodel.NIC.Choose.
`include "link.svh"

module nic_admission #(
  parameter int QueuePairs = 2,
  parameter int Slots      = 4,
  parameter int Lanes      = 4,
  parameter int Lossless   = 3,  // lanes
  parameter int AddrBits   = 2,
  parameter int FlitBits   = 8,
  parameter int Srp        = 1,
  parameter int Ecn        = 0,
  parameter int MinFlits   = 0
) (
  input  logic                             clk_i,
  input  logic                             rst_i,
  input  logic                             enable_i,
  input  logic [QueuePairs-1:0]            valid_i,
  input  logic [QueuePairs*AddrBits-1:0]   destination_i,
  input  logic [QueuePairs*FlitBits-1:0]   flits_i,
  input  logic [QueuePairs*`LANE_BITS-1:0] lane_i,
  output logic [QueuePairs-1:0]            taken_o,        // one-hot, or zero
  output logic                             reserved_o,     // what is taken needs reservations
  // By slot, after this edge.
  input  logic [Slots-1:0]                 used_i,
  input  logic [Slots-1:0]                 active_i,
  input  logic [Slots-1:0]                 reserved_i,
  output logic [Slots-1:0]                 load_o,
  output logic [Slots*AddrBits-1:0]        destinations_o
);
  logic [QueuePairs-1:0]       ahead_q, takers, reserves;
  logic [Slots*QueuePairs-1:0] pairs_q;  // by slot, one-hot
  logic [AddrBits-1:0]         destination;

  always @* begin
    for (int q = 0; q < QueuePairs; q++) begin
      reserves[q] = Srp != 0 && 33'(flits_i[q*FlitBits+:FlitBits]) + 1 > 33'(MinFlits) && 32'(lane_i[q*`LANE_BITS+:`LANE_BITS]) < Lossless;
      takers[q]   = valid_i[q] && !(&used_i);
      for (int s = 0; s < Slots; s++) begin
        if (active_i[s] && destinations_o[s*AddrBits+:AddrBits] == destination_i[q*AddrBits+:AddrBits]) begin
          if (pairs_q[s*QueuePairs+q] || reserves[q] && reserved_i[s]) takers[q] = 1'b0;
        end
        if (active_i[s] && pairs_q[s*QueuePairs+q] && !reserves[q] && !reserved_i[s] && Ecn == 0) takers[q] = 1'b0;
      end
    end
  end

  assign taken_o    = `ROUND_ROBIN(takers, ahead_q);
  assign reserved_o = |(taken_o & reserves);
  assign load_o     = |takers ? `LOWEST(~used_i) : '0;

  always @* begin
    destination = '0;
    for (int q = 0; q < QueuePairs; q++) if (taken_o[q]) destination = destination_i[q*AddrBits+:AddrBits];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ahead_q <= '0;
    else if (enable_i && |takers) ahead_q <= `ABOVE(taken_o);
    for (int s = 0; s < Slots; s++) begin
      if (enable_i && load_o[s]) begin
        pairs_q[s*QueuePairs+:QueuePairs]    <= taken_o;
        destinations_o[s*AddrBits+:AddrBits] <= destination;
      end
    end
  end
endmodule
