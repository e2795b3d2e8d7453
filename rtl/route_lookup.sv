// Finds the outputs for an address. The first rule that has ports and covers the
// address decides: a digit of the address counts up from the rule's lowest port,
// and the first of its ports from there on, wrapping, is preferred. An address that
// no rule covers leaves by the port of its own number. Go twin: hwmodel.RouteTable.
`include "link.svh"
`default_nettype none

module route_lookup #(
  parameter int Ports    = 4,
  parameter int AddrBits = 4,
  parameter int Rules    = 2
) (
  input  wire  [Rules*`HWSIM_RULE_BITS-1:0] rules_i,
  input  wire                               valid_i,
  input  wire  [AddrBits-1:0]               address_i,
  output logic [Ports-1:0]                  port_o,    // one-hot; zero without valid_i or a route
  output logic [Ports-1:0]                  choices_o  // all that would do
);
  always @* begin : search
    logic [AddrBits-1:0] first, last, digit;
    logic [4:0]          shift;
    logic [2:0]          digit_bits;
    logic                choice;
    logic [Ports-1:0]    ports;
    {ports, choice, digit_bits, shift, last, first} = '0;
    digit     = '0;
    port_o    = valid_i ? Ports'(1) << address_i : '0;
    choices_o = port_o;
    if (valid_i) begin
      for (int r = Rules - 1; r >= 0; r--) begin
        {ports, choice, digit_bits, shift, last, first} =
          rules_i[r*`HWSIM_RULE_BITS+:`HWSIM_RULE_BITS];
        if (|ports && first <= address_i && address_i <= last) begin
          digit     = (address_i >> shift) & ~({AddrBits{1'b1}} << digit_bits);
          port_o    = `HWSIM_ROUND_ROBIN(ports, -`HWSIM_LOWEST(ports) << digit);
          choices_o = choice ? ports : port_o;
        end
      end
    end
  end
endmodule

`default_nettype wire
