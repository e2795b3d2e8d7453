// One output of the switch: it registers the crossing flit onto the link, and
// counts the next hop's credits. A packet pays a credit as each flit crosses,
// so it has paid in full by the time the output can be matched again. Idle pins
// are driven to zero.
`include "checks.svh"
`include "link.svh"

module output_port #(
  parameter int Width      = 8,
  parameter int MaxPacket  = 4,
  parameter int Buffer     = 16,
  parameter int Lanes      = 3,
  parameter int AddrBits   = 4,
  parameter int TagBits    = 4,
  parameter int BudgetBits = 4
) (
  input  logic                          clk_i,
  input  logic                          rst_i,
  input  logic                          enable_i,
  // The flit that crosses in this cycle.
  input  logic                          valid_i,
  input  logic                          head_i,
  input  logic                          more_i,   // it is not its packet's last
  input  logic [`HEADER_BITS-1:0]       header_i,
  input  logic [TagBits-1:0]            tag_i,
  input  logic [Width-1:0]              data_i,
  output logic [Lanes-1:0]              ready_o,  // free, with credits for the largest packet
  // The link.
  output logic                          valid_o,
  output logic                          head_o,
  output logic [`HEADER_BITS-1:0]       header_o,
  output logic [TagBits-1:0]            tag_o,
  output logic [Width-1:0]              data_o,
  input  logic [Lanes*`LENGTH_BITS-1:0] credit_i
);
  localparam int CreditBits = $clog2(Buffer + 1);

  logic [`LANE_BITS-1:0] lane, lane_q;

  assign lane = head_i ? header_i[`LANE] : lane_q;

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    logic [CreditBits-1:0] credits_q, credits;

    assign credits    = credits_q - CreditBits'(valid_i && 32'(lane) == l);
    assign ready_o[l] = !(valid_i && more_i) && credits >= CreditBits'(MaxPacket);

    always_ff @(posedge clk_i) begin
      if (rst_i) credits_q <= CreditBits'(Buffer);
      else if (enable_i) credits_q <= credits + CreditBits'(credit_i[l*`LENGTH_BITS+:`LENGTH_BITS]);
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || enable_i) begin
      lane_q  <= lane;
      valid_o <= !rst_i && valid_i;
      head_o  <= !rst_i && valid_i && head_i;
      data_o  <= !rst_i && valid_i ? data_i : '0;
      header_o <= !rst_i && valid_i && head_i ? header_i : '0;
      tag_o    <= !rst_i && valid_i && head_i ? tag_i : '0;
    end
  end
endmodule
