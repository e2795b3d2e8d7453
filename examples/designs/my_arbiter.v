// A round-robin arbiter in another style than hwsim's: it moves on after every
// grant, has a registered output, and an asynchronous reset that is active low.
module my_arbiter #(
  parameter N = 4
) (
  input              clk,
  input              rst_n,
  input              test_mode,  // grants everyone
  input      [N-1:0] req,
  output reg [N-1:0] gnt
);
  integer first, winner, i;

  always @* begin
    winner = -1;
    for (i = N - 1; i >= 0; i = i - 1) if (req[(first + i) % N]) winner = (first + i) % N;
  end

  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      first <= 0;
      gnt   <= 0;
    end else begin
      gnt <= test_mode ? req : winner < 0 ? 0 : 1 << winner;
      if (winner >= 0) first <= (winner + 1) % N;
    end
  end
endmodule
