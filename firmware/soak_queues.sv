// The user of a voq_buffer in a soak test. It fills the buffer in some spells and
// drains it in others, and pops a queue at most every other cycle, when it has seen
// what the last pop left.
`include "soak.svh"

module soak_queues #(
  parameter int Queues = 4,
  parameter int Depth  = 16
) (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  logic                      enable_i,
  /* verilator lint_off UNUSEDSIGNAL */
  input  logic [63:0]               noise_i,
  input  logic [`WEATHER_BITS-1:0]  weather_i,
  /* verilator lint_on UNUSEDSIGNAL */
  input  logic [Queues-1:0]         occupied_i,
  output logic                      push_o,
  output logic [$clog2(Queues)-1:0] push_queue_o,
  output logic                      pop_o,
  output logic [$clog2(Queues)-1:0] pop_queue_o
);
  localparam int QueueBits = $clog2(Queues);
  localparam int CountBits = $clog2(Depth + 1);

  logic [CountBits-1:0] entries_q;
  logic [Queues-1:0]    popping_q, poppable;

  assign poppable     = occupied_i & ~popping_q;
  assign push_queue_o = QueueBits'(`BELOW(noise_i >> 8, Queues));
  assign pop_queue_o  = QueueBits'(`BELOW(noise_i >> 16, Queues));
  assign push_o       = 1'(`WILLING) && 32'(entries_q) < Depth;
  assign pop_o        = !weather_i[`STALL] && poppable[pop_queue_o];

  always_ff @(posedge clk_i) begin
    if (rst_i) {entries_q, popping_q} <= '0;
    else if (enable_i) {entries_q, popping_q} <= {entries_q + CountBits'(push_o) - CountBits'(pop_o), Queues'(pop_o) << pop_queue_o};
  end
endmodule
