// The pipelined allocator starves nobody, even though ports are busy. Input 0 has a train
// for output 0 until it is matched. The other pairs have trains of one or two flits as they
// please, so they can keep those two ports from ever being free together. The wait is still
// at most LongestWait cycles.
`default_nettype none

module waiting_bench #(
  parameter int Round       = 4,
  parameter int LongestWait = 32
) (
  input wire       clk_i,
  input wire       rst_i,
  input wire [3:0] offer_i,  // a row per input, a bit per output
  input wire [3:0] long_i
);
  logic [3:0] offers, granted, match;
  logic [5:0] waited_q;

  assign offers = offer_i | 4'(waited_q != '0);

  pipelined_allocator #(.Ports(2), .Round(Round)) u_allocator (
    .clk_i, .rst_i, .enable_i(1'b1), .request_i(offers & ~granted), .waiting_i(offers), .long_i,
    .free_inputs_o(), .granted_o(granted), .match_o(match), .holds_i(4'b0)
  );

  always_ff @(posedge clk_i) waited_q <= !rst_i && offers[0] && !match[0] ? waited_q + 1'b1 : '0;

  logic [1:0] sound;

  for (genvar o = 0; o < 2; o++) begin : \u_allocator.g_output
    (* hierconn *) wire [1:0] \u_guard.watched_q ;

    assign sound[o] = ^\u_guard.watched_q ;
  end

  wire lemma_each_guard_watches_one_input = &sound;
  wire promise_nobody_starves = 32'(waited_q) <= LongestWait;
  wire cover_a_wait_of_two_rounds = 32'(waited_q) == 2 * 2 * Round;
endmodule

`default_nettype wire
