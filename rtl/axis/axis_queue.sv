// A queue whose flags come straight from registers, so that handshakes start early in
// their cycle. An entry pushed in one cycle can be at the front in the next.
`include "masks.svh"
`default_nettype none

module axis_queue #(
  parameter int Depth = 4,
  parameter int Width = 8
) (
  input  wire              clk_i,
  input  wire              rst_i,
  output logic             room_o,  // for a push. It may be low with one or two entries free
  input  wire              push_i,
  input  wire  [Width-1:0] data_i,
  output logic             filled_o,
  input  wire              pop_i,   // only with filled_o
  output logic [Width-1:0] front_o
);
  logic [`HWSIM_BITS(Depth):0] count;

  hwsim_fifo #(.Depth(Depth), .Width(Width)) u_entries (
    .clk_i, .rst_i, .enable_i(1'b1), .push_i, .data_i, .pop_i, .front_o, .count_o(count)
  );

  always_ff @(posedge clk_i) begin
    room_o   <= !rst_i && 32'(count) + 2 <= Depth;
    filled_o <= !rst_i && (push_i || 32'(count) > 1 || filled_o && !pop_i);
  end
endmodule

`default_nettype wire
