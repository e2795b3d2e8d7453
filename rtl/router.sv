// Picks the output of each packet that arrives at one input, in the same cycle.
// Control packets take the preferred port. For the others, Routing decides:
//
//   minimal   the preferred port
//   random    any of the rule's choices
//   ecmp      the choice that a hash of source, destination and via gives
//   adaptive  the least loaded choice; ties go round from the preferred port
//   lightest  any of the least loaded choices
//   valiant   from the network's edge, by way of a random region
//   ugal      the same, if the direct port has over twice the load of the other
//   circuit   the port that circuit_router.sv gives
//
// Go twin: hwmodel.Routings.
`include "checks.svh"
`include "link.svh"
`default_nettype none

module router #(
  parameter int          Ports    = 4,
  parameter int          AddrBits = 4,
  parameter int          ViaBits  = 1,
  parameter int          Rules    = 2,
  parameter logic [71:0] Routing  = "minimal",
  parameter int          LoadBits = 1
) (
  /* verilator lint_off UNUSEDSIGNAL */  // each routing uses some
  input  wire                               clk_i,
  input  wire                               rst_i,
  input  wire                               enable_i,
  input  wire                               reseed_i,
  input  wire  [31:0]                       seed_i,
  input  wire  [5:0]                        number_i,  // of this input
  input  wire  [Rules*`HWSIM_RULE_BITS-1:0] rules_i,
  input  wire  [`HWSIM_DETOUR_BITS-1:0]     detours_i,
  input  wire                               edge_i,    // a detour may begin here
  input  wire  [Ports*LoadBits-1:0]         loads_i,
  input  wire  [$clog2(Ports)-1:0]          circuit_i,
  input  wire                               head_i,
  input  wire                               data_i,    // it is no control packet
  input  wire  [AddrBits-1:0]               source_i,
  /* verilator lint_on UNUSEDSIGNAL */
  input  wire  [AddrBits-1:0]      destination_i,
  input  wire  [ViaBits-1:0]       via_i,
  output logic [ViaBits-1:0]       via_o,
  output logic [$clog2(Ports)-1:0] port_o
);
  `include "random.svh"

  localparam int PortBits = $clog2(Ports);

  logic [Ports-1:0] preferred, chosen, port;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [Ports-1:0] choices;
  logic [31:0]      random_q, random;
  /* verilator lint_on UNUSEDSIGNAL */

  route_lookup #(.Ports(Ports), .AddrBits(AddrBits), .Rules(Rules)) u_direct (
    .rules_i, .valid_i(head_i), .address_i(destination_i), .port_o(preferred), .choices_o(choices)
  );

  assign port   = data_i ? chosen : preferred;
  assign port_o = PortBits'(`HWSIM_INDEX(port));
  assign random = xorshift(random_q);

  always_ff @(posedge clk_i) begin
    if (rst_i || reseed_i) random_q <= first_state(seed_i, 128 + 32'(number_i));
    else if (enable_i && head_i && data_i && Routing != 72'("ecmp")) random_q <= random;
  end

  if (Routing == 72'("valiant") || Routing == 72'("ugal")) begin : g_detours
    logic [ViaBits-1:0]  regions, region, drawn, via, target;
    logic [4:0]          shift;
    logic [15:0]         threshold;
    logic [Ports-1:0]    around;
    logic [PortBits-1:0] direct_port, around_port;
    logic [31:0]         home, direct_load, around_load;
    logic                pointless, heavier, detour;

    assign {threshold, shift, region, regions} = detours_i;
    assign drawn  = ViaBits'((32'(random[31:16]) * 32'(regions)) >> 16);
    assign via    = edge_i ? drawn + 1'b1 : via_i;
    assign target = via - 1'b1;

    /* verilator lint_off PINCONNECTEMPTY */
    route_lookup #(.Ports(Ports), .AddrBits(AddrBits), .Rules(Rules)) u_around (
      .rules_i, .valid_i(head_i), .address_i(AddrBits'(32'(target) << shift)),
      .port_o(around), .choices_o()
    );
    /* verilator lint_on PINCONNECTEMPTY */

    assign direct_port = PortBits'(`HWSIM_INDEX(preferred));
    assign around_port = PortBits'(`HWSIM_INDEX(around));
    assign direct_load = 32'(loads_i[32'(direct_port)*LoadBits+:LoadBits]);
    assign around_load = 32'(loads_i[32'(around_port)*LoadBits+:LoadBits]);
    assign home        = 32'(destination_i) >> shift;
    assign pointless   = home == 32'(drawn) || home == 32'(region);
    assign heavier     = Routing == 72'("ugal") && direct_load <= 2 * around_load + 32'(threshold);
    assign detour      = via != '0 && target != region && !(edge_i && (pointless || heavier));
    assign chosen      = detour ? around : preferred;
    assign via_o       = !data_i ? via_i : detour ? via : '0;
  end else begin : g_direct
    assign via_o = via_i;

    if (Routing == 72'("minimal")) begin : g_minimal
      assign chosen = preferred;
    end else if (Routing == 72'("random")) begin : g_random
      assign chosen = head_i ? draw(choices, random[31:16]) : '0;
    end else if (Routing == 72'("ecmp")) begin : g_hashed
      logic [31:0] hash;

      // The generator never steps, and salts the hash. Carries keep two switches' choices apart.
      always @* begin
        hash = xorshift(random_q ^ 32'(destination_i));
        hash = xorshift(hash ^ 32'(source_i));
        hash = xorshift(hash ^ 32'(via_i));
        hash = xorshift(hash + random_q);
        hash = xorshift(hash + {hash[15:0], hash[31:16]});
      end

      assign chosen = head_i ? draw(choices, hash[31:16]) : '0;
    end else if (Routing == 72'("adaptive") || Routing == 72'("lightest")) begin : g_adaptive
      logic [Ports-1:0] lightest;

      always @* begin : weigh
        logic [LoadBits-1:0] least;
        least    = '1;
        lightest = '0;
        if (head_i) begin
          for (int o = 0; o < Ports; o++) begin
            if (choices[o] && loads_i[o*LoadBits+:LoadBits] < least) begin
              least = loads_i[o*LoadBits+:LoadBits];
            end
          end
          for (int o = 0; o < Ports; o++) begin
            lightest[o] = choices[o] && loads_i[o*LoadBits+:LoadBits] == least;
          end
        end
      end

      if (Routing == 72'("lightest")) begin : g_drawn
        assign chosen = draw(lightest, random[31:16]);
      end else begin : g_in_turn
        assign chosen = `HWSIM_ROUND_ROBIN(lightest, -preferred);
      end
    end else if (Routing == 72'("circuit")) begin : g_circuit
      assign chosen = |preferred ? Ports'(1) << circuit_i : '0;
    end else begin : g_unknown
      initial $fatal(1, "%m: Routing must be %s",
                     "minimal, random, ecmp, adaptive, lightest, valiant, ugal or circuit");
    end
  end

  `HWSIM_CHECK(!head_i || |port, "every destination has a route")
endmodule

`default_nettype wire
