// Justitia's pacer. It earns rate_i flits a cycle, and saves up to Bank tokens. While
// it has a token's worth, it serves one waiting application a cycle, in turn, with as
// many tokens as its weight. A token is both token_flits_i and token_ops_i, and is
// spent when either is. The last piece may overdraw the flits; the next tokens pay.
// An application is a run of queue pairs, and has the weight of its first. It waits
// while it has a request and no token. One of weight zero is not paced. Its queue pairs
// take turns by token: while the one whose turn it is has a request, the others are closed.
// An application that misses its turn is behind, and first in line until that is made up
// for. If its missed turns add up to over Grace flits it has left, and is owed nothing.
// While the first in line has a request and a token, others are served only from a full bank.
// Go twin: hwmodel.TokenPacer.
// Revision: 1
`include "checks.svh"
`include "masks.svh"
`default_nettype none

module token_pacer #(
  parameter int QueuePairs = 3,  // 1 to 64
  parameter int TokenBits  = 8,  // 1 to 24
  parameter int Bank       = 5,  // 1 to 255
  parameter int Grace      = 99  // 0 to 2^25
) (
  input  wire                     clk_i,     // rising edge
  input  wire                     rst_i,     // synchronous; nobody has a token, and none is saved
  input  wire                     enable_i,  // clock enable
  // Set by software, at any time.
  input  wire  [16:0]             rate_i,         // in 65536ths
  input  wire  [TokenBits-1:0]    token_flits_i,  // flits in a token
  input  wire  [TokenBits-1:0]    token_ops_i,    // requests in a token
  input  wire  [QueuePairs-1:0]   joins_i,        // a queue pair joins the last one's application
  input  wire  [QueuePairs*8-1:0] weight_i,       // 8 bits per queue pair
  // The work.
  input  wire  [QueuePairs-1:0]   valid_i,  // these queue pairs have a request
  input  wire  [QueuePairs-1:0]   taken_i,  // one of open_o, or zero
  input  wire  [TokenBits-1:0]    flits_i,  // of the piece that is taken
  output logic [QueuePairs-1:0]   paced_o,  // these queue pairs need tokens
  output logic [QueuePairs-1:0]   open_o    // same cycle: those with a request that may be taken
);
  localparam int ShareBits  = TokenBits + 8;
  localparam int CreditBits = ShareBits + 17;  // signed
  localparam int MissedBits = $clog2(Grace + 2 ** TokenBits);

  `HWSIM_CHECK_RANGE(QueuePairs, 1, 64)
  `HWSIM_CHECK_RANGE(TokenBits, 1, 24)
  `HWSIM_CHECK_RANGE(Bank, 1, 255)
  `HWSIM_CHECK_RANGE(Grace, 0, 2 ** 25)

  // An application's bit in a mask is that of its first queue pair.
  logic [QueuePairs-1:0] firsts, weighted, holds, asking, waiting, spending;
  logic [QueuePairs-1:0] behind, winner, passed, ahead_q;
  // These have a bit for each queue pair.
  logic [QueuePairs-1:0] funded, yielding, turn_q, served, next_turn;

  // Tells for each application whether any of its queue pairs is in a mask.
  function automatic logic [QueuePairs-1:0] any_of(
    input logic [QueuePairs-1:0] pairs, input logic [QueuePairs-1:0] begins
  );
    logic found;
    found = 1'b0;
    for (int q = QueuePairs - 1; q >= 0; q--) begin
      found     = found || pairs[q];
      any_of[q] = found && begins[q];
      found     = found && !begins[q];
    end
  endfunction

  // Gives the queue pairs of some applications.
  function automatic logic [QueuePairs-1:0] all_of(
    input logic [QueuePairs-1:0] applications, input logic [QueuePairs-1:0] begins
  );
    logic found;
    found = 1'b0;
    for (int q = 0; q < QueuePairs; q++) begin
      if (begins[q]) found = applications[q];
      all_of[q] = found;
    end
  endfunction

  // Gives the first in line of some applications.
  function automatic logic [QueuePairs-1:0] next_of(
    input logic [QueuePairs-1:0] all, urgent, ahead
  );
    next_of =
      |(all & urgent) ? `HWSIM_ROUND_ROBIN(all & urgent, ahead) : `HWSIM_ROUND_ROBIN(all, ahead);
  endfunction

  always @* for (int q = 0; q < QueuePairs; q++) weighted[q] = weight_i[q*8+:8] != '0;

  assign firsts    = ~joins_i | QueuePairs'(1);
  assign paced_o   = all_of(weighted, firsts);
  assign funded    = all_of(holds, firsts);
  assign yielding  = all_of(any_of(valid_i & turn_q, firsts), firsts) & ~turn_q;
  assign open_o    = valid_i & (~paced_o | funded & ~yielding);
  assign asking    = any_of(valid_i & paced_o, firsts);
  assign waiting   = asking & ~holds;
  assign spending  = any_of(taken_i & paced_o, firsts);
  assign served    = all_of(winner, firsts);
  assign next_turn =
    `HWSIM_ROUND_ROBIN(valid_i & served, `HWSIM_ABOVE(`HWSIM_LOWEST(turn_q & served)));

  logic signed [CreditBits-1:0] credit_q, credit, token, most, need;
  logic [7:0]                   winner_weight;

  assign token  = CreditBits'({token_flits_i, 16'b0});
  assign most   = token * CreditBits'(Bank);
  assign need   = |(next_of(asking, behind, ahead_q) & holds) ? most : token;
  assign winner = credit_q >= need ? next_of(waiting, behind, ahead_q) : '0;
  assign credit = credit_q - token * CreditBits'(winner_weight) + CreditBits'(rate_i);

  // A missed turn is made up for outside the round, which does not move then.
  logic in_turn;

  assign in_turn = |(winner & ~behind);
  assign passed =
    !in_turn ? '0 : |(winner & ahead_q) ? ahead_q & (winner - 1'b1) : ahead_q | (winner - 1'b1);

  always @* begin
    winner_weight = '0;
    for (int q = 0; q < QueuePairs; q++) if (winner[q]) winner_weight = weight_i[q*8+:8];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      credit_q <= '0;
      ahead_q  <= '0;
      turn_q   <= '0;
    end else if (enable_i) begin
      credit_q <= credit < most ? credit : most;
      turn_q   <= turn_q & ~served | next_turn;
      if (in_turn) ahead_q <= `HWSIM_ABOVE(winner);
    end
  end

  for (genvar q = 0; q < QueuePairs; q++) begin : g_application
    logic signed [ShareBits:0] flits_q, flits_share;
    logic [ShareBits-1:0]      ops_q, ops_share;

    assign flits_share = {1'b0, ShareBits'(token_flits_i) * ShareBits'(weight_i[q*8+:8])};
    assign ops_share   = ShareBits'(token_ops_i) * ShareBits'(weight_i[q*8+:8]);
    assign holds[q]    = flits_q > 0 && ops_q != '0;

    logic                  present_q;
    logic [MissedBits-1:0] missed_q, turn, more;

    assign turn      = MissedBits'(token_flits_i);
    assign more      = missed_q + turn;
    assign behind[q] = missed_q != '0;

    always_ff @(posedge clk_i) begin
      if (rst_i) begin
        present_q <= 1'b0;
        missed_q  <= '0;
      end else if (enable_i && winner[q]) begin
        present_q <= 1'b1;
        missed_q  <= missed_q > turn ? missed_q - turn : '0;
      end else if (enable_i && passed[q] && present_q) begin
        present_q <= more <= MissedBits'(Grace);
        missed_q  <= more <= MissedBits'(Grace) ? more : '0;
      end
    end

    // What is left of a larger token shrinks to the present size when it is used.
    always_ff @(posedge clk_i) begin
      if (rst_i) begin
        flits_q <= '0;
        ops_q   <= '0;
      end else if (enable_i && winner[q]) begin
        flits_q <= flits_q[ShareBits] ? flits_q + flits_share : flits_share;
        ops_q   <= ops_share;
      end else if (enable_i && spending[q]) begin
        flits_q <= (flits_q < flits_share ? flits_q : flits_share) - {9'b0, flits_i};
        ops_q   <= (ops_q < ops_share ? ops_q : ops_share) - 1'b1;
      end
    end
  end

  `HWSIM_CHECK((taken_i & ~open_o) == '0, "only an open queue pair's piece is taken")
  `HWSIM_CHECK(!(|spending) || |token_ops_i, "a token has at least one operation")
endmodule

`default_nettype wire
