// The parameters that nic_dma.sv adds to a NIC's, included before those.

  // Flits: MaxPacket or more. The link stays full while memory answers within
  // ReadBuffer - 2 * MaxPacket cycles, if that is 2 or more. 0: it answers in the next cycle.
  parameter int ReadBuffer  = 32,
  parameter int WriteBuffer = 1,  // 0: memory takes every write, as for nic.sv
