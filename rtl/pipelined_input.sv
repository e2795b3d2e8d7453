// One input of a pipelined switch: it routes and stores packets, offers trains of them,
// reads matched trains out a flit a cycle, drops expired speculative packets and returns
// credits. Sources are as in input_port.sv. With a grant in cycle t:
//
//   t - 2  at the latest, the head has been routed, and joins its queue
//   t + 1  the grant is accepted
//   t + 2  the train is popped, and its output learns what it costs
//   t + 3  its first flit is read
//   t + 5  that flit is on send_*, crossing to the output
//   t + 6  its packet's credits are on credit_o
`include "checks.svh"
`include "pipeline.svh"
`default_nettype none

module pipelined_input #(
  parameter int          Ports        = 4,
  parameter int          Width        = 8,
  parameter int          MaxPacket    = 4,
  parameter int          Buffer       = 16,
  parameter int          Lanes        = 3,
  parameter int          ClassStarts  = 7,
  parameter int          ControlLanes = 1,
  parameter int          Lossless     = 2,  // lanes
  parameter int          Voq          = 1,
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
  output logic                                dropped_o,  // some of them are a dropped packet's
  // For the router.
  input  wire                               reseed_i,
  input  wire  [31:0]                       seed_i,
  input  wire  [5:0]                        number_i,
  input  wire  [Rules*`HWSIM_RULE_BITS-1:0] rules_i,
  input  wire  [Rules*`HWSIM_RULE_BITS-1:0] late_rules_i,
  input  wire  [`HWSIM_DETOUR_BITS-1:0]     detours_i,
  input  wire                               edge_i,
  input  wire  [Ports*LoadBits-1:0]         loads_i,
  input  wire  [Ports*Ports-1:0]            lighter_i,
  input  wire  [$clog2(Ports)-1:0]          circuit_i,
  // Cycle t - 2: the data packet that joins a queue; no output if there is none.
  output logic [Ports-1:0]              arrive_to_o,
  output logic [`HWSIM_LENGTH_BITS-1:0] arrive_flits_o,
  // Cycle t - 1: the outputs that move a packet up a lane or down to its class's first,
  // and by lane and output the cycles that a packet would still have to wait.
  input  wire  [Ports-1:0]                steps_i,
  input  wire  [Ports-1:0]                falls_i,
  /* verilator lint_off UNUSEDSIGNAL */  // without speculation
  input  wire  [Lanes*Ports*WaitBits-1:0] waits_i,
  // Cycle t + 1: by source, the output whose grant it accepts.
  input  wire  [(Lanes+1)*Ports-1:0]      accept_i,
  /* verilator lint_on UNUSEDSIGNAL */
  // Cycle t. By source: the outputs that it offers a train, and its flits.
  output logic [(Lanes+1)*Ports-1:0]                   offers_o,
  output logic [(Lanes+1)*Ports*`HWSIM_TRAIN_BITS-1:0] flits_o,
  // Cycle t + 1: the packet that was dropped in t.
  output logic [Ports-1:0]              drop_to_o,
  output logic [`HWSIM_LENGTH_BITS-1:0] drop_flits_o,
  // Cycle t + 2: the train's output, in the row of the lane that it leaves on; its flits,
  // in that output's place; and that output again if it counted as arrive_flits_o.
  output logic [Lanes*Ports-1:0]             pay_to_o,
  output logic [Ports*`HWSIM_TRAIN_BITS-1:0] pay_flits_o,
  output logic [Ports-1:0]                   pay_queued_o,
  // From t + 4 on: the train holds this output in the next cycle.
  output logic [Ports-1:0]              holds_o,
  // The flit that crosses in this cycle.
  output logic [Ports-1:0]              send_to_o,       // one-hot, or zero for none
  output logic [Ports-1:0]              send_head_to_o,  // the same, if it is a head
  output logic [`HWSIM_HEADER_BITS-1:0] send_header_o,
  output logic [TagBits-1:0]            send_tag_o,
  output logic [Width-1:0]              send_data_o
);
  `include "lanes.svh"

  localparam int Sources    = Lanes + 1;
  localparam int VoqLanes   = Voq * Lossless;
  localparam int Stages     = `HWSIM_ROUTE_STAGES;
  localparam int PortBits   = $clog2(Ports);
  localparam int LaneBits   = `HWSIM_LANE_BITS;
  localparam int LengthBits = `HWSIM_LENGTH_BITS;
  localparam int TrainBits  = `HWSIM_TRAIN_BITS;
  localparam int CreditBits = `HWSIM_CREDIT_BITS;
  localparam int HeaderBits = `HWSIM_HEADER_BITS;
  localparam int LabelBits  = TagBits + HeaderBits;  // a label is {tag, header}

  // ---- Arrival ----

  logic [LaneBits-1:0]  lane, lane_q;
  logic [Lanes-1:0]     on_lane, arrives;
  logic [ViaBits-1:0]   via;
  logic [LabelBits-1:0] label, arriving;
  logic [Width-1:0]     data;
  logic [Ports-1:0]     routed;
  logic                 head;

  assign lane    = Lanes == 1 ? '0 : head_i ? header_i[`HWSIM_LANE] : lane_q;
  assign on_lane = Lanes'(valid_i) << lane;

  always_ff @(posedge clk_i) if (enable_i && valid_i) lane_q <= lane;

  pipelined_router #(
    .Ports(Ports), .AddrBits(AddrBits), .ViaBits(ViaBits), .Rules(Rules), .Routing(Routing),
    .LoadBits(LoadBits)
  ) u_router (
    .clk_i, .rst_i, .enable_i, .reseed_i, .seed_i, .number_i,
    .rules_i, .late_rules_i, .detours_i, .edge_i, .loads_i, .lighter_i, .circuit_i,
    .head_i, .data_i(32'(header_i[`HWSIM_LANE]) + 1 > ControlLanes),
    .source_i(header_i[`HWSIM_SOURCE]), .destination_i(header_i[`HWSIM_DESTINATION]),
    .via_i(header_i[`HWSIM_VIA]), .via_o(via), .port_o(routed)
  );

  hwsim_delay #(.Width(Lanes + 1), .Cycles(Stages), .Clears(1)) u_framing (
    .*, .now_i({on_lane, head_i}), .late_o({arrives, head})
  );
  hwsim_delay #(.Width(LabelBits + Width), .Cycles(Stages)) u_flit (
    .*, .now_i({tag_i, header_i, data_i}), .late_o({label, data})
  );

  always @* begin
    arriving = label;
    arriving[`HWSIM_VIA] = via;
  end

  assign arrive_to_o    = |(arrives >> ControlLanes) ? routed : '0;
  assign arrive_flits_o = label[`HWSIM_LENGTH];

  `HWSIM_CHECK(head == |routed, "every destination has a route")

  // ---- Sources ----

  logic [Sources*Ports-1:0] popped, reading_q;
  logic                     more;  // the flit that is being read is not its train's last
  logic [LabelBits-1:0]     front[Sources], voq_label;
  logic [Width-1:0]         flit[Lanes];
  logic                     voq_head;
  /* verilator lint_off UNUSEDSIGNAL */  // without speculation
  logic [Lanes-1:0]         expired, dropping, dropped;
  logic [Ports-1:0]         dropping_to[Lanes];
  logic [PortBits-1:0]      back, front_back[Lanes];
  /* verilator lint_on UNUSEDSIGNAL */

  if (VoqLanes > 0) begin : g_voq
    logic [VoqLanes*Ports-1:0] joins, push_q;
    logic [LabelBits+Width:0]  entry_q;
    logic [Width-1:0]          voq_data;

    for (genvar l = 0; l < VoqLanes; l++) begin : g_lane
      assign joins[l*Ports+:Ports] = Lanes == 1 || arrives[l] ? routed : '0;

      train_queues #(
        .Ports(Ports), .Buffer(Buffer), .Train(`HWSIM_TRAIN), .TrainBits(TrainBits)
      ) u_trains (
        .clk_i, .rst_i, .enable_i,
        .arrive_i(joins[l*Ports+:Ports]), .length_i(TrainBits'(arrive_flits_o)),
        .offer_o(offers_o[l*Ports+:Ports]), .flits_o(flits_o[l*Ports*TrainBits+:Ports*TrainBits]),
        .accept_i(accept_i[l*Ports+:Ports]), .pop_o(popped[l*Ports+:Ports])
      );

      assign {expired[l], dropped[l]} = '0;
      assign dropping_to[l] = '0;
      assign front_back[l]  = '0;
      assign front[l]       = '0;
      assign flit[l]        = voq_data;
    end

    always_ff @(posedge clk_i) begin
      if (enable_i) entry_q <= {head, arriving, data};
      if (rst_i) push_q <= '0;
      else if (enable_i) push_q <= joins | push_q & {VoqLanes * Ports{|arrives && !head}};
    end

    // The lanes share one RAM; credits keep each within its own Buffer flits.
    flit_lists #(
      .Queues(VoqLanes * Ports), .Depth(VoqLanes * Buffer), .Width(1 + LabelBits + Width)
    ) u_buffer (
      .clk_i, .rst_i, .enable_i,
      .claim_i(|arrives[0+:VoqLanes]), .push_i(push_q), .data_i(entry_q),
      .pop_i(reading_q[0+:VoqLanes*Ports]), .data_o({voq_head, voq_label, voq_data})
    );
  end else begin : g_no_voq
    assign {voq_head, voq_label} = '0;
  end

  for (genvar l = VoqLanes; l < Lanes; l++) begin : g_fifo
    localparam int Stepped = stepped(l);
    localparam int Fallen  = lanes_before(class_of(l));

    logic [Ports*WaitBits-1:0] waits;
    logic [LengthBits-1:0]     flits;

    always @* for (int o = 0; o < Ports; o++) begin
      waits[o*WaitBits+:WaitBits] =
        falls_i[o] ? waits_i[(Fallen*Ports+o)*WaitBits+:WaitBits]
        : steps_i[o] ? waits_i[(Stepped*Ports+o)*WaitBits+:WaitBits]
        : waits_i[(l*Ports+o)*WaitBits+:WaitBits];
    end

    pipelined_fifo_lane #(
      .Ports(Ports), .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes),
      .Speculative(32'(l >= Lossless)), .AddrBits(AddrBits), .ViaBits(ViaBits), .TagBits(TagBits),
      .BudgetBits(BudgetBits), .WaitBits(WaitBits)
    ) u_lane (
      .clk_i, .rst_i, .enable_i,
      .push_i(arrives[l]), .head_i(head), .label_i(arriving), .data_i(data),
      .port_i(PortBits'(`HWSIM_INDEX(routed))), .back_i(back), .waits_i(waits),
      .offer_o(offers_o[l*Ports+:Ports]), .flits_o(flits),
      .expired_o(expired[l]), .drop_i(dropping[l]),
      .accept_i(accept_i[l*Ports+:Ports]), .dropping_o(dropping_to[l]),
      .pop_o(popped[l*Ports+:Ports]), .dropped_o(dropped[l]),
      .label_o(front[l]), .back_o(front_back[l]),
      .next_i(more && |reading_q[l*Ports+:Ports]), .data_o(flit[l])
    );

    assign flits_o[l*Ports*TrainBits+:Ports*TrainBits] = {Ports{TrainBits'(flits)}};
  end

  // ---- Drops: one packet a cycle, from the lowest lane, while a NACK has room ----

  /* verilator lint_off UNUSEDSIGNAL */
  logic [LabelBits-1:0] lost;  // its NACK takes some fields
  /* verilator lint_on UNUSEDSIGNAL */

  assign flits_o[Lanes*Ports*TrainBits+:Ports*TrainBits] = {Ports{TrainBits'(1)}};

  if (Lossless < Lanes) begin : g_nacks
    logic [Ports-1:0]           way_back, wants, accept, offer_q, pop_q;
    logic [PortBits-1:0]        lost_back;
    logic [$clog2(Nacks+1)-1:0] free_q;  // places, from a drop until its NACK has been read
    logic                       room_q, popped_q, frees_q;

    // A packet's NACK is routed as it arrives, beside the packet itself.
    /* verilator lint_off PINCONNECTEMPTY */
    pipelined_lookup #(.Ports(Ports), .AddrBits(AddrBits), .Rules(Rules)) u_route (
      .clk_i, .rst_i, .enable_i, .rules_i,
      .valid_i(head_i), .address_i(header_i[`HWSIM_SOURCE]), .port_o(way_back), .choices_o()
    );

    nack_queue #(
      .Ports(Ports), .MaxPacket(MaxPacket), .Lanes(Lanes), .AddrBits(AddrBits), .ViaBits(ViaBits),
      .TagBits(TagBits), .BudgetBits(BudgetBits), .Depth(Nacks)
    ) u_nacks (
      .clk_i, .rst_i, .enable_i,
      .room_o(), .drop_i(|dropped), .port_i(lost_back), .tag_i(lost[HeaderBits+:TagBits]),
      .source_i(lost[`HWSIM_SOURCE]), .destination_i(lost[`HWSIM_DESTINATION]),
      .wants_o(wants), .label_o(front[Lanes]), .pop_i(popped_q)
    );
    /* verilator lint_on PINCONNECTEMPTY */

    hwsim_delay #(.Width(PortBits), .Cycles(Stages - 3)) u_back (
      .*, .now_i(PortBits'(`HWSIM_INDEX(way_back))), .late_o(back)
    );

    always @* begin
      {lost, lost_back, drop_to_o, drop_flits_o} = '0;
      for (int l = Lossless; l < Lanes; l++) begin
        if (dropped[l]) {lost, lost_back} |= {front[l], front_back[l]};
        if (|dropping_to[l]) drop_flits_o |= flits_o[l*Ports*TrainBits+:LengthBits];
        drop_to_o |= dropping_to[l];
      end
    end

    assign dropping = room_q ? `HWSIM_LOWEST(expired) : '0;
    assign accept   = accept_i[Lanes*Ports+:Ports];
    assign offers_o[Lanes*Ports+:Ports] = offer_q;
    assign popped[Lanes*Ports+:Ports]   = pop_q;

    always_ff @(posedge clk_i) begin
      if (rst_i) begin
        {offer_q, pop_q, popped_q, frees_q} <= '0;
        {free_q, room_q} <= {$clog2(Nacks + 1)'(Nacks), 1'b1};
      end else if (enable_i) begin
        offer_q <= |accept || popped_q ? '0 : wants;
        {pop_q, popped_q, frees_q} <= {accept, |accept, popped_q};
        if (frees_q != |dropping) free_q <= frees_q ? free_q + 1'b1 : free_q - 1'b1;
        room_q <= frees_q || room_q && !(|dropping && free_q == 1);
      end
    end
  end else begin : g_no_nacks
    assign {dropping, back, lost, drop_to_o, drop_flits_o} = '0;
    assign front[Lanes] = '0;
    assign offers_o[Lanes*Ports+:Ports] = '0;
    assign popped[Lanes*Ports+:Ports]   = '0;
  end

  // ---- Popping ----

  logic [Ports-1:0]     steps, falls, to, reading_to;
  logic [Sources-1:0]   from, reading_from;
  logic [TrainBits-1:0] flits;
  logic [LaneBits-1:0]  exit_lane;
  logic [LabelBits-1:0] chosen;

  hwsim_delay #(.Width(2 * Ports), .Cycles(3)) u_tables (
    .*, .now_i({steps_i, falls_i}), .late_o({steps, falls})
  );

  lane_demand #(.Ports(Ports), .Lanes(Lanes), .ClassStarts(ClassStarts)) u_exit (
    .wants_i(popped), .steps_i(steps), .falls_i(falls), .demand_o(pay_to_o)
  );

  always @* begin
    {to, reading_to, pay_queued_o, exit_lane, chosen, flits, pay_flits_o} = '0;
    for (int s = 0; s < Sources; s++) begin
      from[s]         = |popped[s*Ports+:Ports];
      reading_from[s] = |reading_q[s*Ports+:Ports];
      to             |= popped[s*Ports+:Ports];
      reading_to     |= reading_q[s*Ports+:Ports];
      if (s >= ControlLanes && s < Lanes) pay_queued_o |= popped[s*Ports+:Ports];
      if (from[s]) chosen |= front[s];
      for (int o = 0; o < Ports; o++) begin
        if (popped[s*Ports+o]) begin
          pay_flits_o[o*TrainBits+:TrainBits] |= flits_o[(s*Ports+o)*TrainBits+:TrainBits];
        end
      end
    end
    for (int o = 0; o < Ports; o++) flits |= pay_flits_o[o*TrainBits+:TrainBits];
    for (int l = 0; l < Lanes; l++) if (|pay_to_o[l*Ports+:Ports]) exit_lane |= LaneBits'(l);
  end

  // ---- Reading. A train's flits are counted down; a new train begins only after the last. ----

  logic [TrainBits-1:0] left_q;
  logic [8:1]           left;
  logic [LaneBits-1:0]  exit_lane_q;
  logic [Ports-1:0]     first_q;
  logic                 lasts;  // more than five flits are left

  assign left  = 8'(9'(left_q) >> 1);
  assign more  = |left[8:1];
  assign lasts = |left[8:3] || &left[2:1];

  always_ff @(posedge clk_i) begin
    if (enable_i && |to) exit_lane_q <= exit_lane;
    if (rst_i) begin
      {reading_q, left_q, first_q, holds_o} <= '0;
    end else if (enable_i) begin
      reading_q <= popped | reading_q & {Sources * Ports{more}};
      left_q    <= flits | (left_q - 1'b1) & {TrainBits{more}};
      first_q   <= to;
      holds_o   <= reading_to & {Ports{lasts}} | (`HWSIM_UNPAID == 0 ? first_q : '0);
    end
  end

  // ---- Sending ----

  logic [Sources-1:0]   source;
  logic [Ports-1:0]     read_to, first_to, head_to;
  logic [LabelBits-1:0] fifo_label, read_label;
  logic [Width-1:0]     read_data;
  logic [LaneBits-1:0]  read_lane;
  logic [Lanes-1:0]     freeing_q, late_dropped;
  logic [LengthBits-1:0] dropped_flits;
  logic                 from_voq;

  hwsim_delay #(.Width(2 * Ports), .Cycles(1), .Clears(1)) u_read (
    .*, .now_i({reading_to, first_q}), .late_o({read_to, first_to})
  );
  hwsim_delay #(.Width(Sources), .Cycles(1), .Clears(1)) u_source (
    .*, .now_i(reading_from), .late_o(source)
  );
  hwsim_delay #(.Width(LabelBits), .Cycles(2)) u_label (.*, .now_i(chosen), .late_o(fifo_label));
  hwsim_delay #(.Width(LaneBits), .Cycles(1)) u_lane (.*, .now_i(exit_lane_q), .late_o(read_lane));
  hwsim_delay #(.Width(Lanes), .Cycles(3), .Clears(1)) u_dropped (
    .*, .now_i(dropped), .late_o(late_dropped)
  );
  hwsim_delay #(.Width(LengthBits), .Cycles(3)) u_dropped_flits (
    .*, .now_i(lost[`HWSIM_LENGTH]), .late_o(dropped_flits)
  );

  assign from_voq = VoqLanes == Lanes || |(source & Sources'((1 << VoqLanes) - 1));
  assign head_to  = from_voq ? read_to & {Ports{voq_head}} : first_to;

  always @* begin
    read_label = from_voq ? voq_label : fifo_label;
    read_label[`HWSIM_LANE] = read_lane;
    read_data = VoqLanes > 0 && from_voq ? flit[0] : '0;
    for (int l = VoqLanes; l < Lanes; l++) if (source[l]) read_data |= flit[l];
  end

  // Credits go back with each head: the flits leave as fast as new ones can come.
  logic [Lanes*CreditBits-1:0] credit;

  always @* for (int l = 0; l < Lanes; l++) begin
    credit[l*CreditBits+:CreditBits] =
      (freeing_q[l] ? CreditBits'(send_header_o[`HWSIM_LENGTH]) : '0)
      + (late_dropped[l] ? CreditBits'(dropped_flits) : '0);
  end

  always_ff @(posedge clk_i) begin
    if (enable_i) {send_tag_o, send_header_o, send_data_o} <= {read_label, read_data};
    if (rst_i) begin
      {send_to_o, send_head_to_o, freeing_q, credit_o, dropped_o} <= '0;
    end else if (enable_i) begin
      {send_to_o, send_head_to_o} <= {read_to, head_to};
      freeing_q <= source[Lanes-1:0] & {Lanes{from_voq ? voq_head : |first_to}};
      {credit_o, dropped_o} <= {credit, |late_dropped};
    end
  end
endmodule

`default_nettype wire
