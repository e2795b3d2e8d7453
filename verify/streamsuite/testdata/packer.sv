`include "fault.svh"

// Removes null bytes, so that only a frame's last beat is partial.
module packer (
  input  logic        clk, rst,
  input  logic        s_tvalid, s_tlast,
  output logic        s_tready,
  input  logic [31:0] s_tdata,
  input  logic [3:0]  s_tkeep,
  output logic        m_tvalid, m_tlast,
  input  logic        m_tready,
  output logic [31:0] m_tdata,
  output logic [3:0]  m_tkeep
);
  `FAULT(keep_is_a_count)        // corruption: kept bytes are assumed to be the low ones
  `FAULT(one_pattern_is_wrong)   // corruption: the two bytes of tkeep = 1001 change places
  `FAULT(zero_bytes_are_null)    // corruption: a word of zeros is removed though it is kept
  `FAULT(null_last_is_dropped)   // corruption loss: a last beat with no bytes does not end a frame
  `FAULT(seventh_byte_is_lost)   // corruption: a last beat that leaves seven bytes loses one
  `FAULT(last_keep_is_full)      // corruption: a last beat of three bytes says that it has four
  `FAULT(bytes_survive_reset)    // corruption: reset keeps the bytes of an unfinished word
  `FAULT(empty_frames_vanish)    // loss: a frame that keeps no byte at all is dropped

  logic [7:0][7:0] bytes_q, bytes_d;
  logic [3:0] count_q = 0, count_d;
  logic ending_q, ending_d;

  // A full word waits for one more byte, or for the frame's end, to know if it is the last.
  assign m_tvalid = count_q > 4 || ending_q;
  assign m_tlast = count_q <= 4;
  assign m_tdata = bytes_q[3:0];
  assign m_tkeep = count_q >= 4 || last_keep_is_full && count_q == 3 ? '1 : (4'd1 << count_q) - 1;
  assign s_tready = !ending_q && (!m_tvalid || m_tready);

  always_comb begin
    logic [3:0] keep;
    logic [3:0][7:0] data;
    {keep, data} = {s_tkeep, s_tdata};
    if (keep_is_a_count) keep = 4'((1 << $countones(s_tkeep)) - 1);
    if (one_pattern_is_wrong && s_tkeep == 4'b1001) {data[0], data[3]} = {data[3], data[0]};
    if (zero_bytes_are_null && s_tdata == '0) keep = '0;

    {bytes_d, count_d, ending_d} = {bytes_q, count_q, ending_q};
    if (m_tvalid && m_tready) begin
      bytes_d = bytes_q >> 32;
      count_d = m_tlast ? 0 : count_q - 4;
      if (m_tlast) ending_d = 0;
    end
    if (s_tvalid && s_tready) begin
      for (int b = 0; b < 4; b++)
        if (keep[b]) begin
          bytes_d[count_d[2:0]] = data[b];
          count_d++;
        end
      ending_d = s_tlast && !(null_last_is_dropped && s_tkeep == '0);
      if (empty_frames_vanish && count_d == 0) ending_d = 0;
      if (seventh_byte_is_lost && s_tlast && count_d == 7) count_d = 6;
    end
  end

  always_ff @(posedge clk) begin
    {bytes_q, count_q, ending_q} <= {bytes_d, count_d, ending_d};
    if (rst) begin
      ending_q <= 0;
      count_q <= bytes_survive_reset && count_q < 4 ? count_q : 0;
    end
  end
endmodule
