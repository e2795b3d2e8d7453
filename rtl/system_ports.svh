// The ports of system.sv, included at the end of a module's port list.

  input  wire                                          clk_i,               // rising edge
  input  wire                                          rst_i,               // synchronous
  input  wire                                          enable_i,            // clock enable
  input  wire  [Ports*QueuePairs-1:0]                  post_valid_i,        // a request waits
  input  wire  [Ports*QueuePairs*AddrBits-1:0]         post_destination_i,  // its receiver
  input  wire  [Ports*QueuePairs*FlitBits-1:0]         post_flits_i,        // its length
  input  wire  [Ports*QueuePairs*`HWSIM_LANE_BITS-1:0] post_lane_i,         // its lane
  input  wire  [Ports*QueuePairs*LabelBits-1:0]        post_label_i,        // for its receiver
  output logic [Ports*QueuePairs-1:0]                  post_taken_o,        // one per node at most
  output logic [Ports*Slots-1:0]                       post_slot_o,         // the slot it takes
  output logic [Ports*Slots-1:0]                       sent_o,              // these slots are done
  output logic [Ports-1:0]                             read_valid_o,        // reads a flit
  output logic [Ports*`HWSIM_SLOT_BITS-1:0]            read_slot_o,         // of this slot
  output logic [Ports*FlitBits-1:0]                    read_offset_o,       // at this flit
  input  wire  [Ports*Width-1:0]                       read_data_i,         // a cycle later
  output logic [Ports-1:0]                             write_valid_o,       // writes a flit
  output logic [Ports*AddrBits-1:0]                    write_source_o,      // its sender
  output logic [Ports*LabelBits-1:0]                   write_label_o,       // its message's label
  output logic [Ports*FlitBits-1:0]                    write_offset_o,      // in its message
  output logic [Ports*Width-1:0]                       write_data_o,        // its payload
  output logic [Ports-1:0]                             received_o           // completes a message
