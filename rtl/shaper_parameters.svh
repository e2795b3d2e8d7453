// The parameters that shaped_nic.sv adds to a NIC's, included before those.

  parameter int RequestCycles = 2,
  parameter int PairCycles    = 5,
  parameter int TurnFlits     = 16,  // 0 leaves the execution unit out
  parameter int TurnRequests  = 3,
  parameter int Bank          = 5,   // 0 leaves the token pacer out
  parameter int Grace         = 12,
  parameter int LagBits       = 20,  // 0 leaves the injection scheduler out

// Hands them down, with those of the NIC's that nic_shaper.sv takes.
`ifndef HWSIM_SHAPER_PARAMETERS
`define HWSIM_SHAPER_PARAMETERS \
  .RequestCycles(RequestCycles), .PairCycles(PairCycles), .TurnFlits(TurnFlits), \
  .TurnRequests(TurnRequests), .Bank(Bank), .Grace(Grace), .LagBits(LagBits), \
  .QueuePairs(QueuePairs), .FlitBits(FlitBits), .MaxPacket(MaxPacket)
`endif
