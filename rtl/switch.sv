// Input-queued switch with lanes, credit flow control and virtual cut-through.
// This module holds the registers, beside one of two cores: the textbook's, which
// decides in a single cycle, or a pipelined one. Classes are served in strict order; the
// last may be speculative, and drops packets that outwait their budget. Every link
// pin is a flat bus with port 0 in the low bits. docs/switch.md has the link's
// rules and the registers. Go twin: hwmodel.Switch.
// Revision: 1
`include "checks.svh"
`include "link.svh"
`default_nettype none

module switch #(
  parameter int          Ports        = 4,
  parameter int          Width        = 8,          // payload bits in a flit
  parameter int          MaxPacket    = 4,          // flits
  parameter int          Buffer       = 16,         // flits per input and lane,
                                                    // here and at the next hop
  parameter int          Lanes        = 3,
  parameter int          ClassStarts  = 'b111,      // bit l: lane l begins a class;
                                                    // lane 0's is served first
  parameter int          ControlLanes = 1,          // the first lanes: routed by preference,
                                                    // and never marked
  parameter int          Speculative  = 1,          // 1: the last class is speculative
  parameter int          Voq          = 1,          // 0: one FIFO per input and lane
  parameter logic [71:0] Matcher      = "islip",    // or "pim", "wavefront"
  parameter int          Iterations   = 1,
  parameter int          Speedup      = 1,          // planes of the crossbar
  parameter int          OutputBuffer = 0,          // flits, with two planes
  parameter logic [71:0] Routing      = "minimal",  // see router.sv
  parameter int          EarlyDrop    = 0,          // 1: the next hop's queue counts
                                                    // against a budget
  parameter int          MarkQueue    = 0,          // above 0: mark packets while an output
                                                    // has this many flits waiting,
  parameter int          MarkLow      = 0,          // from when the next hop holds fewer than these
  parameter int          MarkHigh     = 0,          // until it holds these
  parameter int          MarkSpan     = 0,          // above 0: by a probability that rises
                                                    // to 1 over this many more flits,
  parameter int          MarkFull     = 0,          // and is 1 from these
  parameter int          Falls        = 0,          // 1: packets can go down a lane too
  parameter int          Weighted     = 0,          // 1: lanes share a class by weights
  parameter int          Pipelined    = 0,          // 1: in stages, for a fast clock
  parameter int          AddrBits     = 4,
  parameter int          ViaBits      = 1,
  parameter int          TagBits      = 4,
  parameter int          BudgetBits   = 4,
  parameter int          Rules        = 2,          // in the routing table
  parameter int          Circuits     = 2,          // per input, with Routing "circuit"
  parameter int          Nacks        = 2,          // that can wait at an input
  parameter int          CounterBits  = 32          // 0 leaves the counters out
) (
  input  wire  clk_i,     // rising edge
  input  wire  rst_i,     // synchronous; one cycle is enough
  input  wire  enable_i,  // clock enable

  input  wire  [Ports-1:0]                          in_valid_i,   // a flit arrives
  input  wire  [Ports-1:0]                          in_head_i,    // it begins a packet
  input  wire  [Ports*`HWSIM_HEADER_BITS-1:0]       in_header_i,  // with a head; see link.svh
  input  wire  [Ports*TagBits-1:0]                  in_tag_i,     // with a head; passed on
  input  wire  [Ports*Width-1:0]                    in_data_i,    // the flit's payload
  output logic [Ports*Lanes*`HWSIM_CREDIT_BITS-1:0] in_credit_o,  // flits freed, per lane

  output logic [Ports-1:0]                          out_valid_o,   // a flit leaves
  output logic [Ports-1:0]                          out_head_o,    // it begins a packet
  output logic [Ports*`HWSIM_HEADER_BITS-1:0]       out_header_o,  // with a head; see link.svh
  output logic [Ports*TagBits-1:0]                  out_tag_o,     // with a head
  output logic [Ports*Width-1:0]                    out_data_o,    // the flit's payload
  input  wire  [Ports*Lanes*`HWSIM_CREDIT_BITS-1:0] out_credit_i,  // flits freed, per lane

  input  wire                                  reg_write_i,   // writes a register
  input  wire                                  reg_read_i,    // reads a counter
  input  wire  [3:0]                           reg_bank_i,    // see switch_registers.sv
  input  wire  [11:0]                          reg_index_i,   // within the bank
  input  wire  [(Ports > 32 ? Ports : 32)-1:0] reg_wdata_i,   // with reg_write_i
  output logic                                 reg_rvalid_o,  // the cycle after reg_read_i
  output logic [(Ports > 32 ? Ports : 32)-1:0] reg_rdata_o    // with reg_rvalid_o
);
  `include "lanes.svh"

  localparam int Classes    = class_of(Lanes - 1) + 1;
  localparam int Lossless   = lanes_before(Classes - Speculative);
  localparam int PortBits   = $clog2(Ports);
  localparam int LevelBits  = $clog2(Buffer + 1);

  // What no chosen feature needs shrinks to one bit, and synthesis removes it.
  localparam bit Weighs   = Routing == 72'("adaptive") || Routing == 72'("lightest") ||
                            Routing == 72'("ugal");
  localparam int LoadBits = MarkQueue > 0 || Weighs ? $clog2((Ports + 1) * Lanes * Buffer + 1) : 1;
  localparam int WaitBits =
    Speculative != 0 && (EarlyDrop != 0 || Speedup > 1) ? $clog2(Buffer + OutputBuffer + 2) : 1;

  `HWSIM_CHECK_RANGE(Ports, 2, 64)
  `HWSIM_CHECK_RANGE(Width, 8, 8192)
  `HWSIM_CHECK_RANGE(MaxPacket, 1, 256)
  `HWSIM_CHECK_RANGE(Buffer, MaxPacket, 65536)
  `HWSIM_CHECK_RANGE(Lanes, 1, 16)
  `HWSIM_CHECK_RANGE(ControlLanes, 0, Lossless)
  `HWSIM_CHECK_RANGE(Speculative, 0, 1)
  `HWSIM_CHECK_RANGE(Classes, Speculative + 1, Lanes)
  `HWSIM_CHECK_RANGE(Voq, 0, 1)
  `HWSIM_CHECK_RANGE(Speedup, 1, 2)
  `HWSIM_CHECK_RANGE(OutputBuffer, (Speedup - 1) * MaxPacket, 4096)
  `HWSIM_CHECK_RANGE(Pipelined, 0, 1)
  `HWSIM_CHECK_RANGE(Falls, 0, 1)
  `HWSIM_CHECK_RANGE(Weighted, 0, 1)
  `HWSIM_CHECK_RANGE(AddrBits, PortBits, 20)
  `HWSIM_CHECK_RANGE(ViaBits, 1, 16)
  `HWSIM_CHECK_RANGE(TagBits, 1, 64)
  `HWSIM_CHECK_RANGE(BudgetBits, 1, 24)
  `HWSIM_CHECK_RANGE(Rules, 1, 4096)
  `HWSIM_CHECK_RANGE(Nacks, 1, 256)
  `HWSIM_CHECK_RANGE(CounterBits, 0, 32)

  logic [Rules*`HWSIM_RULE_BITS-1:0] rules;
  logic [Ports*Ports-1:0]            steps, falls, written_falls;
  logic [Lanes*8-1:0]                extra_weights;
  logic [Ports*LevelBits-1:0]        levels;
  logic [`HWSIM_DETOUR_BITS-1:0]     detours;
  logic [Ports-1:0]                  edges, drops;
  logic [31:0]                       seed;
  logic                              reseed;

  assign seed  = rst_i ? '0 : reg_wdata_i[31:0];
  assign falls = Falls != 0 ? written_falls : '0;

  switch_registers #(
    .Ports(Ports), .AddrBits(AddrBits), .ViaBits(ViaBits), .Rules(Rules), .LevelBits(LevelBits),
    .Lanes(Lanes), .CounterBits(CounterBits), .RegBits(Ports > 32 ? Ports : 32)
  ) u_registers (
    .clk_i, .rst_i, .enable_i,
    .write_i(reg_write_i), .read_i(reg_read_i), .bank_i(reg_bank_i),
    .index_i(reg_index_i), .data_i(reg_wdata_i),
    .events_i({out_head_o, drops, in_head_i}), .valid_o(reg_rvalid_o), .data_o(reg_rdata_o),
    .reseed_o(reseed), .rules_o(rules), .steps_o(steps), .falls_o(written_falls),
    .extra_weights_o(extra_weights), .levels_o(levels), .detours_o(detours), .edges_o(edges)
  );

  logic [Ports*PortBits-1:0] circuits;

  if (Routing == 72'("circuit")) begin : g_circuits
    circuit_router #(
      .Ports(Ports), .MaxPacket(MaxPacket), .Lanes(Lanes), .ControlLanes(ControlLanes),
      .AddrBits(AddrBits), .ViaBits(ViaBits), .BudgetBits(BudgetBits), .Rules(Rules),
      .Circuits(Circuits)
    ) u_router (
      .clk_i, .rst_i, .enable_i, .write_i(reg_write_i), .bank_i(reg_bank_i),
      .index_i(reg_index_i), .data_i(reg_wdata_i[Ports-1:0]),
      .rules_i(rules), .head_i(in_head_i), .header_i(in_header_i), .port_o(circuits)
    );
  end else begin : g_no_circuits
    assign circuits = '0;
  end

  if (Pipelined == 0) begin : g_single_cycle
    single_cycle_core #(
      .Matcher(Matcher), .Routing(Routing), .Iterations(Iterations), .Speedup(Speedup),
      .OutputBuffer(OutputBuffer), .Ports(Ports), .Width(Width), .MaxPacket(MaxPacket),
      .Buffer(Buffer), .Lanes(Lanes), .ClassStarts(ClassStarts), .ControlLanes(ControlLanes),
      .Speculative(Speculative), .Voq(Voq), .EarlyDrop(EarlyDrop), .Weighted(Weighted),
      .MarkQueue(MarkQueue), .MarkLow(MarkLow), .MarkHigh(MarkHigh), .MarkSpan(MarkSpan),
      .MarkFull(MarkFull), .AddrBits(AddrBits), .ViaBits(ViaBits), .TagBits(TagBits),
      .BudgetBits(BudgetBits), .Rules(Rules), .Nacks(Nacks), .LoadBits(LoadBits),
      .WaitBits(WaitBits)
    ) u_core (.*);
  end else begin : g_pipelined
    if (Matcher != 72'("islip") || Iterations != 1 || Speedup != 1) begin : g_refused
      initial $fatal(1, "%m: Pipelined needs Matcher islip, Iterations 1 and Speedup 1");
    end

    pipelined_core #(
      .Matcher(Matcher), .Routing(Routing), .Iterations(Iterations), .Speedup(Speedup),
      .OutputBuffer(OutputBuffer), .Ports(Ports), .Width(Width), .MaxPacket(MaxPacket),
      .Buffer(Buffer), .Lanes(Lanes), .ClassStarts(ClassStarts), .ControlLanes(ControlLanes),
      .Speculative(Speculative), .Voq(Voq), .EarlyDrop(EarlyDrop), .Weighted(Weighted),
      .MarkQueue(MarkQueue), .MarkLow(MarkLow), .MarkHigh(MarkHigh), .MarkSpan(MarkSpan),
      .MarkFull(MarkFull), .AddrBits(AddrBits), .ViaBits(ViaBits), .TagBits(TagBits),
      .BudgetBits(BudgetBits), .Rules(Rules), .Nacks(Nacks), .LoadBits(LoadBits),
      .WaitBits(WaitBits)
    ) u_core (.*);
  end
endmodule

`default_nettype wire
