// Offers the beats that are pushed into it, in order, by the rules of AXI4-Stream.
// A beat can be offered in the cycle of its push. At most 1024 may wait.
module hwsim_axis_source #(
  parameter Bits = 1
) (
  input  wire            clk_i,
  input  wire            rst_i,
  input  wire            push_i,
  input  wire [Bits-1:0] beat_i,
  input  wire            pause_i,  // offer no new beat in this cycle
  output wire            valid_o,
  input  wire            ready_i,
  output wire [Bits-1:0] beat_o    // garbage while valid_o is low
);
  reg [Bits-1:0] beats[0:1023];
  reg [10:0]     write_q, read_q;
  reg            offered_q;

  wire empty = write_q == read_q;

  assign valid_o = !rst_i && (offered_q || !pause_i && (push_i || !empty));
  assign beat_o  = !valid_o ? ~beat_i : empty ? beat_i : beats[read_q[9:0]];

  always @(posedge clk_i) begin
    if (push_i) beats[write_q[9:0]] <= beat_i;
    write_q   <= rst_i ? 11'd0 : write_q + {10'd0, push_i};
    read_q    <= rst_i ? 11'd0 : read_q + {10'd0, valid_o && ready_i};
    offered_q <= valid_o && !ready_i;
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

  assign ready_o = !rst_i && ready_i && (seen_q || !wary_i);

  always @(posedge clk_i) seen_q <= !rst_i && valid_i && !ready_o;
endmodule

