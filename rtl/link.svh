// The header that travels beside a packet's first flit. From bit 0 up: lane,
// length, budget, destination, source, via, kind (3 bits) and mark (1 bit). The
// macros read the parameters Lanes, MaxPacket, BudgetBits, AddrBits and ViaBits.
`ifndef HWSIM_LINK_SVH
`define HWSIM_LINK_SVH
`include "masks.svh"

`define LANE_BITS   `BITS(Lanes)
`define LENGTH_BITS $clog2(MaxPacket + 1)
`define HEADER_BITS (`LANE_BITS + `LENGTH_BITS + BudgetBits + 2 * AddrBits + ViaBits + 4)

// A lane's credit pins have room for two packets, which may leave at once.
`define CREDIT_BITS (`LENGTH_BITS + 1)

// Fields, for use as header[`LENGTH].
`define LANE        0 +: `LANE_BITS
`define LENGTH      `LANE_BITS +: `LENGTH_BITS
`define BUDGET      `LANE_BITS + `LENGTH_BITS +: BudgetBits
`define DESTINATION `LANE_BITS + `LENGTH_BITS + BudgetBits +: AddrBits
`define SOURCE      `LANE_BITS + `LENGTH_BITS + BudgetBits + AddrBits +: AddrBits
`define VIA         `HEADER_BITS - 4 - ViaBits +: ViaBits
`define KIND        `HEADER_BITS - 4 +: 3
`define MARK        `HEADER_BITS - 1

`define KIND_DATA    3'd0
`define KIND_NACK    3'd1
`define KIND_ACK     3'd2
`define KIND_RESERVE 3'd3
`define KIND_GRANT   3'd4
`define KIND_DONE    3'd5
`define KIND_NOTICE  3'd6

// A routing rule. From bit 0 up: first, last, shift (5 bits), digit width
// (3 bits), choice (1 bit) and a mask of ports.
`define RULE_BITS (2 * AddrBits + 9 + Ports)

// The settings of detours. From bit 0 up: regions, this switch's region, shift
// (5 bits) and threshold (16 bits).
`define DETOUR_BITS (2 * ViaBits + 21)

`endif
