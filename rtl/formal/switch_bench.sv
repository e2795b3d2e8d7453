// A whole switch between neighbours that keep the link's rules, and are otherwise
// free. It has two ports, a lossless lane 0 and a speculative lane 1. A packet's source
// is its input and its tag its lane, so the pins show whose credits it frees, and what
// a NACK is for.
`include "link.svh"
`include "voq_lists.svh"
`default_nettype none

module switch_bench #(
  parameter int MaxPacket = 2,
  parameter int Buffer    = 3,
  parameter int Voq       = 0  // 1 needs a MaxPacket of 1
) (
  input wire                      clk_i,
  input wire                      rst_i,
  // By port, wishes that are granted where legal.
  input wire [1:0]                send_i,
  input wire [1:0]                lane_i,
  input wire [2*`HWSIM_LENGTH_BITS-1:0] length_i,
  input wire [1:0]                budget_i,
  input wire [1:0]                destination_i,
  input wire [3:0]                repay_i   // and by lane: one credit
);
  localparam int Ports = 2, Lanes = 2, AddrBits = 1, ViaBits = 1, BudgetBits = 1;
  localparam int HeaderBits = `HWSIM_HEADER_BITS, LengthBits = `HWSIM_LENGTH_BITS;
  localparam int CreditBits = `HWSIM_CREDIT_BITS, CountBits = $clog2(Buffer + 1);

  logic [Ports-1:0]                  in_valid, in_head, out_valid, out_head, out_tag;
  logic [Ports-1:0]                  senders, packets, nacks, speculative;
  logic [Ports*HeaderBits-1:0]       in_header, out_header;
  logic [Ports*Lanes*CreditBits-1:0] in_credit, out_credit;
  logic [Ports*Lanes-1:0]            can_send, holding, owing, overpaid, overdrawn;
  logic [Ports-1:0]                  matched;

  switch #(
    .Ports(Ports), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes), .ClassStarts('b11),
    .ControlLanes(0), .Speculative(1), .Voq(Voq), .AddrBits(AddrBits), .ViaBits(ViaBits),
    .TagBits(1), .BudgetBits(BudgetBits), .Rules(1), .Nacks(1), .CounterBits(0)
  ) u_switch (
    .clk_i, .rst_i, .enable_i(1'b1),
    .in_valid_i(in_valid), .in_head_i(in_head), .in_header_i(in_header),
    .in_tag_i(lane_i), .in_data_i('0), .in_credit_o(in_credit),
    .out_valid_o(out_valid), .out_head_o(out_head), .out_header_o(out_header),
    .out_tag_o(out_tag), .out_data_o(), .out_credit_i(out_credit),
    .reg_write_i(1'b0), .reg_read_i(1'b0), .reg_bank_i('0),
    .reg_index_i('0), .reg_wdata_i('0), .reg_rvalid_o(), .reg_rdata_o()
  );

  for (genvar p = 0; p < Ports; p++) begin : g_port
    logic [HeaderBits-1:0] leaving;
    logic [LengthBits-1:0] length, left, left_q;
    logic [CreditBits-1:0] freed;  // lossless flits from this input that begin to leave

    assign length      = length_i[p*LengthBits+:LengthBits];
    assign in_head[p]  = send_i[p] && left_q == '0 && can_send[p*Lanes+32'(lane_i[p])]
                      && length != '0 && 32'(length) <= MaxPacket;
    assign left        = in_head[p] ? length : left_q;
    assign in_valid[p] = left != '0;
    assign in_header[p*HeaderBits+:HeaderBits] =
      HeaderBits'({1'(p), destination_i[p], budget_i[p], length, lane_i[p]});

    always_ff @(posedge clk_i) begin
      if (rst_i) left_q <= '0;
      else left_q <= left - LengthBits'(in_valid[p]);
    end

    assign leaving        = out_header[p*HeaderBits+:HeaderBits];
    assign senders[p]     = leaving[`HWSIM_SOURCE];
    assign nacks[p]       = out_head[p] && leaving[`HWSIM_KIND] == `HWSIM_KIND_NACK;
    assign speculative[p] = out_head[p] && leaving[`HWSIM_LANE];
    assign packets[p]     = out_head[p] && !nacks[p] && !speculative[p];

    always @* begin
      freed = '0;
      for (int o = 0; o < Ports; o++) begin
        if (packets[o] && senders[o] == 1'(p)) begin
          freed += CreditBits'(out_header[o*HeaderBits+1+:LengthBits]);
        end
      end
    end

    assign matched[p] = in_credit[p*Lanes*CreditBits+:CreditBits] == freed;

    for (genvar l = 0; l < Lanes; l++) begin : g_lane
      localparam int Link = p * Lanes + l;

      // credits that the switch owes this input, and is owed at this output
      logic [CountBits-1:0]  held_q, owed_q;
      logic [CreditBits-1:0] returned;
      logic                  sent, repaid;

      assign returned        = in_credit[Link*CreditBits+:CreditBits];
      assign sent            = out_head[p] && leaving[`HWSIM_LANE] == 1'(l);
      assign repaid          = repay_i[Link] && owing[Link];
      assign can_send[Link]  = 32'(held_q) + MaxPacket <= Buffer;
      assign holding[Link]   = held_q != '0;
      assign owing[Link]     = owed_q != '0;
      assign overpaid[Link]  = 32'(returned) > 32'(held_q);
      assign overdrawn[Link] = sent && 32'(owed_q) + MaxPacket > Buffer;
      assign out_credit[Link*CreditBits+:CreditBits] = CreditBits'(repaid);

      always_ff @(posedge clk_i) begin
        if (rst_i) begin
          {held_q, owed_q} <= '0;
        end else begin
          held_q <= held_q + (in_head[p] && lane_i[p] == 1'(l) ? CountBits'(length) : '0)
                  - CountBits'(returned);
          owed_q <= owed_q + (sent ? CountBits'(leaving[`HWSIM_LENGTH]) : '0) - CountBits'(repaid);
        end
      end
    end
  end

  // ---- Where every credit is. Escaped names are paths inside the switch. ----

  localparam int LabelBits = 1 + HeaderBits, SlotBits = `HWSIM_BITS(Buffer);
  localparam int VoqBits = LabelBits + 8;

  logic [Ports*Lanes-1:0] inputs_balance, outputs_balance;
  logic [Ports-1:0]       nacks_are_due;

  // The flits of a stored packet, or more than any buffer holds if that input and lane could
  // not have sent it.
  function automatic logic [7:0] flits_of(
    input logic [LabelBits-1:0] label, input logic port, input logic lane
  );
    flits_of = {label[HeaderBits], label[`HWSIM_SOURCE], label[`HWSIM_LANE], label[`HWSIM_KIND]}
                 == {lane, port, lane, `HWSIM_KIND_DATA}
            && label[`HWSIM_LENGTH] != '0 && label[`HWSIM_LENGTH] <= MaxPacket
             ? 8'(label[`HWSIM_LENGTH]) : 8'(Buffer + 1);
  endfunction

  for (genvar p = 0; p < Ports; p++) begin : \u_switch.g_single_cycle.u_core.g_input
    (* hierconn *) wire [Lanes*CreditBits-1:0] \u_port.credit ;
    (* hierconn *) wire [1:0]                  \u_port.g_nacks.u_nacks.count ;
    (* hierconn *) wire                        \u_port.g_nacks.u_nacks.tag ;

    logic [7:0] stored[Lanes];

    assign nacks_are_due[p] = \u_port.g_nacks.u_nacks.count <= \u_port.g_nacks.u_nacks.tag ;

    for (genvar l = Voq; l < Lanes; l++) begin : \u_port.g_fifo
      (* hierconn *) wire [SlotBits:0] packets, \u_buffer.u_labels.read_q ;
      (* hierconn, mem2reg *) wire [l*(BudgetBits+2)+LabelBits:0]
        \u_buffer.u_labels.ram [2**SlotBits];

      logic [7:0] flits;

      always @* begin
        flits = packets > Buffer ? 8'(Buffer + 1) : '0;
        for (int k = 0; k < Buffer; k++) begin
          if (k < packets) begin
            flits +=
              flits_of(\u_buffer.u_labels.ram [SlotBits'(\u_buffer.u_labels.read_q + k)], p, l);
          end
        end
      end

      assign stored[l] = flits;
    end

    if (Voq != 0) begin : \u_port.g_voq
      `HWSIM_VOQ_LISTS(u_buffer, Buffer, VoqBits)

      logic [7:0] flits;

      always @* begin  // each entry is a whole packet
        flits = sound ? '0 : 8'(Buffer + 1);
        for (int k = 0; k < 2 * Buffer; k++) begin
          if (k % Buffer < lengths[k/Buffer*CountBits+:CountBits]) begin
            flits += flits_of(entries[k*VoqBits+8+:LabelBits], p, 0);
          end
        end
      end

      assign stored[0] = flits;
    end

    for (genvar l = 0; l < Lanes; l++) begin : g_lane
      assign inputs_balance[p*Lanes+l] = g_port[p].g_lane[l].held_q <= Buffer
        && 8'(g_port[p].g_lane[l].held_q)
           == stored[l] + \u_port.credit [l*CreditBits+:CreditBits] + g_port[p].g_lane[l].returned;
    end
  end

  for (genvar p = 0; p < Ports; p++) begin : \u_switch.g_single_cycle.u_core.g_output
    for (genvar l = 0; l < Lanes; l++) begin : \u_port.g_lane
      // before and after this cycle's packet pays
      (* hierconn *) wire [CountBits-1:0] credits_q, credits;

      assign outputs_balance[p*Lanes+l] = credits <= credits_q
        && 32'(credits_q) + g_port[p].g_lane[l].owed_q
           + (g_port[p].g_lane[l].sent ? g_port[p].leaving[`HWSIM_LENGTH] : '0) == Buffer;
    end
  end

  // Cycles in which the switch has had all its credits, and nothing has come or gone.
  logic [2:0] idle_q;

  always_ff @(posedge clk_i) begin
    if (rst_i || |{in_valid, out_valid, in_credit, owing}) idle_q <= '0;
    else if (idle_q != 3'd4) idle_q <= idle_q + 1'b1;
  end

  wire lemma_each_credit_of_an_input_is_in_one_place = &inputs_balance;
  wire lemma_each_credit_of_an_output_is_in_one_place = &outputs_balance;
  wire lemma_each_waiting_nack_is_for_a_speculative_packet = &nacks_are_due;
  wire promise_only_speculative_packets_are_dropped = (nacks & ~out_tag) == '0;
  wire promise_no_input_gets_credits_it_is_not_owed = overpaid == '0;
  wire promise_no_output_sends_without_credits = overdrawn == '0;
  wire promise_lossless_credits_return_only_as_their_packet_leaves = &matched;
  wire promise_an_idle_switch_holds_no_flit_and_no_credit = idle_q != 3'd4 || holding == '0;
  wire cover_a_lossless_buffer_is_full_behind_a_blocked_output =
    !can_send[0] && !can_send[Lanes] && owing[0];
  wire cover_a_speculative_packet_leaves = |speculative;
  wire cover_a_nack_leaves = |nacks;
endmodule

`default_nettype wire
