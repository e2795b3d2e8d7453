// Matches the ports of a pipelined switch, with a matcher for each class. An output
// grants in the highest class that requests it, and in the next cycle an input accepts
// in the highest that granted it. No grant is ever for a port that turns out to be busy:
// one for more than a flit holds both of its ports while it is answered, even if it is
// then refused. Matrices have a row per input, and a bit per output.
// Go twin: hwmodel/pipelined_allocator.go.
`include "checks.svh"
`default_nettype none

module pipelined_allocator #(
  parameter int Ports   = 4,
  parameter int Classes = 1,
  parameter int Round   = 64  // of the starvation guards
) (
  input  wire                            clk_i,
  input  wire                            rst_i,
  input  wire                            enable_i,
  input  wire  [Classes*Ports*Ports-1:0] request_i,  // a matrix for each class
  input  wire  [Classes*Ports*Ports-1:0] waiting_i,  // likewise, for the guards
  input  wire  [Ports*Ports-1:0]         long_i,     // the train has more than one flit
  output logic [Ports-1:0]               free_inputs_o,
  output logic [Ports*Ports-1:0]         granted_o,  // the last cycle's grants
  output logic [Ports*Ports-1:0]         match_o,    // those that are accepted
  input  wire  [Ports*Ports-1:0]         holds_i     // matches that last into the next cycle
);
  localparam int Pairs = Ports * Ports;

  // The inputs and the outputs of some pairs.
  function automatic logic [Ports-1:0] inputs_of(input logic [Pairs-1:0] pairs);
    for (int i = 0; i < Ports; i++) inputs_of[i] = |pairs[i*Ports+:Ports];
  endfunction

  function automatic logic [Ports-1:0] outputs_of(input logic [Pairs-1:0] pairs);
    outputs_of = '0;
    for (int i = 0; i < Ports; i++) outputs_of = outputs_of | pairs[i*Ports+:Ports];
  endfunction

  logic [Pairs-1:0] held_q, favoured, free, any_request;
  logic [Ports-1:0] favouring;

  assign free_inputs_o = ~inputs_of(held_q);
  assign favouring     = outputs_of(favoured);

  always @* begin
    for (int i = 0; i < Ports; i++) free[i*Ports+:Ports] = {Ports{free_inputs_o[i]}};
    any_request = '0;
    for (int c = 0; c < Classes; c++) any_request |= request_i[c*Pairs+:Pairs];
  end

  for (genvar c = 0; c < Classes; c++) begin : g_class
    logic [Pairs-1:0] request, grant, granted, match, waiting;
    logic [Pairs-1:0] grants, answers, accepts;  // of the classes so far
    logic [Ports-1:0] taken_outputs, taken_inputs, granted_earlier;

    if (c == 0) begin : g_first  // in which a favoured input's request counts, whatever its class
      assign request       =
        (request_i[0+:Pairs] & ~{Ports{favouring}} | any_request & favoured) & free;
      assign taken_outputs = outputs_of(held_q);
      assign taken_inputs  = '0;
      assign {grants, answers, accepts} = {grant, granted, match};
    end else begin : g_later
      assign request       = request_i[c*Pairs+:Pairs] & ~{Ports{favouring}} & free;
      assign taken_outputs = g_class[c-1].taken_outputs | outputs_of(g_class[c-1].request);
      assign taken_inputs  = inputs_of(g_class[c-1].answers);
      assign grants        = g_class[c-1].grants | grant;
      assign answers       = g_class[c-1].answers | granted;
      assign accepts       = g_class[c-1].accepts | match;
    end

    pipelined_islip #(.Ports(Ports)) u_matcher (
      .clk_i, .rst_i, .enable_i,
      .request_i(request), .taken_outputs_i(taken_outputs), .grant_o(grant),
      .granted_o(granted), .taken_inputs_i(taken_inputs), .match_o(match)
    );

    hwsim_delay #(.Width(Ports), .Cycles(2), .Clears(1)) u_earlier (
      .*, .now_i(outputs_of(granted)), .late_o(granted_earlier)
    );

    hwsim_transpose #(.Size(Ports)) u_waiting (
      .rows_i(waiting_i[c*Pairs+:Pairs]), .columns_o(waiting)
    );
  end

  assign granted_o = g_class[Classes-1].answers;
  assign match_o   = g_class[Classes-1].accepts;

  // A favoured input is held too, so that it has no turn at accepting without that grant.
  always_ff @(posedge clk_i) begin
    if (rst_i) held_q <= '0;
    else if (enable_i) held_q <= g_class[Classes-1].grants & (long_i | favoured) | holds_i;
  end

  logic [Pairs-1:0] acceptors, favourites;  // a row per output

  hwsim_transpose #(.Size(Ports)) u_acceptors (.rows_i(match_o), .columns_o(acceptors));
  hwsim_transpose #(.Size(Ports)) u_favoured (.rows_i(favourites), .columns_o(favoured));

  for (genvar o = 0; o < Ports; o++) begin : g_output
    logic [Classes*Ports-1:0] waiting;
    logic [Classes-1:0]       grant;

    for (genvar c = 0; c < Classes; c++) begin : g_waiting
      assign waiting[c*Ports+:Ports] = g_class[c].waiting[o*Ports+:Ports];
      assign grant[c]                = g_class[c].granted_earlier[o];
    end

    starvation_guard #(.Ports(Ports), .Classes(Classes), .Round(Round)) u_guard (
      .clk_i, .rst_i, .enable_i, .grant_i(grant), .waiting_i(waiting),
      .accept_i(acceptors[o*Ports+:Ports]), .favoured_o(favourites[o*Ports+:Ports])
    );
  end

  `HWSIM_CHECK($countones(inputs_of(match_o)) == $countones(outputs_of(match_o)),
               "as many inputs as outputs are matched")
endmodule

`default_nettype wire
