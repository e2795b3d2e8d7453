// First-in, first-out queue in one RAM. An entry pushed in one cycle can be at
// the front in the next. The caller never pushes when it is full, nor pops more
// than it holds.
`include "checks.svh"
`include "masks.svh"
`default_nettype none

module hwsim_fifo #(
  parameter int Depth = 4,
  parameter int Width = 8,
  parameter int Pops  = 1   // entries that are shown, and can leave in one cycle
) (
  input  wire                         clk_i,
  input  wire                         rst_i,
  input  wire                         enable_i,
  input  wire                         push_i,
  input  wire  [Width-1:0]            data_i,
  input  wire  [$clog2(Pops+1)-1:0]   pop_i,    // how many
  output logic [Pops*Width-1:0]       front_o,  // the oldest first; count_o of them mean something
  output logic [`HWSIM_BITS(Depth):0] count_o
);
  localparam int SlotBits = `HWSIM_BITS(Depth);

  logic [Width-1:0]  ram[2**SlotBits];
  logic [SlotBits:0] write_q, read_q;

  for (genvar p = 0; p < Pops; p++) begin : g_front
    logic [SlotBits-1:0] slot;

    assign slot = p == 0 ? read_q[SlotBits-1:0] : read_q[SlotBits-1:0] + SlotBits'(p);
    assign front_o[p*Width+:Width] = ram[slot];
  end

  assign count_o = write_q - read_q;

  always_ff @(posedge clk_i) begin
    if (enable_i && push_i) ram[write_q[SlotBits-1:0]] <= data_i;
    if (rst_i) begin
      write_q <= '0;
      read_q  <= '0;
    end else if (enable_i) begin
      if (push_i) write_q <= write_q + 1'b1;
      read_q <= read_q + (SlotBits + 1)'(pop_i);
    end
  end

  `HWSIM_CHECK(!push_i || 32'(count_o) < Depth, "nothing is pushed into a full queue")
  `HWSIM_CHECK(32'(pop_i) <= 32'(count_o), "nothing is popped from an empty queue")
endmodule

`default_nettype wire
