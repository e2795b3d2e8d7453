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
  input  wire  [Slots-1:0]                  wants_i,
  input  wire  [Slots*`HWSIM_LANE_BITS-1:0] lanes_i,
  input  wire  [Lanes-1:0]                  open_i,   // the lanes that can start a packet
  input  wire  [Slots-1:0]                  loaded_i,
  output logic [Slots-1:0]                  winner_o  // one-hot, or zero
);
  `include "lanes.svh"

  localparam int LaneBits = `HWSIM_LANE_BITS;
  localparam int Classes  = class_of(Lanes - 1) + 1;

  logic [Slots-1:0] in_class[Classes];
  logic [Slots-1:0] candidates;

  for (genvar c = 0; c < Classes; c++) begin : g_class
    localparam int First = lanes_before(c);
    localparam int Last  = lanes_before(c + 1) - 1;

    logic [Slots-1:0] members;

    always @* begin
      members = '0;
      for (int s = 0; s < Slots; s++) begin
        for (int l = First; l <= Last; l++) begin
          if (wants_i[s] && open_i[l] && 32'(lanes_i[s*LaneBits+:LaneBits]) == l) members[s] = 1'b1;
        end
      end
    end

    assign in_class[c] = members;
  end

  always @* begin
    candidates = '0;
    for (int c = Classes - 1; c >= 0; c--) if (|in_class[c]) candidates = in_class[c];
  end

  // Loading a slot orders it against all others, so the line needs no reset.
  for (genvar s = 0; s < Slots; s++) begin : g_slot
    localparam logic [Slots-1:0] Others = ~(Slots'(1) << s);

    logic [Slots-1:0] behind_q;  // the slots that this one is behind

    assign winner_o[s] = candidates[s] && (candidates & behind_q) == '0;

    always_ff @(posedge clk_i) begin
      if (enable_i && loaded_i[s]) behind_q <= Others;
      else if (enable_i) behind_q <= (winner_o[s] ? Others : behind_q & ~winner_o) & ~loaded_i;
    end
  end
endmodule

`default_nettype wire
