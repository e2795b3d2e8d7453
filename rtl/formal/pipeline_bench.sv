// The pipelined switch's requesters, allocator and outputs, between queues that offer any
// trains at any time, and next hops that return any credits that they owe. Though each grant
// relies on what was known some cycles ago, no port ever carries two trains at once, and no
// output starts one without credits for the largest packet. There are two classes of one lane.
`include "pipeline.svh"
`default_nettype none

module pipeline_bench #(
  parameter int MaxPacket = 5,  // at most 5: longer trains are counted down in their input
  parameter int Buffer    = 11
) (
  input wire                           clk_i,
  input wire                           rst_i,
  // By input, lane and output, wishes that are granted where legal.
  input wire [7:0]                     offer_i,
  input wire [8*`HWSIM_TRAIN_BITS-1:0] flits_i,
  input wire [3:0]                     repay_i   // by output and lane: one credit
);
  localparam int Ports = 2, Lanes = 2, TrainBits = `HWSIM_TRAIN_BITS;
  localparam int CreditBits = `HWSIM_CREDIT_BITS, CountBits = $clog2(Buffer + 1);

  logic [7:0]             offers, requests, waiting, accepts;
  logic [8*TrainBits-1:0] flits_q;
  logic [3:0]             ready, long_trains, granted, match, holds;

  always @* for (int q = 0; q < 8; q++) begin
    offers[q] = offer_i[q] && flits_i[q*TrainBits+:TrainBits] != '0
             && 32'(flits_i[q*TrainBits+:TrainBits]) <= MaxPacket;
  end

  always_ff @(posedge clk_i) flits_q <= flits_i;

  pipelined_allocator #(.Ports(Ports), .Classes(Lanes)) u_allocator (
    .clk_i, .rst_i, .enable_i(1'b1), .request_i(requests), .waiting_i(waiting),
    .long_i(long_trains), .free_inputs_o(), .granted_o(granted), .match_o(match), .holds_i(holds)
  );

  logic [Ports-1:0] inputs_clash, outputs_clash, back_to_back;
  logic [3:0]       overdrawn, balanced, dry;

  for (genvar i = 0; i < Ports; i++) begin : g_input
    logic [3:0]           request, waits;
    logic [5:0]           accept;
    logic [TrainBits-1:0] flits, left_q;

    pipelined_requester #(
      .Ports(Ports), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes), .ClassStarts('b11),
      .Classes(Lanes), .Speculative(0)
    ) u_requester (
      .clk_i, .rst_i, .enable_i(1'b1), .offers_i(6'(offers[i*4+:4])),
      .flits_i((6 * TrainBits)'(flits_i[i*4*TrainBits+:4*TrainBits])), .steps_i(2'b0),
      .falls_i(2'b0), .ready_i(ready), .wants_o(), .request_o(request), .waiting_o(waits),
      .long_o(long_trains[i*2+:2]), .granted_i(granted[i*2+:2]), .match_i(match[i*2+:2]),
      .accept_o(accept), .holds_o(holds[i*2+:2])
    );

    assign {requests[4+i*2+:2], requests[i*2+:2]} = request;
    assign {waiting[4+i*2+:2], waiting[i*2+:2]}   = waits;
    assign accepts[i*4+:4] = accept[3:0];
    assign inputs_clash[i] = $countones(accept) + 32'(left_q != '0) > 1;

    always @* begin
      flits = '0;
      for (int q = 0; q < 4; q++) if (accept[q]) flits |= flits_q[(i*4+q)*TrainBits+:TrainBits];
    end

    always_ff @(posedge clk_i) begin
      left_q <= rst_i ? '0 : (|accept ? flits : left_q) - |{accept, left_q};
    end
  end

  for (genvar o = 0; o < Ports; o++) begin : g_output
    logic [Lanes-1:0]           starts, pay_q, has_credits;
    logic [TrainBits-1:0]       flits, pay_flits_q, left_q;
    logic [Lanes*TrainBits-1:0] paid;
    logic [2*CreditBits-1:0]    credit;
    logic [3:0]                 takers;

    assign takers = {accepts[6+o], accepts[4+o], accepts[2+o], accepts[o]};
    assign starts = takers[3:2] | takers[1:0];
    assign flits  = (|takers[1:0] ? g_input[0].flits : '0) | (|takers[3:2] ? g_input[1].flits : '0);
    assign {ready[2+o], ready[o]} = has_credits;
    assign outputs_clash[o] = $countones(takers) + 32'(left_q != '0) > 1;
    assign back_to_back[o]  = |starts && |pay_q;

    always_ff @(posedge clk_i) begin
      left_q <= rst_i ? '0 : (|starts ? flits : left_q) - |{starts, left_q};
      {pay_q, pay_flits_q} <= rst_i ? '0 : {starts, flits};
    end

    pipelined_output #(.MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes)) u_output (
      .clk_i, .rst_i, .enable_i(1'b1), .credit_i(credit), .level_i('0), .ahead_o(),
      .ready_o(has_credits), .pay_i(pay_q), .flits_i(pay_flits_q), .queued_i(1'b0), .change_i(1'b0),
      .paid_o(paid), .load_o(), .valid_i(1'b0), .head_i(1'b0),
      .header_i('0), .tag_i('0), .data_i('0),
      .valid_o(), .head_o(), .header_o(), .tag_o(), .data_o()
    );

    for (genvar l = 0; l < Lanes; l++) begin : \u_output.g_lane
      (* hierconn *) wire [CountBits-1:0] credits_q;

      logic [CountBits-1:0] owed_q;  // by the next hop
      logic                 repaid;

      assign repaid           = repay_i[o*2+l] && owed_q != '0;
      assign overdrawn[o*2+l] = starts[l] && 32'(owed_q) + MaxPacket > Buffer;
      assign dry[o*2+l]       = 32'(owed_q) == Buffer;
      assign balanced[o*2+l]  = 32'(owed_q) <= Buffer && 32'(credits_q) + 32'(owed_q)
        == Buffer + (pay_q[l] ? 32'(pay_flits_q) : 0) + 32'(paid[l*TrainBits+:TrainBits]);
      assign credit[l*CreditBits+:CreditBits] = CreditBits'(repaid);

      always_ff @(posedge clk_i) begin
        owed_q <= rst_i ? '0 : owed_q + (starts[l] ? CountBits'(flits) : '0) - CountBits'(repaid);
      end
    end
  end

  wire lemma_each_credit_is_in_one_place = &balanced;
  wire promise_no_port_carries_two_trains = {inputs_clash, outputs_clash} == '0;
  wire promise_no_output_sends_without_credits = overdrawn == '0;
  wire cover_both_outputs_send_one_flit_trains_back_to_back = &back_to_back;
  wire cover_a_lane_spends_its_last_credit = |dry;
endmodule

`default_nettype wire
