// The round-robin arbiter grants one requester, and starves nobody: a request that
// is held is granted before Ports other grants have been taken.
`default_nettype none

module arbiter_bench #(
  parameter int Ports = 5
) (
  input wire                     clk_i,
  input wire                     rst_i,
  input wire                     enable_i,
  input wire [Ports-1:0]         request_i,
  input wire                     advance_i,
  input wire [$clog2(Ports)-1:0] watch_i   // in reset: the requester that is followed
);
  logic [Ports-1:0] grant, watched_q;
  logic [3:0]       passed_q;  // grants taken by others while it waited

  rr_arbiter #(.Ports(Ports)) u_arbiter (
    .clk_i, .rst_i, .enable_i, .request_i, .advance_i, .grant_o(grant)
  );

  always_ff @(posedge clk_i) begin
    if (rst_i) watched_q <= Ports'(1) << watch_i;
    if (rst_i || enable_i && (request_i & watched_q & ~grant) == '0) passed_q <= '0;
    else if (enable_i && advance_i) passed_q <= passed_q + 1'b1;
  end

  (* hierconn *) wire [Ports-1:0] \u_arbiter.ahead_q ;

  logic [Ports-1:0] ahead, rivals;  // those whose turn comes before the watched one's

  assign ahead  = \u_arbiter.ahead_q ;
  assign rivals = |(ahead & watched_q) ? ahead & (watched_q - 1'b1) : ahead | (watched_q - 1'b1);

  wire lemma_the_pointer_is_a_run_of_ones = (ahead | ahead << 1) == ahead;
  wire lemma_each_grant_removes_a_rival =
    watched_q == '0 ? passed_q == '0
                    : $onehot(watched_q) && 32'(passed_q) + $countones(rivals) < Ports;
  wire promise_one_requester_is_granted =
    (grant & ~request_i) == '0 && (grant & (grant - 1'b1)) == '0 && |grant == |request_i;
  wire promise_nobody_starves = 32'(passed_q) < Ports;
  wire cover_the_longest_wait = 32'(passed_q) == Ports - 1;
endmodule

`default_nettype wire
