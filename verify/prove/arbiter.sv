// The properties of an arbiter or a matcher, as package property judges them, around that package's
// bench. A plain arbiter is a matcher with one input. Each bit of a broken_ output is a
// claim's failure. Lists hold 32 bits for each number, the first in the low bits.
module hwsim_proof #(
  parameter int Inputs  = 1,
  parameter int Outputs = 2,
  parameter int Latency = 0,
  parameter bit Stays   = 0,  // no request is ever withdrawn
  parameter int Rungs   = 1,
  parameter int Bits    = 8,  // of the counters
  parameter logic [32*Rungs-1:0] Waits = 0,  // bounds on a wait
  parameter logic [32*Rungs-1:0] Leads = 0,  // bounds on a lead
  parameter logic [32*Outputs-1:0] Weights = 0,
  parameter int Scale = 1,  // of the ratios, which go by the number of rivals that ask
  parameter logic [32*Outputs+31:0] OutputRatios = 0,
  parameter logic [32*Inputs+31:0]  InputRatios  = 0
) (
  input  wire                       clk_i, rst_i, stay_i, advance_i,
  input  wire  [Inputs*Outputs-1:0] request_i,
  input  wire  [31:0]               seed_i,
  input  wire  [Inputs*Outputs-1:0] one_i, other_i,  // in reset: two pairs that are followed
  output wire                       rst_o, advance_o,
  output wire  [Inputs*Outputs-1:0] request_o, grant_o,
  output wire                       broken_unrequested, broken_conflict, broken_index,
  output wire                       broken_idle, broken_not_maximal,
  output logic [Rungs-1:0]          broken_starvation, broken_shares,
  output wire                       contested
);
  localparam int Pairs = Inputs * Outputs;

  wire misnamed;

  hwsim_dut bench (
    .clk_i, .rst_i, .stay_i, .advance_i, .request_i, .seed_i,
    .rst_o, .advance_o, .request_o, .grant_o, .misnamed_o(misnamed)
  );

  // A decision is a cycle's requests, with the grants that answer them Latency cycles later.
  logic [Pairs*(Latency+1)-1:0] requests_q;
  logic [Latency:0]             advances_q, running_q;
  logic [Pairs-1:0]             standing_q;  // grants that were not taken as they were shown

  wire [Pairs*(Latency+2)-1:0] requests = {requests_q, request_o};
  wire [Latency:0]             advances = {advances_q, advance_o};
  wire [Latency:0]             running  = {running_q, !rst_i};
  wire [Pairs-1:0]             request  = requests[Pairs*Latency+:Pairs];
  wire judged  = &running;
  wire steady  = request == requests[Pairs*(Latency+1)+:Pairs];
  wire taken   = judged && &advances;
  wire refused = judged && advances == '0;

  always_ff @(posedge clk_i) begin
    requests_q <= rst_i ? '0 : requests;
    running_q  <= rst_i ? '0 : running;
    advances_q <= advances;
    standing_q <= judged && Stays && !advance_o ? grant_o : '0;
  end

  logic [Outputs-1:0] row, granted, left_over, asked;
  logic [6:0]         askers, wanted;  // inputs that ask, and outputs that are asked for
  logic               conflict;

  always @* begin
    {granted, left_over, asked, askers, wanted, conflict} = '0;
    for (int i = 0; i < Inputs; i++) begin
      row       = grant_o[i*Outputs+:Outputs];
      conflict |= (row & (row - 1'b1 | granted)) != '0;
      granted  |= row;
      asked    |= request[i*Outputs+:Outputs];
      askers   += request[i*Outputs+:Outputs] != '0;
      if (row == '0) left_over |= request[i*Outputs+:Outputs];
    end
    for (int o = 0; o < Outputs; o++) wanted += asked[o];
  end

  logic shows_q, hides_q;  // it has answered with a grant, or with none, while advance was low
  wire  shows = shows_q || refused && |request && |grant_o;
  wire  hides = hides_q || refused && |request && grant_o == '0;

  always_ff @(posedge clk_i) {shows_q, hides_q} <= rst_i ? '0 : {shows, hides};

  assign broken_unrequested = judged && (grant_o & ~request & ~standing_q) != '0;
  assign broken_conflict    = judged && conflict;
  assign broken_index       = taken && misnamed;
  assign broken_idle        = taken && |request && grant_o == '0 || judged && shows && hides;
  assign broken_not_maximal = taken && (left_over & ~granted) != '0;
  assign contested          = taken && |grant_o && (request & ~grant_o) != '0;

  logic [Pairs-1:0] one_q, other_q;

  always_ff @(posedge clk_i) if (rst_i) {one_q, other_q} <= {one_i & -one_i, other_i & -other_i};

  // The wait of one: cycles in which others are served.
  logic [Bits-1:0] waited_q;
  wire timed = Inputs == 1 || steady || Latency == 0 && (stay_i || Stays);
  wire waits = judged && (request & one_q & ~(refused ? '0 : grant_o)) != '0;

  always_ff @(posedge clk_i) waited_q <= waits ? (timed ? waited_q : '0) + (taken && |grant_o) : '0;

  // The lead of one over its due, while it and the other are steady rivals for one port.
  // If that is bounded, its share in the long run is within the ratio of the other's.
  logic [Bits-1:0] lead_q, ratio, gain, loss;
  wire rivals = taken && steady && (askers == 1 || wanted == 1)
             && one_q != other_q && |(request & one_q) && |(request & other_q);

  always @* begin
    {ratio, gain, loss} = {3{Bits'(1)}};
    for (int n = 2; n <= Outputs; n++) if (wanted == n) ratio = OutputRatios[32*n+:Bits];
    for (int n = 2; n <= Inputs; n++) if (askers == n) ratio = InputRatios[32*n+:Bits];
    for (int o = 0; o < Outputs; o++) begin
      if (Weights != 0 && other_q[o]) gain = Weights[32*o+:Bits];
      if (Weights != 0 && one_q[o]) loss = Weights[32*o+:Bits];
    end
    gain = |(grant_o & one_q) ? gain * Bits'(Scale) : '0;
    loss = |(grant_o & other_q) ? loss * ratio : '0;
  end

  always_ff @(posedge clk_i) lead_q <= rivals && lead_q + gain > loss ? lead_q + gain - loss : '0;

  always @* begin
    for (int i = 0; i < Rungs; i++) begin
      broken_starvation[i] = !rst_i && waited_q > Waits[32*i+:32];
      broken_shares[i]     = !rst_i && lead_q > Leads[32*i+:32];
    end
  end
endmodule
