// What all soak tests share: fresh noise in each cycle, knobs that hold for a
// spell, and a signature of the outputs. Go twin: soak.Engine.
`include "soak.svh"
`default_nettype none

module soak #(
  parameter int SpellBits = 6  // a spell is 2**SpellBits cycles
) (
  input  wire                         clk_i,
  input  wire                         seeding_i,
  input  wire  [7:0]                  seed_i,
  input  wire                         step_i,     // the unit steps, and not in reset
  output logic [63:0]                 noise_o,
  output logic [`HWSIM_KNOB_BITS-1:0] knobs_o,
  input  wire                         folding_i,
  input  wire  [63:0]                 folded_i,   // a cycle's outputs
  input  wire                         signing_i,  // shifts a byte out, so reading it all clears it
  output logic [7:0]                  signature_o
);
  function automatic logic [63:0] xorshift(input logic [63:0] state);
    xorshift = state ^ state << 13;
    xorshift = xorshift ^ xorshift >> 7;
    xorshift = xorshift ^ xorshift << 17;
  endfunction

  logic [63:0]          signature_q;
  logic [SpellBits-1:0] spell_q;

  assign signature_o = signature_q[7:0];

  always_ff @(posedge clk_i) begin
    if (seeding_i) begin
      noise_o <= {seed_i, noise_o[63:8]};
      {spell_q, knobs_o} <= '0;
    end else if (step_i) begin
      noise_o <= xorshift(noise_o);
      spell_q <= spell_q + 1'b1;
      if (&spell_q) knobs_o <= noise_o[`HWSIM_KNOB_BITS-1:0];
    end
    if (signing_i) signature_q <= signature_q >> 8;
    else if (folding_i) signature_q <= xorshift(signature_q) ^ folded_i;
  end
endmodule

`default_nettype wire
