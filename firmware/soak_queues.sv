// The user of a voq_buffer in a soak test. It fills the buffer in some spells and
// drains it in others, and pops a queue at most every other cycle, when it has seen
// what the last pop left.
`include "soak.svh"
`default_nettype none

module soak_queues #(
  parameter int Queues = 4,
  parameter int Depth  = 16
) (
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,
  /* verilator lint_off UNUSEDSIGNAL */
  input  wire  [63:0]                 noise_i,
  input  wire  [`HWSIM_KNOB_BITS-1:0] knobs_i,
  /* verilator lint_on UNUSEDSIGNAL */
  input  wire  [Queues-1:0]         occupied_i,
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
  assign push_queue_o = QueueBits'(`HWSIM_BELOW(noise_i >> 8, Queues));
  assign pop_queue_o  = QueueBits'(`HWSIM_BELOW(noise_i >> 16, Queues));
  assign push_o       = 1'(`HWSIM_WILLING) && 32'(entries_q) < Depth;
  assign pop_o        = !knobs_i[`HWSIM_STALL] && poppable[pop_queue_o];

  always_ff @(posedge clk_i) begin
    if (rst_i) {entries_q, popping_q} <= '0;
    else if (enable_i) begin
      {entries_q, popping_q} <=
        {entries_q + CountBits'(push_o) - CountBits'(pop_o), Queues'(pop_o) << pop_queue_o};
    end
  end
endmodule

`default_nettype wire
