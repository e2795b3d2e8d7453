// The ports of a controller, which is a protocol's part of a NIC. They follow the steps
// in the life of a message. Unless it says otherwise, an output answers in the same cycle.
// Go twin: hwmodel.Controller.

  /* verilator lint_off UNUSEDSIGNAL */  // few protocols need them all
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,

  // The messages in progress, by slot. All but active_i mean nothing for a free one.
  input  wire  [Slots-1:0]                  active_i,        // it has packets to send or resend
  input  wire  [Slots*AddrBits-1:0]         destinations_i,
  input  wire  [Slots*`HWSIM_LANE_BITS-1:0] lanes_i,         // as posted
  input  wire  [Slots*FlitBits-1:0]         offsets_i,       // the flits that are dealt with
  input  wire  [Slots*FlitBits-1:0]         lefts_i,         // the others
  input  wire  [Slots-1:0]                  ends_i,          // its next packet is its last

  // Admissible: which work requests may join the active messages. The masks hold, for
  // each queue pair, the slots that are still active after this edge.
  input  wire  [QueuePairs*AddrBits-1:0]         post_destination_i,
  input  wire  [QueuePairs*FlitBits-1:0]         post_flits_i,
  input  wire  [QueuePairs*`HWSIM_LANE_BITS-1:0] post_lane_i,
  input  wire  [QueuePairs*Slots-1:0]            same_pair_i,
  input  wire  [QueuePairs*Slots-1:0]            same_destination_i,
  output logic [QueuePairs-1:0]                  admissible_o,
  output logic [QueuePairs-1:0]                  counts_o,  // it is counted, whatever the network

  // OnRequest: a work request takes a slot at this edge. Both are one-hot, or zero.
  input  wire  [QueuePairs-1:0] taken_i,
  input  wire  [Slots-1:0]      load_i,

  // OnSend: each slot offers its next packet, and the NIC chooses one. So an offer
  // must not depend on send_i. The NIC makes a data packet, which the controller may change.
  output logic [Slots-1:0]                   ready_o,
  output logic [Slots*`HWSIM_LANE_BITS-1:0]  send_lanes_o,
  output logic [Slots*`HWSIM_INDEX_BITS-1:0] indexes_o,  // whole packets past the slot's offset
  input  wire  [Slots-1:0]                   send_i,     // one-hot, or zero
  input  wire  [`HWSIM_HEADER_BITS-1:0]      send_header_i,
  input  wire  [`HWSIM_TAG_BITS-1:0]         send_tag_i,  // zero while no slot sends
  output logic [`HWSIM_HEADER_BITS-1:0]      send_header_o,
  output logic [`HWSIM_TAG_BITS-1:0]         send_tag_o,

  // What a send or a reply does to each slot at this edge.
  output logic [Slots-1:0]          advance_o,  // its offset moves on
  output logic [Slots*FlitBits-1:0] strides_o,  // by this many flits
  output logic [Slots-1:0]          retire_o,   // it is no longer active
  output logic [Slots-1:0]          release_o,  // a counted message gives up its slot

  // The packet that is coming in. Its head shows on the link a cycle ahead, in time
  // to address a RAM, such as zeroed_ram.sv. Then it stands until its last flit is dealt with.
  input  wire                           in_head_i,
  input  wire  [`HWSIM_HEADER_BITS-1:0] in_header_i,
  input  wire  [`HWSIM_TAG_BITS-1:0]    in_tag_i,
  input  wire  [`HWSIM_HEADER_BITS-1:0] heard_header_i,
  input  wire  [`HWSIM_TAG_BITS-1:0]    heard_tag_i,

  // Refuses: if that is counted speculative data, it is discarded and gets a NACK.
  output logic refuses_o,

  // OnArrival: it is data or a Reserve, and ends now. Kind data stands for no reply.
  input  wire                         arrival_i,
  input  wire                         completes_i,   // its message
  input  wire  [2:0]                  reply_kind_i,  // that the NIC would send
  output logic [2:0]                  reply_kind_o,
  output logic                        reply_mark_o,
  output logic [ViaBits-1:0]          reply_via_o,
  output logic [`HWSIM_TAG_BITS-1:0]  reply_tag_o,

  // OnReply: it is a reply. OnTimer needs no port, since a controller has the clock.
  input  wire             reply_i,
  input  wire [Slots-1:0] replied_i  // its slot; none for a notice, or a message not counted
  /* verilator lint_on UNUSEDSIGNAL */
