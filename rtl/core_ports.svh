// The parameters and ports of single_cycle_core.sv and pipelined_core.sv. Those that
// switch.sv has too are described there.
#(
  /* verilator lint_off UNUSEDPARAM */  // a pipeline has no choice of matcher or speedup
  parameter logic [71:0] Matcher = "islip", Routing = "minimal",
  parameter int Iterations = 1, Speedup = 1, OutputBuffer = 0,
  /* verilator lint_on UNUSEDPARAM */
  parameter int Ports = 4, Width = 8, MaxPacket = 4, Buffer = 16, Lanes = 3, ClassStarts = 7,
  parameter int ControlLanes = 1, Speculative = 1, Voq = 1, EarlyDrop = 0, Weighted = 0,
  parameter int MarkQueue = 0, MarkLow = 0, MarkHigh = 0, MarkSpan = 0, MarkFull = 0,
  parameter int AddrBits = 4, ViaBits = 1, TagBits = 4, BudgetBits = 4, Rules = 2, Nacks = 2,
  parameter int LoadBits = 1, WaitBits = 1  // 1 if nothing needs loads, or waits
) (
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,

  input  wire  [Ports-1:0]                          in_valid_i,
  input  wire  [Ports-1:0]                          in_head_i,
  input  wire  [Ports*`HWSIM_HEADER_BITS-1:0]       in_header_i,
  input  wire  [Ports*TagBits-1:0]                  in_tag_i,
  input  wire  [Ports*Width-1:0]                    in_data_i,
  output logic [Ports*Lanes*`HWSIM_CREDIT_BITS-1:0] in_credit_o,

  output logic [Ports-1:0]                          out_valid_o,
  output logic [Ports-1:0]                          out_head_o,
  output logic [Ports*`HWSIM_HEADER_BITS-1:0]       out_header_o,
  output logic [Ports*TagBits-1:0]                  out_tag_o,
  output logic [Ports*Width-1:0]                    out_data_o,
  input  wire  [Ports*Lanes*`HWSIM_CREDIT_BITS-1:0] out_credit_i,

  // The registers; see switch_registers.sv.
  input  wire                               reseed,
  input  wire  [31:0]                       seed,
  input  wire  [Rules*`HWSIM_RULE_BITS-1:0] rules,
  input  wire  [Ports*Ports-1:0]            steps,
  input  wire  [Ports*Ports-1:0]            falls,
  /* verilator lint_off UNUSEDSIGNAL */  // without weights
  input  wire  [Lanes*8-1:0]                extra_weights,
  /* verilator lint_on UNUSEDSIGNAL */
  input  wire  [Ports*$clog2(Buffer+1)-1:0] levels,
  input  wire  [`HWSIM_DETOUR_BITS-1:0]     detours,
  input  wire  [Ports-1:0]                  edges,
  input  wire  [Ports*$clog2(Ports)-1:0]    circuits,  // by input, for the head on its pins
  output logic [Ports-1:0]                  drops      // for the counters
);
  `include "lanes.svh"

  localparam int Classes    = class_of(Lanes - 1) + 1;
  localparam int Lossless   = lanes_before(Classes - Speculative);
  localparam int Sources    = Lanes + 1;
  localparam int PortBits   = $clog2(Ports);
  localparam int HeaderBits = `HWSIM_HEADER_BITS;
  localparam int LengthBits = `HWSIM_LENGTH_BITS;
  localparam int CreditBits = Lanes * `HWSIM_CREDIT_BITS;
  localparam int LevelBits  = $clog2(Buffer + 1);
