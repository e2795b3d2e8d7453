// router.sv in stages: three to find the preferred port and, for any routing but
// minimal, four more to choose another. It picks the same outputs, from older loads.
`include "pipeline.svh"
`default_nettype none

module pipelined_router #(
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
  input  wire  [5:0]                        number_i,      // of this input
  input  wire  [Rules*`HWSIM_RULE_BITS-1:0] rules_i,
  input  wire  [Rules*`HWSIM_RULE_BITS-1:0] late_rules_i,  // as they were two cycles ago
  input  wire  [`HWSIM_DETOUR_BITS-1:0]     detours_i,
  input  wire                               edge_i,        // a detour may begin here
  input  wire  [Ports*LoadBits-1:0]         loads_i,       // five cycles after the head
  input  wire  [Ports*Ports-1:0]            lighter_i,     // three after: by output, those
                                                           // that have less load
  input  wire  [$clog2(Ports)-1:0]          circuit_i,
  input  wire                               head_i,
  input  wire                               data_i,        // it is no control packet
  input  wire  [AddrBits-1:0]               source_i,
  /* verilator lint_on UNUSEDSIGNAL */
  input  wire  [AddrBits-1:0] destination_i,
  input  wire  [ViaBits-1:0]  via_i,
  // HWSIM_ROUTE_STAGES later.
  output logic [ViaBits-1:0]  via_o,
  output logic [Ports-1:0]    port_o  // one-hot; zero without head_i
);
  `include "round_robin.svh"
  `include "xorshift.svh"

  localparam bit Detours = Routing == 72'("valiant") || Routing == 72'("ugal");
  localparam bit Weighs  = Routing == 72'("adaptive") || Routing == 72'("lightest");
  localparam bit Hashes  = Routing == 72'("ecmp");

  logic [Ports-1:0] preferred;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [Ports-1:0] choices;
  logic [31:0]      seeded, random_q;  // the next packet's number, or the hash's salt
  logic             late_data;
  /* verilator lint_on UNUSEDSIGNAL */

  pipelined_lookup #(.Ports(Ports), .AddrBits(AddrBits), .Rules(Rules)) u_direct (
    .clk_i, .rst_i, .enable_i, .rules_i,
    .valid_i(head_i), .address_i(destination_i), .port_o(preferred), .choices_o(choices)
  );

  hwsim_delay #(.Cycles(3)) u_data (.*, .now_i(data_i), .late_o(late_data));

  assign seeded = first_state(seed_i, 128 + 32'(number_i));

  always_ff @(posedge clk_i) begin
    if (rst_i || reseed_i) random_q <= Hashes ? seeded : xorshift(seeded);
    else if (enable_i && head_i && data_i && !Hashes) random_q <= xorshift(random_q);
  end

  if (!Detours) begin : g_same_via
    hwsim_delay #(.Width(ViaBits), .Cycles(`HWSIM_ROUTE_STAGES)) u_via (
      .*, .now_i(via_i), .late_o(via_o)
    );
  end

  if (Routing == 72'("minimal")) begin : g_minimal
    assign port_o = preferred;
  end else if (Detours) begin : g_detours
    pipelined_detour #(
      .Ports(Ports), .AddrBits(AddrBits), .ViaBits(ViaBits), .Rules(Rules), .LoadBits(LoadBits),
      .Weighs(32'(Routing == 72'("ugal")))
    ) u_detour (
      .clk_i, .rst_i, .enable_i, .detours_i, .edge_i, .head_i, .data_i, .destination_i, .via_i,
      .fraction_i(random_q[31:16]), .rules_i(late_rules_i), .preferred_i(preferred), .loads_i,
      .port_o, .via_o
    );
  end else if (Routing == 72'("circuit")) begin : g_circuit
    logic [$clog2(Ports)-1:0] circuit;
    logic [Ports-1:0]         port;

    assign port = late_data && |preferred ? Ports'(1) << circuit : preferred;

    hwsim_delay #(.Width($clog2(Ports)), .Cycles(3)) u_circuit (
      .*, .now_i(circuit_i), .late_o(circuit)
    );
    hwsim_delay #(.Width(Ports), .Cycles(4), .Clears(1)) u_port (.*, .now_i(port), .late_o(port_o));
  end else if (Weighs || Hashes || Routing == 72'("random")) begin : g_choices
    logic [Ports-1:0] best, candidates;

    always @* begin
      best = choices;
      for (int o = 0; o < Ports; o++) begin
        if (Weighs && |(choices & lighter_i[o*Ports+:Ports])) best[o] = 1'b0;
      end
    end

    hwsim_delay #(.Width(Ports), .Cycles(1), .Clears(1)) u_candidates (
      .*, .now_i(late_data ? best : preferred), .late_o(candidates)
    );

    if (Routing == 72'("adaptive")) begin : g_in_turn
      logic [Ports-1:0] ahead;

      hwsim_delay #(.Width(Ports), .Cycles(1)) u_ahead (
        .*, .now_i(preferred | above(preferred)), .late_o(ahead)
      );
      hwsim_delay #(.Width(Ports), .Cycles(3), .Clears(1)) u_port (
        .*, .now_i(round_robin(candidates, ahead)), .late_o(port_o)
      );
    end else begin : g_drawn
      logic [15:0] fraction;

      if (Hashes) begin : g_hashed
        logic [31:0] mixed, mixed_q, salt_q, salted_q;
        /* verilator lint_off UNUSEDSIGNAL */
        logic [31:0] hash;  // only its top half is the fraction
        /* verilator lint_on UNUSEDSIGNAL */

        always @* begin
          mixed = xorshift(random_q ^ 32'(destination_i));
          mixed = xorshift(mixed ^ 32'(source_i));
          mixed = xorshift(mixed ^ 32'(via_i));
        end

        always_ff @(posedge clk_i) begin
          if (enable_i) {mixed_q, salt_q} <= {mixed, random_q};
          if (enable_i) salted_q <= xorshift(mixed_q + salt_q);
        end

        assign hash = xorshift(salted_q + {salted_q[15:0], salted_q[31:16]});

        hwsim_delay #(.Width(16), .Cycles(3)) u_fraction (
          .*, .now_i(hash[31:16]), .late_o(fraction)
        );
      end else begin : g_random
        hwsim_delay #(.Width(16), .Cycles(5)) u_fraction (
          .*, .now_i(random_q[31:16]), .late_o(fraction)
        );
      end

      pipelined_draw #(.Ports(Ports)) u_draw (
        .clk_i, .rst_i, .enable_i, .candidates_i(candidates), .fraction_i(fraction),
        .drawn_o(port_o)
      );
    end
  end else begin : g_unknown
    initial $fatal(1, "%m: Routing must be %s",
                   "minimal, random, ecmp, adaptive, lightest, valiant, ugal or circuit");
  end
endmodule

`default_nettype wire
