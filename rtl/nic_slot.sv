// One message in progress. A reserved message goes a chunk at a time:
//
//   asking       its Reserve has yet to go
//   speculating  its packets go on the speculative lane, until a NACK or the grant
//   (neither)    it waits for the grant
//   granted      from the granted time, what is unsent or dropped goes losslessly
//
// Any other message is always granted, and goes a packet at a time. The slot is
// active while it may have to send, and in use until no reply can come.
// Go twin: hwmodel.slot.
`include "link.svh"
`default_nettype none

module nic_slot #(
  parameter int MaxPacket    = 4,
  parameter int Lanes        = 4,
  parameter int RequestLane  = 1,
  parameter int Lossless     = 3,  // lanes
  parameter int FlitBits     = 8,
  parameter int ChunkPackets = 4,
  parameter int TimeBits     = 10
) (
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,
  // A work request, taken at this edge; only while used_o is low.
  input  wire                         load_i,
  input  wire  [FlitBits-1:0]         flits_i,
  input  wire  [`HWSIM_LANE_BITS-1:0] lane_i,
  input  wire                         reserved_i,
  input  wire                         counted_i,
  // What it would send in this cycle.
  output logic                        wants_o,
  output logic                        asking_o,
  output logic [`HWSIM_LANE_BITS-1:0] lane_o,
  output logic [ChunkPackets-1:0]     todo_o,  // the lowest goes first
  output logic [FlitBits-1:0]         base_o,  // flits before this chunk
  output logic [FlitBits-1:0]         left_o,  // flits from there on
  output logic                        reserved_o,
  output logic                        counted_o,
  input  wire                         sent_i,
  input  wire                         read_i,  // its last flit is being read
  // A reply.
  input  wire                     reply_i,
  input  wire  [2:0]              kind_i,
  input  wire  [ChunkPackets-1:0] packet_i,
  input  wire  [TimeBits-1:0]     wait_i,  // of a grant
  // After this edge, unless it is loaded.
  output logic active_o,
  output logic used_o,
  output logic done_o  // the message ends at this edge
);
  localparam int LaneBits   = `HWSIM_LANE_BITS;
  localparam int ChunkFlits = ChunkPackets * MaxPacket;

  logic [LaneBits-1:0]     lane_q;
  logic [ChunkPackets-1:0] todo, flying_q, flying;
  logic [FlitBits-1:0]     base, left;
  logic [TimeBits-1:0]     timer_q, timer;
  logic                    used_q, speculating_q, granted_q, heard_q;
  logic                    asking, speculating, granted, heard, last_chunk, through, next_chunk;

  function automatic logic [ChunkPackets-1:0] packets_of(input logic [FlitBits-1:0] flits);
    for (int p = 0; p < ChunkPackets; p++) packets_of[p] = 33'(flits) > 33'(p * MaxPacket);
  endfunction

  // The timer counts down from the Reserve, and stops once no grant could lift it
  // above zero. A grant adds its wait, so the round trip needs no shared clock.
  logic due;
  assign due     = timer_q[TimeBits-1] || timer_q == '0;
  assign wants_o =
    used_q && |todo_o && (asking_o || speculating_q || granted_q && (due || !reserved_o));
  assign lane_o  = asking_o ? LaneBits'(RequestLane) : speculating_q ? LaneBits'(Lossless) : lane_q;

  always @* begin
    {asking, speculating, granted, heard} = {asking_o, speculating_q, granted_q, heard_q};
    {todo, flying, base, left} = {todo_o, flying_q, base_o, left_o};
    timer      = timer_q[TimeBits-1-:2] == 2'b10 ? timer_q : timer_q - 1'b1;
    last_chunk = 33'(left_o) <= (reserved_o ? 33'(ChunkFlits) : 33'(MaxPacket));
    if (sent_i && asking_o) begin
      {asking, speculating} = 2'b01;
      timer = '1;
    end else if (sent_i) begin
      todo &= todo_o - 1'b1;
      if (speculating_q) flying |= `HWSIM_LOWEST(todo_o);
    end
    if (read_i && !counted_o) heard = 1'b1;
    if (reply_i) begin
      if (kind_i == `HWSIM_KIND_ACK || kind_i == `HWSIM_KIND_NACK) flying &= ~packet_i;
      if (kind_i == `HWSIM_KIND_NACK) {speculating, todo} = {1'b0, todo | packet_i};
      if (kind_i == `HWSIM_KIND_GRANT) {speculating, granted, timer} = {2'b01, timer + wait_i};
      if (kind_i == `HWSIM_KIND_DONE) {heard, flying} = {1'b1, {ChunkPackets{1'b0}}};
    end
    through    = todo == '0 && flying == '0;
    next_chunk = through && !last_chunk && granted;
    if (next_chunk) begin
      base += FlitBits'(reserved_o ? ChunkFlits : MaxPacket);
      left -= FlitBits'(reserved_o ? ChunkFlits : MaxPacket);
      todo = reserved_o ? packets_of(left) : ChunkPackets'(1);
      {asking, granted} = {reserved_o, !reserved_o};
    end
  end

  assign active_o = used_q && !(through && last_chunk);
  assign done_o   = used_q && through && last_chunk && heard && granted;
  assign used_o   = used_q && !done_o;

  always_ff @(posedge clk_i) begin
    if (rst_i) used_q <= 1'b0;
    else if (enable_i) used_q <= used_o || load_i;
    if (enable_i && load_i) begin
      {lane_q, reserved_o, counted_o, left_o} <= {lane_i, reserved_i, counted_i, flits_i};
      {asking_o, granted_q} <= {reserved_i, !reserved_i};
      {speculating_q, heard_q, flying_q, base_o, timer_q} <= '0;
      todo_o <= reserved_i ? packets_of(flits_i) : ChunkPackets'(1);
    end else if (enable_i && used_q) begin
      {asking_o, speculating_q, granted_q, heard_q} <= {asking, speculating, granted, heard};
      {todo_o, flying_q, base_o, left_o, timer_q} <= {todo, flying, base, left, timer};
    end
  end
endmodule

`default_nettype wire
