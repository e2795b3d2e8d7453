// What NICs put in a packet's tag. From bit 0 up: counted, last, slot, index,
// value and label. The macros read the parameters Slots, ChunkPackets, FlitBits,
// TimeBits and LabelBits. Go twin: hwmodel.Tag.
`ifndef HWSIM_TAG_SVH
`define HWSIM_TAG_SVH
`include "masks.svh"

`define HWSIM_SLOT_BITS  `HWSIM_BITS(Slots)
`define HWSIM_INDEX_BITS `HWSIM_BITS(ChunkPackets)
`define HWSIM_VALUE_BITS (FlitBits > TimeBits ? FlitBits : TimeBits)
`define HWSIM_TAG_BITS   (2 + `HWSIM_SLOT_BITS + `HWSIM_INDEX_BITS + `HWSIM_VALUE_BITS + LabelBits)

`define HWSIM_TAG_COUNTED 0
`define HWSIM_TAG_LAST    1
`define HWSIM_TAG_SLOT    2 +: `HWSIM_SLOT_BITS
`define HWSIM_TAG_INDEX   2 + `HWSIM_SLOT_BITS +: `HWSIM_INDEX_BITS
`define HWSIM_TAG_VALUE   2 + `HWSIM_SLOT_BITS + `HWSIM_INDEX_BITS +: `HWSIM_VALUE_BITS
`define HWSIM_TAG_LABEL   `HWSIM_TAG_BITS - LabelBits +: LabelBits

// The kind of a reply that is not sent.
`define HWSIM_NO_REPLY `HWSIM_KIND_DATA

`endif
