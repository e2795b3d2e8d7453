// Keeps a NIC's writes, in order, until host memory takes them. Each flit that waits here
// keeps a credit of its lane from the link, so there is always room, and a slow memory
// slows the senders. Lanes that carry no data never wait. Writes and credits take a cycle.
`include "link.svh"
`default_nettype none

module nic_write_buffer #(
  parameter int MaxPacket = 4,
  parameter int Buffer    = 16,
  parameter int Lanes     = 4,
  parameter int WriteBits = 8
) (
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,
  // The link, which is a cycle ahead of the core's writes.
  input  wire                                 head_i,
  input  wire  [`HWSIM_LANE_BITS-1:0]         lane_i,
  output logic [Lanes*`HWSIM_CREDIT_BITS-1:0] credit_o,
  // The core.
  input  wire                                valid_i,
  input  wire [WriteBits-1:0]                write_i,
  input  wire [Lanes*`HWSIM_CREDIT_BITS-1:0] credit_i,
  // Host memory.
  output logic                 valid_o,
  output logic [WriteBits-1:0] write_o,  // zero without valid_o
  input  wire                  ready_i
);
  localparam int LaneBits    = `HWSIM_LANE_BITS;
  localparam int CreditBits  = `HWSIM_CREDIT_BITS;
  localparam int BalanceBits = $clog2(Buffer + 1) + 1;
  localparam int Depth       = Lanes * Buffer;

  logic [`HWSIM_BITS(Depth):0] count;
  logic [LaneBits-1:0]         lane_q, front_lane;
  logic [WriteBits-1:0]        front;
  logic                        taken;

  always_ff @(posedge clk_i) if (enable_i && head_i) lane_q <= lane_i;

  hwsim_fifo #(.Depth(Depth), .Width(LaneBits + WriteBits)) u_queue (
    .clk_i, .rst_i, .enable_i, .push_i(valid_i), .data_i({lane_q, write_i}),
    .pop_i(taken), .front_o({front_lane, front}), .count_o(count)
  );

  assign valid_o = count != '0;
  assign write_o = valid_o ? front : '0;
  assign taken   = valid_o && ready_i;

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    // The credits that the core has freed, less the flits that wait. What is above zero leaves.
    logic [BalanceBits-1:0] balance_q, debt;
    logic                   in_debt, enters, leaves;

    assign in_debt = balance_q[BalanceBits-1];
    assign debt    = in_debt ? balance_q : '0;
    assign enters  = valid_i && 32'(lane_q) == l;
    assign leaves  = taken && 32'(front_lane) == l;

    assign credit_o[l*CreditBits+:CreditBits] = in_debt ? '0 : CreditBits'(balance_q);

    always_ff @(posedge clk_i) begin
      if (rst_i) balance_q <= '0;
      else if (enable_i) begin
        balance_q <= debt + BalanceBits'(credit_i[l*CreditBits+:CreditBits])
                   - BalanceBits'(enters) + BalanceBits'(leaves);
      end
    end
  end
endmodule

`default_nettype wire
