// The parameters of system.sv's switch that its NICs do not have, included before theirs.

  parameter int          Ports          = 4,
  parameter int          ControlLanes   = 2,
  parameter int          Voq            = 1,
  parameter logic [71:0] Matcher        = "islip",
  parameter int          Iterations     = 1,
  parameter int          Speedup        = 1,
  parameter int          OutputBuffer   = 0,
  parameter int          EarlyDrop      = 0,
  parameter int          MarkQueue      = 0,
  parameter int          MarkLow        = 0,
  parameter int          MarkHigh       = 0,
  parameter int          MarkSpan       = 0,
  parameter int          MarkFull       = 0,
  parameter int          Pipelined      = 0,
  parameter int          Nacks          = 2,

// Hands them all down.
`ifndef HWSIM_SYSTEM_PARAMETERS
`define HWSIM_SYSTEM_PARAMETERS \
  .Ports(Ports), .ControlLanes(ControlLanes), .Voq(Voq), .Matcher(Matcher), \
  .Iterations(Iterations), .Speedup(Speedup), .OutputBuffer(OutputBuffer), \
  .EarlyDrop(EarlyDrop), .MarkQueue(MarkQueue), .MarkLow(MarkLow), .MarkHigh(MarkHigh), \
  .MarkSpan(MarkSpan), .MarkFull(MarkFull), .Pipelined(Pipelined), .Nacks(Nacks)
`endif
