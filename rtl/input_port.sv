// One input of the switch: it routes and stores packets, asks for outputs, reads
// the matched packet out a flit a cycle, drops expired speculative packets and
// returns credits.
//
//   t      the head flit is on the link, and is routed and stored
//   t + 1  the packet can be matched; on a match its first flit is read
//   t + 2  that flit is on send_*, crossing to the output
//   t + 3  the packet's credits are on credit_o
//
// Packets wait in sources: source l is lane l, and source Lanes is the queue of
// NACKs, which belongs to the first class and leaves on lane 0.
`include "checks.svh"
`include "link.svh"

module input_port #(
  parameter int Ports       = 4,
  parameter int Width       = 8,
  parameter int MaxPacket   = 4,
  parameter int Buffer      = 16,
  parameter int Lanes       = 3,
  parameter int ClassStarts = 7,
  parameter int Classes     = 3,
  parameter int Speculative = 1,
  parameter int Voq         = 1,
  parameter int AddrBits    = 4,
  parameter int TagBits     = 4,
  parameter int BudgetBits  = 4,
  parameter int Rules       = 2,
  parameter int Nacks       = 2
) (
  input  logic                          clk_i,
  input  logic                          rst_i,
  input  logic                          enable_i,
  // The link.
  input  logic                          valid_i,
  input  logic                          head_i,
  input  logic [`HEADER_BITS-1:0]       header_i,
  input  logic [TagBits-1:0]            tag_i,
  input  logic [Width-1:0]              data_i,
  output logic [Lanes*`LENGTH_BITS-1:0] credit_o,
  // Configuration.
  input  logic [Rules*`RULE_BITS-1:0]   rules_i,
  input  logic [Ports-1:0]              steps_i,    // outputs that move a packet up a lane
  // Allocation: a row of outputs per lane or class.
  input  logic [Lanes*Ports-1:0]        ready_i,    // free, with credits for the largest packet
  output logic [Classes*Ports-1:0]      request_o,
  input  logic [Classes*Ports-1:0]      match_i,
  // The flit that crosses in this cycle.
  output logic [Ports-1:0]              send_to_o,  // one-hot, or zero for none
  output logic                          send_head_o,
  output logic                          send_more_o,
  output logic [`HEADER_BITS-1:0]       send_header_o,
  output logic [TagBits-1:0]            send_tag_o,
  output logic [Width-1:0]              send_data_o,
  output logic                          drop_o
);
  localparam int Sources    = Lanes + 1;
  localparam int PortBits   = $clog2(Ports);
  localparam int LaneBits   = `LANE_BITS;
  localparam int LengthBits = `LENGTH_BITS;
  localparam int LabelBits  = TagBits + `HEADER_BITS;  // a label is {tag, header}

  function automatic int class_of(input int source);
    class_of = 0;
    for (int l = 1; l < Lanes; l++) if (l <= source && source < Lanes) class_of += (ClassStarts >> l) & 1;
  endfunction

  function automatic int lanes_before(input int of_class);
    int begun;
    begun        = 0;
    lanes_before = 0;
    for (int l = 0; l < Lanes; l++) begin
      begun += ((ClassStarts | 1) >> l) & 1;
      if (begun <= of_class) lanes_before = l + 1;
    end
  endfunction

  localparam int Lossless = lanes_before(Classes - Speculative);
  localparam int VoqLanes = Voq * Lossless;

  // ---- Arrival ----

  logic [Ports-1:0]    route;
  logic [PortBits-1:0] arrive_port;
  logic [LaneBits-1:0] arrive_lane, arrive_lane_q;

  route_lookup #(.Ports(Ports), .AddrBits(AddrBits), .Rules(Rules)) u_route (
    .rules_i, .valid_i(head_i), .address_i(header_i[`DESTINATION]), .port_o(route)
  );

  assign arrive_port = PortBits'(`INDEX(route));
  assign arrive_lane = head_i ? header_i[`LANE] : arrive_lane_q;

  always_ff @(posedge clk_i) if (enable_i) arrive_lane_q <= arrive_lane;

  `CHECK(!head_i || |route, "every destination has a route")

  // ---- Sources ----

  logic [Ports-1:0]     wants[Sources];  // outputs for which a packet waits
  logic [LabelBits-1:0] front[Sources];  // its label, where the source is one queue
  logic [Width-1:0]     flit[Sources];   // the flit read in the last cycle
  logic [LabelBits-1:0] voq_label;
  logic [Sources-1:0]   winner, sending_q, dropping;
  logic [Lanes-1:0]     expired;
  logic [Ports-1:0]     target;
  logic [PortBits-1:0]  target_port;

  if (VoqLanes > 0) begin : g_voq
    localparam int QueueBits = $clog2(VoqLanes * Ports);

    logic [VoqLanes*Ports-1:0] occupied;
    logic [QueueBits-1:0]      push_queue, push_queue_q, pop_queue, pop_queue_q;
    logic [Width-1:0]          data;
    logic                      popped;

    assign push_queue = head_i ? QueueBits'(32'(arrive_lane) * Ports + 32'(arrive_port)) : push_queue_q;
    assign pop_queue  = send_more_o ? pop_queue_q : QueueBits'(32'(`INDEX(winner)) * Ports + 32'(target_port));

    always_ff @(posedge clk_i) if (enable_i) {push_queue_q, pop_queue_q} <= {push_queue, pop_queue};

    // The lanes share one RAM; credits keep each within its own Buffer flits.
    voq_buffer #(.Queues(VoqLanes * Ports), .Depth(VoqLanes * Buffer), .Width(LabelBits + Width)) u_buffer (
      .clk_i, .rst_i, .enable_i,
      .push_i(valid_i && 32'(arrive_lane) < VoqLanes), .push_queue_i(push_queue),
      .push_data_i({tag_i, header_i, data_i}),
      .pop_i(|winner[VoqLanes-1:0] || send_more_o && popped), .pop_queue_i(pop_queue),
      .occupied_o(occupied), .pop_valid_o(popped), .pop_data_o({voq_label, data})
    );

    for (genvar l = 0; l < VoqLanes; l++) begin : g_lane
      assign wants[l]   = occupied[l*Ports+:Ports];
      assign front[l]   = '0;
      assign flit[l]    = data;
      assign expired[l] = 1'b0;
    end
  end else begin : g_no_voq
    assign voq_label = '0;
  end

  for (genvar l = VoqLanes; l < Lanes; l++) begin : g_fifo
    localparam int TimeBits = l < Lossless ? 0 : BudgetBits + 2;

    logic [TimeBits+PortBits+LabelBits-1:0] arriving, oldest;
    logic [`BITS(Buffer):0]                 packets;
    logic                                   push;

    assign push     = valid_i && 32'(arrive_lane) == l;
    assign wants[l] = packets != '0 && !expired[l] ? Ports'(1) << oldest[LabelBits+:PortBits] : '0;

    fifo_buffer #(
      .Depth(Buffer), .Width(Width), .LabelBits(TimeBits + PortBits + LabelBits), .LengthBits(LengthBits)
    ) u_buffer (
      .clk_i, .rst_i, .enable_i,
      .push_i(push), .head_i, .label_i(arriving), .data_i, .packets_o(packets), .front_o(oldest),
      .pop_i(winner[l] || dropping[l]), .length_i(oldest[`LENGTH]),
      .first_i(winner[l]), .next_i(sending_q[l] && send_more_o), .data_o(flit[l])
    );

    if (l < Lossless) begin : g_lossless
      assign arriving   = {arrive_port, tag_i, header_i};
      assign front[l]   = oldest[LabelBits-1:0];
      assign expired[l] = 1'b0;
    end else begin : g_speculative
      logic [TimeBits-1:0]   deadline;
      logic [BudgetBits-1:0] left;
      logic [LabelBits-1:0]  label;

      budget_timer #(.BudgetBits(BudgetBits), .CountBits(`BITS(Buffer) + 1)) u_timer (
        .clk_i, .rst_i, .enable_i,
        .arrive_i(push && head_i), .budget_i(header_i[`BUDGET]), .deadline_o(deadline),
        .packets_i(packets), .front_deadline_i(oldest[PortBits+LabelBits+:TimeBits]),
        .expired_o(expired[l]), .left_o(left)
      );

      always @* begin
        label = oldest[LabelBits-1:0];
        label[`BUDGET] = left;
      end

      assign arriving = {deadline, arrive_port, tag_i, header_i};
      assign front[l] = label;
    end
  end

  // One packet a cycle is dropped, from the lowest lane, while a NACK has room.
  logic                 nack_room;
  logic [LabelBits-1:0] dropped;

  assign dropping    = nack_room ? {1'b0, `LOWEST(expired)} : '0;
  assign drop_o      = |dropping;
  assign flit[Lanes] = '0;

  always @* begin
    dropped = '0;
    for (int l = Lossless; l < Lanes; l++) if (dropping[l]) dropped |= front[l];
  end

  if (Speculative != 0) begin : g_nacks
    nack_queue #(
      .Ports(Ports), .MaxPacket(MaxPacket), .Lanes(Lanes), .AddrBits(AddrBits), .TagBits(TagBits),
      .BudgetBits(BudgetBits), .Rules(Rules), .Depth(Nacks)
    ) u_nacks (
      .clk_i, .rst_i, .enable_i, .rules_i,
      .room_o(nack_room), .drop_i(drop_o), .tag_i(dropped[`HEADER_BITS+:TagBits]),
      .source_i(dropped[`SOURCE]), .destination_i(dropped[`DESTINATION]),
      .wants_o(wants[Lanes]), .label_o(front[Lanes]), .pop_i(winner[Lanes])
    );
  end else begin : g_no_nacks
    assign nack_room    = 1'b0;
    assign wants[Lanes] = '0;
    assign front[Lanes] = '0;
  end

  // ---- Requests, and the choice of a source for the matched output ----

  logic [Ports-1:0]   sendable[Sources];
  logic [Sources-1:0] can_step, rivals, candidates, ahead;

  for (genvar s = 0; s < Sources; s++) begin : g_source
    localparam int Class = class_of(s);
    localparam int Lane  = s % Lanes;
    localparam int Next  = s + 1 < Lanes && class_of(s + 1) == Class ? s + 1 : Lane;

    assign can_step[s]   = Next != Lane;
    assign sendable[s]   = wants[s] & (steps_i & ready_i[Next*Ports+:Ports] | ~steps_i & ready_i[Lane*Ports+:Ports]);
    assign rivals[s]     = |match_i[Class*Ports+:Ports];
    assign candidates[s] = |(match_i[Class*Ports+:Ports] & sendable[s]);
  end

  for (genvar c = 0; c < Classes; c++) begin : g_class
    localparam int First = lanes_before(c);
    localparam int Last  = lanes_before(c + 1) - 1;

    logic [Ports-1:0] request;

    always @* begin
      request = c == 0 ? sendable[Lanes] : '0;
      for (int l = First; l <= Last; l++) request |= sendable[l];
    end

    assign request_o[c*Ports+:Ports] = send_more_o ? '0 : request;
  end

  always @* begin
    target = '0;
    for (int c = 0; c < Classes; c++) target |= match_i[c*Ports+:Ports];
  end

  // A class's sources take turns at each output separately, or the traffic to
  // one output could starve a lane at another.
  logic [Ports*Sources-1:0] ahead_q;

  assign target_port = PortBits'(`INDEX(target));
  assign ahead       = ahead_q[32'(target_port)*Sources+:Sources];
  assign winner      = `ROUND_ROBIN(candidates, ahead);

  always_ff @(posedge clk_i) begin
    if (rst_i) ahead_q <= '0;
    else if (enable_i && |target) ahead_q[32'(target_port)*Sources+:Sources] <= ahead & ~rivals | `ABOVE(winner) & rivals;
  end

  `CHECK(|winner == |target, "a match has a packet to send")

  // ---- Sending ----

  logic [LabelBits-1:0]  chosen, label_q, label;
  logic [LengthBits-1:0] left, left_q, dropped_length_q;
  logic [Lanes-1:0]      dropped_q;
  logic                  step_q;

  always @* begin
    chosen = '0;
    for (int s = VoqLanes; s < Sources; s++) if (winner[s]) chosen |= front[s];
  end

  always @* begin
    send_data_o = '0;
    for (int s = 0; s < Lanes; s++) if (sending_q[s]) send_data_o |= flit[s];
  end

  always @* begin
    {send_tag_o, send_header_o} = label;
    send_header_o[`LANE] = label[`LANE] + LaneBits'(step_q);
  end

  assign label       = |(sending_q & Sources'((1 << VoqLanes) - 1)) ? voq_label : label_q;
  assign left        = send_head_o ? label[`LENGTH] : left_q;
  assign send_more_o = |sending_q && left != LengthBits'(1);

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      label_q          <= chosen;
      left_q           <= left - 1'b1;
      step_q           <= |(winner & can_step) && |(target & steps_i);
      dropped_length_q <= dropped[`LENGTH];
    end
    if (rst_i) begin
      sending_q   <= '0;
      send_to_o   <= '0;
      send_head_o <= 1'b0;
      dropped_q   <= '0;
      credit_o    <= '0;
    end else if (enable_i) begin
      if (!send_more_o) begin
        sending_q <= winner;
        send_to_o <= target;
      end
      send_head_o <= |target;
      dropped_q   <= dropping[Lanes-1:0];
      // Credits go back with the head: the flits leave as fast as new ones can come.
      for (int l = 0; l < Lanes; l++) begin
        if (send_head_o && sending_q[l]) credit_o[l*LengthBits+:LengthBits] <= label[`LENGTH];
        else credit_o[l*LengthBits+:LengthBits] <= dropped_q[l] ? dropped_length_q : '0;
      end
    end
  end
endmodule
