// Turns an AXI4-Stream input into a link of one lane. A link needs a packet's length
// at its head and no gaps after it, so beats are stored until a frame ends or
// MaxPacket of them have come. A flit holds a whole beat, tlast included.
`include "link.svh"
`default_nettype none

module axis_ingress #(
  parameter int Width     = 9,
  parameter int MaxPacket = 4,
  parameter int Buffer    = 16,  // the link's credits
  parameter int AddrBits  = 2,
  localparam int LengthBits = `HWSIM_LENGTH_BITS
) (
  input  wire                   clk_i,
  input  wire                   rst_i,

  input  wire                   valid_i,
  output logic                  ready_o,
  input  wire  [Width-1:0]      beat_i,
  input  wire                   last_i,
  input  wire  [AddrBits-1:0]   destination_i,

  output logic                  valid_o,
  output logic                  head_o,
  output logic [LengthBits-1:0] length_o,       // with head_o
  output logic [AddrBits-1:0]   destination_o,  // with head_o
  output logic [Width-1:0]      data_o,
  input  wire  [LengthBits:0]   credit_i
);
  localparam int Depth      = 2 * MaxPacket;  // one packet can come while another leaves
  localparam int CreditBits = $clog2(Buffer + 1) + 1;

  logic [$clog2(Depth):0] beats, packets;
  logic [LengthBits-1:0]  come_q, left_q, length;
  logic [CreditBits-1:0]  credits_q;
  logic                   take, ends;

  assign ready_o = 32'(beats) < Depth;
  assign take    = valid_i && ready_o;
  assign length  = come_q + 1'b1;
  assign ends    = take && (last_i || 32'(length) == MaxPacket);
  assign head_o  = left_q == '0 && packets != '0 && 32'(credits_q) >= MaxPacket;
  assign valid_o = head_o || left_q != '0;

  hwsim_fifo #(.Depth(Depth), .Width(Width)) u_beats (
    .clk_i, .rst_i, .enable_i(1'b1), .push_i(take), .data_i(beat_i),
    .pop_i(valid_o), .front_o(data_o), .count_o(beats)
  );

  hwsim_fifo #(.Depth(Depth), .Width(AddrBits + LengthBits)) u_packets (
    .clk_i, .rst_i, .enable_i(1'b1), .push_i(ends), .data_i({destination_i, length}),
    .pop_i(head_o), .front_o({destination_o, length_o}), .count_o(packets)
  );

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      come_q    <= '0;
      left_q    <= '0;
      credits_q <= CreditBits'(Buffer);
    end else begin
      if (take) come_q <= ends ? '0 : length;
      if (valid_o) left_q <= (head_o ? length_o : left_q) - 1'b1;
      credits_q <= credits_q + CreditBits'(credit_i) - (head_o ? CreditBits'(length_o) : '0);
    end
  end
endmodule

`default_nettype wire
