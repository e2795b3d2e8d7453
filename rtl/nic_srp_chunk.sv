// The part of a slot's reserved message that one reservation covers. It begins at the
// slot's offset, and goes through these phases:
//
//   asking       its Reserve has yet to go
//   speculating  its packets go on the speculative lane, until a NACK or the grant
//   (neither)    it waits for the grant
//   granted      from the granted time, what is unsent or dropped goes losslessly
//
// The numbered steps are those of docs/nic.md. Go twin: hwmodel.chunk.
`include "link.svh"
`include "tag.svh"
`default_nettype none

module nic_srp_chunk #(
  parameter int MaxPacket    = 4,
  parameter int Lanes        = 4,
  parameter int RequestLane  = 1,
  parameter int Lossless     = 3,  // lanes
  parameter int FlitBits     = 8,
  parameter int ChunkPackets = 4,
  parameter int TimeBits     = 10
) (
  input  wire  clk_i,
  input  wire  enable_i,
  // Its slot.
  input  wire                         load_i,  // takes a work request at this edge
  input  wire  [FlitBits-1:0]         left_i,  // flits from the chunk's first on
  input  wire  [`HWSIM_LANE_BITS-1:0] lane_i,
  // What it would send in this cycle.
  output logic                                        ready_o,
  output logic                                        asking_o,
  output logic [`HWSIM_LANE_BITS-1:0]                 lane_o,
  output logic [`HWSIM_INDEX_BITS-1:0]                index_o,
  output logic [$clog2(ChunkPackets*MaxPacket+1)-1:0] flits_o,  // of the whole chunk
  input  wire                                         send_i,
  // A reply.
  input  wire                     reply_i,
  input  wire  [2:0]              kind_i,
  input  wire  [ChunkPackets-1:0] packet_i,
  input  wire  [TimeBits-1:0]     wait_i,  // of a grant
  // At this edge.
  output logic advance_o,  // the next chunk begins
  output logic retire_o,   // the last is through
  output logic release_o   // and no further reply can come
);
  localparam int ChunkFlits = ChunkPackets * MaxPacket;
  localparam int ChunkBits  = $clog2(ChunkFlits + 1);
  localparam int LaneBits   = `HWSIM_LANE_BITS;
  localparam int IndexBits  = `HWSIM_INDEX_BITS;

  logic [ChunkPackets-1:0] unsent_q, unsent;  // or dropped; none while it is asking
  logic [ChunkPackets-1:0] flying_q, flying;  // they await an ACK or NACK
  logic [ChunkPackets-1:0] packets, next;
  logic [TimeBits-1:0]     timer_q, timer;
  logic                    pending_q;  // some packet is unsent
  logic                    speculating_q, granted_q, done_q;
  logic                    ack, nack, grant, done, last, due, single, through;

  // The packets above a mask's lowest. It maps to fewer levels than a subtraction does.
  function automatic logic [ChunkPackets-1:0] above(input logic [ChunkPackets-1:0] mask);
    for (int p = 0; p < ChunkPackets; p++) above[p] = |(mask & ~({ChunkPackets{1'b1}} << p));
  endfunction

  assign last    = 33'(left_i) <= 33'(ChunkFlits);
  assign flits_o = last ? ChunkBits'(left_i) : ChunkBits'(ChunkFlits);

  always @* for (int p = 0; p < ChunkPackets; p++) packets[p] = 33'(left_i) > 33'(p * MaxPacket);

  // The timer counts down from the Reserve, and stops once no grant could lift it
  // to zero. A grant adds its wait, so the round trip needs no shared clock.
  assign timer = timer_q[TimeBits-1-:2] == 2'b10 ? timer_q : timer_q - 1'b1;
  assign due   = timer_q[TimeBits-1];

  // Steps 1 and 4: the Reserve goes first, and then the lowest packet that is unsent.
  assign ready_o = asking_o || pending_q && (speculating_q || granted_q && due);
  assign lane_o  = asking_o ? LaneBits'(RequestLane) : speculating_q ? LaneBits'(Lossless) : lane_i;
  assign next    = unsent_q & ~above(unsent_q);
  assign single  = pending_q && (unsent_q & above(unsent_q)) == '0;
  assign index_o = IndexBits'(`HWSIM_INDEX(next));

  assign ack   = reply_i && kind_i == `HWSIM_KIND_ACK;
  assign nack  = reply_i && kind_i == `HWSIM_KIND_NACK;
  assign grant = reply_i && kind_i == `HWSIM_KIND_GRANT;
  assign done  = reply_i && kind_i == `HWSIM_KIND_DONE;

  always @* begin
    {unsent, flying} = {unsent_q, flying_q};
    if (send_i) unsent = asking_o ? packets : unsent_q & ~next;
    if (send_i && speculating_q) flying |= next;
    if (ack || nack) flying &= ~packet_i;
    if (nack) unsent |= packet_i;
  end

  // Whether nothing is left to send, or to await. The choice of a slot comes late in the
  // cycle, so this is worked out for both cases.
  logic none_flies, one_at_most, landed, through_if_sent, through_if_not;

  assign none_flies      = flying_q == '0;
  assign one_at_most     = (flying_q & above(flying_q)) == '0;
  assign landed          = done || (ack ? one_at_most : none_flies);  // done stands for all ACKs
  assign through_if_not  = !pending_q && landed;
  assign through_if_sent = single && (speculating_q ? done || ack && none_flies : landed);

  // Step 5: the next chunk waits for this one's grant. The next message does not.
  assign through   = !asking_o && (send_i ? through_if_sent : through_if_not);
  assign advance_o = through && !last && (granted_q || grant);
  assign retire_o  = through && last;
  assign release_o = (done_q || done) && (granted_q || grant);

  always_ff @(posedge clk_i) begin
    if (enable_i && (load_i || advance_o)) begin
      asking_o <= 1'b1;
      {speculating_q, granted_q, done_q, pending_q, unsent_q, flying_q} <= '0;
    end else if (enable_i) begin
      asking_o      <= asking_o && !send_i;
      speculating_q <= (speculating_q || asking_o && send_i) && !nack && !grant;  // step 3
      granted_q     <= granted_q || grant;
      done_q        <= done_q || done;
      pending_q     <= nack || (send_i ? !single : pending_q);
      {unsent_q, flying_q} <= {unsent, flying};
    end
    if (enable_i) timer_q <= (asking_o ? -TimeBits'(2) : timer) + (grant ? wait_i : '0);
  end
endmodule

`default_nettype wire
