// One lane's packets in order of arrival: a queue of labels beside a ring of
// flits. The front packet leaves the queue in one cycle, whether it is sent or
// dropped and even if it is still arriving. A sent packet's flits then come out
// on consecutive cycles. Credits keep the ring from overflowing.
`include "masks.svh"

module fifo_buffer #(
  parameter int Depth      = 16,  // flits
  parameter int Width      = 8,
  parameter int LabelBits  = 8,
  parameter int LengthBits = 2
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  enable_i,
  input  logic                  push_i,    // a flit arrives
  input  logic                  head_i,    // it is a packet's first
  input  logic [LabelBits-1:0]  label_i,
  input  logic [Width-1:0]      data_i,
  output logic [`BITS(Depth):0] packets_o,
  output logic [LabelBits-1:0]  front_o,   // meaningful while packets_o is not 0
  input  logic                  pop_i,     // the front packet leaves the queue
  input  logic [LengthBits-1:0] length_i,  // its length
  input  logic                  first_i,   // read the front packet's first flit
  input  logic                  next_i,    // read the flit after the last one read
  output logic [Width-1:0]      data_o     // the cycle after first_i or next_i
);
  localparam int SlotBits = `BITS(Depth);

  logic [Width-1:0]    ram[2**SlotBits];
  logic [SlotBits-1:0] write_q, front_q, next_q, read_slot;

  fifo #(.Depth(Depth), .Width(LabelBits)) u_labels (
    .clk_i, .rst_i, .enable_i,
    .push_i(push_i && head_i), .data_i(label_i), .pop_i, .front_o, .count_o(packets_o)
  );

  assign read_slot = first_i ? front_q : next_q;

  always_ff @(posedge clk_i) begin
    if (enable_i && push_i) ram[write_q] <= data_i;
    if (enable_i && (first_i || next_i)) begin
      data_o <= ram[read_slot];
      next_q <= read_slot + 1'b1;
    end
    if (rst_i) begin
      write_q <= '0;
      front_q <= '0;
    end else if (enable_i) begin
      if (push_i) write_q <= write_q + 1'b1;
      if (pop_i) front_q <= front_q + SlotBits'(length_i);
    end
  end
endmodule
