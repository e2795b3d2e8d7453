// Puts packets on a NIC's link, without gaps, and counts its credits. It pays one
// with each flit, so a packet is paid for before the next can start.
//
//   t      a packet starts, and its first flit is asked of host memory
//   t + 1  the memory answers
//   t + 2  the flit is on the link
//
// Idle pins are driven to zero, as is the payload of a packet that is not data.
`include "link.svh"
`include "tag.svh"
`default_nettype none

module nic_sender #(
  parameter int Width      = 8,
  parameter int MaxPacket  = 4,
  parameter int Buffer     = 16,
  parameter int Lanes      = 4,
  parameter int AddrBits   = 2,
  parameter int ViaBits    = 1,
  parameter int BudgetBits = 4,
  parameter int TagBits    = 20,
  parameter int Slots      = 4,
  parameter int FlitBits   = 8
) (
  input  wire                           clk_i,
  input  wire                           rst_i,
  input  wire                           enable_i,
  output logic [Lanes-1:0]              open_o,  // the lanes that can start a packet now
  input  wire                           start_i,
  input  wire  [`HWSIM_HEADER_BITS-1:0] header_i,
  input  wire  [TagBits-1:0]            tag_i,
  input  wire  [`HWSIM_SLOT_BITS-1:0]   slot_i,
  input  wire  [FlitBits-1:0]           offset_i,
  // Host memory.
  output logic                        read_o,
  output logic [`HWSIM_SLOT_BITS-1:0] slot_o,
  output logic [FlitBits-1:0]         offset_o,
  output logic [Slots-1:0]            streaming_o,  // its earlier packet is read beyond this cycle
  input  wire  [Width-1:0]            data_i,
  // The link.
  output logic                                valid_o,
  output logic                                head_o,
  output logic [`HWSIM_HEADER_BITS-1:0]       header_o,
  output logic [TagBits-1:0]                  tag_o,
  output logic [Width-1:0]                    data_o,
  input  wire  [Lanes*`HWSIM_CREDIT_BITS-1:0] credit_i
);
  localparam int LengthBits = `HWSIM_LENGTH_BITS;
  localparam int SpareBits  = $clog2(Buffer + 1) + 1;

  logic [LengthBits-1:0]         left_q, left;  // flits to read, this cycle's included
  logic [`HWSIM_SLOT_BITS-1:0]   slot_q;
  logic [FlitBits-1:0]           offset_q;
  logic [`HWSIM_HEADER_BITS-1:0] header_q;
  logic [TagBits-1:0]            tag_q;
  logic                          idle_q, valid_q, head_q, read_q;

  assign left     = start_i ? header_i[`HWSIM_LENGTH] : left_q;
  assign read_o   = start_i ? header_i[`HWSIM_KIND] == `HWSIM_KIND_DATA : |left_q;
  assign slot_o   = !read_o ? '0 : idle_q ? slot_i : slot_q;
  assign offset_o = !read_o ? '0 : idle_q ? offset_i : offset_q + 1'b1;

  assign streaming_o = 33'(left_q) > 1 ? Slots'(1) << slot_q : '0;

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    logic [SpareBits-1:0] spare_q, spare;  // credits beyond the largest packet's; signed
    logic                 paying_q, paying;

    assign open_o[l] = idle_q && !spare_q[SpareBits-1];
    assign spare     = spare_q + SpareBits'(credit_i[l*`HWSIM_CREDIT_BITS+:`HWSIM_CREDIT_BITS]);
    assign paying    = idle_q ? start_i && 32'(header_i[`HWSIM_LANE]) == l : paying_q;

    always_ff @(posedge clk_i) begin
      if (rst_i) spare_q <= SpareBits'(Buffer - MaxPacket);
      else if (enable_i) spare_q <= paying ? spare - 1'b1 : spare;
      if (enable_i) paying_q <= paying;
    end
  end

  always_ff @(posedge clk_i) begin
    if (enable_i) {slot_q, offset_q, header_q, tag_q} <= {slot_o, offset_o, header_i, tag_i};
    if (rst_i) begin
      idle_q <= 1'b1;
      {left_q, valid_q, head_q, read_q} <= '0;
      {valid_o, head_o, header_o, tag_o, data_o} <= '0;
    end else if (enable_i) begin
      idle_q <= 33'(left) < 2;
      left_q <= left - LengthBits'(|left);
      {valid_q, head_q, read_q} <= {|left, start_i, read_o};
      {valid_o, head_o} <= {valid_q, head_q};
      {header_o, tag_o} <= head_q ? {header_q, tag_q} : '0;
      data_o <= read_q ? data_i : '0;
    end
  end
endmodule

`default_nettype wire
