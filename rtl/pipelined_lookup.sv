// route_lookup.sv in three stages: find the rule, count its digit up from the lowest port,
// and take the first port from there. The rules are read in the first, so a write
// cannot tear a lookup.
`include "link.svh"
`default_nettype none

module pipelined_lookup #(
  parameter int Ports    = 4,
  parameter int AddrBits = 4,
  parameter int Rules    = 2
) (
  input  wire                               clk_i,
  input  wire                               rst_i,
  input  wire                               enable_i,
  input  wire  [Rules*`HWSIM_RULE_BITS-1:0] rules_i,
  input  wire                               valid_i,
  input  wire  [AddrBits-1:0]               address_i,
  // Three cycles later.
  output logic [Ports-1:0]                  port_o,    // one-hot; zero without valid_i or a route
  output logic [Ports-1:0]                  choices_o  // all that would do
);
  `include "round_robin.svh"

  localparam int ActionBits = 9 + Ports;  // of a rule, after its addresses

  logic [ActionBits-1:0] action, action_q;
  logic [AddrBits-1:0]   address_q;
  logic                  valid_q;

  always @* begin : search
    logic [AddrBits-1:0]   first, last;
    logic [ActionBits-1:0] its_action;
    logic                  covers, found;
    {its_action, last, first, covers, found, action} = '0;
    for (int r = 0; r < Rules; r++) begin
      {its_action, last, first} = rules_i[r*`HWSIM_RULE_BITS+:`HWSIM_RULE_BITS];
      covers  = valid_i && |its_action[9+:Ports] && first <= address_i && address_i <= last;
      action |= its_action & {ActionBits{covers && !found}};
      found  |= covers;
    end
  end

  logic [4:0]          shift;
  logic [2:0]          digit_bits;
  logic [AddrBits-1:0] digit;
  logic [Ports-1:0]    ports, own, ports_q, ahead_q, port;
  logic                choice, choice_q;

  assign {ports, choice, digit_bits, shift} = action_q;
  assign digit = (address_q >> shift) & ~({AddrBits{1'b1}} << digit_bits);
  assign own   = Ports'(valid_q && ports == '0) << address_q;
  assign port  = round_robin(ports_q, ahead_q);

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      address_q <= address_i;
      ahead_q   <= (ports | above(ports)) << digit;
      choice_q  <= choice;
    end
    if (rst_i) begin
      {valid_q, action_q, ports_q, port_o, choices_o} <= '0;
    end else if (enable_i) begin
      {valid_q, action_q} <= {valid_i, action};
      ports_q   <= ports | own;
      port_o    <= port;
      choices_o <= choice_q ? ports_q : port;
    end
  end
endmodule

`default_nettype wire
