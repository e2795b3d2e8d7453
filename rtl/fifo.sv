// First-in, first-out queue in one RAM. An entry pushed in one cycle can be at
// the front in the next. The caller never pushes when it is full, nor pops when
// it is empty.
`include "checks.svh"
`include "masks.svh"

module fifo #(
  parameter int Depth = 4,
  parameter int Width = 8
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  enable_i,
  input  logic                  push_i,
  input  logic [Width-1:0]      data_i,
  input  logic                  pop_i,
  output logic [Width-1:0]      front_o,  // meaningful while count_o is not 0
  output logic [`BITS(Depth):0] count_o
);
  localparam int SlotBits = `BITS(Depth);

  logic [Width-1:0]  ram[2**SlotBits];
  logic [SlotBits:0] write_q, read_q;

  assign front_o = ram[read_q[SlotBits-1:0]];
  assign count_o = write_q - read_q;

  always_ff @(posedge clk_i) begin
    if (enable_i && push_i) ram[write_q[SlotBits-1:0]] <= data_i;
    if (rst_i) begin
      write_q <= '0;
      read_q  <= '0;
    end else if (enable_i) begin
      if (push_i) write_q <= write_q + 1'b1;
      if (pop_i) read_q <= read_q + 1'b1;
    end
  end

  `CHECK(!push_i || 32'(count_o) < Depth, "nothing is pushed into a full queue")
  `CHECK(!pop_i || count_o != '0, "nothing is popped from an empty queue")
endmodule
