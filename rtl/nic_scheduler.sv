// Picks the slot that sends next: of those that can, one of the lowest class, and
// of those the one that has waited longest. A slot goes to the back of the line
// when it sends, and when it is loaded.
`include "link.svh"
`default_nettype none

module nic_scheduler #(
  parameter int Slots       = 4,
  parameter int Lanes       = 4,
  parameter int ClassStarts = 15
) (
  input  wire                               clk_i,
  input  wire                               enable_i,
  input  wire                               free_i,   // a slot may send
  input  wire  [Slots-1:0]                  wants_i,
  input  wire  [Slots*`HWSIM_LANE_BITS-1:0] lanes_i,
  input  wire  [Lanes-1:0]                  open_i,   // the lanes that can start a packet
  input  wire  [Slots-1:0]                  loaded_i,
  output logic [Slots-1:0]                  winner_o  // one-hot, or zero
);
  `include "lanes.svh"

  localparam int LaneBits = `HWSIM_LANE_BITS;
  localparam int Classes  = class_of(Lanes - 1) + 1;

  logic [Slots-1:0] candidates;
  logic [Slots-1:0] up_to[Classes];  // the slots of this class or a lower one

  always @* begin
    candidates = '0;
    for (int s = 0; s < Slots; s++) begin
      for (int l = 0; l < Lanes; l++) begin
        candidates[s] |= wants_i[s] && open_i[l] && 32'(lanes_i[s*LaneBits+:LaneBits]) == l;
      end
    end
  end

  for (genvar c = 0; c < Classes; c++) begin : g_class
    localparam int End = lanes_before(c + 1);

    logic [Slots-1:0] members;

    always @* begin
      members = '0;
      for (int s = 0; s < Slots; s++) members[s] = 32'(lanes_i[s*LaneBits+:LaneBits]) < End;
    end

    assign up_to[c] = members;
  end

  // Who would beat whom does not depend on who can send, so both are worked out side by side.
  // Loading a slot orders it against all others, so the line needs no reset.
  for (genvar s = 0; s < Slots; s++) begin : g_slot
    localparam logic [Slots-1:0] Others = ~(Slots'(1) << s);

    logic [Slots-1:0] behind_q;  // the slots that this one is behind
    logic [Slots-1:0] betters;   // those of a lower class, and those of its own that it is behind

    always @* begin
      betters = behind_q;
      for (int c = 0; c < Classes - 1; c++) begin
        betters = up_to[c][s] ? betters & up_to[c] : betters | up_to[c];
      end
    end

    assign winner_o[s] = free_i && candidates[s] && (candidates & betters & Others) == '0;

    always_ff @(posedge clk_i) begin
      if (enable_i && loaded_i[s]) behind_q <= Others;
      else if (enable_i) behind_q <= (winner_o[s] ? Others : behind_q & ~winner_o) & ~loaded_i;
    end
  end
endmodule

`default_nettype wire
