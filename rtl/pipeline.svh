// The sizes and delays that the parts of a pipelined switch share. The macros read the
// parameters MaxPacket, Buffer and Routing. Go twin: hwmodel.SwitchConfig's methods.
`ifndef HWSIM_PIPELINE_SVH
`define HWSIM_PIPELINE_SVH
`include "link.svh"

// The length in flits from which a train takes no more packets, and that of the longest.
`define HWSIM_TRAIN         (Buffer - MaxPacket < 16 ? 1 : 8)
`define HWSIM_LONGEST_TRAIN (MaxPacket + `HWSIM_TRAIN - 1)
`define HWSIM_TRAIN_BITS    $clog2(`HWSIM_LONGEST_TRAIN + 1)

// A grant sees the credits of earlier ones spent after six cycles. If the buffer has no
// room for the five flits that could start meanwhile, a match holds its ports that long.
`define HWSIM_UNPAID (Buffer - MaxPacket < 5 ? 0 : 5)

// The cycles from a head on the pins to its output in a register.
`define HWSIM_ROUTE_STAGES (Routing == 72'("minimal") ? 3 : 7)

`endif
