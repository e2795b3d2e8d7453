// The header that travels beside a packet's first flit. From bit 0 up: lane,
// length, budget, destination, source, via, kind (3 bits) and mark (1 bit). The
// macros read the parameters Lanes, MaxPacket, BudgetBits, AddrBits and ViaBits.
`ifndef HWSIM_LINK_SVH
`define HWSIM_LINK_SVH
`include "masks.svh"

`define HWSIM_LANE_BITS   `HWSIM_BITS(Lanes)
`define HWSIM_LENGTH_BITS $clog2(MaxPacket + 1)
`define HWSIM_HEADER_BITS \
  (`HWSIM_LANE_BITS + `HWSIM_LENGTH_BITS + BudgetBits + 2 * AddrBits + ViaBits + 4)

// A lane's credit pins have room for two packets, which may leave at once.
`define HWSIM_CREDIT_BITS (`HWSIM_LENGTH_BITS + 1)

// Fields, for use as header[`HWSIM_LENGTH].
`define HWSIM_LANE        0 +: `HWSIM_LANE_BITS
`define HWSIM_LENGTH      `HWSIM_LANE_BITS +: `HWSIM_LENGTH_BITS
`define HWSIM_BUDGET      `HWSIM_LANE_BITS + `HWSIM_LENGTH_BITS +: BudgetBits
`define HWSIM_DESTINATION `HWSIM_LANE_BITS + `HWSIM_LENGTH_BITS + BudgetBits +: AddrBits
`define HWSIM_SOURCE      `HWSIM_LANE_BITS + `HWSIM_LENGTH_BITS + BudgetBits + AddrBits +: AddrBits
`define HWSIM_VIA         `HWSIM_HEADER_BITS - 4 - ViaBits +: ViaBits
`define HWSIM_KIND        `HWSIM_HEADER_BITS - 4 +: 3
`define HWSIM_MARK        `HWSIM_HEADER_BITS - 1

`define HWSIM_KIND_DATA    3'd0
`define HWSIM_KIND_NACK    3'd1
`define HWSIM_KIND_ACK     3'd2
`define HWSIM_KIND_RESERVE 3'd3
`define HWSIM_KIND_GRANT   3'd4
`define HWSIM_KIND_DONE    3'd5
`define HWSIM_KIND_NOTICE  3'd6

// A routing rule. From bit 0 up: first, last, shift (5 bits), digit width
// (3 bits), choice (1 bit) and a mask of ports.
`define HWSIM_RULE_BITS (2 * AddrBits + 9 + Ports)

// The settings of detours. From bit 0 up: regions, this switch's region, shift
// (5 bits) and threshold (16 bits).
`define HWSIM_DETOUR_BITS (2 * ViaBits + 21)

`endif
