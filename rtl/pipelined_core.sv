// The switch in stages. A head that meets no contention is routed for three cycles, or
// seven, and queued for two. Then, with its grant in cycle t, it is accepted in t + 1,
// popped in t + 2, read in t + 3, crosses in t + 5 and is on its output in t + 6.
//
// Credits and registers are delayed to meet the packets that they came with. So a grant
// sees all that was on the pins until one cycle, and nothing of the next.
// Go twin: hwmodel/pipelined_switch.go.
`include "pipeline.svh"
`default_nettype none

module pipelined_core
`include "core_ports.svh"
  localparam int Stages    = `HWSIM_ROUTE_STAGES;
  localparam int TrainBits = `HWSIM_TRAIN_BITS;
  localparam int Pairs     = Ports * Ports;
  localparam int RuleBits  = Rules * `HWSIM_RULE_BITS;

  // ---- Credits and registers, when they are needed ----

  logic [Ports*CreditBits-1:0] credits;
  logic [Ports*LevelBits-1:0]  late_levels;
  logic [RuleBits-1:0]         late_rules;
  logic [Pairs-1:0]            next_steps, next_falls, steps_now, falls_now;

  hwsim_delay #(.Width(Ports * CreditBits), .Cycles(Stages - 1), .Clears(1)) u_credits (
    .*, .now_i(out_credit_i), .late_o(credits)
  );
  hwsim_delay #(.Width(Ports * LevelBits), .Cycles(Stages - 1)) u_levels (
    .*, .now_i(levels), .late_o(late_levels)
  );
  hwsim_delay #(.Width(2 * Pairs), .Cycles(Stages)) u_next_tables (
    .*, .now_i({steps, falls}), .late_o({next_steps, next_falls})
  );
  hwsim_delay #(.Width(2 * Pairs), .Cycles(1)) u_tables (
    .*, .now_i({next_steps, next_falls}), .late_o({steps_now, falls_now})
  );
  hwsim_delay #(.Width(RuleBits), .Cycles(Routing == 72'("minimal") ? 0 : 2)) u_rules (
    .*, .now_i(rules), .late_o(late_rules)
  );

  // ---- Loads, for the routers ----

  logic [Ports*LoadBits-1:0] loads, late_loads;
  logic [Pairs-1:0]          lighter;

  hwsim_delay #(.Width(Ports * LoadBits), .Cycles(3)) u_loads (
    .*, .now_i(loads), .late_o(late_loads)
  );

  if (Routing == 72'("adaptive") || Routing == 72'("lightest")) begin : g_ranks
    always_ff @(posedge clk_i) begin
      if (enable_i) for (int a = 0; a < Ports; a++) begin
        for (int b = 0; b < Ports; b++) begin
          lighter[a*Ports+b] <= loads[b*LoadBits+:LoadBits] < loads[a*LoadBits+:LoadBits];
        end
      end
    end
  end else begin : g_no_ranks
    assign lighter = '0;
  end

  // ---- Inputs ----

  logic [Lanes*Ports*WaitBits-1:0] waits;
  logic [Lanes*Ports-1:0]          ready, pay_to[Ports];
  logic [Ports*TrainBits-1:0]      pay_flits[Ports];
  logic [Ports-1:0]                pay_queued[Ports], send_to[Ports], send_head_to[Ports];
  logic [HeaderBits-1:0]           send_header[Ports];
  logic [TagBits-1:0]              send_tag[Ports];
  logic [Width-1:0]                send_data[Ports];
  logic [Classes*Pairs-1:0]        requests, waiting;
  logic [Pairs-1:0]                long_trains, granted, match, holds;
  /* verilator lint_off UNUSEDSIGNAL */  // without loads, or weights
  logic [Ports-1:0]                arrive_to[Ports], drop_to[Ports], free_inputs;
  logic [LengthBits-1:0]           arrive_flits[Ports], drop_flits[Ports];
  logic [Ports*Sources*Ports-1:0]  wants;
  /* verilator lint_on UNUSEDSIGNAL */

  for (genvar i = 0; i < Ports; i++) begin : g_input
    logic [Sources*Ports-1:0]           offers, accept;
    logic [Sources*Ports*TrainBits-1:0] flits;
    logic [Classes*Ports-1:0]           request, waits_for;
    logic [Ports-1:0]                   holds_early, holds_late;

    pipelined_input #(
      .Ports(Ports), .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes),
      .ClassStarts(ClassStarts), .ControlLanes(ControlLanes), .Lossless(Lossless), .Voq(Voq),
      .Routing(Routing), .AddrBits(AddrBits), .ViaBits(ViaBits), .TagBits(TagBits),
      .BudgetBits(BudgetBits), .Rules(Rules), .Nacks(Nacks), .LoadBits(LoadBits),
      .WaitBits(WaitBits)
    ) u_port (
      .clk_i, .rst_i, .enable_i,
      .valid_i(in_valid_i[i]), .head_i(in_head_i[i]),
      .header_i(in_header_i[i*HeaderBits+:HeaderBits]),
      .tag_i(in_tag_i[i*TagBits+:TagBits]), .data_i(in_data_i[i*Width+:Width]),
      .credit_o(in_credit_o[i*CreditBits+:CreditBits]), .dropped_o(drops[i]),
      .reseed_i(reseed), .seed_i(seed), .number_i(6'(i)),
      .rules_i(rules), .late_rules_i(late_rules), .detours_i(detours), .edge_i(edges[i]),
      .loads_i(late_loads), .lighter_i(lighter), .circuit_i(circuits[i*PortBits+:PortBits]),
      .arrive_to_o(arrive_to[i]), .arrive_flits_o(arrive_flits[i]),
      .steps_i(next_steps[i*Ports+:Ports]), .falls_i(next_falls[i*Ports+:Ports]), .waits_i(waits),
      .offers_o(offers), .flits_o(flits), .accept_i(accept),
      .drop_to_o(drop_to[i]), .drop_flits_o(drop_flits[i]),
      .pay_to_o(pay_to[i]), .pay_flits_o(pay_flits[i]), .pay_queued_o(pay_queued[i]),
      .holds_o(holds_late), .send_to_o(send_to[i]), .send_head_to_o(send_head_to[i]),
      .send_header_o(send_header[i]), .send_tag_o(send_tag[i]), .send_data_o(send_data[i])
    );

    pipelined_requester #(
      .Ports(Ports), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes),
      .ClassStarts(ClassStarts), .Classes(Classes), .Speculative(Speculative)
    ) u_requester (
      .clk_i, .rst_i, .enable_i, .offers_i(offers), .flits_i(flits),
      .steps_i(steps_now[i*Ports+:Ports]), .falls_i(falls_now[i*Ports+:Ports]), .ready_i(ready),
      .wants_o(wants[i*Sources*Ports+:Sources*Ports]), .request_o(request), .waiting_o(waits_for),
      .long_o(long_trains[i*Ports+:Ports]), .granted_i(granted[i*Ports+:Ports]),
      .match_i(match[i*Ports+:Ports]), .accept_o(accept), .holds_o(holds_early)
    );

    assign holds[i*Ports+:Ports] = holds_early | holds_late;

    for (genvar c = 0; c < Classes; c++) begin : g_class
      assign requests[c*Pairs+i*Ports+:Ports] = request[c*Ports+:Ports];
      assign waiting[c*Pairs+i*Ports+:Ports]  = waits_for[c*Ports+:Ports];
    end
  end

  // ---- Matching ----

  /* verilator lint_off UNUSEDSIGNAL */
  logic [Lanes*Ports-1:0] demand;  // of the free inputs, by the lane that it would leave on
  logic [Lanes*8-1:0]     late_weights;
  /* verilator lint_on UNUSEDSIGNAL */

  pipelined_allocator #(.Ports(Ports), .Classes(Classes)) u_allocator (
    .clk_i, .rst_i, .enable_i,
    .request_i(requests), .waiting_i(waiting), .long_i(long_trains), .free_inputs_o(free_inputs),
    .granted_o(granted), .match_o(match), .holds_i(holds)
  );

  if (Weighted != 0) begin : g_weights
    logic [Lanes*Ports-1:0] by_lane[Ports];

    for (genvar i = 0; i < Ports; i++) begin : g_demand
      lane_demand #(.Ports(Ports), .Lanes(Lanes), .ClassStarts(ClassStarts)) u_demand (
        .wants_i(wants[i*Sources*Ports+:Sources*Ports]), .steps_i(steps_now[i*Ports+:Ports]),
        .falls_i(falls_now[i*Ports+:Ports]), .demand_o(by_lane[i])
      );
    end

    always @* begin
      demand = '0;
      for (int i = 0; i < Ports; i++) if (free_inputs[i]) demand |= by_lane[i];
    end

    hwsim_delay #(.Width(Lanes * 8), .Cycles(Stages + 3)) u_weights (
      .*, .now_i(extra_weights), .late_o(late_weights)
    );
  end else begin : g_no_weights
    assign {demand, late_weights} = '0;
  end

  // ---- Outputs ----

  logic [Lanes*Ports-1:0]     paying_to;
  logic [Ports*TrainBits-1:0] paying_flits;
  logic [Ports-1:0]           paying_queued, crossing, heads;

  always @* begin
    {paying_to, paying_flits, paying_queued, crossing, heads} = '0;
    for (int i = 0; i < Ports; i++) begin
      paying_to     |= pay_to[i];
      paying_flits  |= pay_flits[i];
      paying_queued |= pay_queued[i];
      crossing      |= send_to[i];
      heads         |= send_head_to[i];
    end
  end

  for (genvar o = 0; o < Ports; o++) begin : g_output
    logic [HeaderBits-1:0] header;
    logic [TagBits-1:0]    tag;
    logic [Width-1:0]      data;
    logic [LoadBits-1:0]   change;
    logic [Lanes-1:0]      pay, has_credits, yielding;
    /* verilator lint_off UNUSEDSIGNAL */  // without early drops, or weights
    logic [Lanes*LevelBits-1:0] ahead;
    logic [Lanes*TrainBits-1:0] paid;
    logic [Lanes-1:0]           demanded;
    /* verilator lint_on UNUSEDSIGNAL */

    always @* begin
      {header, tag, data} = '0;
      for (int i = 0; i < Ports; i++) begin
        if (send_head_to[i][o]) {header, tag} |= {send_header[i], send_tag[i]};
        if (send_to[i][o]) data |= send_data[i];
      end
    end

    if (LoadBits > 1) begin : g_counted
      logic [LoadBits-1:0] arriving, arrived, dropping, dropped;

      always @* begin
        {arriving, dropping} = '0;
        for (int i = 0; i < Ports; i++) begin
          arriving += LoadBits'(arrive_flits[i]) & {LoadBits{arrive_to[i][o]}};
          dropping += LoadBits'(drop_flits[i]) & {LoadBits{drop_to[i][o]}};
        end
      end

      hwsim_delay #(.Width(LoadBits), .Cycles(3), .Clears(1)) u_arrived (
        .*, .now_i(arriving), .late_o(arrived)
      );
      hwsim_delay #(.Width(LoadBits), .Cycles(1), .Clears(1)) u_dropped (
        .*, .now_i(dropping), .late_o(dropped)
      );
      hwsim_delay #(.Width(LoadBits), .Cycles(1), .Clears(1)) u_change (
        .*, .now_i(arrived - dropped), .late_o(change)
      );
    end else begin : g_uncounted
      assign change = '0;
    end

    for (genvar l = 0; l < Lanes; l++) begin : g_lane
      assign pay[l]           = paying_to[l*Ports+o];
      assign demanded[l]      = demand[l*Ports+o];
      assign ready[l*Ports+o] = has_credits[l] && !yielding[l];
      assign waits[(l*Ports+o)*WaitBits+:WaitBits] =
        EarlyDrop != 0 && WaitBits > 1 ? WaitBits'(ahead[l*LevelBits+:LevelBits]) : '0;
    end

    if (Weighted != 0) begin : g_shared
      lane_sharer #(
        .Ports(Ports), .MaxPacket(`HWSIM_LONGEST_TRAIN), .PaidBits(TrainBits), .Lanes(Lanes),
        .ClassStarts(ClassStarts), .ControlLanes(ControlLanes), .Pipelined(1)
      ) u_sharer (
        .clk_i, .rst_i, .enable_i, .extra_weights_i(late_weights), .paid_i(paid),
        .asking_i(demanded & has_credits), .yielding_o(yielding)
      );
    end else begin : g_unshared
      assign yielding = '0;
    end

    pipelined_output #(
      .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes),
      .ControlLanes(ControlLanes), .MarkQueue(MarkQueue), .MarkLow(MarkLow), .MarkHigh(MarkHigh),
      .MarkSpan(MarkSpan), .MarkFull(MarkFull), .AddrBits(AddrBits), .ViaBits(ViaBits),
      .TagBits(TagBits), .BudgetBits(BudgetBits), .LoadBits(LoadBits)
    ) u_port (
      .clk_i, .rst_i, .enable_i,
      .credit_i(credits[o*CreditBits+:CreditBits]), .level_i(late_levels[o*LevelBits+:LevelBits]),
      .ahead_o(ahead), .ready_o(has_credits),
      .pay_i(pay), .flits_i(paying_flits[o*TrainBits+:TrainBits]), .queued_i(paying_queued[o]),
      .change_i(change), .paid_o(paid), .load_o(loads[o*LoadBits+:LoadBits]),
      .valid_i(crossing[o]), .head_i(heads[o]), .header_i(header), .tag_i(tag), .data_i(data),
      .valid_o(out_valid_o[o]), .head_o(out_head_o[o]),
      .header_o(out_header_o[o*HeaderBits+:HeaderBits]),
      .tag_o(out_tag_o[o*TagBits+:TagBits]), .data_o(out_data_o[o*Width+:Width])
    );
  end
endmodule

`default_nettype wire
