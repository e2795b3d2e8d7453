// One output of a pipelined switch: it counts the next hop's credits and its own queue,
// marks trains, and registers flits onto the link. Idle pins are driven to zero. With a
// grant in cycle t:
//
//   t - 2  the credits that it relies on are read
//   t + 3  its train is paid for, and counted out of the queue
//   t + 4  its mark is decided
//   t + 5  its first flit crosses
`include "pipeline.svh"
`default_nettype none

module pipelined_output #(
  parameter int Width        = 8,
  parameter int MaxPacket    = 4,
  parameter int Buffer       = 16,
  parameter int Lanes        = 3,
  parameter int ControlLanes = 1,
  parameter int MarkQueue    = 0,
  parameter int MarkLow      = 0,
  parameter int MarkHigh     = 0,
  parameter int MarkSpan     = 0,
  parameter int MarkFull     = 0,
  parameter int AddrBits     = 4,
  parameter int ViaBits      = 1,
  parameter int TagBits      = 4,
  parameter int BudgetBits   = 4,
  parameter int LoadBits     = 1
) (
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,
  input  wire  [Lanes*`HWSIM_CREDIT_BITS-1:0] credit_i,  // t - 3
  input  wire  [$clog2(Buffer+1)-1:0]         level_i,   // t - 2; see output_port.sv
  output logic [Lanes*$clog2(Buffer+1)-1:0]   ahead_o,   // t - 1: flits queued at the next hop
  output logic [Lanes-1:0]                    ready_o,   // t: it can start a train
  // Cycle t + 2: the train's lane (one-hot, or zero), its flits, and whether they were queued;
  // and the data flits that were routed here for cycle t, less those dropped just before.
  input  wire  [Lanes-1:0]                    pay_i,
  input  wire  [`HWSIM_TRAIN_BITS-1:0]        flits_i,
  input  wire                                 queued_i,
  input  wire  [LoadBits-1:0]                 change_i,
  // Cycle t + 3.
  output logic [Lanes*`HWSIM_TRAIN_BITS-1:0]  paid_o,
  output logic [LoadBits-1:0]                 load_o,    // data flits here or at the next hop
  // The flit that crosses; all zeros but for what is valid.
  input  wire                           valid_i,
  input  wire                           head_i,
  input  wire  [`HWSIM_HEADER_BITS-1:0] header_i,
  input  wire  [TagBits-1:0]            tag_i,
  input  wire  [Width-1:0]              data_i,
  // The link.
  output logic                          valid_o,
  output logic                          head_o,
  output logic [`HWSIM_HEADER_BITS-1:0] header_o,
  output logic [TagBits-1:0]            tag_o,
  output logic [Width-1:0]              data_o
);
  localparam int TrainBits  = `HWSIM_TRAIN_BITS;
  localparam int CreditBits = `HWSIM_CREDIT_BITS;
  localparam int CountBits  = $clog2(Buffer + 1);
  localparam int ToStart    = `HWSIM_LONGEST_TRAIN + `HWSIM_UNPAID;

  // ---- Credits, and whether each lane is the root of congestion ----

  logic [Lanes-1:0] paying_q, rooted;

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    logic [CountBits-1:0] credits_q, ahead_q;
    logic [TrainBits-1:0] paid_q;
    logic                 low, high, root, root_q, rooted_q;

    hwsim_delay #(.Cycles(2), .Clears(1)) u_ready (
      .*, .now_i(credits_q >= CountBits'(ToStart)), .late_o(ready_o[l])
    );
    hwsim_delay #(.Cycles(4)) u_low (.*, .now_i(33'(ahead_q) + 1 <= 33'(MarkLow)), .late_o(low));
    hwsim_delay #(.Cycles(4)) u_high (.*, .now_i(33'(ahead_q) + 1 > 33'(MarkHigh)), .late_o(high));

    assign root      = low || root_q && !high;
    assign rooted[l] = rooted_q;
    assign ahead_o[l*CountBits+:CountBits] = ahead_q;
    assign paid_o[l*TrainBits+:TrainBits]  = paid_q;

    always_ff @(posedge clk_i) begin
      if (enable_i) begin
        ahead_q  <= level_i > credits_q ? level_i - credits_q : '0;
        rooted_q <= l >= ControlLanes && paying_q[l] && root;
      end
      if (rst_i) begin
        credits_q <= CountBits'(Buffer);
        {paid_q, root_q} <= '0;
      end else if (enable_i) begin
        paid_q    <= flits_i & {TrainBits{Lanes == 1 || pay_i[l]}};
        credits_q <=
          credits_q + CountBits'(credit_i[l*CreditBits+:CreditBits]) - CountBits'(paid_q);
        if (paying_q[l]) root_q <= root;
      end
    end
  end

  // ---- The queue and the load ----

  logic [LoadBits-1:0]  queued_q, leaving_q, returned, late_returned;
  logic                 nack_q;  // one that a data lane carries was never routed here

  always @* begin
    returned = '0;
    for (int l = ControlLanes; l < Lanes; l++) begin
      returned += LoadBits'(credit_i[l*CreditBits+:CreditBits]);
    end
  end

  hwsim_delay #(.Width(LoadBits), .Cycles(5), .Clears(1)) u_returned (
    .*, .now_i(returned), .late_o(late_returned)
  );

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {paying_q, leaving_q, nack_q, queued_q, load_o} <= '0;
    end else if (enable_i) begin
      paying_q  <= pay_i;
      leaving_q <= queued_i ? LoadBits'(flits_i) : '0;
      nack_q    <= ControlLanes == 0 && pay_i[0] && !queued_i;
      queued_q  <= queued_q + change_i - leaving_q;
      load_o    <= load_o + change_i + LoadBits'(nack_q) - late_returned;
    end
  end

  // ---- Marks. All packets of a train get the same. ----

  logic [31:0] threshold, threshold_q;
  logic        heavy_q, deciding_q, mark_q;

  mark_threshold #(.MarkQueue(MarkQueue), .MarkSpan(MarkSpan), .MarkFull(MarkFull)) u_threshold (
    .clk_i, .rst_i, .enable_i, .sent_i(|paying_q), .threshold_o(threshold)
  );

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      threshold_q <= threshold;
      heavy_q     <= 32'(queued_q) >= threshold_q;
      deciding_q  <= |paying_q;
      if (deciding_q) mark_q <= heavy_q && |rooted;
    end
    if (rst_i) begin
      {valid_o, head_o, header_o, tag_o, data_o} <= '0;
    end else if (enable_i) begin
      {valid_o, head_o, header_o, tag_o, data_o} <= {valid_i, head_i, header_i, tag_i, data_i};
      if (MarkQueue > 0 && head_i && mark_q) header_o[`HWSIM_MARK] <= 1'b1;
    end
  end
endmodule

`default_nettype wire
