// What NICs put in a packet's tag. From bit 0 up: counted, last, slot, index,
// value and label. The macros read the parameters Slots, ChunkPackets, FlitBits,
// TimeBits and LabelBits. Go twin: hwmodel.Tag.
`ifndef HWSIM_TAG_SVH
`define HWSIM_TAG_SVH
`include "masks.svh"

`define SLOT_BITS  `BITS(Slots)
`define INDEX_BITS `BITS(ChunkPackets)
`define VALUE_BITS (FlitBits > TimeBits ? FlitBits : TimeBits)
`define TAG_BITS   (2 + `SLOT_BITS + `INDEX_BITS + `VALUE_BITS + LabelBits)

`define TAG_COUNTED 0
`define TAG_LAST    1
`define TAG_SLOT    2 +: `SLOT_BITS
`define TAG_INDEX   2 + `SLOT_BITS +: `INDEX_BITS
`define TAG_VALUE   2 + `SLOT_BITS + `INDEX_BITS +: `VALUE_BITS
`define TAG_LABEL   `TAG_BITS - LabelBits +: LabelBits

`endif
