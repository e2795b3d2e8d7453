// nic.sv for host memory that answers reads late, and pushes back on writes. Reads are
// answered in order, and at most ReadBuffer are outstanding. A write stays on the pins,
// with received_o, until write_ready_i takes it. Packets still stream without gaps.
// docs/nic.md describes the pins. Go twin: package cosim/unit/nic.
// Revision: 1
`include "checks.svh"
`include "link.svh"
`include "tag.svh"
`default_nettype none

module nic_dma #(
  `include "dma_parameters.svh"
  `include "nic_parameters.svh"
) (
  /* verilator lint_off UNUSEDSIGNAL */  // a buffer may be left out
  input  wire  read_answer_i,  // read_data_i answers the oldest read; a cycle after it, or later
  input  wire  write_ready_i,  // takes the write that is on the pins, if any
  /* verilator lint_on UNUSEDSIGNAL */

  `include "nic_ports.svh"
);
  localparam int WriteBits = AddrBits + LabelBits + FlitBits + Width + 1;

  `HWSIM_CHECK_RANGE(WriteBuffer, 0, 1)

  // The core's side of the buffers.
  logic [`HWSIM_HEADER_BITS-1:0]       header;
  logic [`HWSIM_TAG_BITS-1:0]          tag;
  logic [Lanes*`HWSIM_CREDIT_BITS-1:0] credit;
  logic [Slots-1:0]                    fetched;
  logic [AddrBits-1:0]                 source;
  logic [LabelBits-1:0]                label;
  logic [FlitBits-1:0]                 offset;
  logic [Width-1:0]                    write_data;
  logic                                hold, head, write, received;
  /* verilator lint_off UNUSEDSIGNAL */  // each serves only with a read buffer, or only without
  logic [Width-1:0]                    data;
  logic                                valid, ends;
  /* verilator lint_on UNUSEDSIGNAL */

  nic_core #(.LateReads(ReadBuffer > 0 ? 1 : 0), `HWSIM_NIC_PARAMETERS) u_core (
    .hold_i(hold), .ends_o(ends), .fetched_i(fetched),
    .out_valid_o(valid), .out_head_o(head), .out_header_o(header), .out_tag_o(tag),
    .out_data_o(data), .in_credit_o(credit),
    .write_valid_o(write), .write_source_o(source), .write_label_o(label),
    .write_offset_o(offset), .write_data_o(write_data), .received_o(received), .*
  );

  if (ReadBuffer > 0) begin : g_read_buffer
    nic_read_buffer #(.Flits(ReadBuffer), `HWSIM_NIC_PARAMETERS) u_reads (
      .hold_o(hold), .read_i(read_valid_o), .ends_i(ends), .fetched_o(fetched),
      .head_i(head), .header_i(header), .tag_i(tag), .*
    );
  end else begin : g_prompt_reads
    assign {hold, fetched} = '0;
    assign {out_valid_o, out_head_o, out_header_o, out_tag_o, out_data_o} =
      {valid, head, header, tag, data};
  end

  logic [WriteBits-1:0] written, shown;

  assign written = {source, label, offset, write_data, received};
  assign {write_source_o, write_label_o, write_offset_o, write_data_o, received_o} = shown;

  if (WriteBuffer != 0) begin : g_write_buffer
    nic_write_buffer #(
      .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes), .WriteBits(WriteBits)
    ) u_writes (
      .clk_i, .rst_i, .enable_i, .head_i(in_head_i), .lane_i(in_header_i[`HWSIM_LANE]),
      .valid_i(write), .write_i(written), .credit_i(credit),
      .valid_o(write_valid_o), .write_o(shown), .ready_i(write_ready_i), .credit_o(in_credit_o)
    );
  end else begin : g_prompt_writes
    assign {write_valid_o, shown, in_credit_o} = {write, written, credit};
  end
endmodule

`default_nettype wire
