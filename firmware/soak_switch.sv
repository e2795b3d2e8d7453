// A switch's neighbours in a soak test: senders that obey credits, receivers that
// withhold them, and software that writes any register but those of routes.
`include "link.svh"
`include "soak.svh"
`default_nettype none

module soak_switch #(
  parameter int Ports      = 4,
  parameter int MaxPacket  = 4,
  parameter int Buffer     = 16,
  parameter int Lanes      = 3,
  parameter int AddrBits   = 4,
  parameter int ViaBits    = 1,
  parameter int BudgetBits = 4
) (
  input  wire                                       clk_i,
  input  wire                                       rst_i,
  input  wire                                       enable_i,
  input  wire  [63:0]                               noise_i,
  input  wire  [`HWSIM_KNOB_BITS-1:0]               knobs_i,
  output logic [Ports-1:0]                          in_valid_o,
  output logic [Ports-1:0]                          in_head_o,
  output logic [Ports*`HWSIM_HEADER_BITS-1:0]       in_header_o,
  input  wire  [Ports*Lanes*`HWSIM_CREDIT_BITS-1:0] in_credit_i,
  input  wire  [Ports-1:0]                          out_head_i,
  /* verilator lint_off UNUSEDSIGNAL */
  input  wire  [Ports*`HWSIM_HEADER_BITS-1:0] out_header_i,
  /* verilator lint_on UNUSEDSIGNAL */
  output logic [Ports*Lanes*`HWSIM_CREDIT_BITS-1:0] out_credit_o,
  output logic                                      reg_write_o,
  output logic [3:0]                                reg_bank_o,
  output logic [11:0]                               reg_index_o
);
  localparam int HeaderBits = `HWSIM_HEADER_BITS;
  localparam int LaneBits   = `HWSIM_LANE_BITS;
  localparam int LengthBits = `HWSIM_LENGTH_BITS;
  localparam int CreditBits = `HWSIM_CREDIT_BITS;
  localparam int CountBits  = $clog2(Buffer + 1);
  localparam logic [15:0] Writable = 16'b1111_1111_0110_0001;  // by bank

  logic [Ports-1:0] willing;

  assign willing     = Ports'(`HWSIM_WILLING);
  assign reg_bank_o  = noise_i[3:0];
  assign reg_index_o = 12'(noise_i[4+:`HWSIM_BITS(Ports)]);
  assign reg_write_o = noise_i[15:12] == '0 && Writable[reg_bank_o];

  for (genvar p = 0; p < Ports; p++) begin : g_port
    localparam int Port = p;

    logic [HeaderBits-1:0]       header;
    logic [LengthBits-1:0]       left_q;  // flits
    logic [Lanes-1:0]            ready;
    logic [Lanes*CreditBits-1:0] earned;

    always @* begin
      header               = HeaderBits'(`HWSIM_DRAW(p));
      header[`HWSIM_LANE]        = LaneBits'(`HWSIM_BELOW(header[`HWSIM_LANE], Lanes));
      header[`HWSIM_LENGTH]      = LengthBits'(`HWSIM_BELOW(header[`HWSIM_LENGTH], MaxPacket) + 1);
      header[`HWSIM_DESTINATION] =
        knobs_i[`HWSIM_HOT] ? '0 : AddrBits'(`HWSIM_BELOW(header[`HWSIM_DESTINATION], Ports));
      header[`HWSIM_SOURCE]      = AddrBits'(`HWSIM_BELOW(header[`HWSIM_SOURCE], Ports));
      header[`HWSIM_VIA]         = '0;
    end

    assign in_head_o[p]  = willing[p] && left_q == '0 && ready[header[`HWSIM_LANE]];
    assign in_valid_o[p] = in_head_o[p] || left_q != '0;
    assign in_header_o[p*HeaderBits+:HeaderBits] = in_head_o[p] ? header : '0;

    always_ff @(posedge clk_i) begin
      if (rst_i) left_q <= '0;
      else if (enable_i && in_valid_o[p]) begin
        left_q <= (in_head_o[p] ? header[`HWSIM_LENGTH] : left_q) - 1'b1;
      end
    end

    for (genvar l = 0; l < Lanes; l++) begin : g_lane
      logic [CountBits-1:0] spent_q, spent;

      assign spent    = spent_q - CountBits'(in_credit_i[(p*Lanes+l)*CreditBits+:CreditBits]);
      assign ready[l] = 32'(spent) <= Buffer - MaxPacket;
      assign earned[l*CreditBits+:CreditBits] =
        out_head_i[p] && 32'(out_header_i[p*HeaderBits+:LaneBits]) == l
          ? CreditBits'(out_header_i[p*HeaderBits+LaneBits+:LengthBits]) : '0;

      always_ff @(posedge clk_i) begin
        if (rst_i) spent_q <= '0;
        else if (enable_i) begin
          spent_q <= spent + (in_head_o[p] && 32'(header[`HWSIM_LANE]) == l
                              ? CountBits'(header[`HWSIM_LENGTH]) : '0);
        end
      end
    end

    soak_credits #(.Port(Port), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes)) u_credits (
      .clk_i, .rst_i, .enable_i, .noise_i, .knobs_i, .earned_i(earned),
      .credit_o(out_credit_o[p*Lanes*CreditBits+:Lanes*CreditBits])
    );
  end
endmodule

`default_nettype wire
