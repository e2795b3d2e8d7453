// Reads the insides of a voq_buffer with two queues and one reader, for lemmas. It
// declares what voq_lists.sv puts out: sound, lengths and entries.
`ifndef HWSIM_VOQ_LISTS
`include "voq_lists.sv"
`define HWSIM_VOQ_LISTS(buffer, depth, width) \
  logic                         sound; \
  logic [2*$clog2(depth+1)-1:0] lengths; \
  logic [2*depth*width-1:0]     entries; \
  if (1) begin : buffer \
    localparam int Bits = $clog2(depth + 2), Freed = 2 ** $clog2(depth); \
    (* hierconn, mem2reg *) wire [Bits+width-1:0] ram[depth+2]; \
    (* hierconn, mem2reg *) wire [Bits-1:0] head_q[2], tail_q[2]; \
    (* hierconn *) wire [Bits-1:0] unused_q, popped_link; \
    (* hierconn *) wire [1:0] head_moved_q, tail_moved_q, occupied_o; \
    (* hierconn *) wire pop_valid_o, popped_queue_q; \
    wire [(depth+2)*(Bits+width)-1:0] words; \
    wire [Freed*Bits-1:0] freed_words; \
    for (genvar s = 0; s < depth + 2; s++) assign words[s*(Bits+width)+:Bits+width] = ram[s]; \
    for (genvar r = 0; r < 1; r++) begin : g_reader \
      if (1) begin : u_freed \
        (* hierconn, mem2reg *) wire [Bits-1:0] ram[Freed]; \
        (* hierconn *) wire [$clog2(depth):0] read_q, count_o; \
        for (genvar s = 0; s < Freed; s++) assign freed_words[s*Bits+:Bits] = ram[s]; \
      end \
    end \
    voq_lists #(.Depth(depth), .Width(width)) u_lists ( \
      .ram_i(words), .heads_i({head_q[1], head_q[0]}), .tails_i({tail_q[1], tail_q[0]}), \
      .head_moved_i(head_moved_q), .tail_moved_i(tail_moved_q), .occupied_i(occupied_o), \
      .popped_i(2'(pop_valid_o) << popped_queue_q), .link_i(popped_link), \
      .unused_i(unused_q), .freed_i(freed_words), \
      .first_freed_i(g_reader[0].u_freed.read_q), \
      .freed_count_i(g_reader[0].u_freed.count_o), \
      .sound_o(sound), .lengths_o(lengths), .entries_o(entries) \
    ); \
  end
`endif
