// Takes one work request a cycle from the queue pairs, in turn, into the lowest
// free slot. A queue pair's messages go one at a time, unless congestion control
// may hold one back: then only those for one destination do.
//
// A reserved message waits while the active ones for its destination have Window
// flits in all, so a Window of 1 allows one reservation at a time. With a larger
// one, reserved messages hold nothing else back. That costs each queue pair a sum
// over all slots. Go twin: hwmodel.NIC.Choose.
`include "link.svh"
`default_nettype none

module nic_admission #(
  parameter int QueuePairs = 2,
  parameter int Slots      = 4,
  parameter int Lanes      = 4,
  parameter int Lossless   = 3,  // lanes
  parameter int AddrBits   = 2,
  parameter int FlitBits   = 8,
  parameter int Srp        = 1,
  parameter int Ecn        = 0,
  parameter int MinFlits   = 0,
  parameter int Window     = 1
) (
  input  wire                                    clk_i,
  input  wire                                    rst_i,
  input  wire                                    enable_i,
  input  wire  [QueuePairs-1:0]                  valid_i,
  input  wire  [QueuePairs*AddrBits-1:0]         destination_i,
  input  wire  [QueuePairs*FlitBits-1:0]         flits_i,
  input  wire  [QueuePairs*`HWSIM_LANE_BITS-1:0] lane_i,
  output logic [QueuePairs-1:0]                  taken_o,     // one-hot, or zero
  output logic                                   reserved_o,  // what is taken needs reservations
  // By slot, after this edge.
  input  wire  [Slots-1:0] used_i,
  input  wire  [Slots-1:0] active_i,
  input  wire  [Slots-1:0] reserved_i,
  /* verilator lint_off UNUSEDSIGNAL */
  input  wire  [Slots*FlitBits-1:0] lengths_i,  // only a window needs them
  /* verilator lint_on UNUSEDSIGNAL */
  output logic [Slots-1:0]          load_o,
  output logic [Slots*AddrBits-1:0] destinations_o
);
  logic [QueuePairs-1:0]       ahead_q, takers, reserves, window_full;
  logic [Slots-1:0]            exclusive;  // active, and under the rules of one at a time
  logic [Slots*QueuePairs-1:0] pairs_q;  // by slot, one-hot
  logic [AddrBits-1:0]         destination;

  if (Window > 1) begin : g_window
    localparam int SumBits = FlitBits + $clog2(Slots);

    assign exclusive = active_i & ~reserved_i;

    always @* begin : sum
      logic [SumBits-1:0] booked;
      logic               same;
      for (int q = 0; q < QueuePairs; q++) begin
        booked = '0;
        for (int s = 0; s < Slots; s++) begin
          same = destinations_o[s*AddrBits+:AddrBits] == destination_i[q*AddrBits+:AddrBits];
          if (active_i[s] && reserved_i[s] && same) begin
            booked += SumBits'(lengths_i[s*FlitBits+:FlitBits]);
          end
        end
        window_full[q] = 64'(booked) >= 64'(Window);
      end
    end

  end else begin : g_no_window
    assign exclusive   = active_i;
    assign window_full = '0;
  end

  always @* begin
    for (int q = 0; q < QueuePairs; q++) begin
      reserves[q] = Srp != 0 && 33'(flits_i[q*FlitBits+:FlitBits]) + 1 > 33'(MinFlits)
                 && 32'(lane_i[q*`HWSIM_LANE_BITS+:`HWSIM_LANE_BITS]) < Lossless;
      takers[q]   = valid_i[q] && !(&used_i) && !(reserves[q] && window_full[q]);
      for (int s = 0; s < Slots; s++) begin
        if (exclusive[s]
            && destinations_o[s*AddrBits+:AddrBits] == destination_i[q*AddrBits+:AddrBits]) begin
          if (pairs_q[s*QueuePairs+q] || reserves[q] && reserved_i[s]) takers[q] = 1'b0;
        end
        if (exclusive[s] && pairs_q[s*QueuePairs+q] && !reserves[q] && !reserved_i[s]
            && Ecn == 0) begin
          takers[q] = 1'b0;
        end
      end
    end
  end

  assign taken_o    = `HWSIM_ROUND_ROBIN(takers, ahead_q);
  assign reserved_o = |(taken_o & reserves);
  assign load_o     = |takers ? `HWSIM_LOWEST(~used_i) : '0;

  always @* begin
    destination = '0;
    for (int q = 0; q < QueuePairs; q++) begin
      if (taken_o[q]) destination = destination_i[q*AddrBits+:AddrBits];
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ahead_q <= '0;
    else if (enable_i && |takers) ahead_q <= `HWSIM_ABOVE(taken_o);
    for (int s = 0; s < Slots; s++) begin
      if (enable_i && load_o[s]) begin
        pairs_q[s*QueuePairs+:QueuePairs]    <= taken_o;
        destinations_o[s*AddrBits+:AddrBits] <= destination;
      end
    end
  end
endmodule

`default_nettype wire
