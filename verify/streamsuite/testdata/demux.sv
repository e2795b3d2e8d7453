`include "fault.svh"

// One input feeds three outputs through one register. The first beat's tdest routes a frame, and
// a frame for any other output is dropped.
module demux (
  input  logic             clk, rst,
  input  logic             s_tvalid, s_tlast,
  output logic             s_tready,
  input  logic [15:0]      s_tdata,
  input  logic [2:0]       s_tdest,
  output logic [2:0]       m_tvalid, m_tlast,
  input  logic [2:0]       m_tready,
  output logic [2:0][15:0] m_tdata,
  output logic [2:0][2:0]  m_tdest
);
  `FAULT(route_is_late)         // misrouting: a frame right behind one of one beat follows it
  `FAULT(route_survives_reset)  // misrouting: the frame after a reset follows the one that was cut
  `FAULT(dest_is_narrow)        // misrouting: the top bit of tdest is not decoded
  `FAULT(stray_frames_leak)     // misrouting: a frame for output 3 leaves by output 2
  `FAULT(stray_frames_block)    // stall loss: a frame for no output is never taken
  `FAULT(drop_goes_on)          // loss: dropping a frame of one beat drops the next as well
  `FAULT(any_ready_will_do)     // handshake corruption: another output's tready takes a beat away
  `FAULT(copies_to_neighbour)   // misrouting duplication: output 0 echoes output 2's short frames
  `FAULT(dest_is_not_carried)   // corruption: the outputs' tdest is 0 after the first beat
  `FAULT(dest_without_valid)    // misrouting: after a pause, tdest is read a cycle before tvalid

  logic inside_q = 0, was_short_q, dropped_short_q, valid_q, last_q, short_q, paused_q;
  logic [2:0] route, route_q, dest_q, early_q;
  logic [15:0] data_q;

  always_comb begin
    route = s_tdest;
    if (dest_without_valid && paused_q && early_q < 3 && route < 3) route = early_q;
    if (dest_is_narrow) route[2] = 0;
    if (stray_frames_leak && route == 3) route = 2;
    if (drop_goes_on && dropped_short_q) route = 7;
    if (inside_q || route_is_late && was_short_q && route_q < 3 && route < 3) route = route_q;
  end

  wire push = s_tvalid && s_tready;
  wire short_frame = !inside_q && s_tlast;
  wire pop = any_ready_will_do ? |m_tready : m_tready[route_q[1:0]];
  wire echo = copies_to_neighbour && valid_q && short_q && route_q == 2 && pop && m_tready[0];

  assign s_tready = (!valid_q || pop) && !(stray_frames_block && route >= 3);
  assign m_tvalid = 3'(valid_q) << route_q | 3'(echo);
  assign m_tlast = {3{last_q}};
  assign m_tdata = {3{data_q}};
  assign m_tdest = {3{dest_q}};

  always_ff @(posedge clk) begin
    if (pop) valid_q <= 0;
    {paused_q, early_q} <= {!s_tvalid, s_tdest};
    was_short_q <= push && short_frame;
    if (push) begin
      valid_q <= route < 3;
      {route_q, last_q, data_q, short_q} <= {route, s_tlast, s_tdata, short_frame};
      dest_q <= dest_is_not_carried && inside_q ? 0 : s_tdest;
      inside_q <= !s_tlast;
      dropped_short_q <= short_frame && s_tdest >= 3;
    end
    if (rst) begin
      {valid_q, was_short_q, dropped_short_q} <= '0;
      inside_q <= route_survives_reset && inside_q && route_q < 3;
    end
  end
endmodule
