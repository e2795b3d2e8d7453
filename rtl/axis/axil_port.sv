// An AXI4-Lite slave that serves one access at a time. It takes a write's address and
// its data in either order, and every output comes from a register. Each access first
// fetches the word, so that a write can keep the bytes that its wstrb leaves out.
//
//   t      address_o is set, with fetch_o
//   t + 1  word_i, readable_i and writable_i answer; a read is done
//   t + 2  a write is on store_o and word_o; its response follows
`default_nettype none

module axil_port #(
  parameter int AddrWidth = 19
) (
  input  wire                  clk_i,
  input  wire                  rst_i,

  input  wire                  s_axil_awvalid,
  output logic                 s_axil_awready,
  input  wire  [AddrWidth-1:0] s_axil_awaddr,
  input  wire                  s_axil_wvalid,
  output logic                 s_axil_wready,
  input  wire  [31:0]          s_axil_wdata,
  input  wire  [3:0]           s_axil_wstrb,
  output logic                 s_axil_bvalid,
  input  wire                  s_axil_bready,
  output logic [1:0]           s_axil_bresp,
  input  wire                  s_axil_arvalid,
  output logic                 s_axil_arready,
  input  wire  [AddrWidth-1:0] s_axil_araddr,
  output logic                 s_axil_rvalid,
  input  wire                  s_axil_rready,
  output logic [31:0]          s_axil_rdata,
  output logic [1:0]           s_axil_rresp,

  output logic [AddrWidth-1:0] address_o,  // through the access
  output logic                 fetch_o,
  input  wire  [31:0]          word_i,
  input  wire                  readable_i,
  input  wire                  writable_i,
  output logic                 store_o,
  output logic [31:0]          word_o
);
  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;

  // A channel's ready is low while it holds a request.
  logic [AddrWidth-1:0] awaddr_q, araddr_q;
  logic [31:0]          wdata_q;
  logic [3:0]           wstrb_q;
  logic                 writing_q, fetched_q, storing_q, idle, write_waits, read_waits, reads;

  // Neither kind starves the other, since each must wait for its own response to be taken.
  assign write_waits = !s_axil_awready && !s_axil_wready && !s_axil_bvalid;
  assign read_waits  = !s_axil_arready && !s_axil_rvalid;
  assign idle        = !fetch_o && !fetched_q && !storing_q;
  assign reads       = fetched_q && !writing_q;

  always_ff @(posedge clk_i) begin
    if (s_axil_awready) awaddr_q <= s_axil_awaddr;
    if (s_axil_wready) {wdata_q, wstrb_q} <= {s_axil_wdata, s_axil_wstrb};
    if (s_axil_arready) araddr_q <= s_axil_araddr;
    if (idle) begin
      writing_q <= write_waits;
      address_o <= write_waits ? awaddr_q : araddr_q;
    end
    for (int b = 0; b < 4; b++) word_o[8*b+:8] <= wstrb_q[b] ? wdata_q[8*b+:8] : word_i[8*b+:8];
    if (reads) {s_axil_rdata, s_axil_rresp} <= {word_i, readable_i ? Okay : SlaveError};
    if (storing_q) s_axil_bresp <= store_o ? Okay : SlaveError;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {s_axil_awready, s_axil_wready, s_axil_arready} <= '1;
      {s_axil_bvalid, s_axil_rvalid}                  <= '0;
      {fetch_o, fetched_q, storing_q, store_o}        <= '0;
    end else begin
      s_axil_awready <= s_axil_awready ? !s_axil_awvalid : storing_q;
      s_axil_wready  <= s_axil_wready ? !s_axil_wvalid : storing_q;
      s_axil_arready <= s_axil_arready ? !s_axil_arvalid : reads;
      s_axil_bvalid  <= s_axil_bvalid ? !s_axil_bready : storing_q;
      s_axil_rvalid  <= s_axil_rvalid ? !s_axil_rready : reads;
      fetch_o        <= idle && (write_waits || read_waits);
      fetched_q      <= fetch_o;
      storing_q      <= fetched_q && writing_q;
      store_o        <= fetched_q && writing_q && writable_i;
    end
  end
endmodule

`default_nettype wire
