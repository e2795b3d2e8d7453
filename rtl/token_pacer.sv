// Justitia's pacer. It earns rate_i flits a cycle, and saves up to Bank tokens. While
// it has a token's worth, it serves one waiting application a cycle, in turn, with as
// many tokens as its weight. A token is both token_flits_i and token_ops_i, and is
// spent when either is. The last piece may overdraw the flits; the next tokens pay.
// An application is a run of queue pairs, and has the weight of its first. It waits
// while it has a request and no token. One of weight zero is not paced.
// Go twin: hwmodel.TokenPacer.
// Revision: 1
`include "checks.svh"
`include "masks.svh"

module token_pacer #(
  parameter int QueuePairs = 3,  // 1 to 64
  parameter int TokenBits  = 8,  // 1 to 24
  parameter int Bank       = 5   // 1 to 255
) (
  input  logic                    clk_i,
  input  logic                    rst_i,          // synchronous; nobody has a token, and none is saved
  input  logic                    enable_i,       // clock enable
  // Set by software, at any time.
  input  logic [16:0]             rate_i,         // in 65536ths
  input  logic [TokenBits-1:0]    token_flits_i,
  input  logic [TokenBits-1:0]    token_ops_i,
  input  logic [QueuePairs-1:0]   joins_i,        // a queue pair belongs to the application of the one before it
  input  logic [QueuePairs*8-1:0] weight_i,
  // The work.
  input  logic [QueuePairs-1:0]   valid_i,
  input  logic [QueuePairs-1:0]   taken_i,        // one of open_o, or zero
  input  logic [TokenBits-1:0]    flits_i,        // of the piece that is taken
  output logic [QueuePairs-1:0]   paced_o,
  output logic [QueuePairs-1:0]   open_o          // it is not paced, or its application has a token
);
  localparam int ShareBits  = TokenBits + 8;
  localparam int CreditBits = ShareBits + 17;  // signed

  `CHECK_RANGE(QueuePairs, 1, 64)
  `CHECK_RANGE(TokenBits, 1, 24)
  `CHECK_RANGE(Bank, 1, 255)

  // An application's bit in a mask is that of its first queue pair.
  logic [QueuePairs-1:0] firsts, holds, waiting, spending, winner, ahead_q;

  assign firsts = ~joins_i | QueuePairs'(1);

  always @* begin : to_pairs
    logic paced, open;
    {paced, open} = '0;
    for (int q = 0; q < QueuePairs; q++) begin
      if (firsts[q]) paced = weight_i[q*8+:8] != '0;
      if (firsts[q]) open = !paced || holds[q];
      {paced_o[q], open_o[q]} = {paced, open};
    end
  end

  always @* begin : to_applications
    logic waits, spends;
    {waits, spends} = '0;
    for (int q = QueuePairs - 1; q >= 0; q--) begin
      waits  = waits || valid_i[q] && !open_o[q];
      spends = spends || taken_i[q] && paced_o[q];
      {waiting[q], spending[q]} = firsts[q] ? {waits, spends} : '0;
      if (firsts[q]) {waits, spends} = '0;
    end
  end

  logic signed [CreditBits-1:0] credit_q, credit, token, most;
  logic [7:0]                   winner_weight;

  assign token  = CreditBits'({token_flits_i, 16'b0});
  assign most   = token * CreditBits'(Bank);
  assign winner = credit_q >= token ? `ROUND_ROBIN(waiting, ahead_q) : '0;
  assign credit = credit_q - token * CreditBits'(winner_weight) + CreditBits'(rate_i);

  always @* begin
    winner_weight = '0;
    for (int q = 0; q < QueuePairs; q++) if (winner[q]) winner_weight = weight_i[q*8+:8];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      credit_q <= '0;
      ahead_q  <= '0;
    end else if (enable_i) begin
      credit_q <= credit < most ? credit : most;
      if (|winner) ahead_q <= `ABOVE(winner);
    end
  end

  for (genvar q = 0; q < QueuePairs; q++) begin : g_application
    logic signed [ShareBits:0] flits_q, flits_share;
    logic [ShareBits-1:0]      ops_q, ops_share;

    assign flits_share = {1'b0, ShareBits'(token_flits_i) * ShareBits'(weight_i[q*8+:8])};
    assign ops_share   = ShareBits'(token_ops_i) * ShareBits'(weight_i[q*8+:8]);
    assign holds[q]    = flits_q > 0 && ops_q != '0;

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

  `CHECK((taken_i & ~open_o) == '0, "only an open queue pair's piece is taken")
  `CHECK(!(|spending) || |token_ops_i, "a token has at least one operation")
endmodule
