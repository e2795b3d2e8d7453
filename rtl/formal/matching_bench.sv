// Every matcher, behind the allocator that the switch uses, joins only free ports
// that ask for each other, and each to one other at most. It leaves no such pair
// idle if it is maximal, and otherwise matches at least one.
`default_nettype none

module matching_bench #(
  parameter int          Ports      = 3,
  parameter logic [71:0] Matcher    = "islip",
  parameter int          Iterations = 3
) (
  input wire                   clk_i,
  input wire                   rst_i,
  input wire                   enable_i,
  input wire [31:0]            seed_i,
  input wire [Ports*Ports-1:0] request_i,
  input wire [Ports-1:0]       free_inputs_i,
  input wire [Ports-1:0]       free_outputs_i
);
  localparam bit Maximal = Iterations == Ports || Matcher == 72'("wavefront");

  logic [Ports*Ports-1:0] match;
  logic [Ports-1:0]       inputs_left, outputs_left, inputs_taken, outputs_taken, row;
  logic                   legal, idle;

  allocator #(.Ports(Ports), .Matcher(Matcher), .Iterations(Iterations)) u_allocator (
    .clk_i, .rst_i, .enable_i, .seed_i, .request_i, .free_inputs_i, .free_outputs_i,
    .match_o(match), .free_inputs_o(inputs_left), .free_outputs_o(outputs_left)
  );

  always @* begin
    {legal, idle, outputs_taken} = {2'b10, {Ports{1'b0}}};
    for (int i = 0; i < Ports; i++) begin
      row             = match[i*Ports+:Ports];
      inputs_taken[i] = |row;
      legal &= (row & (row - 1'b1)) == '0
            && (row & (outputs_taken | ~free_outputs_i | ~request_i[i*Ports+:Ports])) == '0;
      outputs_taken |= row;
    end
    for (int i = 0; i < Ports; i++) begin
      idle |= free_inputs_i[i] && !inputs_taken[i]
           && |(request_i[i*Ports+:Ports] & free_outputs_i & ~outputs_taken);
    end
  end

  wire promise_matches_are_legal = legal && (inputs_taken & ~free_inputs_i) == '0;
  wire promise_no_port_idles_without_cause = !idle || !Maximal && |match;
  wire promise_the_rest_are_passed_on =
    {inputs_left, outputs_left} == {free_inputs_i & ~inputs_taken, free_outputs_i & ~outputs_taken};
  wire cover_all_ask_for_all_and_are_matched = &request_i && &outputs_taken;
endmodule

`default_nettype wire
