// Divides without a divider: the divisor's leading 8 bits look up a reciprocal, and the
// rest are dropped. Before it is rounded down, the result is from 0.1% too low to 0.8% too
// high. The caller sees to it that the result fits. Go twin: hwmodel.quotient.
`default_nettype none

module quotient #(
  parameter int DividendBits = 16,
  parameter int DivisorBits  = 12,
  parameter int QuotientBits = 16
) (
  input  wire  [DividendBits-1:0] dividend_i,
  input  wire  [DivisorBits-1:0]  divisor_i,  // 64 or more
  output logic [QuotientBits-1:0] quotient_o
);
  localparam int ProductBits = DividendBits + 12;
  localparam int WidthBits   = $clog2(DivisorBits + 1);

  logic [11:0]            reciprocals[128];  // 2 ** 18 / (128 + index)
  logic [WidthBits-1:0]   width;             // of the divisor, up to its leading one
  logic [6:0]             leading;           // the bits after that one
  logic [ProductBits-1:0] product;

  for (genvar i = 0; i < 128; i++) begin : g_reciprocal
    assign reciprocals[i] = 12'(2 ** 18 / (128 + i));
  end

  always @* begin
    width = '0;
    for (int i = 0; i < DivisorBits; i++) if (divisor_i[i]) width = WidthBits'(i + 1);
  end

  assign leading    = 7'({divisor_i, 8'd0} >> width);
  assign product    = ProductBits'(dividend_i) * ProductBits'(reciprocals[leading]);
  assign quotient_o = QuotientBits'(product >> 10 >> width);
endmodule

`default_nettype wire
