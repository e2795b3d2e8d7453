// Sends bytes as uart_rx takes them, without gaps if the next comes in time.
`default_nettype none

module uart_tx #(
  parameter int Clocks = 4,
  parameter int Bits   = 1
) (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire        valid_i,
  input  wire  [7:0] data_i,
  output logic       ready_o,  // low for nine bits after it takes a byte
  output logic       line_o
);
  localparam int PhaseBits = $clog2(Clocks + Bits);

  logic [PhaseBits-1:0] phase, phase_q;
  logic [9:0]           bits_q;  // that are still to go; the highest one is the stop bit
  logic                 spacing_q, next_bit;

  assign phase    = phase_q + PhaseBits'(Bits);
  assign next_bit = phase >= PhaseBits'(Clocks);
  assign ready_o  = bits_q == '0;
  assign line_o   = !spacing_q;  // so that the line idles from power-up

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {phase_q, bits_q, spacing_q} <= '0;
    end else begin
      phase_q <= next_bit ? phase - PhaseBits'(Clocks) : phase;
      if (ready_o && valid_i) bits_q <= {1'b1, data_i, 1'b0};
      else if (next_bit) bits_q <= bits_q >> 1;
      if (next_bit) spacing_q <= !ready_o && !bits_q[0];
    end
  end
endmodule

`default_nettype wire
