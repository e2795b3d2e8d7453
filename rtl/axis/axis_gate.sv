// Keeps the frames for one lane of one output whole. The switch mixes the packets of
// its inputs, which does no harm to a short frame, of one packet. A long frame must
// be alone: it enters once all frames before it have crossed, and those after it wait.
// Waiting is done outside the switch, so what is inside can always leave.
//
// A pass lets an input begin frames. Either all inputs may begin short ones, or one
// input may begin any. Passes last until a frame is blocked; one that its holder was
// waiting for lasts until it has been used. Long frames take turns, and between two
// of them every short frame that waits gets in. Masks have a bit for each input.
`include "masks.svh"
`default_nettype none

module axis_gate #(
  parameter int Ports  = 4,
  parameter int Buffer = 16  // the most frames that an input can have in the switch
) (
  input  wire              clk_i,
  input  wire              rst_i,
  input  wire  [Ports-1:0] short_waits_i,  // stays high until the frame has begun
  input  wire  [Ports-1:0] long_waits_i,   // likewise
  input  wire  [Ports-1:0] enters_i,       // a frame began in the last cycle
  input  wire              leaves_i,       // the head of a frame's last packet has crossed
  output logic [Ports-1:0] short_pass_o,
  output logic [Ports-1:0] long_pass_o
);
  // A packet's credits may be back a little before it is seen to leave.
  localparam int CountBits = $clog2(Ports * Buffer + 1) + 2;

  logic [CountBits-1:0]       inside_q;  // frames
  logic [$clog2(Ports+1)-1:0] entering;
  logic [Ports-1:0]           unused_q, unused, ahead_q, next_long;
  logic                       long_went_q, blocked, empty, shorts_go;

  always @* begin
    entering = '0;
    for (int i = 0; i < Ports; i++) entering += $bits(entering)'(enters_i[i]);
  end

  assign unused    = unused_q & ~enters_i;
  assign blocked   = |(short_waits_i & ~short_pass_o | long_waits_i & ~long_pass_o);
  assign empty     = short_pass_o == '0 && enters_i == '0 && inside_q == '0;
  assign shorts_go = long_waits_i == '0 || long_went_q && short_waits_i != '0;
  assign next_long = `HWSIM_ROUND_ROBIN(long_waits_i, ahead_q);

  always_ff @(posedge clk_i) begin
    inside_q <= inside_q + CountBits'(entering) - CountBits'(leaves_i);
    unused_q <= unused;
    if (rst_i) begin
      short_pass_o <= '1;
      long_pass_o  <= '0;
      inside_q     <= '0;
      unused_q     <= '0;
      ahead_q      <= '0;
      long_went_q  <= 1'b0;
    end else if (empty && shorts_go) begin
      short_pass_o <= '1;
      unused_q     <= short_waits_i;
      long_went_q  <= 1'b0;
    end else if (empty) begin
      short_pass_o <= next_long;
      long_pass_o  <= next_long;
      unused_q     <= next_long;
      ahead_q      <= `HWSIM_ABOVE(next_long);
      long_went_q  <= 1'b1;
    end else if (blocked) begin
      short_pass_o <= short_pass_o & unused;
      long_pass_o  <= long_pass_o & unused;
    end
  end
endmodule

`default_nettype wire
