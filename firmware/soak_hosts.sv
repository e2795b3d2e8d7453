// The hosts of NICs in a soak test: each queue pair offers another work request
// in every cycle.
`include "soak.svh"

module soak_hosts #(
  parameter int Pairs     = 2,  // of all hosts
  parameter int Nodes     = 4,
  parameter int AddrBits  = 2,
  parameter int FlitBits  = 8,
  parameter int MostFlits = 32,
  parameter int Lanes     = 4,
  parameter int FirstLane = 2   // that takes work
) (
  /* verilator lint_off UNUSEDSIGNAL */
  input  logic                          clk_i,
  input  logic                          rst_i,
  input  logic                          enable_i,
  input  logic [63:0]                   noise_i,
  input  logic [`WEATHER_BITS-1:0]      weather_i,
  /* verilator lint_on UNUSEDSIGNAL */
  output logic [Pairs-1:0]              post_valid_o,
  output logic [Pairs*AddrBits-1:0]     post_destination_o,
  output logic [Pairs*FlitBits-1:0]     post_flits_o,
  output logic [Pairs*`BITS(Lanes)-1:0] post_lane_o
);
  localparam int LaneBits = `BITS(Lanes);

  assign post_valid_o = Pairs'(`WILLING);

  for (genvar q = 0; q < Pairs; q++) begin : g_pair
    assign post_destination_o[q*AddrBits+:AddrBits] = AddrBits'(`BELOW(`DRAW(q) >> 8, Nodes));
    assign post_flits_o[q*FlitBits+:FlitBits]       = FlitBits'(`BELOW(`DRAW(q) >> 32, MostFlits) + 1);
    assign post_lane_o[q*LaneBits+:LaneBits]        = LaneBits'(`BELOW(`DRAW(q) >> 4, Lanes - FirstLane) + FirstLane);
  end
endmodule
