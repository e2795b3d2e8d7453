// One output of the switch: it counts the next hop's credits and its own queue,
// marks packets, and registers flits onto the link. A packet pays as its head
// crosses, a cycle after its match, in time for that cycle's matching. Idle pins
// are driven to zero. Ports with a part for each plane have plane 0's lowest.
`include "link.svh"
`default_nettype none

module output_port #(
  parameter int Width        = 8,
  parameter int MaxPacket    = 4,
  parameter int Buffer       = 16,
  parameter int Lanes        = 3,
  parameter int ControlLanes = 1,
  parameter int Lossless     = 2,  // lanes
  parameter int Speedup      = 1,
  parameter int OutputBuffer = 0,
  parameter int EarlyDrop    = 0,
  parameter int MarkQueue    = 0,
  parameter int MarkLow      = 0,
  parameter int MarkHigh     = 0,
  parameter int MarkSpan     = 0,
  parameter int MarkFull     = 0,
  parameter int AddrBits     = 4,
  parameter int ViaBits      = 1,
  parameter int TagBits      = 4,
  parameter int BudgetBits   = 4,
  parameter int LoadBits     = 1,
  parameter int WaitBits     = 1
) (
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,
  // By plane, the flit that crosses in this cycle.
  input  wire  [Speedup-1:0]                    valid_i,
  input  wire  [Speedup-1:0]                    head_i,    // only with valid_i
  input  wire  [Speedup-1:0]                    more_i,    // likewise; it is not its packet's last
  input  wire  [Speedup*`HWSIM_HEADER_BITS-1:0] header_i,
  input  wire  [Speedup*TagBits-1:0]            tag_i,
  input  wire  [Speedup*Width-1:0]              data_i,
  input  wire  [Speedup-1:0]                    queued_i,  // data, and no NACK of this switch's
  // By lane: there are credits and room for the largest packet, and for two.
  output logic [Lanes-1:0] ready_o,
  output logic [Lanes-1:0] twice_o,
  // By lane: the flits of the heads that cross now.
  output logic [Lanes*`HWSIM_CREDIT_BITS-1:0] paid_o,
  // Congestion.
  input  wire  [$clog2(Buffer+1)-1:0] level_i,   // a lane's credits when the next hop is empty
  input  wire  [LoadBits-1:0]         change_i,  // data flits routed here, less those dropped
  output logic [LoadBits-1:0]         load_o,    // those that are here or at the next hop
  output logic [Lanes*WaitBits-1:0]   waits_o,   // by lane, the cycles a packet would still wait
  // The link.
  output logic                                valid_o,
  output logic                                head_o,
  output logic [`HWSIM_HEADER_BITS-1:0]       header_o,
  output logic [TagBits-1:0]                  tag_o,
  output logic [Width-1:0]                    data_o,
  input  wire  [Lanes*`HWSIM_CREDIT_BITS-1:0] credit_i
);
  localparam int HeaderBits = `HWSIM_HEADER_BITS;
  localparam int LaneBits   = `HWSIM_LANE_BITS;
  localparam int LengthBits = `HWSIM_LENGTH_BITS;
  localparam int CountBits  = $clog2(Buffer + 1);
  localparam int FlitBits   = HeaderBits + TagBits + Width;

  // The flits of the heads that cross now on some planes.
  function automatic logic [LengthBits:0] flits_of(
    input logic [Speedup-1:0] planes, input logic [Speedup*HeaderBits-1:0] headers
  );
    flits_of = '0;
    for (int p = 0; p < Speedup; p++) begin
      if (planes[p]) flits_of += {1'b0, headers[p*HeaderBits+LaneBits+:LengthBits]};
    end
  endfunction

  // ---- The backlog: cycles until a packet matched now would reach the output buffer's front ----

  localparam int BacklogBits = $clog2(OutputBuffer + 2);

  logic [BacklogBits-1:0] booked, backlog, backlog_q;

  assign booked  = backlog_q + BacklogBits'(flits_of(head_i, header_i));
  assign backlog = Speedup > 1 ? booked - BacklogBits'(|booked) : '0;

  // ---- Credits, and marks ----

  logic [LoadBits-1:0] queued, queued_q, spent[Lanes];
  logic [Lanes-1:0]    marking;
  logic [31:0]         threshold;
  logic                heavy_q;

  mark_threshold #(.MarkQueue(MarkQueue), .MarkSpan(MarkSpan), .MarkFull(MarkFull)) u_threshold (
    .clk_i, .rst_i, .enable_i, .sent_i(|head_i), .threshold_o(threshold)
  );

  assign queued = queued_q - LoadBits'(flits_of(head_i & queued_i, header_i));

  always @* begin
    load_o = queued;
    for (int l = ControlLanes; l < Lanes; l++) load_o += spent[l];
  end

  always_ff @(posedge clk_i) begin
    if (enable_i) heavy_q <= MarkQueue > 0 && 32'(queued) + 1 > threshold;
    if (rst_i) {backlog_q, queued_q} <= '0;
    else if (enable_i) {backlog_q, queued_q} <= {backlog, queued + change_i};
  end

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    logic [CountBits-1:0] credits_q, credits, ahead;
    logic [Speedup-1:0]   paying;
    logic                 low_q, high_q, root_q, root;

    for (genvar p = 0; p < Speedup; p++) begin : g_plane
      assign paying[p] = head_i[p] && 32'(header_i[p*HeaderBits+:LaneBits]) == l;
    end

    assign paid_o[l*`HWSIM_CREDIT_BITS+:`HWSIM_CREDIT_BITS] = flits_of(paying, header_i);

    assign credits    = credits_q - CountBits'(flits_of(paying, header_i));
    assign spent[l]   = LoadBits'(Buffer - 32'(credits));
    assign ready_o[l] =
      32'(credits) >= MaxPacket && (Speedup == 1 || 32'(backlog) + MaxPacket <= OutputBuffer);
    assign twice_o[l] = l < Lossless && 33'(credits) >= 33'(2 * MaxPacket)
                     && 32'(backlog) + 2 * MaxPacket <= OutputBuffer;

    // The flits in the output buffer and at the next hop.
    assign ahead = level_i > credits ? level_i - credits : '0;
    assign waits_o[l*WaitBits+:WaitBits] =
      EarlyDrop != 0 && 32'(ahead) > 32'(backlog) ? WaitBits'(ahead) : WaitBits'(backlog);

    // A mark depends on the state at its packet's match.
    assign root       = low_q || root_q && !high_q;
    assign marking[l] = l >= ControlLanes && heavy_q && root;

    always_ff @(posedge clk_i) begin
      if (enable_i) begin
        low_q  <= MarkQueue > 0 && 32'(ahead) < 32'(backlog) + MarkLow;
        high_q <= MarkQueue > 0 && 32'(ahead) + 1 > 32'(backlog) + MarkHigh;
      end
      if (rst_i) begin
        credits_q <= CountBits'(Buffer);
        root_q    <= 1'b0;
      end else if (enable_i) begin
        credits_q <= credits + CountBits'(credit_i[l*`HWSIM_CREDIT_BITS+:`HWSIM_CREDIT_BITS]);
        if (|paying) root_q <= root;
      end
    end
  end

  // ---- The flits ----

  logic [Speedup*FlitBits-1:0] crossing;
  logic [FlitBits-1:0]         flit;
  logic                        valid, head;

  for (genvar p = 0; p < Speedup; p++) begin : g_plane
    logic [HeaderBits-1:0] header;

    always @* begin
      header = header_i[p*HeaderBits+:HeaderBits];
      if (MarkQueue > 0 && head_i[p] && marking[header[`HWSIM_LANE]]) header[`HWSIM_MARK] = 1'b1;
      // The wait in the output buffer counts against a budget too.
      if (Speedup > 1 && 32'(header[`HWSIM_LANE]) >= Lossless) begin
        header[`HWSIM_BUDGET] = header[`HWSIM_BUDGET] - BudgetBits'(backlog_q);
      end
    end

    assign crossing[p*FlitBits+:FlitBits] =
      {header, tag_i[p*TagBits+:TagBits], data_i[p*Width+:Width]};
  end

  if (Speedup > 1) begin : g_buffered
    output_buffer #(.Depth(OutputBuffer + 2), .Width(FlitBits)) u_buffer (
      .clk_i, .rst_i, .enable_i, .valid_i, .head_i, .more_i,
      .flit_i(crossing), .valid_o(valid), .head_o(head), .flit_o(flit)
    );
  end else begin : g_direct
    assign {valid, head, flit} = {valid_i || more_i, head_i, crossing};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || enable_i) begin
      valid_o <= !rst_i && valid;
      head_o  <= !rst_i && head;
      data_o  <= !rst_i && valid ? flit[0+:Width] : '0;
      {header_o, tag_o} <= !rst_i && head ? flit[FlitBits-1:Width] : '0;
    end
  end
endmodule

`default_nettype wire
