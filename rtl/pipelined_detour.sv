// The routings valiant and ugal of router.sv, in seven stages. With a head in cycle t:
//
//   t           a region is drawn
//   t + 1       the detour's first address is worked out
//   t + 2 to 4  that is looked up
//   t + 5       both ports' loads are fetched
//   t + 6       and weighed
`include "link.svh"
`default_nettype none

module pipelined_detour #(
  parameter int Ports    = 4,
  parameter int AddrBits = 4,
  parameter int ViaBits  = 1,
  parameter int Rules    = 2,
  parameter int LoadBits = 1,
  parameter int Weighs   = 0   // 1 for ugal
) (
  input  wire                               clk_i,
  input  wire                               rst_i,
  input  wire                               enable_i,
  input  wire  [`HWSIM_DETOUR_BITS-1:0]     detours_i,
  input  wire                               edge_i,
  input  wire                               head_i,
  input  wire                               data_i,
  input  wire  [AddrBits-1:0]               destination_i,
  input  wire  [ViaBits-1:0]                via_i,
  input  wire  [15:0]                       fraction_i,
  input  wire  [Rules*`HWSIM_RULE_BITS-1:0] rules_i,      // in t + 2
  input  wire  [Ports-1:0]                  preferred_i,  // in t + 3
  input  wire  [Ports*LoadBits-1:0]         loads_i,      // in t + 5
  output logic [Ports-1:0]                  port_o,       // in t + 7
  output logic [ViaBits-1:0]                via_o
);
  logic [ViaBits-1:0]  regions, region, region_q, drawn_q, came_via_q, target, via, late_via;
  logic [4:0]          shift, shift_q;
  logic [15:0]         threshold, late_threshold;
  logic [AddrBits-1:0] home_q, waypoint_q;
  logic                edge_q, data_q, head_q, pointless, wanted, wanted_q;
  logic                late_wanted, late_edge, late_data;

  assign {threshold, shift, region, regions} = detours_i;

  assign target    = edge_q ? drawn_q : came_via_q - 1'b1;
  assign via       = edge_q && data_q ? drawn_q + 1'b1 : came_via_q;
  assign pointless = 32'(home_q) == 32'(drawn_q) || 32'(home_q) == 32'(region_q);
  assign wanted    =
    head_q && data_q && target != region_q && (edge_q ? !pointless : came_via_q != '0);

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      drawn_q <= ViaBits'((32'(fraction_i) * 32'(regions)) >> 16);
      home_q  <= destination_i >> shift;
      {region_q, shift_q, edge_q, data_q, came_via_q} <= {region, shift, edge_i, data_i, via_i};
      waypoint_q <= AddrBits'(32'(target) << shift_q);
    end
    if (rst_i) {head_q, wanted_q} <= '0;
    else if (enable_i) {head_q, wanted_q} <= {head_i, wanted};
  end

  logic [Ports-1:0]    direct, around, direct_q, around_q;
  logic [LoadBits-1:0] direct_load, around_load, direct_load_q, around_load_q;
  logic                heavier, detour;

  /* verilator lint_off PINCONNECTEMPTY */
  pipelined_lookup #(.Ports(Ports), .AddrBits(AddrBits), .Rules(Rules)) u_around (
    .clk_i, .rst_i, .enable_i, .rules_i,
    .valid_i(wanted_q), .address_i(waypoint_q), .port_o(around), .choices_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  hwsim_delay #(.Width(Ports), .Cycles(2), .Clears(1)) u_direct (
    .*, .now_i(preferred_i), .late_o(direct)
  );
  hwsim_delay #(.Cycles(4), .Clears(1)) u_wanted (.*, .now_i(wanted_q), .late_o(late_wanted));
  hwsim_delay #(.Width(16), .Cycles(6)) u_threshold (
    .*, .now_i(threshold), .late_o(late_threshold)
  );
  hwsim_delay #(.Width(ViaBits + 2), .Cycles(5)) u_via (
    .*, .now_i({edge_q, data_q, via}), .late_o({late_edge, late_data, late_via})
  );

  always @* begin
    {direct_load, around_load} = '0;
    for (int o = 0; o < Ports; o++) begin
      if (direct[o]) direct_load |= loads_i[o*LoadBits+:LoadBits];
      if (around[o]) around_load |= loads_i[o*LoadBits+:LoadBits];
    end
  end

  assign heavier = 32'(direct_load_q) <= 2 * 32'(around_load_q) + 32'(late_threshold);
  assign detour  = late_wanted && !(Weighs != 0 && late_edge && heavier);

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      {around_q, direct_load_q, around_load_q} <= {around, direct_load, around_load};
      via_o <= detour || !late_data ? late_via : '0;
    end
    if (rst_i) {direct_q, port_o} <= '0;
    else if (enable_i) {direct_q, port_o} <= {direct, detour ? around_q : direct_q};
  end
endmodule

`default_nettype wire
