`include "fault.svh"

// Three inputs and two outputs share a memory of 512 beats, with a linked list for each pair.
// Frames cut through. An empty queue can always take a beat, so an output that is within a frame
// never waits for room that others hold.
module shared_memory (
  input  logic             clk, rst,
  input  logic [2:0]       s_tvalid, s_tlast, s_tdest,
  output logic [2:0]       s_tready,
  input  logic [2:0][15:0] s_tdata,
  output logic [1:0]       m_tvalid, m_tlast,
  input  logic [1:0]       m_tready,
  output logic [1:0][15:0] m_tdata
);
  `FAULT(nothing_is_reserved)   // stall loss: an open frame's next beat may find no room
  `FAULT(cells_leak)            // stall loss: of two cells that are freed at once, one is lost
  `FAULT(top_cell_is_aliased)   // corruption order: cell 500 is stored over cell 244
  `FAULT(short_frames_jump)     // order: a frame of one beat goes to the head of a long queue
  `FAULT(frame_is_read_twice)   // duplication: in a full memory, a one-beat frame is not unlinked
  `FAULT(queue_is_misindexed)   // misrouting: in a full memory, input 2 has only output 0's queue
  `FAULT(longest_queue_first)   // starvation: an output serves the input with the most beats

  localparam int Cells = 512, Inputs = 3, Outputs = 2;
  localparam int Reserved = Inputs * Outputs + Inputs;  // since all inputs may write at once

  logic [16:0] ram[Cells];
  logic [8:0] next[Cells], freed[Cells], head[Inputs][Outputs], tail[Inputs][Outputs];
  int length[Inputs][Outputs], used, unused_from, freed_count;
  logic [1:0] owner[Outputs];
  logic locked[Outputs], repeated;

  // What tready depends on, as of the last clock edge.
  int used_q;
  logic [Inputs-1:0] open_q, route_q;
  logic [Inputs-1:0][Outputs-1:0] empty_q;
  logic [Inputs-1:0] queue;

  wire crowded = used_q >= Cells - Reserved;
  wire reserve = !nothing_is_reserved && !cells_leak;

  always_comb
    for (int i = 0; i < Inputs; i++) begin
      queue[i] = open_q[i] ? route_q[i] : s_tdest[i];
      if (queue_is_misindexed && i == 2 && !open_q[i] && used_q > 480) queue[i] = 0;
      s_tready[i] = !crowded || empty_q[i][queue[i]] && reserve;
    end

  function automatic logic [8:0] address(logic [8:0] slot);
    return top_cell_is_aliased && slot == 500 ? 244 : slot;
  endfunction

  task automatic enqueue(int i, logic o);
    logic [8:0] slot;
    logic at_boundary = !(locked[o] && owner[o] == 2'(i));
    if (freed_count > 0) begin
      freed_count--;
      slot = freed[freed_count];
    end else begin
      slot = 9'(unused_from);
      unused_from++;
    end
    ram[address(slot)] = {s_tlast[i], s_tdata[i]};
    if (length[i][o] == 0) begin
      head[i][o] = slot;
      tail[i][o] = slot;
    end else if (short_frames_jump && !open_q[i] && s_tlast[i] && at_boundary &&
                 length[i][o] > 100) begin
      next[slot] = head[i][o];
      head[i][o] = slot;
    end else begin
      next[tail[i][o]] = slot;
      tail[i][o] = slot;
    end
    length[i][o]++;
    used++;
  endtask

  function automatic logic [1:0] choose(logic o);
    logic [1:0] best = owner[o];
    for (int step = Inputs; step > 0; step--) begin
      logic [1:0] i = 2'((int'(owner[o]) + step) % Inputs);
      if (longest_queue_first ? length[i][o] > length[best][o] : length[i][o] > 0) best = i;
    end
    return best;
  endfunction

  task automatic dequeue(int o, logic leak);
    logic [1:0] i = owner[o];
    logic [8:0] slot = head[i][o];
    logic [16:0] beat = ram[address(slot)];
    {m_tvalid[o], m_tlast[o], m_tdata[o]} <= {1'b1, beat};
    repeated = frame_is_read_twice && !repeated && crowded && !locked[o] && beat[16];
    locked[o] = !beat[16];
    if (!repeated) begin
      head[i][o] = next[slot];
      length[i][o]--;
      if (!leak) begin
        freed[freed_count] = slot;
        freed_count++;
        used--;
      end
    end
  endtask

  always @(posedge clk) begin
    if (rst) begin
      {used, unused_from, freed_count, repeated} = '0;
      foreach (length[i, o]) length[i][o] = 0;
      foreach (owner[o]) {owner[o], locked[o]} = '0;
      {m_tvalid, open_q} <= '0;
    end else begin
      automatic logic one_was_freed = 0;
      for (int o = 0; o < Outputs; o++)
        if (m_tready[o] || !m_tvalid[o]) begin
          m_tvalid[o] <= 0;
          if (!locked[o]) owner[o] = choose(1'(o));
          if (length[owner[o]][o] > 0) begin
            dequeue(o, cells_leak && one_was_freed);
            one_was_freed = 1;
          end
        end
      for (int i = 0; i < Inputs; i++)
        if (s_tvalid[i] && s_tready[i]) begin
          enqueue(i, queue[i]);
          {open_q[i], route_q[i]} <= {!s_tlast[i], queue[i]};
        end
    end
    used_q <= used;
    foreach (length[i, o]) empty_q[i][o] <= length[i][o] == 0;
  end
endmodule
