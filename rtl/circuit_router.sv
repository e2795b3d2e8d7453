// Routes the data packets of all inputs on circuits. A flow is a source and a
// destination. Its choices are its rule's or, where that leaves none, the preferred
// port and those that lead sideways from its input. Bank 11 of the registers holds these
// by input, and any write to index 0 of bank 12 tears all circuits down.
// Go twin: hwmodel.Switch.SetUp.
`include "link.svh"
`default_nettype none

module circuit_router #(
  parameter int Ports        = 4,
  parameter int MaxPacket    = 4,
  parameter int Lanes        = 3,
  parameter int ControlLanes = 1,
  parameter int AddrBits     = 4,
  parameter int ViaBits      = 1,
  parameter int BudgetBits   = 4,
  parameter int Rules        = 2,
  parameter int Circuits     = 2
) (
  input  wire                               clk_i,
  input  wire                               rst_i,
  input  wire                               enable_i,
  input  wire                               write_i,
  input  wire  [3:0]                        bank_i,
  input  wire  [11:0]                       index_i,
  input  wire  [Ports-1:0]                  data_i,
  input  wire  [Rules*`HWSIM_RULE_BITS-1:0] rules_i,
  // By input.
  input  wire  [Ports-1:0]                    head_i,
  input  wire  [Ports*`HWSIM_HEADER_BITS-1:0] header_i,
  output logic [Ports*$clog2(Ports)-1:0]      port_o
);
  localparam logic [3:0] Sideways = 11, TearDown = 12;
  localparam int PortBits = $clog2(Ports);
  localparam int FlowBits = 2 * AddrBits;

  logic [Ports-1:0]          heads;
  logic [Ports*FlowBits-1:0] flows;
  logic [Ports*PortBits-1:0] preferred;
  logic [Ports*Ports-1:0]    choices;

  for (genvar i = 0; i < Ports; i++) begin : g_input
    /* verilator lint_off UNUSEDSIGNAL */
    logic [`HWSIM_HEADER_BITS-1:0] header;  // only its lane and addresses matter
    /* verilator lint_on UNUSEDSIGNAL */
    logic [Ports-1:0]        sideways_q, port, allowed;

    route_lookup #(.Ports(Ports), .AddrBits(AddrBits), .Rules(Rules)) u_lookup (
      .rules_i, .valid_i(head_i[i]), .address_i(header[`HWSIM_DESTINATION]),
      .port_o(port), .choices_o(allowed)
    );

    assign header   = header_i[i*`HWSIM_HEADER_BITS+:`HWSIM_HEADER_BITS];
    assign heads[i] = head_i[i] && 32'(header[`HWSIM_LANE]) + 1 > ControlLanes;

    assign flows[i*FlowBits+:FlowBits]     = {header[`HWSIM_SOURCE], header[`HWSIM_DESTINATION]};
    assign preferred[i*PortBits+:PortBits] = PortBits'(`HWSIM_INDEX(port));
    assign choices[i*Ports+:Ports]         = allowed == port ? sideways_q : allowed;

    always_ff @(posedge clk_i) begin
      if (rst_i) sideways_q <= '0;
      else if (enable_i && write_i && bank_i == Sideways && 32'(index_i) == i) sideways_q <= data_i;
    end
  end

  circuit_table #(.Ports(Ports), .FlowBits(FlowBits), .Circuits(Circuits)) u_table (
    .clk_i, .rst_i, .enable_i, .tear_down_i(write_i && bank_i == TearDown && index_i == '0),
    .head_i(heads), .flow_i(flows), .preferred_i(preferred), .choices_i(choices), .port_o
  );
endmodule

`default_nettype wire
