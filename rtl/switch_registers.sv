// The switch's registers, addressed by bank and index. A write takes effect in
// the next cycle, and a read answers in the next cycle. Configuration is
// write-only and counters are read-only: any other write is ignored, and any
// other read gives zero. Reset clears them all. Go twin: hwmodel.Registers.
`include "link.svh"
`default_nettype none

module switch_registers #(
  parameter int Ports       = 4,
  parameter int Lanes       = 3,
  parameter int AddrBits    = 4,
  parameter int ViaBits     = 1,
  parameter int Rules       = 2,
  parameter int LevelBits   = 5,
  parameter int CounterBits = 32,
  parameter int RegBits     = 32
) (
  input  wire         clk_i,
  input  wire         rst_i,
  input  wire         enable_i,
  input  wire         write_i,
  input  wire         read_i,
  input  wire  [3:0]  bank_i,
  input  wire  [11:0] index_i,
  /* verilator lint_off UNUSEDSIGNAL */
  input  wire  [RegBits-1:0] data_i,    // a register takes the bits that it has
  input  wire  [3*Ports-1:0] events_i,  // a row per counter bank, if there are counters
  /* verilator lint_on UNUSEDSIGNAL */
  output logic                              valid_o,
  output logic [RegBits-1:0]                data_o,
  output logic                              reseed_o,  // same cycle: the seed is being written
  output logic [Rules*`HWSIM_RULE_BITS-1:0] rules_o,
  output logic [Ports*Ports-1:0]            steps_o,   // a row per input, a bit per output
  output logic [Ports*Ports-1:0]            falls_o,   // likewise
  output logic [Lanes*8-1:0]                extra_weights_o,  // each lane's weight, less one
  output logic [Ports*LevelBits-1:0]        levels_o,
  output logic [`HWSIM_DETOUR_BITS-1:0]     detours_o,
  output logic [Ports-1:0]                  edges_o
);
  localparam logic [3:0] Seed = 0, RuleFirst = 1, RuleLast = 2, RuleDigit = 3, RulePorts = 4,
                         Steps = 5, Levels = 6, Detours = 7, Falls = 13, ExtraWeights = 14;
  localparam int FirstCounter = 8;  // received, dropped, sent

  logic [RegBits-1:0] counter;

  assign reseed_o = enable_i && write_i && bank_i == Seed && index_i == '0;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      rules_o   <= '0;
      steps_o   <= '0;
      levels_o  <= '0;
      detours_o <= '0;
      edges_o   <= '0;
      falls_o   <= '0;
      extra_weights_o <= '0;
    end else if (enable_i && write_i) begin
      for (int r = 0; r < Rules; r++) begin
        if (32'(index_i) == r) begin
          if (bank_i == RuleFirst) rules_o[r*`HWSIM_RULE_BITS+:AddrBits] <= data_i[AddrBits-1:0];
          if (bank_i == RuleLast) begin
            rules_o[r*`HWSIM_RULE_BITS+AddrBits+:AddrBits] <= data_i[AddrBits-1:0];
          end
          if (bank_i == RuleDigit) rules_o[r*`HWSIM_RULE_BITS+2*AddrBits+:9] <= data_i[8:0];
          if (bank_i == RulePorts) begin
            rules_o[r*`HWSIM_RULE_BITS+2*AddrBits+9+:Ports] <= data_i[Ports-1:0];
          end
        end
      end
      for (int i = 0; i < Ports; i++) begin
        if (bank_i == Steps && 32'(index_i) == i) steps_o[i*Ports+:Ports] <= data_i[Ports-1:0];
        if (bank_i == Falls && 32'(index_i) == i) falls_o[i*Ports+:Ports] <= data_i[Ports-1:0];
        if (bank_i == Levels && 32'(index_i) == i) begin
          levels_o[i*LevelBits+:LevelBits] <= data_i[LevelBits-1:0];
        end
      end
      for (int l = 0; l < Lanes; l++) begin
        if (bank_i == ExtraWeights && 32'(index_i) == l) extra_weights_o[l*8+:8] <= data_i[7:0];
      end
      if (bank_i == Detours) begin
        if (index_i == 0) detours_o[0+:ViaBits] <= data_i[ViaBits-1:0];
        if (index_i == 1) detours_o[ViaBits+:ViaBits] <= data_i[ViaBits-1:0];
        if (index_i == 2) detours_o[2*ViaBits+:5] <= data_i[4:0];
        if (index_i == 3) detours_o[2*ViaBits+5+:16] <= data_i[15:0];
        if (index_i == 4) edges_o <= data_i[Ports-1:0];
      end
    end
  end

  if (CounterBits > 0) begin : g_counters
    logic [3*Ports*CounterBits-1:0] counts_q;
    logic [31:0]                    row;

    assign row     = 32'(bank_i) - FirstCounter;
    assign counter = row < 3 && 32'(index_i) < Ports
                   ? RegBits'(counts_q[(row*Ports+32'(index_i))*CounterBits+:CounterBits]) : '0;

    always_ff @(posedge clk_i) begin
      for (int c = 0; c < 3 * Ports; c++) begin
        if (rst_i) counts_q[c*CounterBits+:CounterBits] <= '0;
        else if (enable_i && events_i[c]) begin
          counts_q[c*CounterBits+:CounterBits] <= counts_q[c*CounterBits+:CounterBits] + 1'b1;
        end
      end
    end
  end else begin : g_no_counters
    assign counter = '0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || enable_i) begin
      valid_o <= !rst_i && read_i;
      data_o  <= !rst_i && read_i ? counter : '0;
    end
  end
endmodule

`default_nettype wire
