`include "fault.svh"

// Gathers the bytes of one of three inputs into words. The register at 4 chooses the input, and
// that at 0 opens it.
module selector (
  input  logic            clk, rst,
  input  logic            ctl_awvalid, ctl_wvalid, ctl_bready,
  output logic            ctl_awready, ctl_wready, ctl_bvalid,
  input  logic [3:0]      ctl_awaddr,
  input  logic [31:0]     ctl_wdata,
  output logic [1:0]      ctl_bresp,
  input  logic [2:0]      s_tvalid, s_tlast,
  output logic [2:0]      s_tready,
  input  logic [2:0][7:0] s_tdata,
  output logic            m_tvalid, m_tlast,
  input  logic            m_tready,
  output logic [3:0][7:0] m_tdata,
  output logic [3:0]      m_tkeep
);
  `FAULT(choice_is_narrow)    // corruption: the register's high bit is lost
  `FAULT(idle_input_yields)   // corruption: input 0 is served while the chosen one has nothing
  `FAULT(write_is_refused)    // registers: the register at 0 answers with an error
  `FAULT(write_is_unanswered) // registers: after a reset under traffic no write is taken
  `FAULT(answer_is_stuck)     // registers: bvalid stays high after the first write
  `FAULT(bytes_are_reversed)  // corruption: a word's first byte is its highest
  `FAULT(keep_is_stale)       // corruption: a short word keeps the bytes of the one before

  logic       open_q, deaf_q = 0;
  logic [1:0] choice_q, filled_q;

  wire [1:0] from = idle_input_yields && !s_tvalid[choice_q] ? 0 : choice_q;
  wire       room = open_q && (!m_tvalid || m_tready);
  wire       push = s_tvalid[from] && room;

  assign ctl_awready = ctl_awvalid && ctl_wvalid && !deaf_q;
  assign ctl_wready = ctl_awready;
  assign s_tready = 3'(room) << from;

  always_ff @(posedge clk) begin
    ctl_bvalid <= ctl_awready || ctl_bvalid && (!ctl_bready || answer_is_stuck);
    if (ctl_awready) begin
      if (ctl_awaddr == 0) open_q <= ctl_wdata[0];
      if (ctl_awaddr == 4) choice_q <= ctl_wdata[1:0] & (choice_is_narrow ? 1 : 3);
      ctl_bresp <= write_is_refused && ctl_awaddr == 0 ? 2 : 0;
    end
    if (m_tready) m_tvalid <= 0;
    if (push) begin
      m_tdata[bytes_are_reversed ? ~filled_q : filled_q] <= s_tdata[from];
      m_tkeep <= (filled_q != 0 || keep_is_stale ? m_tkeep : 0) | 4'd1 << filled_q;
      {m_tvalid, m_tlast} <= {s_tlast[from] || filled_q == 3, s_tlast[from]};
      filled_q <= s_tlast[from] ? 0 : filled_q + 1;
    end
    if (rst) {ctl_bvalid, open_q, choice_q, filled_q, m_tvalid} <= '0;
    if (rst && write_is_unanswered && filled_q != 0 && open_q && choice_q == 2) deaf_q <= 1;
  end
endmodule
