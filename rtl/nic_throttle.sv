// ECN's brake. Each notice from a destination raises its level by Step, up to Cap,
// and every Period cycles all levels fall by one. After a packet to a destination,
// the next waits Idle cycles per level. A notice is ignored while all entries hold
// other destinations.
//
// With Exponential, only a period's first notice counts, and it adds half the level
// besides Step. A period without any takes off an eighth of the level, and one.
// Go twin: hwmodel.throttle.
`include "masks.svh"
`default_nettype none

module nic_throttle #(
  parameter int Slots       = 4,  // and as many entries, up to 64
  parameter int AddrBits    = 4,
  parameter int LengthBits  = 3,
  parameter int Step        = 16,
  parameter int Cap         = 640,
  parameter int Period      = 600,
  parameter int Idle        = 16,
  parameter int Exponential = 0
) (
  input  wire                       clk_i,
  input  wire                       rst_i,
  input  wire                       enable_i,
  input  wire  [Slots*AddrBits-1:0] destinations_i,
  output logic [Slots-1:0]          held_o,  // by slot: its destination must idle
  input  wire                       sent_i,
  input  wire  [AddrBits-1:0]       sent_to_i,
  input  wire  [LengthBits-1:0]     length_i,
  input  wire                       notice_i,
  input  wire  [AddrBits-1:0]       notice_from_i
);
  localparam int Entries    = Slots < 64 ? Slots : 64;
  localparam int LevelBits  = $clog2(Cap + 1);
  localparam int IdleBits   = $clog2(Cap * Idle + 2 ** LengthBits);
  localparam int PeriodBits = `HWSIM_BITS(Period);

  logic [PeriodBits-1:0] clock_q;
  logic [Entries-1:0]    live, known, raised;
  logic [Slots-1:0]      holds[Entries];
  logic                  tick;

  assign tick   = clock_q == PeriodBits'(Period - 1);
  assign raised = !notice_i ? '0 : |known ? known : `HWSIM_LOWEST(~live);

  always_ff @(posedge clk_i) begin
    if (rst_i) clock_q <= '0;
    else if (enable_i) clock_q <= tick ? '0 : clock_q + 1'b1;
  end

  for (genvar e = 0; e < Entries; e++) begin : g_entry
    logic [AddrBits-1:0]  destination_q;
    logic [LevelBits-1:0] level_q, level;
    logic [IdleBits-1:0]  idle_q, idle;
    logic [Slots-1:0]     held;
    logic [31:0]          step;

    if (Exponential != 0) begin : g_exponential
      logic noticed_q, noticed;  // in this period; it means nothing at level zero

      assign noticed = noticed_q && !tick && |level_q;
      assign level   = tick && !noticed_q && |level_q ? level_q - (level_q >> 3) - 1'b1 : level_q;
      assign step    = noticed ? 0 : Step + 32'(level) / 2;

      always_ff @(posedge clk_i) if (enable_i) noticed_q <= noticed || raised[e];
    end else begin : g_linear
      assign level = level_q - LevelBits'(tick && |level_q);
      assign step  = Step;
    end

    assign idle     = sent_i && |level_q && sent_to_i == destination_q
                    ? IdleBits'(32'(length_i) + Idle * 32'(level_q) - 1)
                    : idle_q - IdleBits'(|idle_q);
    assign live[e]  = |level || |idle;
    assign known[e] = live[e] && notice_from_i == destination_q;
    assign holds[e] = held;

    always @* begin
      held = '0;
      if (|idle_q) begin
        for (int s = 0; s < Slots; s++) begin
          held[s] = destinations_i[s*AddrBits+:AddrBits] == destination_q;
        end
      end
    end

    always_ff @(posedge clk_i) begin
      if (enable_i && raised[e]) destination_q <= notice_from_i;
      if (rst_i) begin
        {level_q, idle_q} <= '0;
      end else if (enable_i) begin
        level_q <=
          !raised[e] ? level : 32'(level) + step > Cap ? LevelBits'(Cap) : level + LevelBits'(step);
        idle_q  <= idle;
      end
    end
  end

  always @* begin
    held_o = '0;
    for (int e = 0; e < Entries; e++) held_o |= holds[e];
  end
endmodule

`default_nettype wire
