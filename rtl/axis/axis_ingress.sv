// Turns an AXI4-Stream input into a link. A link needs a packet's length at its head
// and no gaps after it, so beats are stored until a frame ends or MaxPacket of them
// have come. A flit holds a whole beat, tlast included. A frame's first packet waits
// for the gate of its output and lane; one that has no output is discarded.
//
//   t      the packet's last beat is taken
//   t + 2  the packet is at the front, and can start (t + 4 with rules)
//   t + 3  its head is on the link
`include "link.svh"
`default_nettype none

module axis_ingress #(
  parameter int Ports     = 4,
  parameter int Width     = 9,
  parameter int MaxPacket = 4,
  parameter int Buffer    = 16,  // the credits of each lane
  parameter int Lanes     = 1,
  parameter int AddrBits  = 2,
  parameter int Rules     = 0,
  localparam int PortBits   = $clog2(Ports),
  localparam int LaneBits   = `HWSIM_LANE_BITS,
  localparam int LengthBits = `HWSIM_LENGTH_BITS,
  localparam int CreditBits = `HWSIM_CREDIT_BITS,
  localparam int TableBits  = Rules > 0 ? Rules * `HWSIM_RULE_BITS : 1
) (
  input  wire                         clk_i,
  input  wire                         rst_i,
  input  wire  [TableBits-1:0]        rules_i,

  input  wire                         valid_i,
  output logic                        ready_o,
  input  wire  [Width-1:0]            beat_i,
  input  wire                         last_i,
  input  wire  [AddrBits-1:0]         address_i,
  input  wire  [LaneBits-1:0]         lane_i,
  output logic                        dropped_o,  // a frame is being discarded
  // The gates: a bit for each lane and output, with lane 0's lowest. See axis_gate.sv.
  output logic [Lanes*Ports-1:0]      short_waits_o,
  output logic [Lanes*Ports-1:0]      long_waits_o,
  output logic [Lanes*Ports-1:0]      enters_o,
  input  wire  [Lanes*Ports-1:0]      short_pass_i,
  input  wire  [Lanes*Ports-1:0]      long_pass_i,
  // The link.
  output logic                        valid_o,
  output logic                        head_o,
  output logic                        last_o,    // with head_o: the packet ends its frame
  output logic [LengthBits-1:0]       length_o,  // with head_o
  output logic [LaneBits-1:0]         lane_o,    // with head_o
  output logic [PortBits-1:0]         port_o,    // with head_o
  output logic [Width-1:0]            data_o,
  input  wire  [Lanes*CreditBits-1:0] credit_i
);
  // One packet can come while another leaves, or passes the stages.
  localparam int Depth      = 2 ** $clog2(MaxPacket + (MaxPacket > 8 ? MaxPacket : 8));
  localparam int PacketBits = 3 + LengthBits + LaneBits + PortBits;
  localparam int SpareBits  = $clog2(Buffer + 1) + 1;

  // ---- Storing ----

  logic [LengthBits-1:0] cut_length, next_length;
  logic [LaneBits-1:0]   cut_lane, next_lane;
  logic [PortBits-1:0]   cut_port, next_port;
  logic                  cut, cut_first, cut_last, cut_routed;
  logic                  has_next, next_first, next_last, next_routed;
  logic                  take, advance, reading_q;

  assign take = valid_i && ready_o;

  axis_cutter #(
    .Ports(Ports), .MaxPacket(MaxPacket), .Lanes(Lanes), .AddrBits(AddrBits), .Rules(Rules)
  ) u_cutter (
    .clk_i, .rst_i, .rules_i, .take_i(take), .last_i, .address_i, .lane_i,
    .valid_o(cut), .first_o(cut_first), .last_o(cut_last), .length_o(cut_length),
    .lane_o(cut_lane), .routed_o(cut_routed), .port_o(cut_port)
  );

  // Every packet has a beat, so there is room for it.
  /* verilator lint_off PINCONNECTEMPTY */
  axis_queue #(.Depth(Depth), .Width(Width)) u_beats (
    .clk_i, .rst_i, .room_o(ready_o), .push_i(take), .data_i(beat_i),
    .filled_o(), .pop_i(reading_q), .front_o(data_o)
  );

  axis_queue #(.Depth(Depth), .Width(PacketBits)) u_packets (
    .clk_i, .rst_i, .room_o(), .push_i(cut),
    .data_i({cut_first, cut_last, cut_routed, cut_length, cut_lane, cut_port}),
    .filled_o(has_next), .pop_i(advance && has_next),
    .front_o({next_first, next_last, next_routed, next_length, next_lane, next_port})
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // ---- The packet at the front ----

  logic [LengthBits-1:0]  length_q;
  logic [LaneBits-1:0]    lane_q;
  logic [PortBits-1:0]    port_q;
  logic                   front_q, first_q, last_q, routed_q;
  logic [Lanes-1:0]       has_credits;
  logic [Lanes*Ports-1:0] next_gate, gate_q;  // one-hot, or zero without a packet or a route
  logic [Lanes*Ports-1:0] gate;               // the same, once it has credits
  logic                   passes, start, more_q;

  // A frame asks at its gate only with credits in hand. Those of a long one's first packet
  // then serve for the rest, so it never holds an output while it waits for another.
  for (genvar g = 0; g < Lanes * Ports; g++) begin : g_gate
    assign next_gate[g] =
      has_next && next_routed && 32'(next_lane) == g / Ports && 32'(next_port) == g % Ports;
    assign gate[g] = gate_q[g] && has_credits[g/Ports];
  end

  assign short_waits_o = first_q && last_q ? gate : '0;
  assign long_waits_o  = first_q && !last_q ? gate : '0;
  assign passes        = |(gate & (!first_q ? '1 : last_q ? short_pass_i : long_pass_i));
  assign start         = !more_q && (passes || front_q && !routed_q);
  assign advance       = start || !front_q;

  always_ff @(posedge clk_i) begin
    if (advance) begin
      {first_q, last_q, routed_q} <= {next_first, next_last, next_routed};
      {length_q, lane_q, port_q}  <= {next_length, next_lane, next_port};
    end
    if (rst_i) {front_q, gate_q} <= '0;
    else if (advance) {front_q, gate_q} <= {has_next, next_gate};
  end

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    logic [SpareBits-1:0] spare_q, repaid;  // credits beyond those for the largest packet
    logic                 pays;

    assign has_credits[l] = !spare_q[SpareBits-1];
    assign repaid         = spare_q + SpareBits'(credit_i[l*CreditBits+:CreditBits]);
    assign pays           = start && routed_q && 32'(lane_q) == l;

    always_ff @(posedge clk_i) begin
      if (rst_i) spare_q <= SpareBits'(Buffer - MaxPacket);
      else spare_q <= pays ? repaid - SpareBits'(length_q) : repaid;
    end
  end

  // ---- The link ----

  logic [LengthBits-1:0] left_q;  // beats, with the one that is being read

  always_ff @(posedge clk_i) begin
    {last_o, length_o, lane_o, port_o} <= {last_q, length_q, lane_q, port_q};
    left_q <= more_q ? left_q - 1'b1 : length_q;
    if (rst_i) begin
      {reading_q, more_q, valid_o, head_o, dropped_o} <= '0;
      enters_o <= '0;
    end else begin
      reading_q <= start || more_q;
      more_q    <= more_q ? 32'(left_q) != 2 : start && 32'(length_q) != 1;
      valid_o   <= more_q ? valid_o : start && routed_q;
      head_o    <= start && routed_q;
      dropped_o <= start && !routed_q && first_q;
      enters_o  <= start && first_q ? gate_q : '0;
    end
  end
endmodule

`default_nettype wire
