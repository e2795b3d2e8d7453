// Last-in, first-out queue. A push and a pop in one cycle replace the top. The
// caller never pushes when it is full, nor pops when it is empty.
module stack #(
  parameter int Depth = 4,
  parameter int Width = 8
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             enable_i,
  input  logic             push_i,
  input  logic             pop_i,
  input  logic [Width-1:0] data_i,
  output logic             valid_o,  // it is not empty
  output logic [Width-1:0] top_o
);
  logic [Depth*Width-1:0] entries_q;  // the top in the low bits
  logic [Depth-1:0]       used_q;

  assign valid_o = used_q[0];
  assign top_o   = entries_q[Width-1:0];

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      used_q <= '0;
    end else if (enable_i && push_i != pop_i) begin
      used_q    <= push_i ? {used_q[Depth-2:0], 1'b1} : used_q >> 1;
      entries_q <= push_i ? entries_q << Width : entries_q >> Width;
    end
    if (enable_i && push_i) entries_q[Width-1:0] <= data_i;
  end
endmodule
