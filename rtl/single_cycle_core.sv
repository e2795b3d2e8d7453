// The textbook switch, which routes a packet in one cycle and matches it in one more.
// A head flit that meets no contention is on its output three cycles after it was on
// its input, or four with speedup. Go twin: hwmodel/switch.go.
`include "link.svh"
`default_nettype none

module single_cycle_core
`include "core_ports.svh"
  localparam int LaneBits = `HWSIM_LANE_BITS;

  // ---- Inputs ----

  logic [Ports*LoadBits-1:0]       loads, changes;
  logic [Ports*Lanes*WaitBits-1:0] waits;
  logic [Sources*Ports-1:0]        wants[Ports];
  /* verilator lint_off UNUSEDSIGNAL */
  logic [Sources*Ports-1:0]        then_wants[Ports];  // for the second plane
  /* verilator lint_on UNUSEDSIGNAL */
  logic [Speedup*Ports-1:0]        send_to[Ports];
  logic [Speedup-1:0]              send_head[Ports], send_more[Ports], send_queued[Ports];
  logic [Speedup*HeaderBits-1:0]   send_header[Ports];
  logic [Speedup*TagBits-1:0]      send_tag[Ports];
  logic [Speedup*Width-1:0]        send_data[Ports];
  logic [PortBits-1:0]             arrive_port[Ports], drop_port[Ports];
  logic [LengthBits-1:0]           arrive_flits[Ports], drop_flits[Ports];

  for (genvar i = 0; i < Ports; i++) begin : g_input
    logic [Speedup*Sources-1:0]  winner;
    logic [Speedup*Ports-1:0]    target;
    logic [Speedup*LaneBits-1:0] leaves_on;

    for (genvar p = 0; p < Speedup; p++) begin : g_match
      assign winner[p*Sources+:Sources]      = g_plane[p].g_arbiter[i].winner;
      assign target[p*Ports+:Ports]          = g_plane[p].g_arbiter[i].target;
      assign leaves_on[p*LaneBits+:LaneBits] = g_plane[p].g_arbiter[i].leaves_on;
    end

    input_port #(
      .Ports(Ports), .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes),
      .ClassStarts(ClassStarts), .ControlLanes(ControlLanes), .Lossless(Lossless), .Voq(Voq),
      .Speedup(Speedup), .Routing(Routing), .AddrBits(AddrBits), .ViaBits(ViaBits),
      .TagBits(TagBits), .BudgetBits(BudgetBits), .Rules(Rules), .Nacks(Nacks), .LoadBits(LoadBits),
      .WaitBits(WaitBits)
    ) u_port (
      .clk_i, .rst_i, .enable_i,
      .valid_i(in_valid_i[i]), .head_i(in_head_i[i]),
      .header_i(in_header_i[i*HeaderBits+:HeaderBits]),
      .tag_i(in_tag_i[i*TagBits+:TagBits]), .data_i(in_data_i[i*Width+:Width]),
      .credit_o(in_credit_o[i*CreditBits+:CreditBits]),
      .reseed_i(reseed), .seed_i(seed), .number_i(6'(i)),
      .rules_i(rules), .detours_i(detours), .edge_i(edges[i]),
      .circuit_i(circuits[i*PortBits+:PortBits]),
      .loads_i(LoadBits > 1 ? loads : '0), .steps_i(steps[i*Ports+:Ports]),
      .falls_i(falls[i*Ports+:Ports]), .waits_i(WaitBits > 1 ? waits : '0),
      .wants_o(wants[i]), .then_wants_o(then_wants[i]),
      .winner_i(winner), .target_i(target), .leaves_on_i(leaves_on),
      .send_to_o(send_to[i]), .send_head_o(send_head[i]),
      .send_more_o(send_more[i]), .send_queued_o(send_queued[i]),
      .send_header_o(send_header[i]), .send_tag_o(send_tag[i]), .send_data_o(send_data[i]),
      .arrive_port_o(arrive_port[i]), .arrive_flits_o(arrive_flits[i]),
      .drop_port_o(drop_port[i]), .drop_flits_o(drop_flits[i])
    );

    assign drops[i] = drop_flits[i] != '0;
  end

  always @* begin
    changes = '0;
    for (int i = 0; i < Ports; i++) begin
      if (LoadBits > 1 && arrive_flits[i] != '0) begin
        changes[32'(arrive_port[i])*LoadBits+:LoadBits] += LoadBits'(arrive_flits[i]);
      end
      if (LoadBits > 1 && drops[i]) begin
        changes[32'(drop_port[i])*LoadBits+:LoadBits] -= LoadBits'(drop_flits[i]);
      end
    end
  end

  // ---- Lanes that have had their share yield to the others ----

  logic [Lanes-1:0] lanes_ready[Ports], lanes_twice[Ports], lanes_yielding[Ports];
  /* verilator lint_off UNUSEDSIGNAL */
  logic [CreditBits-1:0] paid[Ports];
  /* verilator lint_on UNUSEDSIGNAL */

  if (Weighted != 0) begin : g_weights
    logic [Lanes*Ports-1:0] demand[Ports], free_demand;

    always @* begin
      free_demand = '0;
      for (int i = 0; i < Ports; i++) free_demand |= demand[i];
    end

    for (genvar n = 0; n < Ports; n++) begin : g_port
      logic [Lanes-1:0]       demanded;
      logic [Lanes*Ports-1:0] by_lane;

      always @* for (int l = 0; l < Lanes; l++) demanded[l] = free_demand[l*Ports+n];

      lane_demand #(.Ports(Ports), .Lanes(Lanes), .ClassStarts(ClassStarts)) u_demand (
        .wants_i(wants[n]), .steps_i(steps[n*Ports+:Ports]), .falls_i(falls[n*Ports+:Ports]),
        .demand_o(by_lane)
      );

      assign demand[n] = by_lane & ~{Lanes{g_plane[0].g_arbiter[n].barred}};

      lane_sharer #(
        .Ports(Ports), .MaxPacket(MaxPacket), .Lanes(Lanes), .ClassStarts(ClassStarts),
        .ControlLanes(ControlLanes), .Speedup(Speedup)
      ) u_sharer (
        .clk_i, .rst_i, .enable_i, .extra_weights_i(extra_weights), .paid_i(paid[n]),
        .asking_i(demanded & lanes_ready[n]), .yielding_o(lanes_yielding[n])
      );
    end
  end else begin : g_no_weights
    for (genvar o = 0; o < Ports; o++) begin : g_port
      assign lanes_yielding[o] = '0;
    end
  end

  // ---- The crossbar's planes. The second is matched after the first. ----

  for (genvar p = 0; p < Speedup; p++) begin : g_plane
    logic [Classes*Ports-1:0]  request[Ports];
    logic [Ports*Ports-1:0]    class_match[Classes];
    logic [Lanes*Ports-1:0]    ready;
    logic [Ports-1:0]          crossing, busy, just_matched;
    logic [PortBits*Ports-1:0] from;  // row b holds bit b of the input that each output listens to

    always @* begin
      from     = '0;
      crossing = '0;
      busy     = '0;
      for (int i = 0; i < Ports; i++) begin
        crossing |= send_to[i][p*Ports+:Ports];
        if (send_more[i][p]) busy |= send_to[i][p*Ports+:Ports];
        for (int b = 0; b < PortBits; b++) begin
          if (i[b]) from[b*Ports+:Ports] |= send_to[i][p*Ports+:Ports];
        end
      end
    end

    // The length of what plane 0 has just matched is not yet known, so an output
    // that it took needs room for two largest packets.
    if (p == 0) begin : g_first
      assign just_matched = '0;
    end else begin : g_second
      assign just_matched = ~g_plane[0].g_class[Classes-1].outputs_left & ~g_plane[0].busy;
    end

    always @* begin
      for (int l = 0; l < Lanes; l++) begin
        for (int o = 0; o < Ports; o++) begin
          ready[l*Ports+o] =
            (just_matched[o] ? lanes_twice[o][l] : lanes_ready[o][l]) && !lanes_yielding[o][l];
        end
      end
    end

    for (genvar i = 0; i < Ports; i++) begin : g_arbiter
      logic [Sources*Ports-1:0] wanted;
      logic [Classes*Ports-1:0] match;
      logic [Sources-1:0]       winner;
      logic [Ports-1:0]         target, joined, taken, barred;
      logic [LaneBits-1:0]      leaves_on;

      // An input and an output are joined by one plane at a time, which keeps a flow in order.
      assign joined =
        Speedup > 1 && send_more[i][Speedup-1-p] ? send_to[i][(Speedup-1-p)*Ports+:Ports] : '0;

      if (p == 0) begin : g_first
        assign wanted = wants[i];
        assign taken  = '0;
      end else begin : g_second
        for (genvar s = 0; s < Sources; s++) begin : g_source
          assign wanted[s*Ports+:Ports] =
            s >= Voq * Lossless && g_plane[0].g_arbiter[i].winner[s]
              ? then_wants[i][s*Ports+:Ports] : wants[i][s*Ports+:Ports];
        end
        assign taken = g_plane[0].g_arbiter[i].target;
      end

      assign barred = send_more[i][p] ? '1 : joined | taken;

      always @* for (int c = 0; c < Classes; c++) begin
        match[c*Ports+:Ports] = class_match[c][i*Ports+:Ports];
      end

      lane_arbiter #(
        .Ports(Ports), .Lanes(Lanes), .ClassStarts(ClassStarts), .Classes(Classes)
      ) u_arbiter (
        .clk_i, .rst_i, .enable_i,
        .wants_i(wanted), .barred_i(barred),
        .steps_i(steps[i*Ports+:Ports]), .falls_i(falls[i*Ports+:Ports]), .ready_i(ready),
        .request_o(request[i]), .match_i(match), .target_o(target),
        .winner_o(winner), .leaves_on_o(leaves_on)
      );
    end

    // Each class takes what those before it left.
    for (genvar c = 0; c < Classes; c++) begin : g_class
      logic [Ports*Ports-1:0] rows;
      logic [Ports-1:0]       free_inputs, free_outputs;
      /* verilator lint_off UNUSEDSIGNAL */
      logic [Ports-1:0]       inputs_left, outputs_left;  // the last class's may go to nobody
      /* verilator lint_on UNUSEDSIGNAL */

      always @* for (int i = 0; i < Ports; i++) rows[i*Ports+:Ports] = request[i][c*Ports+:Ports];

      if (c == 0) begin : g_first
        assign free_inputs  = '1;
        assign free_outputs = ~busy;
      end else begin : g_later
        assign free_inputs  = g_class[c-1].inputs_left;
        assign free_outputs = g_class[c-1].outputs_left;
      end

      allocator #(.Ports(Ports), .Matcher(Matcher), .Iterations(Iterations)) u_allocator (
        .clk_i, .rst_i(rst_i || reseed), .enable_i, .seed_i(seed),
        .request_i(rows), .free_inputs_i(free_inputs), .free_outputs_i(free_outputs),
        .match_o(class_match[c]), .free_inputs_o(inputs_left), .free_outputs_o(outputs_left)
      );
    end
  end

  // ---- Outputs ----

  for (genvar o = 0; o < Ports; o++) begin : g_output
    logic [Speedup-1:0]            valid, head, more, queued;
    logic [Speedup*HeaderBits-1:0] header;
    logic [Speedup*TagBits-1:0]    tag;
    logic [Speedup*Width-1:0]      data;

    for (genvar p = 0; p < Speedup; p++) begin : g_crosspoint
      logic [PortBits-1:0] sender;

      for (genvar b = 0; b < PortBits; b++) begin : g_bit
        assign sender[b] = g_plane[p].from[b*Ports+o];
      end

      assign valid[p]  = g_plane[p].crossing[o];
      assign more[p]   = g_plane[p].busy[o];
      assign head[p]   = valid[p] && send_head[sender][p];
      assign queued[p] = send_queued[sender][p];
      assign header[p*HeaderBits+:HeaderBits] = send_header[sender][p*HeaderBits+:HeaderBits];
      assign tag[p*TagBits+:TagBits]          = send_tag[sender][p*TagBits+:TagBits];
      assign data[p*Width+:Width]             = send_data[sender][p*Width+:Width];
    end

    output_port #(
      .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes),
      .ControlLanes(ControlLanes), .Lossless(Lossless), .Speedup(Speedup),
      .OutputBuffer(OutputBuffer), .EarlyDrop(EarlyDrop), .MarkQueue(MarkQueue), .MarkLow(MarkLow),
      .MarkHigh(MarkHigh), .MarkSpan(MarkSpan), .MarkFull(MarkFull), .AddrBits(AddrBits),
      .ViaBits(ViaBits), .TagBits(TagBits), .BudgetBits(BudgetBits), .LoadBits(LoadBits),
      .WaitBits(WaitBits)
    ) u_port (
      .clk_i, .rst_i, .enable_i,
      .valid_i(valid), .head_i(head), .more_i(more), .header_i(header),
      .tag_i(tag), .data_i(data), .queued_i(queued),
      .ready_o(lanes_ready[o]), .twice_o(lanes_twice[o]), .paid_o(paid[o]),
      .level_i(levels[o*LevelBits+:LevelBits]), .change_i(changes[o*LoadBits+:LoadBits]),
      .load_o(loads[o*LoadBits+:LoadBits]), .waits_o(waits[o*Lanes*WaitBits+:Lanes*WaitBits]),
      .valid_o(out_valid_o[o]), .head_o(out_head_o[o]),
      .header_o(out_header_o[o*HeaderBits+:HeaderBits]),
      .tag_o(out_tag_o[o*TagBits+:TagBits]), .data_o(out_data_o[o*Width+:Width]),
      .credit_i(out_credit_i[o*CreditBits+:CreditBits])
    );
  end
endmodule

`default_nettype wire
