// Reservations never overlap, and none begins in the past, however often the clock wraps.
`default_nettype none

module reservation_bench #(
  parameter int FlitBits = 2,
  parameter int TimeBits = 5
) (
  input wire                clk_i,
  input wire                rst_i,
  input wire                enable_i,
  input wire [15:0]         epsilon_i,
  input wire                request_i,
  input wire [FlitBits-1:0] flits_i
);
  logic [TimeBits-1:0] start, now, now_q, lead;
  // cycles until the flits of every reservation so far have passed
  logic [TimeBits:0]   end_in, end_in_q;
  logic                grant;

  reservation_arbiter #(.FlitBits(FlitBits), .TimeBits(TimeBits)) u_arbiter (
    .clk_i, .rst_i, .enable_i, .epsilon_i, .request_i,
    .flits_i, .grant_o(grant), .start_o(start), .now_o(now)
  );

  assign lead   = start - now;
  assign end_in = grant ? {1'b0, lead} + (TimeBits + 1)'(flits_i) : end_in_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) {now_q, end_in_q} <= '0;
    else if (enable_i) {now_q, end_in_q} <= {now_q + 1'b1, end_in - (TimeBits + 1)'(|end_in)};
  end

  (* hierconn *) wire [TimeBits-1:0] \u_arbiter.booked_q ;

  wire lemma_all_that_was_granted_is_booked = end_in_q <= {1'b0, \u_arbiter.booked_q };
  wire promise_reservations_never_overlap = !grant || {1'b0, lead} >= end_in_q;
  wire promise_none_begins_in_the_past = !grant || !lead[TimeBits-1];
  wire promise_the_clock_counts_cycles = now == now_q;
  wire cover_one_begins_where_the_last_ends = grant && |end_in_q && {1'b0, lead} == end_in_q;
  wire cover_one_begins_after_the_clock_wraps = grant && start < now;
  wire cover_a_request_is_refused = request_i && !grant;
endmodule

`default_nettype wire
