// What sources and sinks show is a function of their inputs and state. Verilator would work that
// out three times in a cycle, and with it much of the design. So where the inputs are set before
// the falling edge, and the design does not use that edge, it is done there, once.
`ifndef VERILATOR
`undef HWSIM_FALLING_EDGE
`endif
`ifdef HWSIM_FALLING_EDGE
`define HWSIM_SETTLE always @(negedge clk_i)
`else
`define HWSIM_SETTLE always @*
`endif

// Offers the beats that are pushed into it, in order, by the rules of AXI4-Stream.
// A beat can be offered in the cycle of its push. At most 2 ** AddrBits may wait.
module hwsim_axis_source #(
  parameter Bits     = 1,
  parameter AddrBits = 8
) (
  input  wire            clk_i,
  input  wire            rst_i,
  input  wire            halt_i,   // finish the packet that has begun, and discard the rest
  input  wire            push_i,
  input  wire [Bits-1:0] beat_i,
  input  wire            pause_i,  // offer no new beat in this cycle
  output reg             valid_o,
  input  wire            ready_i,
  output reg  [Bits-1:0] beat_o,   // garbage while valid_o is low
  input  wire            last_i,   // beat_o ends a packet
  output reg             first_o   // beat_o begins one
);
  reg [Bits-1:0]   beats[0:(1<<AddrBits)-1];
  reg [AddrBits:0] write_q, read_q;
  reg              offered_q, in_packet_q;

  wire [Bits-1:0] oldest = beats[read_q[AddrBits-1:0]];
  wire            empty  = write_q == read_q;

  `HWSIM_SETTLE begin
    valid_o = !pause_i && (in_packet_q || !halt_i) && (push_i || !empty);
    valid_o = !rst_i && (offered_q || valid_o);
    if (valid_o && !empty) beat_o = oldest;
    else beat_o = beat_i ^ {Bits{!valid_o}};
  end

  wire              taken       = valid_o && ready_i;
  wire              in_packet_d = (in_packet_q || valid_o) && !(taken && last_i);
  wire [AddrBits:0] write_d     = write_q + {{AddrBits{1'b0}}, push_i};

  always @(posedge clk_i) begin
    if (push_i) beats[write_q[AddrBits-1:0]] <= beat_i;
    write_q     <= write_d;
    read_q      <= halt_i && !in_packet_d ? write_d : read_q + {{AddrBits{1'b0}}, taken};
    offered_q   <= valid_o && !ready_i;
    in_packet_q <= in_packet_d;
    if (taken) first_o <= last_i;
    if (rst_i) {write_q, read_q, in_packet_q, first_o} <= 1;
  end
endmodule

// Takes beats while ready_i is high. A wary sink first waits to see each, as it may.
module hwsim_axis_sink (
  input  wire clk_i,
  input  wire rst_i,
  input  wire ready_i,
  input  wire wary_i,
  input  wire valid_i,
  output reg  ready_o
);
  reg seen_q;

  `HWSIM_SETTLE ready_o = ready_i && (seen_q || !wary_i);

  always @(posedge clk_i) seen_q <= !rst_i && valid_i && !ready_o;
endmodule

// Shows a signal to the scoreboard. Above its compared bits, an unknown bit reads as 0.
module hwsim_axis_probe #(
  parameter Bits     = 1,
  parameter Compared = 0
) (
  input  wire [Bits-1:0] signal_i,
  output wire [Bits-1:0] signal_o
);
  genvar b;
  generate
    for (b = 0; b < Bits; b = b + 1) begin : g_bit
      assign signal_o[b] = b < Compared ? signal_i[b] : signal_i[b] === 1'b1;
    end
  endgenerate
endmodule

// Chooses one of the lanes that ask, in turn. While none does, lane_o is garbage.
module hwsim_axis_turns #(
  parameter Lanes = 1
) (
  input  wire             clk_i,
  input  wire             rst_i,
  input  wire             step_i,     // the next lane has its turn after this cycle
  input  wire [Lanes-1:0] request_i,
  output wire [Lanes-1:0] grant_o,
  output reg  [5:0]       lane_o
);
  reg  [Lanes-1:0] later_q;  // the lanes after the last that was chosen
  reg  [5:0]       garbage_q;
  wire [Lanes-1:0] pool = |(request_i & later_q) ? request_i & later_q : request_i;

  assign grant_o = pool & -pool;

  integer lane;
  always @* begin
    lane_o = garbage_q;
    for (lane = 0; lane < Lanes; lane = lane + 1) if (grant_o[lane]) lane_o = lane[5:0];
  end

  always @(posedge clk_i)
    if (rst_i) later_q <= {Lanes{1'b0}};
    else if (step_i && |request_i) later_q <= -grant_o ^ grant_o;

  always @(posedge clk_i) garbage_q <= rst_i ? 6'd0 : garbage_q + {5'd0, step_i};
endmodule

// Counts the beats whose credits have not come back, at either end of a link.
module hwsim_axis_credits #(
  parameter Credits = 1
) (
  input  wire clk_i,
  input  wire rst_i,
  input  wire beat_i,
  input  wire credit_i,
  output wire left_o,  // the sender has a credit
  output wire owed_o   // the receiver has one to return
);
  reg [16:0] spent_q;

  assign left_o = spent_q != Credits[16:0];
  assign owed_o = !rst_i && spent_q != 17'd0;

  always @(posedge clk_i) spent_q <= rst_i ? 17'd0 : spent_q + {16'd0, beat_i} - {16'd0, credit_i};
endmodule

// Finds the ends of packets from a count in each first beat.
module hwsim_axis_framer (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire        taken_i,
  input  wire [31:0] more_i,  // beats after this one, if it is a first
  output wire        last_o
);
  reg  [31:0] left_q;
  wire [31:0] more = left_q == 32'd0 ? more_i : left_q - 32'd1;

  assign last_o = more == 32'd0;

  always @(posedge clk_i) left_q <= rst_i ? 32'd0 : taken_i ? more : left_q;
endmodule

// Writes registers over AXI4-Lite after each reset, one at a time. It stops at an error.
module hwsim_axis_writer #(
  parameter Writes = 1
) (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire        edge_i,     // the design's clock has one in this cycle
  output wire        awvalid_o,
  input  wire        awready_i,
  output wire        wvalid_o,
  input  wire        wready_i,
  input  wire        bvalid_i,
  output wire        bready_o,
  input  wire [1:0]  bresp_i,
  output reg  [15:0] written_o,  // selects the address and the data
  output reg  [2:0]  error_o     // bresp, or 4 for an answer to no write
);
  reg address_q, data_q, busy_q;

  wire taken = busy_q && (!address_q || awready_i) && (!data_q || wready_i);

  assign awvalid_o = !rst_i && address_q;
  assign wvalid_o  = !rst_i && data_q;
  assign bready_o  = !rst_i && busy_q;

  always @(posedge clk_i)
    if (rst_i) begin
      {address_q, data_q, busy_q, written_o, error_o} <= 22'd0;
    end else if (edge_i && bvalid_i && !taken) begin
      error_o <= 3'd4;
    end else if (edge_i && busy_q) begin
      if (awready_i) address_q <= 1'b0;
      if (wready_i) data_q <= 1'b0;
      if (bvalid_i) begin
        busy_q    <= 1'b0;
        error_o   <= {error_o[2], bresp_i};
        written_o <= written_o + {15'd0, bresp_i == 2'd0};
      end
    end else if (edge_i && written_o != Writes[15:0] && error_o == 3'd0) begin
      {address_q, data_q, busy_q} <= 3'b111;
    end
endmodule
