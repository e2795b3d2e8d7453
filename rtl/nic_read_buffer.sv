// Stands between a NIC's core and its link, and keeps each data packet until host memory
// has answered all of its reads. So it leaves without gaps, however late those were.
// Other packets pass it. The core has paid the credits of both.
//
//   t      a packet starts in the core, which reads a flit in each cycle
//   t + 2  its header comes here
//   u      its last read is answered
//   u + 2  its head is on the link; at t + 4 at the earliest
`include "checks.svh"
`include "link.svh"
`include "tag.svh"
`default_nettype none

module nic_read_buffer #(
  /* verilator lint_off UNUSEDPARAM */
  parameter int Flits = 32,
  `include "nic_parameters.svh"
  /* verilator lint_on UNUSEDPARAM */
) (
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,
  // The core.
  output logic                          hold_o,     // there is no room for the largest packet
  input  wire                           read_i,
  input  wire                           ends_i,     // at t: the packet's leaving frees its slot
  output logic [Slots-1:0]              fetched_o,  // its head is on the link
  input  wire                           head_i,
  input  wire  [`HWSIM_HEADER_BITS-1:0] header_i,
  input  wire  [`HWSIM_TAG_BITS-1:0]    tag_i,
  // Host memory.
  input  wire             read_answer_i,
  input  wire [Width-1:0] read_data_i,
  // The link.
  output logic                          out_valid_o,
  output logic                          out_head_o,
  output logic [`HWSIM_HEADER_BITS-1:0] out_header_o,
  output logic [`HWSIM_TAG_BITS-1:0]    out_tag_o,
  output logic [Width-1:0]              out_data_o
);
  localparam int LengthBits = `HWSIM_LENGTH_BITS;
  localparam int CountBits  = `HWSIM_BITS(Flits) + 1;
  localparam int HeadBits   = `HWSIM_HEADER_BITS + `HWSIM_TAG_BITS;
  // Control packets come one a cycle at most, and wait only for the packet that is on the link.
  localparam int Controls   = MaxPacket + 1;

  `HWSIM_CHECK_RANGE(Flits, MaxPacket, 1 << 20)

  logic [CountBits-1:0]           promised_q;  // flits that were read, and have not left
  logic [CountBits-1:0]           packets, answers;
  logic [`HWSIM_BITS(Controls):0] controls;
  logic [LengthBits-1:0]          left_q;  // of the packet on the link
  logic [HeadBits-1:0]            control;
  logic [`HWSIM_HEADER_BITS-1:0]  header;
  logic [`HWSIM_TAG_BITS-1:0]     tag;
  logic [Width-1:0]               data;
  logic [1:0]                     ends_q;  // until the header comes
  logic                           is_data, ends, frees_q, passes, starts, streams;

  assign hold_o  = 32'(promised_q) > Flits - MaxPacket;
  assign is_data = header_i[`HWSIM_KIND] == `HWSIM_KIND_DATA;

  hwsim_fifo #(.Depth(Controls), .Width(HeadBits)) u_controls (
    .clk_i, .rst_i, .enable_i, .push_i(head_i && !is_data), .data_i({header_i, tag_i}),
    .pop_i(passes), .front_o(control), .count_o(controls)
  );

  hwsim_fifo #(.Depth(Flits), .Width(HeadBits + 1)) u_packets (
    .clk_i, .rst_i, .enable_i, .push_i(head_i && is_data), .data_i({header_i, tag_i, ends_q[1]}),
    .pop_i(starts), .front_o({header, tag, ends}), .count_o(packets)
  );

  hwsim_fifo #(.Depth(Flits), .Width(Width)) u_answers (
    .clk_i, .rst_i, .enable_i, .push_i(read_answer_i), .data_i(read_data_i),
    .pop_i(streams), .front_o(data), .count_o(answers)
  );

  assign passes  = left_q == '0 && controls != '0;
  assign starts  = left_q == '0 && controls == '0 && packets != '0
                && 32'(answers) >= 32'(header[`HWSIM_LENGTH]);
  assign streams = starts || left_q != '0;

  assign fetched_o = frees_q ? Slots'(1) << out_tag_o[`HWSIM_TAG_SLOT] : '0;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {promised_q, left_q, frees_q, out_valid_o, out_head_o} <= '0;
    end else if (enable_i) begin
      promised_q  <= promised_q + CountBits'(read_i) - CountBits'(streams);
      left_q      <= (starts ? header[`HWSIM_LENGTH] : left_q) - LengthBits'(streams);
      frees_q     <= starts && ends;
      out_valid_o <= passes || streams;
      out_head_o  <= passes || starts;
    end
    if (enable_i) begin
      ends_q                    <= {ends_q[0], ends_i};
      {out_header_o, out_tag_o} <= passes ? control : starts ? {header, tag} : '0;
      out_data_o                <= streams ? data : '0;
    end
  end

  `HWSIM_CHECK(!read_answer_i || answers < promised_q, "host memory answers only what was read")
endmodule

`default_nettype wire
