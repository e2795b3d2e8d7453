// The far end of a link in a soak test. It returns the credits that it owes, up to
// a packet's worth a cycle and lane, unless the knobs hold them back.
`include "link.svh"
`include "soak.svh"
`default_nettype none

module soak_credits #(
  parameter int Port      = 0,
  parameter int MaxPacket = 4,
  parameter int Buffer    = 16,
  parameter int Lanes     = 3
) (
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,
  /* verilator lint_off UNUSEDSIGNAL */
  input  wire  [63:0]                 noise_i,
  input  wire  [`HWSIM_KNOB_BITS-1:0] knobs_i,
  /* verilator lint_on UNUSEDSIGNAL */
  input  wire  [Lanes*`HWSIM_CREDIT_BITS-1:0] earned_i,  // owed from the next cycle
  output logic [Lanes*`HWSIM_CREDIT_BITS-1:0] credit_o
);
  localparam int CountBits = $clog2(Buffer + 1);

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    logic [CountBits-1:0] owed_q, repaid;
    logic                 withheld;

    assign withheld = knobs_i[`HWSIM_JITTER] && noise_i[63-Port]
                   || knobs_i[`HWSIM_STALL]
                      && (knobs_i[`HWSIM_BY_LANE] ? knobs_i[`HWSIM_STALLED+l%4]
                                                  : knobs_i[`HWSIM_STALLED+Port%4]);
    assign repaid =
      withheld ? '0 : owed_q < CountBits'(MaxPacket) ? owed_q : CountBits'(MaxPacket);
    assign credit_o[l*`HWSIM_CREDIT_BITS+:`HWSIM_CREDIT_BITS] = (`HWSIM_CREDIT_BITS)'(repaid);

    always_ff @(posedge clk_i) begin
      if (rst_i) owed_q <= '0;
      else if (enable_i) begin
        owed_q <= owed_q - repaid + CountBits'(earned_i[l*`HWSIM_CREDIT_BITS+:`HWSIM_CREDIT_BITS]);
      end
    end
  end
endmodule

`default_nettype wire
