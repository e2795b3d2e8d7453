`include "fault.svh"

// Takes 32 bits on one clock, and gives 16 on another, through a queue of eight words.
module crossing (
  input  logic        s_clk, m_clk, rst,
  input  logic        s_tvalid, s_tlast,
  output logic        s_tready,
  input  logic [31:0] s_tdata,
  input  logic [3:0]  s_tkeep,
  output logic        m_tvalid, m_tlast,
  input  logic        m_tready,
  output logic [15:0] m_tdata,
  output logic [1:0]  m_tkeep
);
  `FAULT(high_half_first)     // corruption: a word's high bytes leave before its low ones
  `FAULT(third_byte_is_lost)  // corruption: the high half goes only if the fourth byte is kept
  `FAULT(last_comes_early)    // corruption: tlast is on both halves
  `FAULT(counts_pulses)       // loss corruption stall: a slow clock misses the pulse of a write
  `FAULT(frees_by_level)      // corruption stall: a read frees a word at each edge of s_clk
  `FAULT(half_survives_reset) // corruption loss: the first word after a reset may lose its low half
  `FAULT(pointer_is_direct)   // handshake: tvalid is made from a register of the other clock

  logic [36:0] words[8];
  logic [3:0]  write_q, read_q, writes_q[2], reads_q[2], pulses_q, freed_q;
  logic        high_q = 0, wrote_q, took_q;

  wire [36:0] word = words[read_q[2:0]];
  wire        high = high_q ^ (high_half_first && &word[35:32]);
  wire        ends = high_q || (third_byte_is_lost ? !word[35] : word[35:34] == 0);
  wire [3:0]  written = counts_pulses ? pulses_q : pointer_is_direct ? write_q : writes_q[1];
  wire        push = s_tvalid && s_tready;
  wire        pop = m_tvalid && m_tready;

  assign s_tready = write_q - (frees_by_level ? freed_q : reads_q[1]) != 4'd8;
  assign m_tvalid = written != read_q;
  assign m_tlast = word[36] && (ends || last_comes_early);
  assign m_tdata = word[16*high+:16];
  assign m_tkeep = word[32+2*high+:2];

  always_ff @(posedge s_clk) begin
    if (push) words[write_q[2:0]] <= {s_tlast, s_tkeep, s_tdata};
    {write_q, wrote_q} <= {write_q + 4'(push), push};
    {reads_q[1], reads_q[0], freed_q} <= {reads_q[0], read_q, freed_q + 4'(took_q)};
    if (rst) {write_q, wrote_q, reads_q[1], reads_q[0], freed_q} <= '0;
  end

  always_ff @(posedge m_clk) begin
    if (pop) high_q <= !ends;
    {read_q, took_q} <= {read_q + 4'(pop && ends), pop && ends};
    {writes_q[1], writes_q[0], pulses_q} <= {writes_q[0], write_q, pulses_q + 4'(wrote_q)};
    if (rst) {read_q, took_q, writes_q[1], writes_q[0], pulses_q} <= '0;
    if (rst) high_q <= half_survives_reset && high_q;
  end
endmodule
