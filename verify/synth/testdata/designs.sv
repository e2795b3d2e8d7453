// Designs whose cost can be worked out by hand.

// The parity of six bits takes one LUT.
module parity (input wire clk, rst, input wire [9:4] bits, output logic odd_q);
  logic [9:4] held_q;

  initial $display("the \"parity\" (of %5d bits) %t", (6), $time);

  always_ff @(posedge clk) begin
    held_q <= bits;
    odd_q  <= ^held_q;
  end
endmodule

// A RAM of 256 bytes, read with a clock or without.
module memory #(parameter int Clocked = 1) (
  input wire clk, rst, write, input wire [7:0] write_at, read_at, data, output logic odd_q
);
  logic [7:0] words[256];
  logic [7:0] word;

  if (Clocked != 0) begin : g_clocked
    always_ff @(posedge clk) word <= words[read_at];
  end else begin : g_unclocked
    assign word = words[read_at];
  end

  always_ff @(posedge clk) begin
    if (write) words[write_at] <= data;
    odd_q <= ^word;
  end
endmodule

module loop (input wire clk, rst, set, clear, output wire state);
  assign state = set || state && !clear;
endmodule

module latch (input wire clk, rst, open, data, output logic kept);
  always @* if (open) kept = data;
endmodule

module counter #(parameter int Bits = 4) (input wire clk, rst, output logic [Bits-1:0] count_q);
  always_ff @(posedge clk) count_q <= rst ? '0 : count_q + 1'b1;
endmodule

// 256 Kbit, twice what an HX8K has.
module large_memory (
  input wire clk, rst, input wire [14:0] at, input wire [7:0] data, output logic [7:0] word_q
);
  logic [7:0] words[32768];

  always_ff @(posedge clk) if (rst) words[at] <= data; else word_q <= words[at];
endmodule
