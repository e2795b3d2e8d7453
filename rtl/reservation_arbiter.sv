// Hands out a destination's time. A request for n flits starts when all earlier
// ones have ended, or now, and books ceil(n * (1 + epsilon)) cycles. It keeps
// the booked time as a countdown, so an idle spell of any length is safe. While
// a quarter of the clock's range is booked it takes no request, so a start time
// is never mistaken for one in the past. Go twin: hwmodel.ReservationArbiter.
// Revision: 1
`include "checks.svh"
`default_nettype none

module reservation_arbiter #(
  parameter int FlitBits = 10,  // 1 to 17
  parameter int TimeBits = 16,  // FlitBits + 3 to 32
  parameter int Early    = 0    // 1: flits_i comes a cycle ahead, which shortens the path
) (
  input  wire                 clk_i,      // rising edge
  input  wire                 rst_i,      // synchronous; time returns to 0
  input  wire                 enable_i,   // clock enable
  input  wire  [15:0]         epsilon_i,  // headroom, in 65536ths
  input  wire                 request_i,  // asks for a reservation
  input  wire  [FlitBits-1:0] flits_i,    // its size
  output logic                grant_o,    // same cycle; low: ask again
  output logic [TimeBits-1:0] start_o,    // with grant_o
  output logic [TimeBits-1:0] now_o       // cycles since reset; wraps
);
  `HWSIM_CHECK_RANGE(FlitBits, 1, 17)
  `HWSIM_CHECK_RANGE(TimeBits, FlitBits + 3, 32)

  logic [TimeBits-1:0] booked_q, booked, headroom, cost, cost_q, cycles;

  assign headroom = TimeBits'((34'(flits_i) * 34'(epsilon_i) + 34'hffff) >> 16);
  assign cost     = TimeBits'(flits_i) + headroom;
  assign cycles   = Early != 0 ? cost_q : cost;
  assign grant_o  = request_i && booked_q[TimeBits-1-:2] == '0;
  assign start_o  = grant_o ? now_o + booked_q : '0;
  assign booked   = grant_o ? booked_q + cycles : booked_q;

  always_ff @(posedge clk_i) if (enable_i) cost_q <= cost;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      now_o    <= '0;
      booked_q <= '0;
    end else if (enable_i) begin
      now_o    <= now_o + 1'b1;
      booked_q <= booked - TimeBits'(|booked);
    end
  end

  `HWSIM_CHECK(!booked[TimeBits-1], "less than half of the clock's range is booked")
endmodule

`default_nettype wire
