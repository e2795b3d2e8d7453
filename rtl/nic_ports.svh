// The ports of nic.sv, included at the end of a module's port list.

  input  wire                 clk_i,      // rising edge
  input  wire                 rst_i,      // synchronous; one cycle is enough
  input  wire                 enable_i,   // clock enable
  input  wire  [AddrBits-1:0] address_i,  // this node's

  input  wire  [QueuePairs-1:0]                  post_valid_i,        // a request waits
  input  wire  [QueuePairs*AddrBits-1:0]         post_destination_i,  // its receiver
  input  wire  [QueuePairs*FlitBits-1:0]         post_flits_i,        // its length
  input  wire  [QueuePairs*`HWSIM_LANE_BITS-1:0] post_lane_i,         // its lane
  input  wire  [QueuePairs*LabelBits-1:0]        post_label_i,        // for its receiver
  output logic [QueuePairs-1:0]                  post_taken_o,        // same cycle; at most one
  output logic [Slots-1:0]                       post_slot_o,         // the slot it takes
  // A slot is reported before it is taken again.
  output logic [Slots-1:0]                       sent_o,              // these slots are done

  output logic                        read_valid_o,   // reads a flit of payload
  output logic [`HWSIM_SLOT_BITS-1:0] read_slot_o,    // of this slot's message
  output logic [FlitBits-1:0]         read_offset_o,  // at this flit
  input  wire  [Width-1:0]            read_data_i,    // the cycle after the read

  output logic                 write_valid_o,   // writes a received flit
  output logic [AddrBits-1:0]  write_source_o,  // its sender
  output logic [LabelBits-1:0] write_label_o,   // its message's label
  output logic [FlitBits-1:0]  write_offset_o,  // its place in the message
  output logic [Width-1:0]     write_data_o,    // its payload
  output logic                 received_o,      // it completes its message

  input  wire                                 in_valid_i,   // a flit arrives
  input  wire                                 in_head_i,    // it begins a packet
  input  wire  [`HWSIM_HEADER_BITS-1:0]       in_header_i,  // with a head; see link.svh
  input  wire  [`HWSIM_TAG_BITS-1:0]          in_tag_i,     // with a head
  input  wire  [Width-1:0]                    in_data_i,    // the flit's payload
  output logic [Lanes*`HWSIM_CREDIT_BITS-1:0] in_credit_o,  // flits freed, per lane

  output logic                                out_valid_o,   // a flit leaves
  output logic                                out_head_o,    // it begins a packet
  output logic [`HWSIM_HEADER_BITS-1:0]       out_header_o,  // with a head; see link.svh
  output logic [`HWSIM_TAG_BITS-1:0]          out_tag_o,     // with a head
  output logic [Width-1:0]                    out_data_o,    // the flit's payload
  input  wire  [Lanes*`HWSIM_CREDIT_BITS-1:0] out_credit_i   // flits freed, per lane
