// The far end of a link in a soak test. It returns the credits that it owes, up to
// a packet's worth a cycle and lane, unless the weather holds them back.
`include "link.svh"
`include "soak.svh"

module soak_credits #(
  parameter int Port      = 0,
  parameter int MaxPacket = 4,
  parameter int Buffer    = 16,
  parameter int Lanes     = 3
) (
  input  logic                          clk_i,
  input  logic                          rst_i,
  input  logic                          enable_i,
  /* verilator lint_off UNUSEDSIGNAL */
  input  logic [63:0]                   noise_i,
  input  logic [`WEATHER_BITS-1:0]      weather_i,
  /* verilator lint_on UNUSEDSIGNAL */
  input  logic [Lanes*`CREDIT_BITS-1:0] earned_i,  // owed from the next cycle
  output logic [Lanes*`CREDIT_BITS-1:0] credit_o
);
  localparam int CountBits = $clog2(Buffer + 1);

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    logic [CountBits-1:0] owed_q, repaid;
    logic                 withheld;

    assign withheld = weather_i[`JITTER] && noise_i[63-Port]
                   || weather_i[`STALL] && (weather_i[`BY_LANE] ? weather_i[`STALLED+l%4] : weather_i[`STALLED+Port%4]);
    assign repaid   = withheld ? '0 : owed_q < CountBits'(MaxPacket) ? owed_q : CountBits'(MaxPacket);
    assign credit_o[l*`CREDIT_BITS+:`CREDIT_BITS] = (`CREDIT_BITS)'(repaid);

    always_ff @(posedge clk_i) begin
      if (rst_i) owed_q <= '0;
      else if (enable_i) owed_q <= owed_q - repaid + CountBits'(earned_i[l*`CREDIT_BITS+:`CREDIT_BITS]);
    end
  end
endmodule
