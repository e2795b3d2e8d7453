// The header that travels beside a packet's first flit. From bit 0 up: lane,
// length, budget, destination, source, kind (3 bits) and mark (1 bit). The
// macros read the parameters Lanes, MaxPacket, BudgetBits and AddrBits.
`ifndef HWSIM_LINK_SVH
`define HWSIM_LINK_SVH
`include "masks.svh"

`define LANE_BITS   `BITS(Lanes)
`define LENGTH_BITS $clog2(MaxPacket + 1)
`define HEADER_BITS (`LANE_BITS + `LENGTH_BITS + BudgetBits + 2 * AddrBits + 4)

// Fields, for use as header[`LENGTH].
`define LANE        0 +: `LANE_BITS
`define LENGTH      `LANE_BITS +: `LENGTH_BITS
`define BUDGET      `LANE_BITS + `LENGTH_BITS +: BudgetBits
`define DESTINATION `LANE_BITS + `LENGTH_BITS + BudgetBits +: AddrBits
`define SOURCE      `LANE_BITS + `LENGTH_BITS + BudgetBits + AddrBits +: AddrBits
`define KIND        `HEADER_BITS - 4 +: 3

`define KIND_NACK 3'd1

// A routing rule. From bit 0 up: first, last, shift (4 bits), digit width
// (3 bits) and a mask of ports.
`define RULE_BITS (2 * AddrBits + 7 + Ports)

`endif
