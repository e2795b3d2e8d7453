// Bounds the wait at one output of a pipelined switch. The output passes over an input
// that is busy, and could do so for ever. So after each Round of grants the guard looks
// at one input, each in turn. If that has a train for this output, in a class as high
// as the round's last grant, it is favoured until it accepts.
// Go twin: hwmodel/starvation_guard.go.
`default_nettype none

module starvation_guard #(
  parameter int Ports   = 4,
  parameter int Classes = 1,
  parameter int Round   = 64  // a power of two
) (
  input  wire                      clk_i,
  input  wire                      rst_i,
  input  wire                      enable_i,
  input  wire  [Classes-1:0]       grant_i,    // the class of the grant of three cycles ago
  input  wire  [Classes*Ports-1:0] waiting_i,  // by class, the inputs that have one to send
  input  wire  [Ports-1:0]         accept_i,   // the input that accepts this output now
  output logic [Ports-1:0]         favoured_o  // one-hot, or zero; no other may be granted
);
  logic [$clog2(Round)-1:0] grants_q;
  logic [Classes-1:0]       due, due_q;  // the classes to look at
  logic [Ports-1:0]         watched_q, favoured;
  logic                     round_ends;

  assign round_ends = |grant_i && &grants_q;

  always @* begin
    favoured = '0;
    for (int c = 0; c < Classes; c++) begin
      due[c]    = round_ends && |(grant_i >> c);
      favoured |= waiting_i[c*Ports+:Ports] & (favoured_o | (due_q[c] ? watched_q : '0));
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {grants_q, due_q, favoured_o} <= '0;
      watched_q <= Ports'(1);
    end else if (enable_i) begin
      if (|grant_i) grants_q <= grants_q + 1'b1;
      if (round_ends) watched_q <= {watched_q[Ports-2:0], watched_q[Ports-1]};
      due_q      <= due;
      favoured_o <= favoured & ~accept_i;
    end
  end
endmodule

`default_nettype wire
