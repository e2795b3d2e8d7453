// Follows one queue from outside. It counts the entries, and lets the caller mark
// one at a time: `place_o` is 1 while that is the oldest. If each marked entry, and
// no other, comes out in its turn, then none is lost, duplicated or overtaken.
`default_nettype none

module order_watch #(
  parameter int Depth = 3
) (
  input  wire                        clk_i,
  input  wire                        rst_i,
  input  wire                        enable_i,
  input  wire                        push_i,
  input  wire                        pop_i,
  input  wire                        mark_i,    // a wish to mark what is pushed
  output logic                       marked_o,  // it is granted
  output logic [$clog2(Depth+1)-1:0] place_o,   // of the marked entry; 0 if there is none
  output logic [$clog2(Depth+1)-1:0] count_o
);
  localparam int CountBits = $clog2(Depth + 1);

  logic [CountBits-1:0] count;

  assign marked_o = push_i && mark_i && place_o == '0;
  assign count    = count_o + CountBits'(push_i) - CountBits'(pop_i);

  always_ff @(posedge clk_i) begin
    if (rst_i) {count_o, place_o} <= '0;
    else if (enable_i) begin
      {count_o, place_o} <= {count, marked_o ? count : place_o - CountBits'(pop_i && |place_o)};
    end
  end
endmodule

`default_nettype wire
