// A matrix arbiter: of those that ask, the one that was served longest ago wins.
module oldest_first #(
  parameter int Ports = 4
) (
  input  logic                     clk, rst,
  input  logic [Ports-1:0]         asks,
  input  logic                     taken,
  output logic [$clog2(Ports)-1:0] winner,
  output logic                     won
);
  logic [Ports*Ports-1:0] yields_q;  // row i: those to whom requester i gives way

  assign won = |asks;

  always @* begin
    winner = '0;
    for (int i = 0; i < Ports; i++) begin
      if (asks[i] && (asks & yields_q[i*Ports+:Ports]) == '0) winner = i[$clog2(Ports)-1:0];
    end
  end

  always_ff @(posedge clk) begin
    for (int i = 0; i < Ports; i++) begin
      for (int j = 0; j < Ports; j++) begin
        if (rst) yields_q[i*Ports+j] <= j < i;
        else if (won && taken && 32'(winner) == j) yields_q[i*Ports+j] <= 1'b0;
        else if (won && taken && 32'(winner) == i) yields_q[i*Ports+j] <= 1'b1;
      end
    end
  end
endmodule
