// One input of the switch: it routes and stores packets, says which outputs they
// want, reads matched packets out a flit a cycle, drops expired speculative
// packets and returns credits.
//
//   t      the head flit is on the link, and is routed and stored
//   t + 1  the packet can be matched; on a match its first flit is read
//   t + 2  that flit is on send_*, crossing to the output
//   t + 3  the packet's credits are on credit_o
//
// Packets wait in sources: source l is lane l, and source Lanes is the queue of
// NACKs. Ports with a part for each plane of the crossbar have plane 0's lowest.
`include "checks.svh"
`include "link.svh"
`default_nettype none

module input_port #(
  parameter int          Ports        = 4,
  parameter int          Width        = 8,
  parameter int          MaxPacket    = 4,
  parameter int          Buffer       = 16,
  parameter int          Lanes        = 3,
  parameter int          ClassStarts  = 7,
  parameter int          ControlLanes = 1,
  parameter int          Lossless     = 2,  // lanes
  parameter int          Voq          = 1,
  parameter int          Speedup      = 1,
  parameter logic [71:0] Routing      = "minimal",
  parameter int          AddrBits     = 4,
  parameter int          ViaBits      = 1,
  parameter int          TagBits      = 4,
  parameter int          BudgetBits   = 4,
  parameter int          Rules        = 2,
  parameter int          Nacks        = 2,
  parameter int          LoadBits     = 1,
  parameter int          WaitBits     = 1
) (
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,
  // The link.
  input  wire                                 valid_i,
  input  wire                                 head_i,
  input  wire  [`HWSIM_HEADER_BITS-1:0]       header_i,
  input  wire  [TagBits-1:0]                  tag_i,
  input  wire  [Width-1:0]                    data_i,
  output logic [Lanes*`HWSIM_CREDIT_BITS-1:0] credit_o,
  // For the router.
  input  wire                               reseed_i,
  input  wire  [31:0]                       seed_i,
  input  wire  [5:0]                        number_i,
  input  wire  [Rules*`HWSIM_RULE_BITS-1:0] rules_i,
  input  wire  [`HWSIM_DETOUR_BITS-1:0]     detours_i,
  input  wire                               edge_i,
  input  wire  [Ports*LoadBits-1:0]         loads_i,
  input  wire  [$clog2(Ports)-1:0]          circuit_i,
  // For speculative lanes: the outputs that move a packet up a lane or down to its
  // class's first, and by output and lane the cycles that a packet would still have to wait.
  /* verilator lint_off UNUSEDSIGNAL */
  input  wire  [Ports-1:0]                steps_i,
  input  wire  [Ports-1:0]                falls_i,
  input  wire  [Ports*Lanes*WaitBits-1:0] waits_i,
  /* verilator lint_on UNUSEDSIGNAL */
  // By source, the outputs that it has a packet for; and, if it is one queue, the
  // output that it wants once plane 0 has taken a packet.
  output logic [(Lanes+1)*Ports-1:0] wants_o,
  output logic [(Lanes+1)*Ports-1:0] then_wants_o,
  // By plane, a match: its source (one-hot, or zero), output, and the lane that it leaves on.
  input  wire  [Speedup*(Lanes+1)-1:0]        winner_i,
  input  wire  [Speedup*Ports-1:0]            target_i,
  input  wire  [Speedup*`HWSIM_LANE_BITS-1:0] leaves_on_i,
  // By plane, the flit that crosses in this cycle.
  output logic [Speedup*Ports-1:0]              send_to_o,      // one-hot, or zero for none
  output logic [Speedup-1:0]                    send_head_o,
  output logic [Speedup-1:0]                    send_more_o,
  output logic [Speedup-1:0]                    send_queued_o,  // it counted as arrive_flits_o
  output logic [Speedup*`HWSIM_HEADER_BITS-1:0] send_header_o,
  output logic [Speedup*TagBits-1:0]            send_tag_o,
  output logic [Speedup*Width-1:0]              send_data_o,
  // The data packet that arrives and the one that is dropped; no flits if there is none.
  output logic [$clog2(Ports)-1:0]      arrive_port_o,
  output logic [`HWSIM_LENGTH_BITS-1:0] arrive_flits_o,
  output logic [$clog2(Ports)-1:0]      drop_port_o,
  output logic [`HWSIM_LENGTH_BITS-1:0] drop_flits_o
);
  `include "lanes.svh"

  localparam int Sources    = Lanes + 1;
  localparam int VoqLanes   = Voq * Lossless;
  localparam int PortBits   = $clog2(Ports);
  localparam int LaneBits   = `HWSIM_LANE_BITS;
  localparam int LengthBits = `HWSIM_LENGTH_BITS;
  localparam int CreditBits = `HWSIM_CREDIT_BITS;
  localparam int HeaderBits = `HWSIM_HEADER_BITS;
  localparam int LabelBits  = TagBits + HeaderBits;  // a label is {tag, header}

  // ---- Arrival ----

  logic [LaneBits-1:0]  lane, lane_q;
  logic [ViaBits-1:0]   via;
  logic [LabelBits-1:0] arriving;
  logic                 is_data;

  assign lane           = head_i ? header_i[`HWSIM_LANE] : lane_q;
  assign is_data        = 32'(lane) + 1 > ControlLanes;
  assign arrive_flits_o = head_i && is_data ? header_i[`HWSIM_LENGTH] : '0;

  always_ff @(posedge clk_i) if (enable_i) lane_q <= lane;

  router #(
    .Ports(Ports), .AddrBits(AddrBits), .ViaBits(ViaBits), .Rules(Rules), .Routing(Routing),
    .LoadBits(LoadBits)
  ) u_router (
    .clk_i, .rst_i, .enable_i, .reseed_i, .seed_i, .number_i,
    .rules_i, .detours_i, .edge_i, .loads_i, .circuit_i,
    .head_i, .data_i(is_data), .destination_i(header_i[`HWSIM_DESTINATION]),
    .source_i(header_i[`HWSIM_SOURCE]), .via_i(header_i[`HWSIM_VIA]),
    .via_o(via), .port_o(arrive_port_o)
  );

  always @* begin
    arriving = {tag_i, header_i};
    arriving[`HWSIM_VIA] = via;
  end

  // ---- Sources ----

  logic [Speedup*Sources-1:0]   sending_q;
  logic [Speedup*LabelBits-1:0] front[Sources];  // by plane, the label of what it would take
  logic [Speedup*Width-1:0]     flit[Sources];   // by plane, what it read in the last cycle
  logic [Speedup*LabelBits-1:0] voq_label;
  logic [PortBits-1:0]          front_port[Lanes];
  logic [Lanes-1:0]             expired, dropping;

  if (VoqLanes > 0) begin : g_voq
    localparam int QueueBits = $clog2(VoqLanes * Ports);

    logic [QueueBits-1:0]                 push_queue, push_queue_q;
    logic [Speedup*QueueBits-1:0]         pop_queue, pop_queue_q;
    logic [Speedup-1:0]                   pop, popped;
    logic [Speedup*(LabelBits+Width)-1:0] entry;
    logic [Speedup*Width-1:0]             data;

    assign push_queue = head_i ? QueueBits'(32'(lane) * Ports + 32'(arrive_port_o)) : push_queue_q;

    always_ff @(posedge clk_i) if (enable_i) {push_queue_q, pop_queue_q} <= {push_queue, pop_queue};

    for (genvar p = 0; p < Speedup; p++) begin : g_plane
      logic [5:0] won_lane, won_port;

      assign won_lane = `HWSIM_INDEX(winner_i[p*Sources+:VoqLanes]);
      assign won_port = `HWSIM_INDEX(target_i[p*Ports+:Ports]);
      assign pop[p]   = |winner_i[p*Sources+:VoqLanes] || send_more_o[p] && popped[p];
      assign pop_queue[p*QueueBits+:QueueBits] =
        send_more_o[p] ? pop_queue_q[p*QueueBits+:QueueBits]
          : QueueBits'(32'(won_lane) * Ports + 32'(won_port));
      assign {voq_label[p*LabelBits+:LabelBits], data[p*Width+:Width]} =
        entry[p*(LabelBits+Width)+:LabelBits+Width];
    end

    // The lanes share one RAM; credits keep each within its own Buffer flits.
    voq_buffer #(
      .Queues(VoqLanes * Ports), .Depth(VoqLanes * Buffer), .Width(LabelBits + Width),
      .Readers(Speedup)
    ) u_buffer (
      .clk_i, .rst_i, .enable_i,
      .push_i(valid_i && 32'(lane) < VoqLanes),
      .push_queue_i(push_queue), .push_data_i({arriving, data_i}),
      .pop_i(pop), .pop_queue_i(pop_queue),
      .occupied_o(wants_o[0+:VoqLanes*Ports]), .pop_valid_o(popped), .pop_data_o(entry)
    );

    assign then_wants_o[0+:VoqLanes*Ports] = '0;
    assign expired[0+:VoqLanes]            = '0;

    for (genvar l = 0; l < VoqLanes; l++) begin : g_lane
      assign front[l]      = '0;
      assign flit[l]       = data;
      assign front_port[l] = '0;
    end
  end else begin : g_no_voq
    assign voq_label = '0;
  end

  for (genvar l = VoqLanes; l < Lanes; l++) begin : g_fifo
    localparam int TimeBits  = l < Lossless ? 0 : BudgetBits + 2;
    localparam int EntryBits = TimeBits + PortBits + LabelBits;

    logic [EntryBits-1:0]         entry;
    /* verilator lint_off UNUSEDSIGNAL */
    logic [Speedup*EntryBits-1:0] oldest;  // a speculative lane sends one packet a cycle
    /* verilator lint_on UNUSEDSIGNAL */
    logic [`HWSIM_BITS(Buffer):0] packets;
    logic [Speedup-1:0]           first, next;
    logic                         push;

    assign push          = valid_i && 32'(lane) == l;
    assign front_port[l] = oldest[LabelBits+:PortBits];
    assign wants_o[l*Ports+:Ports] =
      packets != '0 && !expired[l] ? Ports'(1) << oldest[LabelBits+:PortBits] : '0;

    for (genvar p = 0; p < Speedup; p++) begin : g_plane
      assign first[p] = winner_i[p*Sources+l];
      assign next[p]  = sending_q[p*Sources+l] && send_more_o[p];
    end

    fifo_buffer #(
      .Depth(Buffer), .Width(Width), .LabelBits(EntryBits), .LengthAt(LaneBits),
      .LengthBits(LengthBits), .Readers(Speedup)
    ) u_buffer (
      .clk_i, .rst_i, .enable_i,
      .push_i(push), .head_i, .label_i(entry), .data_i, .packets_o(packets), .front_o(oldest),
      .drop_i(dropping[l]), .first_i(first), .next_i(next), .data_o(flit[l])
    );

    if (l < Lossless) begin : g_lossless
      localparam int Second = (Speedup - 1) * EntryBits;

      assign entry      = {arrive_port_o, arriving};
      assign expired[l] = 1'b0;
      assign then_wants_o[l*Ports+:Ports] =
        32'(packets) > 1 ? Ports'(1) << oldest[Second+LabelBits+:PortBits] : '0;

      if (Speedup == 1) begin : g_one_plane
        assign front[l] = oldest[0+:LabelBits];
      end else begin : g_two_planes
        assign front[l] =
          {first[0] ? oldest[Second+:LabelBits] : oldest[0+:LabelBits], oldest[0+:LabelBits]};
      end
    end else begin : g_speculative
      localparam int Stepped = stepped(l);
      localparam int Fallen  = lanes_before(class_of(l));

      logic [TimeBits-1:0]   deadline;
      logic [BudgetBits-1:0] left;
      logic [LabelBits-1:0]  label;
      logic [PortBits-1:0]   port;
      logic [LaneBits-1:0]   exit_lane;

      assign port      = packets != '0 ? oldest[LabelBits+:PortBits] : '0;
      assign exit_lane = LaneBits'(falls_i[port] ? Fallen : steps_i[port] ? Stepped : l);

      budget_timer #(
        .BudgetBits(BudgetBits), .CountBits(`HWSIM_BITS(Buffer) + 1), .WaitBits(WaitBits)
      ) u_timer (
        .clk_i, .rst_i, .enable_i,
        .arrive_i(push && head_i), .budget_i(header_i[`HWSIM_BUDGET]), .deadline_o(deadline),
        .packets_i(packets), .front_deadline_i(oldest[PortBits+LabelBits+:TimeBits]),
        .wait_i(WaitBits > 1 ? waits_i[(32'(port)*Lanes+32'(exit_lane))*WaitBits+:WaitBits] : '0),
        .expired_o(expired[l]), .left_o(left)
      );

      always @* begin
        label = oldest[LabelBits-1:0];
        label[`HWSIM_BUDGET] = left;
      end

      assign entry    = {deadline, arrive_port_o, arriving};
      assign front[l] = {Speedup{label}};
      assign then_wants_o[l*Ports+:Ports] = '0;
    end
  end

  // One packet a cycle is dropped, from the lowest lane, while a NACK has room.
  logic nack_room;

  assign dropping    = nack_room ? `HWSIM_LOWEST(expired) : '0;
  assign flit[Lanes] = '0;
  assign then_wants_o[Lanes*Ports+:Ports] = '0;

  if (Lossless < Lanes) begin : g_nacks
    /* verilator lint_off UNUSEDSIGNAL */
    logic [LabelBits-1:0] dropped;  // its NACK takes some fields
    /* verilator lint_on UNUSEDSIGNAL */
    logic [LabelBits-1:0] label;
    logic [Ports-1:0]     back;

    always @* begin
      dropped     = '0;
      drop_port_o = '0;
      for (int l = Lossless; l < Lanes; l++) begin
        if (dropping[l]) {drop_port_o, dropped} = {front_port[l], front[l][0+:LabelBits]};
      end
    end

    /* verilator lint_off PINCONNECTEMPTY */
    route_lookup #(.Ports(Ports), .AddrBits(AddrBits), .Rules(Rules)) u_route (
      .rules_i, .valid_i(|dropping), .address_i(dropped[`HWSIM_SOURCE]), .port_o(back), .choices_o()
    );
    /* verilator lint_on PINCONNECTEMPTY */

    `HWSIM_CHECK(dropping == '0 || |back, "every speculative packet's source has a route")

    nack_queue #(
      .Ports(Ports), .MaxPacket(MaxPacket), .Lanes(Lanes), .AddrBits(AddrBits), .ViaBits(ViaBits),
      .TagBits(TagBits), .BudgetBits(BudgetBits), .Depth(Nacks)
    ) u_nacks (
      .clk_i, .rst_i, .enable_i, .port_i(PortBits'(`HWSIM_INDEX(back))),
      .room_o(nack_room), .drop_i(|dropping), .tag_i(dropped[HeaderBits+:TagBits]),
      .source_i(dropped[`HWSIM_SOURCE]), .destination_i(dropped[`HWSIM_DESTINATION]),
      .wants_o(wants_o[Lanes*Ports+:Ports]), .label_o(label),
      .pop_i(winner_i[Lanes] || winner_i[Speedup*Sources-1])
    );

    assign front[Lanes] = {Speedup{label}};
    assign drop_flits_o = dropped[`HWSIM_LENGTH];
  end else begin : g_no_nacks
    assign nack_room    = 1'b0;
    assign front[Lanes] = '0;
    assign drop_port_o  = front_port[0];
    assign drop_flits_o = '0;
    assign wants_o[Lanes*Ports+:Ports] = '0;
  end

  // ---- Sending ----

  for (genvar p = 0; p < Speedup; p++) begin : g_plane
    logic [LabelBits-1:0]  chosen, label_q;
    /* verilator lint_off UNUSEDSIGNAL */
    logic [LabelBits-1:0]  label;  // its lane is replaced
    /* verilator lint_on UNUSEDSIGNAL */
    logic [HeaderBits-1:0] header;
    logic [Width-1:0]      data;
    logic [LengthBits-1:0] left, left_q;
    logic [Sources-1:0]    source_q;
    logic [Ports-1:0]      to_q;
    logic [LaneBits-1:0]   exit_lane_q;
    logic                  head_q;

    always @* begin
      chosen = '0;
      for (int s = VoqLanes; s < Sources; s++) begin
        if (winner_i[p*Sources+s]) chosen |= front[s][p*LabelBits+:LabelBits];
      end
    end

    always @* begin
      data = '0;
      for (int s = 0; s < Lanes; s++) if (source_q[s]) data |= flit[s][p*Width+:Width];
    end

    assign label =
      |(source_q & Sources'((1 << VoqLanes) - 1)) ? voq_label[p*LabelBits+:LabelBits] : label_q;
    assign header = {label[HeaderBits-1:LaneBits], exit_lane_q};
    assign left   = head_q ? label[`HWSIM_LENGTH] : left_q;

    assign sending_q[p*Sources+:Sources]           = source_q;
    assign send_to_o[p*Ports+:Ports]               = to_q;
    assign send_head_o[p]                          = head_q;
    assign send_more_o[p]                          = |source_q && left != LengthBits'(1);
    assign send_queued_o[p]                        = |(source_q[Lanes-1:0] >> ControlLanes);
    assign send_header_o[p*HeaderBits+:HeaderBits] = header;
    assign send_tag_o[p*TagBits+:TagBits]          = label[HeaderBits+:TagBits];
    assign send_data_o[p*Width+:Width]             = data;

    always_ff @(posedge clk_i) begin
      if (enable_i) {label_q, left_q} <= {chosen, left - 1'b1};
      if (enable_i) exit_lane_q <= leaves_on_i[p*LaneBits+:LaneBits];
      if (rst_i) begin
        {source_q, to_q, head_q} <= '0;
      end else if (enable_i) begin
        if (!send_more_o[p]) begin
          {source_q, to_q} <= {winner_i[p*Sources+:Sources], target_i[p*Ports+:Ports]};
        end
        head_q <= |target_i[p*Ports+:Ports];
      end
    end
  end

  // Credits go back with the head: the flits leave as fast as new ones can come.
  logic [Lanes*CreditBits-1:0] credit;
  logic [Lanes-1:0]            dropped_q;
  logic [LengthBits-1:0]       dropped_flits_q;

  always @* begin
    for (int l = 0; l < Lanes; l++) begin
      credit[l*CreditBits+:CreditBits] = dropped_q[l] ? CreditBits'(dropped_flits_q) : '0;
      for (int p = 0; p < Speedup; p++) begin
        if (send_head_o[p] && sending_q[p*Sources+l]) begin
          credit[l*CreditBits+:CreditBits] +=
            CreditBits'(send_header_o[p*HeaderBits+LaneBits+:LengthBits]);
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (enable_i) dropped_flits_q <= drop_flits_o;
    if (rst_i) {dropped_q, credit_o} <= '0;
    else if (enable_i) {dropped_q, credit_o} <= {dropping, credit};
  end
endmodule

`default_nettype wire
