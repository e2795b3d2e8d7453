// Turns a link of one lane into an AXI4-Stream output. It has room for all of the
// link's credits, and returns one with each beat that is taken.
`include "masks.svh"
`default_nettype none

module axis_egress #(
  parameter int Width    = 9,
  parameter int Buffer   = 16,
  parameter int AddrBits = 2
) (
  input  wire                 clk_i,
  input  wire                 rst_i,

  input  wire                 valid_i,
  input  wire                 head_i,
  input  wire  [AddrBits-1:0] source_i,  // with head_i
  input  wire  [Width-1:0]    data_i,
  output logic                credit_o,

  output logic                valid_o,
  input  wire                 ready_i,
  output logic [Width-1:0]    beat_o,
  output logic [AddrBits-1:0] source_o
);
  logic [`HWSIM_BITS(Buffer):0] beats;
  logic [AddrBits-1:0]          source, source_q;

  assign source   = head_i ? source_i : source_q;
  assign valid_o  = beats != '0;
  assign credit_o = valid_o && ready_i;

  always_ff @(posedge clk_i) source_q <= source;

  hwsim_fifo #(.Depth(Buffer), .Width(AddrBits + Width)) u_beats (
    .clk_i, .rst_i, .enable_i(1'b1), .push_i(valid_i), .data_i({source, data_i}),
    .pop_i(credit_o), .front_o({source_o, beat_o}), .count_o(beats)
  );
endmodule

`default_nettype wire
