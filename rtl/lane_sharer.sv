// Shares each class of data lanes at one output by their weights, in rounds. A lane
// pays for its packets from a quota of flits. Once that is spent, the lane yields to
// any other of its class that has quota left and can send. If none can, it sends all
// the same, and that begins a new round: a debt is carried over, and what was left
// is not. A packet pays as its head crosses, in time for that cycle's matching.
// Go twin: hwmodel.Switch.shareLanes.
`include "link.svh"
`default_nettype none

module lane_sharer #(
  parameter int Ports        = 4,
  parameter int MaxPacket    = 4,
  parameter int Lanes        = 3,
  parameter int ClassStarts  = 3,
  parameter int ControlLanes = 1,
  parameter int Speedup      = 1,
  parameter int Pipelined    = 0,  // 1: a payment shows only in the next cycle
  parameter int PaidBits     = `HWSIM_CREDIT_BITS
) (
  input  wire                                 clk_i,
  input  wire                                 rst_i,
  input  wire                                 enable_i,
  /* verilator lint_off UNUSEDSIGNAL */  // control lanes are not shared
  input  wire  [Lanes*8-1:0]                  extra_weights_i,  // each lane's weight, less one
  input  wire  [Lanes*PaidBits-1:0]           paid_i,    // the flits of the heads that cross now
  input  wire  [Lanes-1:0]                    asking_i,  // with credits, for a free input's packet
  /* verilator lint_on UNUSEDSIGNAL */
  output logic [Lanes-1:0]                    yielding_o
);
  `include "lanes.svh"

  // A unit covers a cycle's packets for each input, so that every input of a lane gets its turn.
  localparam int UnitBits  = $clog2(MaxPacket) + Speedup - 1 + $clog2(Ports);
  localparam int QuotaBits = UnitBits + 9 + 1;

  /* verilator lint_off UNUSEDSIGNAL */
  logic [Lanes-1:0] in_quota, overdrawing;
  /* verilator lint_on UNUSEDSIGNAL */

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    if (l < ControlLanes) begin : g_control
      assign in_quota[l]    = 1'b0;
      assign overdrawing[l] = 1'b0;
      assign yielding_o[l]  = 1'b0;
    end else begin : g_data
      localparam int First = lanes_before(class_of(l));
      localparam int Count = lanes_before(class_of(l) + 1) - First;

      // A quota is held less one, so that its sign tells that it is spent.
      logic [QuotaBits-1:0] quota, quota_q, debt, renewed;
      logic [PaidBits-1:0]  paid;
      logic [7:0]           extra_q;  // as it was at the match
      logic                 was_spent;

      assign paid           = paid_i[l*PaidBits+:PaidBits];
      assign was_spent      = quota_q[QuotaBits-1];
      assign overdrawing[l] = was_spent && paid != '0;
      assign debt           = was_spent ? quota_q : '1;
      assign renewed        = debt + ((QuotaBits'(extra_q) + 1'b1) << UnitBits);
      assign quota          = (|overdrawing[First+:Count] ? renewed : quota_q) - QuotaBits'(paid);
      assign in_quota[l]    = Pipelined != 0 ? !was_spent : !quota[QuotaBits-1];
      assign yielding_o[l]  = !in_quota[l] && |(asking_i[First+:Count] & in_quota[First+:Count]);

      always_ff @(posedge clk_i) begin
        if (enable_i) extra_q <= extra_weights_i[l*8+:8];
        if (rst_i) quota_q <= '1;
        else if (enable_i) quota_q <= quota;
      end
    end
  end
endmodule

`default_nettype wire
