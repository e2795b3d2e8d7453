// A signal as it was some enabled cycles ago.
`default_nettype none

module hwsim_delay #(
  parameter int Width  = 1,
  parameter int Cycles = 1,  // 0 is a wire
  parameter int Clears = 0   // 1: it gives zeros for that long after reset
) (
  /* verilator lint_off UNUSEDSIGNAL */  // by a wire
  input  wire              clk_i,
  input  wire              rst_i,
  input  wire              enable_i,
  /* verilator lint_on UNUSEDSIGNAL */
  input  wire  [Width-1:0] now_i,
  output logic [Width-1:0] late_o
);
  for (genvar c = 0; c <= Cycles; c++) begin : g_stage
    logic [Width-1:0] value;

    if (c == 0) begin : g_first
      assign value = now_i;
    end else begin : g_later
      always_ff @(posedge clk_i) begin
        if (Clears != 0 && rst_i) value <= '0;
        else if (enable_i) value <= g_stage[c-1].value;
      end
    end
  end

  assign late_o = g_stage[Cycles].value;
endmodule

`default_nettype wire
