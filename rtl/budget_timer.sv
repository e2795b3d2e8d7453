// Tells whether the packet at the front of a speculative lane has outwaited its
// budget. Deadlines are only two bits wider than budgets, yet a stall of any
// length is safe: time is cut into epochs longer than any budget, and a packet
// that arrived before the previous epoch has expired whatever its deadline says.
`default_nettype none

module budget_timer #(
  parameter int BudgetBits = 8,
  parameter int CountBits  = 5,
  parameter int WaitBits   = 1
) (
  input  wire                   clk_i,
  input  wire                   rst_i,
  input  wire                   enable_i,
  input  wire                   arrive_i,          // a packet joins the lane
  input  wire  [BudgetBits-1:0] budget_i,
  output logic [BudgetBits+1:0] deadline_o,        // to store with it
  input  wire  [CountBits-1:0]  packets_i,         // in the lane
  input  wire  [BudgetBits+1:0] front_deadline_i,
  input  wire  [WaitBits-1:0]   wait_i,            // that still lies before the front packet
  output logic                  expired_o,
  output logic [BudgetBits-1:0] left_o             // of the front's budget, unless expired
);
  localparam int TimeBits = BudgetBits + 2;

  logic [TimeBits-1:0] now_q, slack;
  logic [TimeBits-1:0] this_epoch_q, two_epochs_q;  // arrivals

  // A packet can first be sent in the cycle after it arrives.
  assign deadline_o = now_q + 1'b1 + TimeBits'(budget_i);
  assign slack      = front_deadline_i - now_q;
  assign left_o     = slack[BudgetBits-1:0];
  assign expired_o =
    packets_i != '0
    && (slack[TimeBits-1] || 32'(left_o) < 32'(wait_i) || 32'(packets_i) > 32'(two_epochs_q));

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      now_q        <= '0;
      this_epoch_q <= '0;
      two_epochs_q <= '0;
    end else if (enable_i) begin
      now_q <= now_q + 1'b1;
      if (&now_q[BudgetBits-1:0]) begin
        this_epoch_q <= '0;
        two_epochs_q <= this_epoch_q + TimeBits'(arrive_i);
      end else begin
        this_epoch_q <= this_epoch_q + TimeBits'(arrive_i);
        two_epochs_q <= two_epochs_q + TimeBits'(arrive_i);
      end
    end
  end
endmodule

`default_nettype wire
