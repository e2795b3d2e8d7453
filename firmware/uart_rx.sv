// Receives bytes: a start bit, eight data bits from the lowest, and a stop bit.
// Clocks cycles last as long as Bits bits, and a bit lasts at least four cycles.
`default_nettype none

module uart_rx #(
  parameter int Clocks = 4,
  parameter int Bits   = 1
) (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire        line_i,   // asynchronous
  output logic       valid_o,  // for one cycle
  output logic [7:0] data_o
);
  localparam int PhaseBits = $clog2(Clocks + Bits);

  logic [PhaseBits-1:0] phase, phase_q;
  logic [3:0]           left_q;  // bits
  logic                 raw_q, line_q, middle;

  assign phase  = phase_q + PhaseBits'(Bits);
  assign middle = left_q != '0 && phase >= PhaseBits'(Clocks);

  always_ff @(posedge clk_i) begin
    {line_q, raw_q} <= {raw_q, line_i};
    valid_o <= middle && left_q == 1;
    if (middle && left_q != 1) data_o <= {line_q, data_o[7:1]};

    // An edge is seen half a cycle late, and so is a bit's middle.
    if (left_q == '0) phase_q <= PhaseBits'(Clocks / 2 + Bits);
    else phase_q <= middle ? phase - PhaseBits'(Clocks) : phase;

    if (rst_i || middle && left_q == 10 && line_q) left_q <= '0;  // a glitch is no start bit
    else if (left_q == '0 && !line_q) left_q <= 10;
    else if (middle) left_q <= left_q - 1'b1;
  end
endmodule

`default_nettype wire
