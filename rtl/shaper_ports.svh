// The ports that shaped_nic.sv adds to a NIC's, included before others.

  // Set by software: see token_pacer.sv and injection_scheduler.sv.
  /* verilator lint_off UNUSEDSIGNAL */  // a part may be left out
  input  wire  [16:0]              rate_i,         // in 65536ths
  input  wire  [23:0]              token_flits_i,  // flits in a token
  input  wire  [23:0]              token_ops_i,    // requests in a token
  input  wire  [QueuePairs-1:0]    joins_i,        // same application as the pair before
  input  wire  [QueuePairs*8-1:0]  weight_i,       // 8 bits per queue pair
  input  wire  [QueuePairs*36-1:0] gap_i,          // each queue pair's cycles per flit
  input  wire  [35:0]              pace_i,         // cycles per flit of all together
  /* verilator lint_on UNUSEDSIGNAL */

  // The piece that post_taken_o names, or zero.
  output logic [FlitBits-1:0] piece_offset_o,  // in its request
  output logic [FlitBits-1:0] piece_flits_o,   // its length
  output logic                piece_last_o,    // it ends its request
