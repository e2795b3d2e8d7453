// One lane's packets in order of arrival: a queue of labels beside a ring of
// flits. A packet leaves the queue in one cycle, whether it is sent or dropped and
// even if it is still arriving. A sent packet's flits then come out on consecutive
// cycles. If two readers start in one cycle, the second gets the second packet.
// Credits keep the ring from overflowing.
`include "masks.svh"
`default_nettype none

module fifo_buffer #(
  parameter int Depth      = 16,  // flits
  parameter int Width      = 8,
  parameter int LabelBits  = 8,
  parameter int LengthAt   = 0,   // where a label holds its packet's length
  parameter int LengthBits = 2,
  parameter int Readers    = 1
) (
  input  wire                          clk_i,
  input  wire                          rst_i,
  input  wire                          enable_i,
  input  wire                          push_i,   // a flit arrives
  input  wire                          head_i,   // it is a packet's first
  input  wire  [LabelBits-1:0]         label_i,
  input  wire  [Width-1:0]             data_i,
  output logic [`HWSIM_BITS(Depth):0]  packets_o,
  output logic [Readers*LabelBits-1:0] front_o,  // the oldest first
  input  wire                          drop_i,   // the oldest; never with first_i
  input  wire  [Readers-1:0]           first_i,  // take a packet, and read its first flit
  input  wire  [Readers-1:0]           next_i,   // read the flit after the last one read
  output logic [Readers*Width-1:0]     data_o    // the cycle after first_i or next_i
);
  localparam int SlotBits = `HWSIM_BITS(Depth);
  localparam int PopBits  = $clog2(Readers + 1);

  logic [Width-1:0]    ram[2**SlotBits];
  logic [SlotBits-1:0] write_q, front_q, front, second;
  logic [PopBits-1:0]  leaving;

  always @* begin
    leaving = PopBits'(drop_i);
    for (int r = 0; r < Readers; r++) leaving += PopBits'(first_i[r]);
    front = front_q;
    for (int r = 0; r < Readers; r++) begin
      if (r < 32'(leaving)) front += SlotBits'(front_o[r*LabelBits+LengthAt+:LengthBits]);
    end
  end

  assign second = front_q + SlotBits'(front_o[LengthAt+:LengthBits]);

  hwsim_fifo #(.Depth(Depth), .Width(LabelBits), .Pops(Readers)) u_labels (
    .clk_i, .rst_i, .enable_i,
    .push_i(push_i && head_i), .data_i(label_i), .pop_i(leaving), .front_o, .count_o(packets_o)
  );

  for (genvar r = 0; r < Readers; r++) begin : g_reader
    logic [SlotBits-1:0] slot, next_q;
    logic [Width-1:0]    data_q;

    assign slot = !first_i[r] ? next_q : r > 0 && first_i[0] ? second : front_q;
    assign data_o[r*Width+:Width] = data_q;

    always_ff @(posedge clk_i) begin
      if (enable_i && (first_i[r] || next_i[r])) begin
        data_q <= ram[slot];
        next_q <= slot + 1'b1;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (enable_i && push_i) ram[write_q] <= data_i;
    if (rst_i) begin
      write_q <= '0;
      front_q <= '0;
    end else if (enable_i) begin
      if (push_i) write_q <= write_q + 1'b1;
      front_q <= front;
    end
  end
endmodule

`default_nettype wire
