// Gives each flow an entry, by which a controller finds its state. A flow is the messages
// of one queue pair for one destination. It keeps its entry while a message holds it, and
// after that until its turn comes to be replaced. There are as many entries as slots, so a
// new message always finds one. Go twin: hwmodel.flowTable.
`include "tag.svh"
`default_nettype none

module flow_table #(
  parameter int QueuePairs = 2,
  parameter int Slots      = 4,
  parameter int AddrBits   = 2,
  parameter int Holders    = 4   // the most messages that hold one entry
) (
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,
  // As in nic_controller_ports.svh. A flow has one active message at a time.
  input  wire  [QueuePairs*AddrBits-1:0] post_destination_i,
  input  wire  [QueuePairs*Slots-1:0]    same_pair_i,
  input  wire  [QueuePairs*Slots-1:0]    same_destination_i,
  output logic [QueuePairs-1:0]          admissible_o,
  input  wire  [QueuePairs-1:0]          taken_i,  // zero for a message that is of no flow
  input  wire  [Slots-1:0]               load_i,
  // By entry.
  input  wire  [Slots-1:0]          release_i,  // a message lets go, before one is taken
  output logic [Slots-1:0]          fresh_o,    // it goes to a new flow at this edge
  output logic [Slots*AddrBits-1:0] destinations_o,
  input  wire  [Slots-1:0]          stopped_i,  // its flow may not send
  // By slot.
  output logic [Slots*`HWSIM_SLOT_BITS-1:0] entries_o,
  output logic [Slots-1:0]                  stopped_o
);
  localparam int EntryBits  = `HWSIM_SLOT_BITS;
  localparam int PairBits   = `HWSIM_BITS(QueuePairs);
  localparam int HolderBits = $clog2(Holders + 1);

  for (genvar q = 0; q < QueuePairs; q++) begin : g_pair
    assign admissible_o[q] =
      (same_pair_i[q*Slots+:Slots] & same_destination_i[q*Slots+:Slots]) == '0;
  end

  logic [PairBits+AddrBits-1:0] key;  // of the message that is taken
  logic [Slots-1:0]             valid_q, ahead_q, known, unheld, chosen;
  logic [EntryBits-1:0]         entry;

  always @* begin
    key = '0;
    for (int q = 0; q < QueuePairs; q++) begin
      if (taken_i[q]) key |= {PairBits'(q), post_destination_i[q*AddrBits+:AddrBits]};
    end
  end

  assign chosen  = taken_i == '0 ? '0 : |known ? known : `HWSIM_ROUND_ROBIN(unheld, ahead_q);
  assign fresh_o = chosen & ~known;

  always @* begin
    entry = '0;
    for (int e = 1; e < Slots; e++) if (chosen[e]) entry |= EntryBits'(e);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) {valid_q, ahead_q} <= '0;
    else if (enable_i && |fresh_o) begin
      valid_q <= valid_q | fresh_o;
      ahead_q <= `HWSIM_ABOVE(fresh_o);
    end
  end

  for (genvar e = 0; e < Slots; e++) begin : g_entry
    logic [PairBits+AddrBits-1:0] key_q;
    logic [HolderBits-1:0]        holders_q, holders;

    assign holders   = holders_q - HolderBits'(release_i[e]);
    assign unheld[e] = holders == '0;
    assign known[e]  = valid_q[e] && key_q == key;

    assign destinations_o[e*AddrBits+:AddrBits] = key_q[AddrBits-1:0];

    always_ff @(posedge clk_i) begin
      if (enable_i && fresh_o[e]) key_q <= key;
      if (rst_i) holders_q <= '0;
      else if (enable_i) holders_q <= holders + HolderBits'(chosen[e]);
    end
  end

  for (genvar s = 0; s < Slots; s++) begin : g_slot
    logic [EntryBits-1:0] entry_q;

    assign entries_o[s*EntryBits+:EntryBits] = entry_q;
    assign stopped_o[s]                      = stopped_i[entry_q];

    always_ff @(posedge clk_i) if (enable_i && load_i[s]) entry_q <= entry;
  end
endmodule

`default_nettype wire
