// switch_axis with priorities, a routing table and counters, which software reaches
// through an AXI4-Lite port. A frame's first beat gives its tdest and its priority.
// Each priority has its own buffers; a higher one crosses first and leaves first, but
// never interrupts a frame at an output. A tdest that no rule covers names an output.
// docs/block.md has the timing, and docs/registers.md the map.
`include "checks.svh"
`include "masks.svh"
`default_nettype none

module switch_axil #(
  parameter int          Ports       = 4,
  parameter int          DataWidth   = 32,       // a multiple of 8, up to 4096
  parameter int          UserWidth   = 1,
  parameter int          DestWidth   = 8,        // enough for a port's number, up to 20
  parameter int          MaxPacket   = 32,       // beats
  parameter int          Buffer      = 256,      // beats of each priority, at each input and output
  parameter int          Priorities  = 2,        // up to 16
  parameter int          Rules       = 4,        // in the routing table
  parameter int          CounterBits = 32,       // 0 leaves the counters out
  parameter logic [71:0] Matcher     = "islip",  // or "pim", "wavefront"
  parameter int          Iterations  = 0,        // 0 gives 2, or 1 when pipelined
  parameter int          Pipelined   = 0,        // 1: more cycles, of a faster clock
  localparam int KeepWidth    = DataWidth / 8,
  localparam int PortBits     = $clog2(Ports),
  localparam int PriorityBits = `HWSIM_BITS(Priorities)
) (
  input  wire                           aclk,     // rising edge
  input  wire                           aresetn,  // synchronous

  input  wire  [Ports-1:0]              s_axis_tvalid,    // a beat is offered
  output logic [Ports-1:0]              s_axis_tready,    // it can be taken
  input  wire  [Ports*DataWidth-1:0]    s_axis_tdata,     // its bytes
  input  wire  [Ports*KeepWidth-1:0]    s_axis_tkeep,     // a bit per byte; passed on
  input  wire  [Ports-1:0]              s_axis_tlast,     // it ends its frame
  input  wire  [Ports*DestWidth-1:0]    s_axis_tdest,     // the frame's address
  input  wire  [Ports*UserWidth-1:0]    s_axis_tuser,     // passed on
  input  wire  [Ports*PriorityBits-1:0] s_axis_priority,  // past the highest acts as that

  output logic [Ports-1:0]              m_axis_tvalid,    // a beat is offered
  input  wire  [Ports-1:0]              m_axis_tready,    // it can be taken
  output logic [Ports*DataWidth-1:0]    m_axis_tdata,     // its bytes
  output logic [Ports*KeepWidth-1:0]    m_axis_tkeep,     // as it came in
  output logic [Ports-1:0]              m_axis_tlast,     // it ends its frame
  output logic [Ports*PortBits-1:0]     m_axis_tid,       // the frame's input
  output logic [Ports*UserWidth-1:0]    m_axis_tuser,     // as it came in
  output logic [Ports*PriorityBits-1:0] m_axis_priority,  // the frame's

  input  wire                           s_axil_awvalid,
  output logic                          s_axil_awready,
  input  wire  [18:0]                   s_axil_awaddr,
  input  wire                           s_axil_wvalid,
  output logic                          s_axil_wready,
  input  wire  [31:0]                   s_axil_wdata,
  input  wire  [3:0]                    s_axil_wstrb,
  output logic                          s_axil_bvalid,  // once the write has taken effect
  input  wire                           s_axil_bready,
  output logic [1:0]                    s_axil_bresp,   // SLVERR if nothing there can be written
  input  wire                           s_axil_arvalid,
  output logic                          s_axil_arready,
  input  wire  [18:0]                   s_axil_araddr,
  output logic                          s_axil_rvalid,
  input  wire                           s_axil_rready,
  output logic [31:0]                   s_axil_rdata,
  output logic [1:0]                    s_axil_rresp    // SLVERR if there is no such register
);
  `HWSIM_CHECK_RANGE(Rules, 1, 4096)
  `HWSIM_CHECK_RANGE(CounterBits, 0, 32)

  logic [Rules*(2*DestWidth+9+Ports)-1:0] rules;
  logic [Ports-1:0]                       received_q, dropped, sent_q;
  logic [31:0]                            fetched, stored, seed;
  logic                                   fetch, store, readable, writable, reseed;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [18:0]                            address;  // wstrb says which bytes
  /* verilator lint_on UNUSEDSIGNAL */

  axil_port #(.AddrWidth(19)) u_port (
    .clk_i(aclk), .rst_i(!aresetn),
    .s_axil_awvalid, .s_axil_awready, .s_axil_awaddr, .s_axil_wvalid, .s_axil_wready,
    .s_axil_wdata, .s_axil_wstrb, .s_axil_bvalid, .s_axil_bready, .s_axil_bresp,
    .s_axil_arvalid, .s_axil_arready, .s_axil_araddr, .s_axil_rvalid, .s_axil_rready,
    .s_axil_rdata, .s_axil_rresp,
    .address_o(address), .fetch_o(fetch), .word_i(fetched), .readable_i(readable),
    .writable_i(writable), .store_o(store), .word_o(stored)
  );

  // The counters count frames.
  always_ff @(posedge aclk) begin
    received_q <= aresetn ? s_axis_tvalid & s_axis_tready & s_axis_tlast : '0;
    sent_q     <= aresetn ? m_axis_tvalid & m_axis_tready & m_axis_tlast : '0;
  end

  axil_registers #(
    .Ports(Ports), .Lanes(Priorities), .Buffer(Buffer), .AddrBits(DestWidth), .Rules(Rules),
    .CounterBits(CounterBits)
  ) u_registers (
    .clk_i(aclk), .rst_i(!aresetn), .address_i(address[18:2]), .fetch_i(fetch), .word_o(fetched),
    .readable_o(readable), .writable_o(writable), .store_i(store), .word_i(stored),
    .events_i({sent_q, dropped, received_q}), .reseed_o(reseed), .seed_o(seed), .rules_o(rules)
  );

  switch_axis_core #(
    .Ports(Ports), .DataWidth(DataWidth), .UserWidth(UserWidth), .MaxPacket(MaxPacket),
    .Buffer(Buffer), .Matcher(Matcher), .Iterations(Iterations), .Pipelined(Pipelined),
    .Priorities(Priorities), .DestWidth(DestWidth), .Rules(Rules)
  ) u_core (
    .clk_i(aclk), .rst_i(!aresetn), .rules_i(rules), .reseed_i(reseed), .seed_i(seed),
    .dropped_o(dropped),
    .s_axis_tvalid, .s_axis_tready, .s_axis_tdata, .s_axis_tkeep, .s_axis_tlast, .s_axis_tdest,
    .s_axis_tuser, .s_axis_priority,
    .m_axis_tvalid, .m_axis_tready, .m_axis_tdata, .m_axis_tkeep, .m_axis_tlast, .m_axis_tid,
    .m_axis_tuser, .m_axis_priority
  );
endmodule

`default_nettype wire
