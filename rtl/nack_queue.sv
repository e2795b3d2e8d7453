// Turns each dropped packet into a one-flit NACK with the same tag, addressed
// to the packet's source, and holds it until the crossbar takes it.
`include "link.svh"
`default_nettype none

module nack_queue #(
  parameter int Ports      = 4,
  parameter int MaxPacket  = 4,
  parameter int Lanes      = 3,
  parameter int AddrBits   = 4,
  parameter int ViaBits    = 1,
  parameter int TagBits    = 4,
  parameter int BudgetBits = 4,
  parameter int Depth      = 2
) (
  input  wire                                   clk_i,
  input  wire                                   rst_i,
  input  wire                                   enable_i,
  output logic                                  room_o,
  input  wire                                   drop_i,   // only with room_o
  input  wire  [$clog2(Ports)-1:0]              port_i,   // towards that source
  input  wire  [TagBits-1:0]                    tag_i,
  input  wire  [AddrBits-1:0]                   source_i,
  input  wire  [AddrBits-1:0]                   destination_i,
  output logic [Ports-1:0]                      wants_o,  // the oldest NACK's output, or zero
  output logic [TagBits+`HWSIM_HEADER_BITS-1:0] label_o,  // its {tag, header}
  input  wire                                   pop_i
);
  localparam int PortBits = $clog2(Ports);

  logic [PortBits-1:0]         port;
  logic [TagBits-1:0]          tag;
  logic [AddrBits-1:0]         from, to;
  logic [`HWSIM_BITS(Depth):0] count;

  hwsim_fifo #(.Depth(Depth), .Width(PortBits + TagBits + 2 * AddrBits)) u_queue (
    .clk_i, .rst_i, .enable_i,
    .push_i(drop_i), .data_i({port_i, tag_i, destination_i, source_i}),
    .pop_i, .front_o({port, tag, from, to}), .count_o(count)
  );

  assign room_o  = 32'(count) != Depth;
  assign wants_o = count != '0 ? Ports'(1) << port : '0;

  always @* begin
    label_o = '0;
    label_o[`HWSIM_HEADER_BITS+:TagBits] = tag;
    label_o[`HWSIM_KIND]        = `HWSIM_KIND_NACK;
    label_o[`HWSIM_SOURCE]      = from;
    label_o[`HWSIM_DESTINATION] = to;
    label_o[`HWSIM_LENGTH]      = 1;
  end
endmodule

`default_nettype wire
