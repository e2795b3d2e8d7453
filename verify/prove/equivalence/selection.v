// A rule for yosys's techmap. Its own rule takes a bit that is selected from beyond
// a vector's ends for whichever value saves gates. This one leaves it undefined.
module \$shiftx (A, B, Y);
  parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
  input  [A_WIDTH-1:0] A;
  input  [B_WIDTH-1:0] B;
  output [Y_WIDTH-1:0] Y;

  wire [Y_WIDTH-1:0] bits, within;

  \$shift #(.A_SIGNED(0), .B_SIGNED(B_SIGNED), .A_WIDTH(A_WIDTH), .B_WIDTH(B_WIDTH), .Y_WIDTH(Y_WIDTH))
    u_bits (.A(A), .B(B), .Y(bits)),
    u_within (.A({A_WIDTH{1'b1}}), .B(B), .Y(within));

  assign Y = bits | ~within & {Y_WIDTH{1'bx}};
endmodule
