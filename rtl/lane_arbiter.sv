// Stands between one input and one plane of the crossbar. It asks each class's
// matcher for the outputs that a packet can go to now, and picks the source that
// sends on a match. Source l is lane l; source Lanes is the queue of NACKs, which
// belongs to the first class and leaves on lane 0.
`include "checks.svh"
`include "link.svh"
`default_nettype none

module lane_arbiter #(
  parameter int Ports       = 4,
  parameter int Lanes       = 3,
  parameter int ClassStarts = 7,
  parameter int Classes     = 3
) (
  input  wire                        clk_i,
  input  wire                        rst_i,
  input  wire                        enable_i,
  input  wire  [(Lanes+1)*Ports-1:0] wants_i,    // by source, the outputs that it has a packet for
  input  wire  [Ports-1:0]           barred_i,   // outputs that this input cannot have
  input  wire  [Ports-1:0]           steps_i,    // outputs that move a packet up a lane
  input  wire  [Ports-1:0]           falls_i,    // or, if set, down to its class's first
  input  wire  [Lanes*Ports-1:0]     ready_i,    // by lane, the outputs that can start a packet
  output logic [Classes*Ports-1:0]   request_o,
  input  wire  [Classes*Ports-1:0]   match_i,
  output logic [Ports-1:0]           target_o,   // one-hot, or zero without a match
  output logic [Lanes:0]             winner_o,   // likewise
  output logic [`HWSIM_LANE_BITS-1:0] leaves_on_o
);
  `include "lanes.svh"

  localparam int Sources  = Lanes + 1;
  localparam int PortBits = $clog2(Ports);
  localparam int LaneBits = `HWSIM_LANE_BITS;

  logic [Ports-1:0]   sendable[Sources], stays, steps;
  logic [Sources-1:0] rivals, candidates, ahead;

  assign stays = ~steps_i & ~falls_i;
  assign steps = steps_i & ~falls_i;

  for (genvar s = 0; s < Sources; s++) begin : g_source
    localparam int Lane  = s % Lanes;
    localparam int Class = class_of(Lane);
    localparam int Next  = s < Lanes ? stepped(s) : 0;
    localparam int First = lanes_before(Class);

    logic [Ports-1:0]    ready;
    logic [LaneBits-1:0] exit_lane, winners_lane;  // its own, and the winner's among those so far

    assign ready = stays & ready_i[Lane*Ports+:Ports] | steps & ready_i[Next*Ports+:Ports]
                 | falls_i & ready_i[First*Ports+:Ports];
    assign exit_lane =
      LaneBits'(|(target_o & falls_i) ? First : |(target_o & steps_i) ? Next : Lane);

    if (s == 0) begin : g_first
      assign winners_lane = exit_lane;
    end else begin : g_later
      assign winners_lane = winner_o[s] ? exit_lane : g_source[s-1].winners_lane;
    end

    assign sendable[s]   = wants_i[s*Ports+:Ports] & ready & ~barred_i;
    assign rivals[s]     = |match_i[Class*Ports+:Ports];
    assign candidates[s] = |(match_i[Class*Ports+:Ports] & sendable[s]);
  end

  for (genvar c = 0; c < Classes; c++) begin : g_class
    localparam int First = lanes_before(c);
    localparam int Last  = lanes_before(c + 1) - 1;

    logic [Ports-1:0] request;

    always @* begin
      request = c == 0 ? sendable[Lanes] : '0;
      for (int l = First; l <= Last; l++) request |= sendable[l];
    end

    assign request_o[c*Ports+:Ports] = request;
  end

  always @* begin
    target_o = '0;
    for (int c = 0; c < Classes; c++) target_o |= match_i[c*Ports+:Ports];
  end

  // A class's sources take turns at each output separately, or the traffic to
  // one output could starve a lane at another.
  logic [Ports*Sources-1:0] ahead_q;
  logic [PortBits-1:0]      port;

  assign port        = PortBits'(`HWSIM_INDEX(target_o));
  assign ahead       = ahead_q[32'(port)*Sources+:Sources];
  assign winner_o    = `HWSIM_ROUND_ROBIN(candidates, ahead);
  assign leaves_on_o = g_source[Lanes].winners_lane;

  always_ff @(posedge clk_i) begin
    if (rst_i) ahead_q <= '0;
    else if (enable_i && |target_o) begin
      ahead_q[32'(port)*Sources+:Sources] <= ahead & ~rivals | `HWSIM_ABOVE(winner_o) & rivals;
    end
  end

  `HWSIM_CHECK(|winner_o == |target_o, "a match has a packet to send")
endmodule

`default_nettype wire
