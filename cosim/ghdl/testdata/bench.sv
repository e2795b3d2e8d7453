// Prints the design's output in each cycle, as bench.vhd does.
module bench;
  reg clk = 0, rst = 1;
  reg [15:0] draw = 1;
  wire [255:0] result;

  Operators operators (clk, rst, draw[7:0], draw[15:8], result);

  initial repeat (500) begin
    #1 clk = 1;
    #1 $display("%b", result);
    {clk, rst} = 0;
    draw = draw * 141 + 12345;
  end
endmodule
