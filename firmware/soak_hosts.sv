// The hosts of NICs in a soak test: each queue pair offers another work request
// in every cycle.
`include "soak.svh"
`default_nettype none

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
  input  wire                         clk_i,
  input  wire                         rst_i,
  input  wire                         enable_i,
  input  wire  [63:0]                 noise_i,
  input  wire  [`HWSIM_KNOB_BITS-1:0] knobs_i,
  /* verilator lint_on UNUSEDSIGNAL */
  output logic [Pairs-1:0]                    post_valid_o,
  output logic [Pairs*AddrBits-1:0]           post_destination_o,
  output logic [Pairs*FlitBits-1:0]           post_flits_o,
  output logic [Pairs*`HWSIM_BITS(Lanes)-1:0] post_lane_o
);
  localparam int LaneBits = `HWSIM_BITS(Lanes);

  assign post_valid_o = Pairs'(`HWSIM_WILLING);

  for (genvar q = 0; q < Pairs; q++) begin : g_pair
    assign post_destination_o[q*AddrBits+:AddrBits] =
      AddrBits'(`HWSIM_BELOW(`HWSIM_DRAW(q) >> 8, Nodes));
    assign post_flits_o[q*FlitBits+:FlitBits] =
      FlitBits'(`HWSIM_BELOW(`HWSIM_DRAW(q) >> 32, MostFlits) + 1);
    assign post_lane_o[q*LaneBits+:LaneBits] =
      LaneBits'(`HWSIM_BELOW(`HWSIM_DRAW(q) >> 4, Lanes - FirstLane) + FirstLane);
  end
endmodule

`default_nettype wire
