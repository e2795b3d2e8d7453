`include "fault.svh"

// A FIFO whose depth is no power of two, so that its pointers wrap by comparison. One place stays
// empty, to tell full from empty.
module ring_fifo (
  input  logic        clk, rst,
  input  logic        s_tvalid, s_tlast,
  output logic        s_tready,
  input  logic [15:0] s_tdata,
  output logic        m_tvalid, m_tlast,
  input  logic        m_tready,
  output logic [15:0] m_tdata
);
  `FAULT(full_forgets_the_wrap)  // loss corruption handshake: it overflows at the last address
  `FAULT(one_address_overflows)  // loss corruption handshake: or at one in the middle

  localparam int Depth = 6000;

  logic [16:0] ram[Depth];
  int write_q, read_q;

  function automatic int after(int address);
    return address == Depth - 1 ? 0 : address + 1;
  endfunction

  wire full = (full_forgets_the_wrap ? write_q + 1 : after(write_q)) == read_q;

  assign s_tready = !full || one_address_overflows && write_q == 4095;
  assign m_tvalid = write_q != read_q;
  assign {m_tlast, m_tdata} = ram[read_q];

  always_ff @(posedge clk) begin
    if (s_tvalid && s_tready) begin
      ram[write_q] <= {s_tlast, s_tdata};
      write_q <= after(write_q);
    end
    if (m_tvalid && m_tready) read_q <= after(read_q);
    if (rst) {write_q, read_q} <= '0;
  end
endmodule
