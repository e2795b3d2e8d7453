// The controller for DCQCN. The numbered steps are those of docs/transports.md. A flow's
// rate is in RAM, and only sends touch it: a notice sets a flag, and a gap is known a cycle
// after its packet. A tag's index names the flow's entry. Go twin: hwmodel.DCQCN.
`include "checks.svh"
`include "link.svh"
`include "tag.svh"
`include "transports.svh"
`default_nettype none

module nic_dcqcn #(
  /* verilator lint_off UNUSEDPARAM */
  `include "nic_parameters.svh"
  /* verilator lint_on UNUSEDPARAM */
) (
  `include "nic_controller_ports.svh"
);
  localparam int EntryBits  = `HWSIM_SLOT_BITS;
  localparam int GapBits    = `HWSIM_GAP_BITS(DcqcnLeastRate);
  localparam int ClockBits  = `HWSIM_CLOCK_BITS(DcqcnPeriod);
  localparam int NoticeBits = `HWSIM_CLOCK_BITS(DcqcnNoticePeriod);
  localparam int NowBits    = ClockBits > NoticeBits ? ClockBits : NoticeBits;

  `HWSIM_CHECK_RANGE(ChunkPackets, Slots, Slots)
  `HWSIM_CHECK_RANGE(DcqcnNoticePeriod, 0, 1_000_000_000)

  logic [NowBits-1:0] now_q;
  logic [Slots-1:0]   ready;
  logic               marked;

  /* verilator lint_off PINCONNECTEMPTY */
  nic_plain #(`HWSIM_NIC_PARAMETERS) u_plain (
    .admissible_o(), .ready_o(ready), .send_tag_o(), .reply_kind_o(), .reply_mark_o(), .*
  );
  /* verilator lint_on PINCONNECTEMPTY */

  assign marked = heard_header_i[`HWSIM_MARK];

  always_ff @(posedge clk_i) begin
    if (rst_i) now_q <= '0;
    else if (enable_i) now_q <= now_q + 1'b1;
  end

  // ---- OnArrival is step 2: the destination reports a mark, unless it has lately done so ----

  logic [NoticeBits-1:0] last_notice, since_notice;
  logic                  has_noticed;

  zeroed_ram #(.AddressBits(AddrBits + EntryBits), .Width(1 + NoticeBits)) u_notices (
    .clk_i, .rst_i, .enable_i,
    .read_i(in_head_i), .address_i({in_header_i[`HWSIM_SOURCE], in_tag_i[`HWSIM_TAG_INDEX]}),
    .data_o({has_noticed, last_notice}),
    .write_i(arrival_i && reply_mark_o), .data_i({1'b1, now_q[NoticeBits-1:0]})
  );

  assign since_notice = now_q[NoticeBits-1:0] - last_notice;
  assign reply_mark_o = marked && (!has_noticed || 33'(since_notice) + 1 > 33'(DcqcnNoticePeriod));
  assign reply_kind_o =
    reply_mark_o && reply_kind_i == `HWSIM_NO_REPLY ? `HWSIM_KIND_NOTICE : reply_kind_i;

  // ---- Admissible and OnRequest: a message holds its flow until its last packet ----

  logic [Slots*EntryBits-1:0] entries;
  logic [Slots*AddrBits-1:0]  destinations;
  logic [Slots-1:0]           sent, fresh, paused;  // by entry
  logic [Slots-1:0]           held;                 // by slot

  flow_table #(.QueuePairs(QueuePairs), .Slots(Slots), .AddrBits(AddrBits), .Holders(1)) u_flows (
    .release_i(|retire_o ? sent : '0), .fresh_o(fresh), .destinations_o(destinations),
    .stopped_i(paused), .entries_o(entries), .stopped_o(held), .*
  );

  assign ready_o = ready & ~held;

  // ---- OnSend is steps 4 and 5, and OnReply is step 3 ----

  logic [EntryBits-1:0]        sender;
  logic [Slots-1:0]            noticed;
  logic [`HWSIM_RATE_BITS-1:0] rate;
  logic [GapBits-1:0]          gap, pause;

  assign sender = entries[send_tag_i[`HWSIM_TAG_SLOT]*EntryBits+:EntryBits];
  assign sent   = |send_i ? Slots'(1) << sender : '0;

  always @* begin
    send_tag_o                   = send_tag_i;
    send_tag_o[`HWSIM_TAG_INDEX] = sender;
  end

  /* verilator lint_off PINCONNECTEMPTY */
  dcqcn_rate #(
    .Flows(Slots), .MaxPacket(MaxPacket), .Period(DcqcnPeriod), .Quota(DcqcnQuota),
    .GainShift(DcqcnGainShift), .FastSteps(DcqcnFastSteps), .Increase(DcqcnIncrease),
    .HyperIncrease(DcqcnHyperIncrease), .LeastRate(DcqcnLeastRate)
  ) u_rate (
    .clk_i, .rst_i, .enable_i, .send_i(|send_i), .flow_i(sender),
    .flits_i(send_header_i[`HWSIM_LENGTH]), .noticed_i(noticed[sender]),
    .now_i(now_q[ClockBits-1:0]), .forget_i(fresh),
    .valid_o(), .rate_o(rate), .target_o(), .alpha_o(), .gap_o(gap)
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // Two cycles of a gap have passed when its countdown begins.
  assign pause = 33'(gap) > 2 ? GapBits'(33'(gap) - 2) : '0;

  // An entry needs no reset, since it is fresh before it is used.
  for (genvar e = 0; e < Slots; e++) begin : g_entry
    logic [GapBits-1:0] pause_q;
    logic               noticed_q;  // since its last packet
    logic               slowed_q;   // it is below the link's rate
    logic               awaits_q;   // its gap is being worked out
    logic               notice;

    // The entry may have gone to another destination since.
    assign notice     = reply_i && marked && 32'(heard_tag_i[`HWSIM_TAG_INDEX]) == e
                     && heard_header_i[`HWSIM_SOURCE] == destinations[e*AddrBits+:AddrBits];
    assign noticed[e] = noticed_q;
    assign paused[e]  = awaits_q || pause_q != '0;

    always_ff @(posedge clk_i) begin
      if (enable_i && fresh[e]) {pause_q, noticed_q, slowed_q, awaits_q} <= '0;
      else if (enable_i) begin
        noticed_q <= notice || noticed_q && !sent[e];
        awaits_q  <= sent[e] && (noticed_q || slowed_q);
        if (awaits_q) {slowed_q, pause_q} <= {rate != `HWSIM_LINE_RATE, pause};
        else pause_q <= pause_q - GapBits'(pause_q != '0);
      end
    end
  end
endmodule

`default_nettype wire
