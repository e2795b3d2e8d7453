// The switch's registers as words of 32 bits that can be read back. From bit 2 up, an
// address holds the half of a register, its index (12 bits) and its bank (4 bits).
// A fetch is answered in the next cycle, and a store must follow a fetch of its word.
// docs/registers.md has the map.
`include "link.svh"
`default_nettype none

module axil_registers #(
  parameter int Ports       = 4,
  parameter int Lanes       = 2,
  parameter int Buffer      = 16,
  parameter int AddrBits    = 4,
  parameter int Rules       = 2,
  parameter int CounterBits = 32
) (
  input  wire                               clk_i,
  input  wire                               rst_i,
  input  wire  [18:2]                       address_i,
  input  wire                               fetch_i,
  output logic [31:0]                       word_o,      // zero if there is no such register
  output logic                              readable_o,
  output logic                              writable_o,
  input  wire                               store_i,
  input  wire  [31:0]                       word_i,
  input  wire  [3*Ports-1:0]                events_i,    // received, dropped and sent, from bit 0
  output logic                              reseed_o,
  output logic [31:0]                       seed_o,      // with reseed_o
  output logic [Rules*`HWSIM_RULE_BITS-1:0] rules_o
);
  localparam int ViaBits   = 1;
  localparam int LevelBits = $clog2(Buffer + 1);
  localparam int RegBits   = Ports > 32 ? Ports : 32;
  localparam logic [3:0] Seed = 0, RuleFirst = 1, RuleLast = 2, RuleDigit = 3, RulePorts = 4,
                         Steps = 5, Levels = 6, Detours = 7, Received = 8, Dropped = 9, Sent = 10,
                         Falls = 13, ExtraWeights = 14;

  logic [Ports*Ports-1:0]        steps, falls;
  logic [Ports*LevelBits-1:0]    levels;
  logic [Lanes*8-1:0]            extra_weights;
  logic [`HWSIM_DETOUR_BITS-1:0] detours;
  logic [Ports-1:0]              edges;
  logic [RegBits-1:0]            written;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [RegBits-1:0]            count;  // of up to 32 bits
  /* verilator lint_on UNUSEDSIGNAL */
  logic [63:0]                   held, held_q;
  logic [31:0]                   seed_q;
  logic [11:0]                   index;
  logic [3:0]                    bank;
  logic                          upper, is_held, is_counter;

  assign {bank, index, upper} = address_i;
  assign is_counter = (bank == Received || bank == Dropped || bank == Sent) && 32'(index) < Ports;
  assign word_o     = upper ? held_q[63:32] : held_q[31:0] | 32'(count);
  assign written    = RegBits'(upper ? {word_i, held_q[31:0]} : {held_q[63:32], word_i});
  assign seed_o     = written[31:0];

  /* verilator lint_off PINCONNECTEMPTY */
  switch_registers #(
    .Ports(Ports), .Lanes(Lanes), .AddrBits(AddrBits), .ViaBits(ViaBits), .Rules(Rules),
    .LevelBits(LevelBits), .CounterBits(CounterBits), .RegBits(RegBits)
  ) u_registers (
    .clk_i, .rst_i, .enable_i(1'b1), .write_i(store_i), .read_i(fetch_i), .bank_i(bank),
    .index_i(index), .data_i(written), .events_i, .valid_o(), .data_o(count), .reseed_o, .rules_o,
    .steps_o(steps), .falls_o(falls), .extra_weights_o(extra_weights), .levels_o(levels),
    .detours_o(detours), .edges_o(edges)
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // Adds a register to those that can be read back.
  `define HWSIM_HOLDS(its_bank, its_index, value) \
    if (bank == its_bank && 32'(index) == its_index) begin \
      held   |= 64'(value); \
      is_held = 1'b1; \
    end

  always @* begin
    held    = '0;
    is_held = 1'b0;
    `HWSIM_HOLDS(Seed, 0, seed_q)
    for (int r = 0; r < Rules; r++) begin
      `HWSIM_HOLDS(RuleFirst, r, rules_o[r*`HWSIM_RULE_BITS+:AddrBits])
      `HWSIM_HOLDS(RuleLast, r, rules_o[r*`HWSIM_RULE_BITS+AddrBits+:AddrBits])
      `HWSIM_HOLDS(RuleDigit, r, rules_o[r*`HWSIM_RULE_BITS+2*AddrBits+:9])
      `HWSIM_HOLDS(RulePorts, r, rules_o[r*`HWSIM_RULE_BITS+2*AddrBits+9+:Ports])
    end
    for (int p = 0; p < Ports; p++) begin
      `HWSIM_HOLDS(Steps, p, steps[p*Ports+:Ports])
      `HWSIM_HOLDS(Falls, p, falls[p*Ports+:Ports])
      `HWSIM_HOLDS(Levels, p, levels[p*LevelBits+:LevelBits])
    end
    for (int l = 0; l < Lanes; l++) begin
      `HWSIM_HOLDS(ExtraWeights, l, extra_weights[l*8+:8])
    end
    `HWSIM_HOLDS(Detours, 0, detours[0+:ViaBits])
    `HWSIM_HOLDS(Detours, 1, detours[ViaBits+:ViaBits])
    `HWSIM_HOLDS(Detours, 2, detours[2*ViaBits+:5])
    `HWSIM_HOLDS(Detours, 3, detours[2*ViaBits+5+:16])
    `HWSIM_HOLDS(Detours, 4, edges)
  end
  `undef HWSIM_HOLDS

  always_ff @(posedge clk_i) begin
    held_q     <= held;
    writable_o <= is_held;
    readable_o <= is_held || is_counter && CounterBits > 0;
    if (rst_i) seed_q <= '0;
    else if (reseed_o) seed_q <= seed_o;
  end
endmodule

`default_nettype wire
