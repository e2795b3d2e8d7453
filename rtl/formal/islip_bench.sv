// iSLIP starves nobody. Requests come at any time and, as a queue's do, stay until they
// are matched. None then waits more than LongestWait cycles, which the cover shows to be tight.
`default_nettype none

module islip_bench #(
  parameter int Ports       = 3,
  parameter int Iterations  = 1,
  parameter int LongestWait = 8
) (
  input wire                           clk_i,
  input wire                           rst_i,
  input wire [Ports*Ports-1:0]         arrive_i,
  input wire [$clog2(Ports*Ports)-1:0] watch_i    // in reset: the pair that is followed
);
  logic [Ports*Ports-1:0]         request, match, waiting_q;
  logic [$clog2(Ports*Ports)-1:0] watched_q;
  logic [4:0]                     waited_q;

  assign request = waiting_q | arrive_i;

  islip #(.Ports(Ports), .Iterations(Iterations)) u_matcher (
    .clk_i, .rst_i, .enable_i(1'b1), .request_i(request), .match_o(match)
  );

  always_ff @(posedge clk_i) begin
    if (rst_i) watched_q <= watch_i;
    waiting_q <= rst_i ? '0 : request & ~match;
    waited_q  <= !rst_i && 1'((request & ~match) >> watched_q) ? waited_q + 1'b1 : '0;
  end

  (* hierconn *) wire [Ports*Ports-1:0] \u_matcher.grant_ahead_q , \u_matcher.accept_ahead_q ;

  logic [Ports*Ports-1:0] grants, accepts, gaps;

  assign {grants, accepts} = {\u_matcher.grant_ahead_q , \u_matcher.accept_ahead_q };
  assign gaps = grants << Ports & ~grants | accepts << 1 & ~accepts & ~{Ports{Ports'(1)}};

  wire lemma_each_pointer_is_a_run_of_ones = gaps == '0;
  wire promise_nobody_starves = 32'(waited_q) <= LongestWait;
  wire cover_the_longest_wait = 32'(waited_q) == LongestWait;
endmodule

`default_nettype wire
