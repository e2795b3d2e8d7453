// The switch with AXI4-Stream ports, as flat buses with port 0 in the low bits.
// A frame goes to the output that its tdest names, and leaves whole, with its input's
// number on tid. One that names no output is discarded. Frames of up to MaxPacket
// beats wait in the switch's queues; a longer one waits at its input until it has its
// output to itself. docs/block.md has the timing.
`default_nettype none

module switch_axis #(
  parameter int          Ports      = 4,
  parameter int          DataWidth  = 32,       // a multiple of 8, up to 4096
  parameter int          UserWidth  = 1,
  parameter int          MaxPacket  = 32,       // beats
  parameter int          Buffer     = 256,      // beats at each input, and at each output
  parameter logic [71:0] Matcher    = "islip",  // or "pim", "wavefront"
  parameter int          Iterations = 0,        // 0 gives 2, or 1 when pipelined
  parameter int          Pipelined  = 0,        // 1: more cycles, of a faster clock
  localparam int KeepWidth = DataWidth / 8,
  localparam int AddrBits  = $clog2(Ports)
) (
  input  wire                        aclk,     // rising edge
  input  wire                        aresetn,  // synchronous

  input  wire  [Ports-1:0]           s_axis_tvalid,  // a beat is offered
  output logic [Ports-1:0]           s_axis_tready,  // it can be taken
  input  wire  [Ports*DataWidth-1:0] s_axis_tdata,   // its bytes
  input  wire  [Ports*KeepWidth-1:0] s_axis_tkeep,   // a bit per byte; passed on
  input  wire  [Ports-1:0]           s_axis_tlast,   // it ends its frame
  input  wire  [Ports*AddrBits-1:0]  s_axis_tdest,   // the frame's output, on its first beat
  input  wire  [Ports*UserWidth-1:0] s_axis_tuser,   // passed on

  output logic [Ports-1:0]           m_axis_tvalid,  // a beat is offered
  input  wire  [Ports-1:0]           m_axis_tready,  // it can be taken
  output logic [Ports*DataWidth-1:0] m_axis_tdata,   // its bytes
  output logic [Ports*KeepWidth-1:0] m_axis_tkeep,   // as it came in
  output logic [Ports-1:0]           m_axis_tlast,   // it ends its frame
  output logic [Ports*AddrBits-1:0]  m_axis_tid,     // the frame's input
  output logic [Ports*UserWidth-1:0] m_axis_tuser    // as it came in
);
  /* verilator lint_off PINCONNECTEMPTY */
  switch_axis_core #(
    .Ports(Ports), .DataWidth(DataWidth), .UserWidth(UserWidth), .MaxPacket(MaxPacket),
    .Buffer(Buffer), .Matcher(Matcher), .Iterations(Iterations), .Pipelined(Pipelined),
    .Priorities(1), .DestWidth(AddrBits), .Rules(0)
  ) u_core (
    .clk_i(aclk), .rst_i(!aresetn), .rules_i(1'b0), .reseed_i(1'b0), .seed_i(32'd0), .dropped_o(),
    .s_axis_tvalid, .s_axis_tready, .s_axis_tdata, .s_axis_tkeep, .s_axis_tlast, .s_axis_tdest,
    .s_axis_tuser, .s_axis_priority(Ports'(0)),
    .m_axis_tvalid, .m_axis_tready, .m_axis_tdata, .m_axis_tkeep, .m_axis_tlast, .m_axis_tid,
    .m_axis_tuser, .m_axis_priority()
  );
  /* verilator lint_on PINCONNECTEMPTY */
endmodule

`default_nettype wire
