// Matches inputs to outputs for one class, among the ports that higher classes
// have left free, and passes on those that it leaves free in turn.
`include "checks.svh"
`default_nettype none

module allocator #(
  parameter int          Ports      = 4,
  parameter logic [71:0] Matcher    = "islip",
  parameter int          Iterations = 1
) (
  input  wire                    clk_i,
  input  wire                    rst_i,
  input  wire                    enable_i,
  /* verilator lint_off UNUSEDSIGNAL */
  input  wire  [31:0]            seed_i,     // only PIM draws
  /* verilator lint_on UNUSEDSIGNAL */
  input  wire  [Ports*Ports-1:0] request_i,  // a row per input, a bit per output
  input  wire  [Ports-1:0]       free_inputs_i,
  input  wire  [Ports-1:0]       free_outputs_i,
  output logic [Ports*Ports-1:0] match_o,
  output logic [Ports-1:0]       free_inputs_o,
  output logic [Ports-1:0]       free_outputs_o
);
  logic [Ports*Ports-1:0] request;

  always @* begin
    for (int i = 0; i < Ports; i++) begin
      request[i*Ports+:Ports] = free_inputs_i[i] ? request_i[i*Ports+:Ports] & free_outputs_i : '0;
    end
  end

  if (Matcher == 72'("islip")) begin : g_islip
    islip #(.Ports(Ports), .Iterations(Iterations)) u_matcher (
      .clk_i, .rst_i, .enable_i, .request_i(request), .match_o
    );
  end else if (Matcher == 72'("pim")) begin : g_pim
    pim #(.Ports(Ports), .Iterations(Iterations)) u_matcher (
      .clk_i, .rst_i, .enable_i, .seed_i, .request_i(request), .match_o
    );
  end else if (Matcher == 72'("wavefront")) begin : g_wavefront
    wavefront #(.Ports(Ports)) u_matcher (
      .clk_i, .rst_i, .enable_i, .request_i(request), .match_o
    );
  end else begin : g_unknown
    initial $fatal(1, "%m: Matcher must be islip, pim or wavefront");
  end

  always @* begin
    free_outputs_o = free_outputs_i;
    for (int i = 0; i < Ports; i++) begin
      free_inputs_o[i] = free_inputs_i[i] && match_o[i*Ports+:Ports] == '0;
      free_outputs_o &= ~match_o[i*Ports+:Ports];
    end
  end

  `HWSIM_CHECK($countones(free_inputs_i ^ free_inputs_o)
               == $countones(free_outputs_i ^ free_outputs_o),
               "as many inputs as outputs are matched")
endmodule

`default_nettype wire
