// Turns each dropped packet into a one-flit NACK with the same tag, routed back
// to the packet's source, and holds it until the crossbar takes it.
`include "checks.svh"
`include "link.svh"

module nack_queue #(
  parameter int Ports      = 4,
  parameter int MaxPacket  = 4,
  parameter int Lanes      = 3,
  parameter int AddrBits   = 4,
  parameter int ViaBits    = 1,
  parameter int TagBits    = 4,
  parameter int BudgetBits = 4,
  parameter int Rules      = 2,
  parameter int Depth      = 2
) (
  input  logic                            clk_i,
  input  logic                            rst_i,
  input  logic                            enable_i,
  input  logic [Rules*`RULE_BITS-1:0]     rules_i,
  output logic                            room_o,
  input  logic                            drop_i,  // only with room_o
  input  logic [TagBits-1:0]              tag_i,
  input  logic [AddrBits-1:0]             source_i,
  input  logic [AddrBits-1:0]             destination_i,
  output logic [Ports-1:0]                wants_o,  // the oldest NACK's output, or zero
  output logic [TagBits+`HEADER_BITS-1:0] label_o,  // its {tag, header}
  input  logic                            pop_i
);
  localparam int PortBits = $clog2(Ports);

  logic [Ports-1:0]      route;
  logic [PortBits-1:0]   routed, port;
  logic [TagBits-1:0]    tag;
  logic [AddrBits-1:0]   from, to;
  logic [`BITS(Depth):0] count;

  /* verilator lint_off PINCONNECTEMPTY */
  route_lookup #(.Ports(Ports), .AddrBits(AddrBits), .Rules(Rules)) u_route (
    .rules_i, .valid_i(drop_i), .address_i(source_i), .port_o(route), .choices_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  fifo #(.Depth(Depth), .Width(PortBits + TagBits + 2 * AddrBits)) u_queue (
    .clk_i, .rst_i, .enable_i,
    .push_i(drop_i), .data_i({routed, tag_i, destination_i, source_i}),
    .pop_i, .front_o({port, tag, from, to}), .count_o(count)
  );

  assign routed  = PortBits'(`INDEX(route));
  assign room_o  = 32'(count) != Depth;
  assign wants_o = count != '0 ? Ports'(1) << port : '0;

  always @* begin
    label_o = '0;
    label_o[`HEADER_BITS+:TagBits] = tag;
    label_o[`KIND]        = `KIND_NACK;
    label_o[`SOURCE]      = from;
    label_o[`DESTINATION] = to;
    label_o[`LENGTH]      = 1;
  end

  `CHECK(!drop_i || |route, "every speculative packet's source has a route")
endmodule
