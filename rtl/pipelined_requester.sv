// Stands between one pipelined input and the matchers. It asks each class's matcher for
// the outputs that a train can go to, and has a source ready for each output's grant:
// of the highest class that asks, the one whose turn it is. Sources are as in
// lane_arbiter.sv. Go twin: hwmodel/pipelined_allocator.go.
`include "pipeline.svh"
`default_nettype none

module pipelined_requester #(
  parameter int Ports       = 4,
  parameter int MaxPacket   = 4,
  parameter int Buffer      = 16,
  parameter int Lanes       = 3,
  parameter int ClassStarts = 7,
  parameter int Classes     = 3,
  parameter int Speculative = 1
) (
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,
  // The cycle of the grants. By source: the outputs that it offers a train, and its flits.
  input  wire  [(Lanes+1)*Ports-1:0]                   offers_i,
  input  wire  [(Lanes+1)*Ports*`HWSIM_TRAIN_BITS-1:0] flits_i,
  input  wire  [Ports-1:0]           steps_i,
  input  wire  [Ports-1:0]           falls_i,
  input  wire  [Lanes*Ports-1:0]     ready_i,    // by lane, the outputs that can start a train
  output logic [(Lanes+1)*Ports-1:0] wants_o,    // the offers, but for those just granted
  output logic [Classes*Ports-1:0]   request_o,
  output logic [Classes*Ports-1:0]   waiting_o,  // for the starvation guards
  output logic [Ports-1:0]           long_o,     // a grant would hold its ports in the next cycle
  // The cycle after, in which they are answered.
  input  wire  [Ports-1:0]           granted_i,
  input  wire  [Ports-1:0]           match_i,
  output logic [(Lanes+1)*Ports-1:0] accept_o,   // by source
  output logic [Ports-1:0]           holds_o     // a match holds this output in the next cycle,
                                                 // of the first four after its grant
);
  `include "lanes.svh"

  localparam int Sources   = Lanes + 1;
  localparam int TrainBits = `HWSIM_TRAIN_BITS;
  localparam bit Cautious  = `HWSIM_UNPAID == 0;

  logic [Sources*Ports-1:0] sendable, waiting, turn, chosen, chosen_q;

  for (genvar s = 0; s < Sources; s++) begin : g_source
    localparam int Lane  = s % Lanes;
    localparam int First = lanes_before(class_of(Lane));
    localparam int Next  = s < Lanes ? stepped(s) : 0;

    logic [Ports-1:0] ready, offers, answered;

    assign ready = ~falls_i & ~steps_i & ready_i[Lane*Ports+:Ports]
                 | ~falls_i & steps_i & ready_i[Next*Ports+:Ports]
                 | falls_i & ready_i[First*Ports+:Ports];
    assign offers   = offers_i[s*Ports+:Ports];
    assign answered = Lanes == 1 ? {Ports{s == 0}} : chosen_q[s*Ports+:Ports];

    assign wants_o[s*Ports+:Ports]  = offers & ~(granted_i & answered);
    assign sendable[s*Ports+:Ports] = wants_o[s*Ports+:Ports] & ready;
    assign accept_o[s*Ports+:Ports] = match_i & answered;
    // With several lanes a train counts only while it has credits, or one blocked
    // lane would stop the others.
    assign waiting[s*Ports+:Ports] = Lanes == 1 ? offers : offers & ready;
  end

  if (Speculative == 0) begin : g_no_nacks
    assign turn[Lanes*Ports+:Ports] = '0;
  end

  for (genvar c = 0; c < Classes; c++) begin : g_class
    localparam int First   = lanes_before(c);
    localparam int Count   = lanes_before(c + 1) - First;
    localparam int Members = c == 0 ? Count + Speculative : Count;  // the NACKs come last

    logic [Ports-1:0] request, waits;
    /* verilator lint_off UNUSEDSIGNAL */
    logic [Ports-1:0] accepted, settling;  // a lone source takes no turns
    /* verilator lint_on UNUSEDSIGNAL */

    always @* begin
      {request, waits, accepted} = '0;
      for (int m = 0; m < Members; m++) begin
        request  |= sendable[(m < Count ? First + m : Lanes)*Ports+:Ports];
        waits    |= waiting[(m < Count ? First + m : Lanes)*Ports+:Ports];
        accepted |= accept_o[(m < Count ? First + m : Lanes)*Ports+:Ports];
      end
    end

    assign request_o[c*Ports+:Ports] = request;
    assign waiting_o[c*Ports+:Ports] = waits;

    hwsim_delay #(.Width(Ports), .Cycles(2), .Clears(1)) u_settling (
      .*, .now_i(accepted), .late_o(settling)
    );

    if (Members == 1) begin : g_alone
      assign turn[First*Ports+:Ports] = request;
    end else begin : g_turns
      for (genvar o = 0; o < Ports; o++) begin : g_output
        logic [Members-1:0] rivals, winner;

        for (genvar m = 0; m < Members; m++) begin : g_member
          assign rivals[m] = sendable[(m < Count ? First + m : Lanes)*Ports+o];
          assign turn[(m < Count ? First + m : Lanes)*Ports+o] = winner[m];
        end

        late_arbiter #(.Ports(Members)) u_turns (
          .clk_i, .rst_i, .enable_i, .request_i(rivals), .advance_i(settling[o]), .grant_o(winner)
        );
      end
    end
  end

  for (genvar s = 0; s < Sources; s++) begin : g_choice
    localparam int Class = class_of(s % Lanes);

    logic [Ports-1:0] outranked;

    always @* begin
      outranked = '0;
      for (int c = 0; c < Class; c++) outranked |= request_o[c*Ports+:Ports];
    end

    assign chosen[s*Ports+:Ports] =
      Lanes == 1 ? {Ports{s == 0}} : turn[s*Ports+:Ports] & ~outranked;
  end

  // The chosen trains of more than two, three and four flits, and the matches of the last two.
  logic [Ports-1:0] over_2, over_3, over_4, over_2_q, over_3_q, over_4_q;
  logic [Ports-1:0] third_q, fourth_q, later_q;

  always @* begin : measure
    logic [8:0] flits;
    {long_o, over_2, over_3, over_4} = {4 * Ports{Cautious}};
    for (int o = 0; o < Ports; o++) begin
      for (int s = 0; s < Sources; s++) begin
        flits = 9'(flits_i[(s*Ports+o)*TrainBits+:TrainBits]);
        if (chosen[s*Ports+o]) begin
          long_o[o] |= |flits[8:1];
          over_2[o] |= |flits[8:2] || &flits[1:0];
          over_3[o] |= |flits[8:2];
          over_4[o] |= |flits[8:3] || flits[2] && |flits[1:0];
        end
      end
    end
  end

  assign holds_o = match_i & over_2_q | third_q | later_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) {chosen_q, over_2_q, over_3_q, over_4_q} <= {chosen, over_2, over_3, over_4};
    if (rst_i) begin
      {third_q, fourth_q, later_q} <= '0;
    end else if (enable_i) begin
      third_q  <= match_i & over_3_q;
      fourth_q <= match_i & over_4_q;
      later_q  <= fourth_q;
    end
  end
endmodule

`default_nettype wire
