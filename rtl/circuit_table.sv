// Keeps each flow through a switch on one output. The first packet of a flow at an
// input sets up its circuit: of its choices it takes the output with the fewest
// circuits, and ties go round from the preferred one. Inputs that set up in one cycle
// choose in order, each knowing of those before it. Nothing ever waits: while an input's
// table is full, its other flows take the preferred output. Go twin: hwmodel.CircuitTable.
// Revision: 1
`include "checks.svh"
`include "masks.svh"
`default_nettype none

module circuit_table #(
  parameter int Ports    = 4,  // 2 to 64
  parameter int FlowBits = 4,  // 1 to 40
  parameter int Circuits = 2   // per input, 1 to 1024
) (
  input  wire                            clk_i,        // rising edge
  input  wire                            rst_i,        // synchronous
  input  wire                            enable_i,     // clock enable
  input  wire                            tear_down_i,  // ends all circuits, those of this cycle too
  // By input.
  input  wire  [Ports-1:0]               head_i,       // a packet arrives at these inputs
  input  wire  [Ports*FlowBits-1:0]      flow_i,       // its flow
  input  wire  [Ports*$clog2(Ports)-1:0] preferred_i,  // its preferred output
  input  wire  [Ports*Ports-1:0]         choices_i,    // the preferred output is always one
  output logic [Ports*$clog2(Ports)-1:0] port_o        // same cycle; zero without a head
);
  localparam int PortBits  = $clog2(Ports);
  localparam int EntryBits = PortBits + FlowBits;
  localparam int CountBits = $clog2(Circuits + 1);
  localparam int LoadBits  = $clog2(Ports * Circuits + 1);

  `HWSIM_CHECK_RANGE(Ports, 2, 64)
  `HWSIM_CHECK_RANGE(FlowBits, 1, 40)
  `HWSIM_CHECK_RANGE(Circuits, 1, 1024)

  logic [Ports*LoadBits-1:0] loads_q;  // by output, its circuits

  for (genvar i = 0; i < Ports; i++) begin : g_input
    logic [Circuits*EntryBits-1:0] entries_q;  // the newest is lowest
    logic [CountBits-1:0]          count_q;
    logic [FlowBits-1:0]           flow;
    logic [PortBits-1:0]           preferred, port;
    logic [Ports*LoadBits-1:0]     seen, loads;  // before and after this input's choice
    logic                          sets_up;

    assign flow      = flow_i[i*FlowBits+:FlowBits];
    assign preferred = preferred_i[i*PortBits+:PortBits];
    assign port_o[i*PortBits+:PortBits] = port;

    if (i == 0) begin : g_first
      assign seen = loads_q;
    end else begin : g_later
      assign seen = g_input[i-1].loads;
    end

    always @* begin : choose
      logic [Ports-1:0]    favourite, choices, lightest;
      logic [LoadBits-1:0] least;
      {choices, lightest, port, sets_up} = '0;
      favourite = Ports'(1) << preferred;
      least     = '1;
      loads     = seen;
      if (head_i[i]) begin
        port    = preferred;
        sets_up = 32'(count_q) < Circuits && |favourite;
        for (int c = 0; c < Circuits; c++) begin
          if (c < 32'(count_q) && entries_q[c*EntryBits+:FlowBits] == flow) begin
            {sets_up, port} = {1'b0, entries_q[c*EntryBits+FlowBits+:PortBits]};
          end
        end
      end
      if (sets_up) begin
        choices = choices_i[i*Ports+:Ports] | favourite;
        for (int o = 0; o < Ports; o++) begin
          if (choices[o] && seen[o*LoadBits+:LoadBits] < least) least = seen[o*LoadBits+:LoadBits];
        end
        for (int o = 0; o < Ports; o++) begin
          lightest[o] = choices[o] && seen[o*LoadBits+:LoadBits] == least;
        end
        lightest = `HWSIM_ROUND_ROBIN(lightest, -favourite);
        port     = PortBits'(`HWSIM_INDEX(lightest));
        for (int o = 0; o < Ports; o++) if (lightest[o]) loads[o*LoadBits+:LoadBits] = least + 1'b1;
      end
    end

    always_ff @(posedge clk_i) begin
      if (rst_i || enable_i && tear_down_i) count_q <= '0;
      else if (enable_i && sets_up) count_q <= count_q + 1'b1;
      if (enable_i && sets_up) entries_q <= (Circuits * EntryBits)'({entries_q, port, flow});
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || enable_i && tear_down_i) loads_q <= '0;
    else if (enable_i) loads_q <= g_input[Ports-1].loads;
  end
endmodule

`default_nettype wire
