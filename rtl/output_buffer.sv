// Merges the packets that two planes deliver into one stream, in the order in
// which they began; plane 0's is first if both begin at once. Each plane has its
// own queue, so no RAM needs two write ports, and tickets keep the order. The
// stream never stops, and the caller keeps the queues from overflowing.
`include "masks.svh"
`default_nettype none

module output_buffer #(
  parameter int Depth = 8,  // flits
  parameter int Width = 8
) (
  input  wire                clk_i,
  input  wire                rst_i,
  input  wire                enable_i,
  input  wire  [1:0]         valid_i,
  input  wire  [1:0]         head_i,   // only with valid_i
  input  wire  [1:0]         more_i,   // it is not its packet's last
  input  wire  [2*Width-1:0] flit_i,
  output logic               valid_o,  // the cycle after valid_i, at the earliest
  output logic               head_o,
  output logic [Width-1:0]   flit_o
);
  localparam int TicketBits = `HWSIM_BITS(Depth) + 1;

  logic [TicketBits-1:0] issued_q, serving_q;
  logic [1:0]            up, head, more;
  logic [2*Width-1:0]    flit;

  for (genvar p = 0; p < 2; p++) begin : g_plane
    logic [TicketBits-1:0] ticket, ticket_q, front_ticket, count;

    assign ticket = head_i[p] ? issued_q + TicketBits'(p == 1 && head_i[0]) : ticket_q;
    assign up[p]  = count != '0 && front_ticket == serving_q;

    always_ff @(posedge clk_i) if (enable_i) ticket_q <= ticket;

    hwsim_fifo #(.Depth(Depth), .Width(TicketBits + 2 + Width)) u_queue (
      .clk_i, .rst_i, .enable_i,
      .push_i(valid_i[p]), .data_i({ticket, head_i[p], more_i[p], flit_i[p*Width+:Width]}),
      .pop_i(up[p]), .front_o({front_ticket, head[p], more[p], flit[p*Width+:Width]}),
      .count_o(count)
    );
  end

  assign valid_o = |up;
  assign head_o  = |(up & head);
  assign flit_o  = up[1] ? flit[Width+:Width] : flit[0+:Width];

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      issued_q  <= '0;
      serving_q <= '0;
    end else if (enable_i) begin
      issued_q  <= issued_q + TicketBits'(head_i[0]) + TicketBits'(head_i[1]);
      serving_q <= serving_q + TicketBits'(|(up & ~more));
    end
  end
endmodule

`default_nettype wire
