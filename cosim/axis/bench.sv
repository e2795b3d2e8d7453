// Offers the beats that are pushed into it, in order, by the rules of AXI4-Stream.
// A beat can be offered in the cycle of its push. At most 256 may wait.
module hwsim_axis_source #(
  parameter Bits = 1
) (
  input  wire            clk_i,
  input  wire            rst_i,
  input  wire            halt_i,   // finish the packet that has begun, and discard the rest
  input  wire            push_i,
  input  wire [Bits-1:0] beat_i,
  input  wire            pause_i,  // offer no new beat in this cycle
  output wire            valid_o,
  input  wire            ready_i,
  output wire [Bits-1:0] beat_o,   // garbage while valid_o is low
  input  wire            last_i    // beat_o ends a packet
);
  reg [Bits-1:0] beats[0:255];
  reg [8:0]      write_q, read_q;
  reg            offered_q, in_packet_q;

  wire        empty       = write_q == read_q;
  wire        may_offer   = !pause_i && (in_packet_q || !halt_i) && (push_i || !empty);
  wire        taken       = valid_o && ready_i;
  wire        in_packet_d = (in_packet_q || valid_o) && !(taken && last_i);
  wire [8:0]  write_d     = write_q + {8'd0, push_i};
  wire [8:0]  read_d      = halt_i && !in_packet_d ? write_d : read_q + {8'd0, taken};

  assign valid_o = !rst_i && (offered_q || may_offer);
  assign beat_o  = !valid_o ? ~beat_i : empty ? beat_i : beats[read_q[7:0]];

  always @(posedge clk_i) begin
    if (push_i) beats[write_q[7:0]] <= beat_i;
    write_q     <= rst_i ? 9'd0 : write_d;
    read_q      <= rst_i ? 9'd0 : read_d;
    offered_q   <= valid_o && !ready_i;
    in_packet_q <= !rst_i && in_packet_d;
  end
endmodule

// Takes beats while ready_i is high. A wary sink first waits to see each, as it may.
module hwsim_axis_sink (
  input  wire clk_i,
  input  wire rst_i,
  input  wire ready_i,
  input  wire wary_i,
  input  wire valid_i,
  output wire ready_o
);
  reg seen_q;

  assign ready_o = ready_i && (seen_q || !wary_i);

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

