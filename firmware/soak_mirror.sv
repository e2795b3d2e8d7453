// A NIC's network in a soak test. What the NIC sends to a node comes back as if
// that node had sent it, so the NIC answers itself. On the way data may be marked,
// speculative packets dropped, and credits withheld.
`include "link.svh"
`include "soak.svh"
`default_nettype none

module soak_mirror #(
  parameter int Width      = 8,
  parameter int MaxPacket  = 4,
  parameter int Buffer     = 16,
  parameter int Lanes      = 4,
  parameter int AddrBits   = 2,
  parameter int ViaBits    = 1,
  parameter int BudgetBits = 4,
  parameter int TagBits    = 4,
  parameter int FirstLossy = 3   // the first lane that drops, or Lanes
) (
  input  wire                                 clk_i,
  input  wire                                 rst_i,
  input  wire                                 enable_i,
  input  wire  [63:0]                         noise_i,
  input  wire  [`HWSIM_KNOB_BITS-1:0]         knobs_i,
  output logic [AddrBits-1:0]                 address_o,
  input  wire                                 out_valid_i,
  input  wire                                 out_head_i,
  input  wire  [`HWSIM_HEADER_BITS-1:0]       out_header_i,
  input  wire  [TagBits-1:0]                  out_tag_i,
  input  wire  [Width-1:0]                    out_data_i,
  output logic [Lanes*`HWSIM_CREDIT_BITS-1:0] out_credit_o,
  output logic                                in_valid_o,
  output logic                                in_head_o,
  output logic [`HWSIM_HEADER_BITS-1:0]       in_header_o,
  output logic [TagBits-1:0]                  in_tag_o,
  output logic [Width-1:0]                    in_data_o,
  input  wire  [Lanes*`HWSIM_CREDIT_BITS-1:0] in_credit_i
);
  localparam int CreditBits = `HWSIM_CREDIT_BITS;

  logic [Lanes*CreditBits-1:0] earned;
  logic                        harsh, drops, dropping_q;

  assign harsh = out_head_i && knobs_i[`HWSIM_HOT] && noise_i[0];
  assign drops = harsh && 32'(out_header_i[`HWSIM_LANE]) >= FirstLossy;

  assign address_o  = '0;
  assign in_valid_o = out_head_i || out_valid_i && !dropping_q;
  assign {in_head_o, in_tag_o, in_data_o} = {out_head_i, out_tag_i, out_data_i};

  always @* begin
    in_header_o = out_header_i;
    {in_header_o[`HWSIM_SOURCE], in_header_o[`HWSIM_DESTINATION]} =
      {out_header_i[`HWSIM_DESTINATION], out_header_i[`HWSIM_SOURCE]};
    if (drops) begin
      in_header_o[`HWSIM_LANE]   = '0;
      in_header_o[`HWSIM_LENGTH] = 1;
      in_header_o[`HWSIM_KIND]   = `HWSIM_KIND_NACK;
    end else if (harsh && out_header_i[`HWSIM_KIND] == `HWSIM_KIND_DATA) begin
      in_header_o[`HWSIM_MARK] = 1'b1;
    end
  end

  always_ff @(posedge clk_i) if (enable_i && out_head_i) dropping_q <= drops;

  // Credits pass from the NIC's receiver to its sender. With drops, lane 0's do
  // not, since some are for NACKs that the sender never paid for.
  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    logic passes;

    assign passes = l > 0 || FirstLossy == Lanes;
    assign earned[l*CreditBits+:CreditBits] = (passes ? in_credit_i[l*CreditBits+:CreditBits] : '0)
      + (out_head_i && 32'(out_header_i[`HWSIM_LANE]) == l && (drops || !passes)
         ? CreditBits'(out_header_i[`HWSIM_LENGTH]) : '0);
  end

  soak_credits #(.MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes)) u_credits (
    .clk_i, .rst_i, .enable_i, .noise_i, .knobs_i, .earned_i(earned), .credit_o(out_credit_o)
  );
endmodule

`default_nettype wire
