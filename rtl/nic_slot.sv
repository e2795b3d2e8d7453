// One message in progress, which the controller steers. The slot is active while it may
// have to send. It is in use until the controller releases it or, if the message is not
// counted, until its last flit has been read. Go twin: hwmodel.Slot.
`include "link.svh"
`include "tag.svh"
`default_nettype none

module nic_slot #(
  parameter int MaxPacket    = 4,
  parameter int FlitBits     = 8,
  parameter int ChunkPackets = 4,
  parameter int WorkBits     = 8
) (
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,
  // A work request, taken at this edge; only while used_o is low.
  input  wire                 load_i,
  input  wire  [FlitBits-1:0] flits_i,
  input  wire                 counted_i,
  input  wire  [WorkBits-1:0] work_i,  // its other fields, which are only kept
  // In this cycle.
  output logic                active_o,
  output logic                counted_o,
  output logic [WorkBits-1:0] work_o,
  output logic [FlitBits-1:0] offset_o,  // the flits that are dealt with
  output logic [FlitBits-1:0] left_o,    // the others
  // Its next packet, which lies index_i whole ones past the offset.
  input  wire  [`HWSIM_INDEX_BITS-1:0]  index_i,
  output logic [`HWSIM_LENGTH_BITS-1:0] length_o,
  output logic                          ends_o,     // it is the message's last
  input  wire                           drained_i,  // by this edge, the last flit has been read
  // The controller's; see nic_controller_ports.svh.
  input  wire                 advance_i,
  input  wire  [FlitBits-1:0] stride_i,
  input  wire                 retire_i,
  input  wire                 release_i,
  // After this edge, unless it is loaded.
  output logic stays_o,  // active
  output logic used_o,
  output logic done_o    // the message ends at this edge
);
  localparam int LengthBits = `HWSIM_LENGTH_BITS;

  logic [31:0] skipped;
  logic        used_q;

  assign skipped  = 32'(index_i) * MaxPacket;
  assign ends_o   = 32'(left_o) <= skipped + MaxPacket;
  assign length_o = ends_o ? LengthBits'(left_o) - LengthBits'(skipped) : LengthBits'(MaxPacket);

  assign done_o  = used_q && (counted_o ? release_i : drained_i);
  assign used_o  = used_q && !done_o;
  assign stays_o = active_o && !retire_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) {used_q, active_o} <= '0;
    else if (enable_i) {used_q, active_o} <= load_i ? 2'b11 : {used_o, stays_o};
    if (enable_i && !used_o) begin  // a free slot need not wait for load_i, which is late
      {counted_o, work_o, left_o} <= {counted_i, work_i, flits_i};
      offset_o <= '0;
    end else if (enable_i && advance_i) begin
      offset_o <= offset_o + stride_i;
      left_o   <= left_o - stride_i;
    end
  end
endmodule

`default_nettype wire
