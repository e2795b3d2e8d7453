// Sorts what one input wants by the lane that its packets would leave on, for
// lane_sharer.sv. Sources, steps and falls are as in lane_arbiter.sv.
`default_nettype none

module lane_demand #(
  parameter int Ports       = 4,
  parameter int Lanes       = 3,
  parameter int ClassStarts = 3
) (
  input  wire  [(Lanes+1)*Ports-1:0] wants_i,  // by source, the outputs that it has a packet for
  input  wire  [Ports-1:0]           steps_i,
  input  wire  [Ports-1:0]           falls_i,
  output logic [Lanes*Ports-1:0]     demand_o  // by lane, likewise
);
  `include "lanes.svh"

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    localparam int First = lanes_before(class_of(l));
    localparam int Last  = lanes_before(class_of(l) + 1) - 1;
    localparam int Below = l > First ? l - 1 : l;

    logic [Ports-1:0] staying, stepping, falling;

    assign staying  = wants_i[l*Ports+:Ports] & (l == Last ? '1 : ~steps_i);
    assign stepping = l > First ? wants_i[Below*Ports+:Ports] & steps_i : '0;

    always @* begin
      falling = '0;
      for (int s = First; s <= Last; s++) if (l == First) falling |= wants_i[s*Ports+:Ports];
    end

    assign demand_o[l*Ports+:Ports] = (staying | stepping) & ~falls_i | falling & falls_i
                                    | (l == 0 ? wants_i[Lanes*Ports+:Ports] : '0);
  end
endmodule

`default_nettype wire
