// Wraps bytes in frames. The caller holds its inputs until ready_o.
`default_nettype none

module frame_tx (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire        valid_i,
  input  wire        close_i,  // with valid_i: no byte, but the frame's end
  input  wire  [7:0] data_i,
  output logic       ready_o,
  output logic [7:0] data_o,   // valid with valid_i
  input  wire        ready_i
);
  `include "frame.svh"

  logic [31:0] crc_q;
  logic [7:0]  octet;
  logic [2:0]  closed_q;  // bytes of the CRC that have gone
  logic        escaped_q, escapes, ends, sent;

  assign octet   = close_i ? ~crc_q[7:0] : data_i;
  assign ends    = closed_q == 4;
  assign escapes = !ends && !escaped_q && (octet == Flag || octet == Escape);
  assign data_o  = ends ? Flag : escapes ? Escape : escaped_q ? octet ^ Flip : octet;
  assign sent    = valid_i && ready_i;
  assign ready_o = ready_i && !escapes && (!close_i || ends);

  always_ff @(posedge clk_i) begin
    if (rst_i || sent && ends) begin
      {closed_q, escaped_q} <= '0;
      crc_q <= '1;
    end else if (sent) begin
      escaped_q <= escapes;
      if (!escapes) begin
        // fed its own byte, it only shifts
        crc_q    <= crc_after(crc_q, close_i ? crc_q[7:0] : data_i);
        closed_q <= closed_q + 3'(close_i);
      end
    end
  end
endmodule

`default_nettype wire
