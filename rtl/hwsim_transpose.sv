// Turns a square matrix's rows into its columns. It is only wires.
`default_nettype none

module hwsim_transpose #(
  parameter int Size = 4
) (
  input  wire  [Size*Size-1:0] rows_i,
  output logic [Size*Size-1:0] columns_o
);
  always @* begin
    columns_o = '0;
    for (int r = 0; r < Size; r++) begin
      for (int c = 0; c < Size; c++) columns_o[c*Size+r] = rows_i[r*Size+c];
    end
  end
endmodule

`default_nettype wire
