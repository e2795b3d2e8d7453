// Takes one work request a cycle from the queue pairs, in turn, into the lowest
// free slot. The controller says which of them may join the active messages.
// Go twin: hwmodel.NIC.Choose.
`include "masks.svh"
`default_nettype none

module nic_admission #(
  parameter int QueuePairs = 2,
  parameter int Slots      = 4,
  parameter int AddrBits   = 2
) (
  input  wire                            clk_i,
  input  wire                            rst_i,
  input  wire                            enable_i,
  input  wire  [QueuePairs-1:0]          valid_i,
  input  wire  [QueuePairs*AddrBits-1:0] destination_i,
  output logic [QueuePairs-1:0]          taken_o,  // one-hot, or zero
  // By slot, after this edge.
  input  wire  [Slots-1:0]          used_i,
  input  wire  [Slots-1:0]          active_i,
  input  wire  [Slots*AddrBits-1:0] destinations_i,
  output logic [Slots-1:0]          load_o,
  // The controller's; see nic_controller_ports.svh.
  output logic [QueuePairs*Slots-1:0] same_pair_o,
  output logic [QueuePairs*Slots-1:0] same_destination_o,
  input  wire  [QueuePairs-1:0]       admissible_i
);
  logic [QueuePairs-1:0] takers;

  for (genvar q = 0; q < QueuePairs; q++) begin : g_pair
    logic [Slots-1:0] filled_q;  // the slots that this queue pair was the last to fill
    logic [Slots-1:0] alike;

    always @* begin
      alike = '0;
      for (int s = 0; s < Slots; s++) begin
        alike[s] = destinations_i[s*AddrBits+:AddrBits] == destination_i[q*AddrBits+:AddrBits];
      end
    end

    assign same_pair_o[q*Slots+:Slots]        = active_i & filled_q;
    assign same_destination_o[q*Slots+:Slots] = active_i & alike;

    always_ff @(posedge clk_i) begin
      if (enable_i) filled_q <= taken_o[q] ? filled_q | load_o : filled_q & ~load_o;
    end
  end

  assign takers = &used_i ? '0 : valid_i & admissible_i;
  assign load_o = |takers ? `HWSIM_LOWEST(~used_i) : '0;

  rr_arbiter #(.Ports(QueuePairs)) u_turns (
    .clk_i, .rst_i, .enable_i, .request_i(takers), .advance_i(1'b1), .grant_o(taken_o)
  );
endmodule

`default_nettype wire
