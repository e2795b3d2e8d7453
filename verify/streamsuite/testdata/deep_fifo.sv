`include "fault.svh"

// A FIFO of 32,768 beats behind a pipeline that cannot stall. tready falls early enough to leave
// room for the beats that are on their way.
module deep_fifo (
  input  logic        clk, rst,
  input  logic        s_tvalid, s_tlast,
  output logic        s_tready,
  input  logic [15:0] s_tdata,
  output logic        m_tvalid, m_tlast,
  input  logic        m_tready,
  output logic [15:0] m_tdata
);
  `FAULT(headroom_one_short)   // corruption loss: a beat is lost if it fills at the full rate
  `FAULT(address_is_narrow)    // corruption order handshake: the RAM has half the depth
  `FAULT(stays_full)           // stall: once it has been full, tready never rises
  `FAULT(stale_beats_expire)   // corruption loss: a beat is dropped after 4,500 cycles of waiting
  `FAULT(last_lost_when_high)  // corruption: tlast is not stored in the last 256 free places
  `FAULT(pipe_survives_reset)  // corruption duplication: reset leaves beats in the pipeline
  `FAULT(reset_fails_if_full)  // corruption duplication: reset does not empty a full FIFO
  `FAULT(refill_overflows)     // corruption loss: one read from a full FIFO lets two beats in

  localparam int Depth = 32768, Stages = 3;

  logic [16:0] ram[Depth];
  logic [Stages-1:0][16:0] pipe_q;
  logic [Stages-1:0] pipe_valid_q;
  logic [15:0] write_q, read_q;
  logic [12:0] waited_q;
  logic [1:0] refill_q;
  logic was_full_q, in_use_q = 0;

  wire [15:0] used = write_q - read_q;
  wire [14:0] address_mask = address_is_narrow ? 15'h3fff : 15'h7fff;
  wire nearly_full = int'(used) >= Depth - Stages + int'(headroom_one_short);
  wire write = pipe_valid_q[Stages-1] && int'(used) < Depth;
  wire read = used != 0 && (m_tready || !m_tvalid);
  wire expire = stale_beats_expire && used != 0 && waited_q == 4500;

  assign s_tready = !nearly_full && !(stays_full && was_full_q) || refill_overflows && |refill_q;

  always_ff @(posedge clk) begin
    pipe_q <= {pipe_q[Stages-2:0], s_tlast, s_tdata};
    pipe_valid_q <= {pipe_valid_q[Stages-2:0], s_tvalid && s_tready};
    if (write) begin
      ram[write_q[14:0] & address_mask] <= pipe_q[Stages-1];
      if (last_lost_when_high && int'(used) >= Depth - 256) ram[write_q[14:0]][16] <= 0;
      write_q <= write_q + 1;
    end
    if (read || expire) read_q <= read_q + 1;
    if (read) {m_tlast, m_tdata} <= ram[read_q[14:0] & address_mask];
    m_tvalid <= read || m_tvalid && !m_tready;
    waited_q <= m_tvalid && !m_tready ? waited_q + 1 : 0;
    if (nearly_full) was_full_q <= 1;
    refill_q <= {refill_q[0], read && int'(used) == Depth};
    if (!rst) in_use_q <= 1;
    if (rst) begin
      {m_tvalid, was_full_q, refill_q} <= '0;
      if (!(reset_fails_if_full && in_use_q && nearly_full)) {write_q, read_q} <= '0;
      pipe_valid_q <= pipe_survives_reset && in_use_q ? pipe_valid_q : '0;
    end
  end
endmodule
