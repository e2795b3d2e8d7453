// Input-queued switch with lanes, credit flow control and virtual cut-through.
// A head flit that meets no contention is on its output three cycles after it
// was on its input. Classes are served in strict order; the last may be
// speculative, and drops packets that outwait their budget. Every link pin is a
// flat bus with port 0 in the low bits. docs/switch.md has the link's rules and
// the registers. Go twin: hwmodel.Switch.
// Revision: 1
`include "checks.svh"
`include "link.svh"

module switch #(
  parameter int          Ports       = 4,
  parameter int          Width       = 8,        // payload bits in a flit
  parameter int          MaxPacket   = 4,        // flits
  parameter int          Buffer      = 16,       // flits per input and lane, here and at the next hop
  parameter int          Lanes       = 3,
  parameter int          ClassStarts = 'b111,    // bit l: lane l begins a class; lane 0's is served first
  parameter int          Speculative = 1,        // 1: the last class is speculative
  parameter int          Voq         = 1,        // 0: one FIFO per input and lane
  parameter logic [71:0] Matcher     = "islip",  // or "pim", "wavefront"
  parameter int          Iterations  = 1,
  parameter int          AddrBits    = 4,
  parameter int          TagBits     = 4,
  parameter int          BudgetBits  = 4,
  parameter int          Rules       = 2,        // in the routing table
  parameter int          Nacks       = 2,        // that can wait at an input
  parameter int          CounterBits = 32        // 0 leaves the counters out
) (
  input  logic                                clk_i,
  input  logic                                rst_i,     // synchronous; one cycle is enough
  input  logic                                enable_i,  // clock enable

  input  logic [Ports-1:0]                    in_valid_i,
  input  logic [Ports-1:0]                    in_head_i,
  input  logic [Ports*`HEADER_BITS-1:0]       in_header_i,
  input  logic [Ports*TagBits-1:0]            in_tag_i,
  input  logic [Ports*Width-1:0]              in_data_i,
  output logic [Ports*Lanes*`LENGTH_BITS-1:0] in_credit_o,

  output logic [Ports-1:0]                    out_valid_o,
  output logic [Ports-1:0]                    out_head_o,
  output logic [Ports*`HEADER_BITS-1:0]       out_header_o,
  output logic [Ports*TagBits-1:0]            out_tag_o,
  output logic [Ports*Width-1:0]              out_data_o,
  input  logic [Ports*Lanes*`LENGTH_BITS-1:0] out_credit_i,

  input  logic                                reg_write_i,
  input  logic                                reg_read_i,
  input  logic [3:0]                          reg_bank_i,
  input  logic [7:0]                          reg_index_i,
  input  logic [(Ports > 32 ? Ports : 32)-1:0] reg_wdata_i,
  output logic                                reg_rvalid_o,
  output logic [(Ports > 32 ? Ports : 32)-1:0] reg_rdata_o
);
  function automatic int count_classes(input int starts);
    count_classes = 1;
    for (int l = 1; l < Lanes; l++) count_classes += (starts >> l) & 1;
  endfunction

  localparam int Classes    = count_classes(ClassStarts);
  localparam int PortBits   = $clog2(Ports);
  localparam int HeaderBits = `HEADER_BITS;
  localparam int CreditBits = Lanes * `LENGTH_BITS;

  `CHECK_RANGE(Ports, 2, 64)
  `CHECK_RANGE(Width, 8, 512)
  `CHECK_RANGE(MaxPacket, 1, 256)
  `CHECK_RANGE(Buffer, MaxPacket, 65536)
  `CHECK_RANGE(Lanes, 1, 16)
  `CHECK_RANGE(Speculative, 0, 1)
  `CHECK_RANGE(Classes, Speculative + 1, Lanes)
  `CHECK_RANGE(Voq, 0, 1)
  `CHECK_RANGE(AddrBits, PortBits, 16)
  `CHECK_RANGE(TagBits, 1, 64)
  `CHECK_RANGE(BudgetBits, 1, 24)
  `CHECK_RANGE(Rules, 1, 256)
  `CHECK_RANGE(Nacks, 1, 256)
  `CHECK_RANGE(CounterBits, 0, 32)

  logic [Rules*`RULE_BITS-1:0] rules;
  logic [Ports*Ports-1:0]      steps;
  logic [Ports-1:0]            drops;
  logic                        reseed;

  registers #(
    .Ports(Ports), .AddrBits(AddrBits), .Rules(Rules), .CounterBits(CounterBits), .RegBits(Ports > 32 ? Ports : 32)
  ) u_registers (
    .clk_i, .rst_i, .enable_i,
    .write_i(reg_write_i), .read_i(reg_read_i), .bank_i(reg_bank_i), .index_i(reg_index_i), .data_i(reg_wdata_i),
    .events_i({out_head_o, drops, in_head_i}), .valid_o(reg_rvalid_o), .data_o(reg_rdata_o),
    .reseed_o(reseed), .rules_o(rules), .steps_o(steps)
  );

  // ---- Inputs ----

  logic [Lanes*Ports-1:0]   ready;
  logic [Classes*Ports-1:0] request[Ports];
  logic [Ports*Ports-1:0]   class_match[Classes];
  logic [Ports-1:0]         send_to[Ports];
  logic                     send_head[Ports];
  logic                     send_more[Ports];
  logic [HeaderBits-1:0]    send_header[Ports];
  logic [TagBits-1:0]       send_tag[Ports];
  logic [Width-1:0]         send_data[Ports];

  for (genvar i = 0; i < Ports; i++) begin : g_input
    logic [Classes*Ports-1:0] match;

    always @* for (int c = 0; c < Classes; c++) match[c*Ports+:Ports] = class_match[c][i*Ports+:Ports];

    input_port #(
      .Ports(Ports), .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes),
      .ClassStarts(ClassStarts), .Classes(Classes), .Speculative(Speculative), .Voq(Voq),
      .AddrBits(AddrBits), .TagBits(TagBits), .BudgetBits(BudgetBits), .Rules(Rules), .Nacks(Nacks)
    ) u_port (
      .clk_i, .rst_i, .enable_i,
      .valid_i(in_valid_i[i]), .head_i(in_head_i[i]), .header_i(in_header_i[i*HeaderBits+:HeaderBits]),
      .tag_i(in_tag_i[i*TagBits+:TagBits]), .data_i(in_data_i[i*Width+:Width]),
      .credit_o(in_credit_o[i*CreditBits+:CreditBits]),
      .rules_i(rules), .steps_i(steps[i*Ports+:Ports]),
      .ready_i(ready), .request_o(request[i]), .match_i(match),
      .send_to_o(send_to[i]), .send_head_o(send_head[i]), .send_more_o(send_more[i]),
      .send_header_o(send_header[i]), .send_tag_o(send_tag[i]), .send_data_o(send_data[i]),
      .drop_o(drops[i])
    );
  end

  // ---- Allocation: each class takes what those before it left ----

  for (genvar c = 0; c < Classes; c++) begin : g_class
    logic [Ports*Ports-1:0] rows;
    logic [Ports-1:0]       free_inputs, free_outputs;
    /* verilator lint_off UNUSEDSIGNAL */
    logic [Ports-1:0]       inputs_left, outputs_left;  // the last class's go to nobody
    /* verilator lint_on UNUSEDSIGNAL */

    always @* for (int i = 0; i < Ports; i++) rows[i*Ports+:Ports] = request[i][c*Ports+:Ports];

    if (c == 0) begin : g_first
      assign free_inputs  = '1;
      assign free_outputs = '1;
    end else begin : g_later
      assign free_inputs  = g_class[c-1].inputs_left;
      assign free_outputs = g_class[c-1].outputs_left;
    end

    allocator #(.Ports(Ports), .Matcher(Matcher), .Iterations(Iterations)) u_allocator (
      .clk_i, .rst_i(rst_i || reseed), .enable_i, .seed_i(rst_i ? '0 : reg_wdata_i[31:0]),
      .request_i(rows), .free_inputs_i(free_inputs), .free_outputs_i(free_outputs),
      .match_o(class_match[c]), .free_inputs_o(inputs_left), .free_outputs_o(outputs_left)
    );
  end

  // ---- Crossbar and outputs ----

  // Row b of `from` holds bit b of the input that each output listens to.
  logic [PortBits*Ports-1:0] from;
  logic [Ports-1:0]          crossing;

  always @* begin
    from     = '0;
    crossing = '0;
    for (int i = 0; i < Ports; i++) begin
      crossing |= send_to[i];
      for (int b = 0; b < PortBits; b++) if (i[b]) from[b*Ports+:Ports] |= send_to[i];
    end
  end

  logic [Lanes-1:0] lanes_ready[Ports];

  always @* begin
    for (int l = 0; l < Lanes; l++) for (int o = 0; o < Ports; o++) ready[l*Ports+o] = lanes_ready[o][l];
  end

  for (genvar o = 0; o < Ports; o++) begin : g_output
    logic [PortBits-1:0] sender;

    always @* for (int b = 0; b < PortBits; b++) sender[b] = from[b*Ports+o];

    output_port #(
      .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes),
      .AddrBits(AddrBits), .TagBits(TagBits), .BudgetBits(BudgetBits)
    ) u_port (
      .clk_i, .rst_i, .enable_i,
      .valid_i(crossing[o]), .head_i(send_head[sender]), .more_i(send_more[sender]),
      .header_i(send_header[sender]), .tag_i(send_tag[sender]), .data_i(send_data[sender]),
      .ready_o(lanes_ready[o]),
      .valid_o(out_valid_o[o]), .head_o(out_head_o[o]), .header_o(out_header_o[o*HeaderBits+:HeaderBits]),
      .tag_o(out_tag_o[o*TagBits+:TagBits]), .data_o(out_data_o[o*Width+:Width]),
      .credit_i(out_credit_i[o*CreditBits+:CreditBits])
    );
  end
endmodule
