// Cuts the frames of an AXI4-Stream input into packets of up to MaxPacket beats, and
// finds their outputs. A packet is reported with its last beat, or two cycles later
// if there are rules. A frame's first beat gives the address and the lane, and its
// first packet the route, so that nothing can send its other packets elsewhere.
`include "link.svh"
`default_nettype none

module axis_cutter #(
  parameter int Ports     = 4,
  parameter int MaxPacket = 4,
  parameter int Lanes     = 1,
  parameter int AddrBits  = 2,
  parameter int Rules     = 0,
  localparam int PortBits   = $clog2(Ports),
  localparam int LaneBits   = `HWSIM_LANE_BITS,
  localparam int LengthBits = `HWSIM_LENGTH_BITS,
  localparam int TableBits  = Rules > 0 ? Rules * `HWSIM_RULE_BITS : 1
) (
  input  wire                   clk_i,
  input  wire                   rst_i,
  /* verilator lint_off UNUSEDSIGNAL */
  input  wire  [TableBits-1:0]  rules_i,
  /* verilator lint_on UNUSEDSIGNAL */

  input  wire                   take_i,  // a beat
  input  wire                   last_i,
  input  wire  [AddrBits-1:0]   address_i,
  input  wire  [LaneBits-1:0]   lane_i,

  output logic                  valid_o,   // a packet
  output logic                  first_o,   // of its frame
  output logic                  last_o,    // likewise
  output logic [LengthBits-1:0] length_o,
  output logic [LaneBits-1:0]   lane_o,
  output logic                  routed_o,  // it has an output
  output logic [PortBits-1:0]   port_o
);
  logic [LengthBits-1:0] length_q;  // of the packet, with the next beat
  logic [AddrBits-1:0]   address, address_q;
  logic [LaneBits-1:0]   lane, lane_q;
  logic                  in_frame_q, first_q, cut;

  assign {address, lane} = in_frame_q ? {address_q, lane_q} : {address_i, lane_i};
  assign cut             = take_i && (last_i || 32'(length_q) == MaxPacket);

  always_ff @(posedge clk_i) begin
    {address_q, lane_q} <= {address, lane};
    if (rst_i) begin
      length_q   <= LengthBits'(1);
      in_frame_q <= 1'b0;
      first_q    <= 1'b1;
    end else if (take_i) begin
      length_q   <= cut ? LengthBits'(1) : length_q + 1'b1;
      in_frame_q <= !last_i;
      if (cut) first_q <= last_i;
    end
  end

  if (Rules == 0) begin : g_direct
    assign {valid_o, first_o, last_o, length_o, lane_o} = {cut, first_q, last_i, length_q, lane};

    assign routed_o = 32'(address) < Ports;
    assign port_o   = PortBits'(address);
  end else begin : g_table
    // The packet that was cut in the last cycle, whose address is now in address_q.
    logic [LengthBits-1:0] cut_length_q;
    logic                  cut_q, cut_first_q, cut_last_q;
    logic [Ports-1:0]      port, port_q;

    /* verilator lint_off PINCONNECTEMPTY */
    route_lookup #(.Ports(Ports), .AddrBits(AddrBits), .Rules(Rules)) u_lookup (
      .rules_i, .valid_i(1'b1), .address_i(address_q), .port_o(port), .choices_o()
    );
    /* verilator lint_on PINCONNECTEMPTY */

    assign routed_o = |port_q;
    assign port_o   = PortBits'(`HWSIM_INDEX(port_q));

    always_ff @(posedge clk_i) begin
      cut_q   <= cut && !rst_i;
      valid_o <= cut_q && !rst_i;
      {cut_first_q, cut_last_q, cut_length_q} <= {first_q, last_i, length_q};
      {first_o, last_o, length_o, lane_o}     <= {cut_first_q, cut_last_q, cut_length_q, lane_q};
      if (cut_q && cut_first_q) port_q <= port;
    end
  end
endmodule

`default_nettype wire
