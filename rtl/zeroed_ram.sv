// A RAM whose entries all read as zero after one cycle of reset, though block RAM has none.
//
// A tree of marks says which entries have been written since. Its root is a register of at
// most 16 bits, and each level below is a RAM with a word of 16 marks for each mark above.
// A word counts as zero until its mark is set, so a reset need only clear the root. All
// levels are read at once, and together add about 1.07 bits to an entry.
`default_nettype none

module zeroed_ram #(
  parameter int AddressBits = 10,
  parameter int Width       = 8
) (
  input  wire                    clk_i,
  input  wire                    rst_i,
  input  wire                    enable_i,
  input  wire                    read_i,     // address_i names the open entry from the next cycle
  input  wire  [AddressBits-1:0] address_i,
  output logic [Width-1:0]       data_o,     // of the open entry, with all earlier writes
  input  wire                    write_i,    // to the open entry
  input  wire  [Width-1:0]       data_i
);
  localparam int DigitBits = 4;
  localparam int Levels    = (AddressBits - 1) / DigitBits;  // below the root
  localparam int RootBits  = AddressBits - Levels * DigitBits;

  logic [Width-1:0]       ram[2**AddressBits];
  logic [AddressBits-1:0] address_q;
  logic [2**RootBits-1:0] root_q;
  logic [RootBits-1:0]    branch;
  logic [Levels:0]        marks;  // on the way to the open entry; the root's is highest

  assign branch        = address_q[AddressBits-1-:RootBits];
  assign marks[Levels] = root_q[branch];
  assign data_o        = &marks ? ram[address_q] : '0;

  always_ff @(posedge clk_i) begin
    if (enable_i && read_i) address_q <= address_i;
    if (enable_i && write_i) ram[address_q] <= data_i;
    if (rst_i) root_q <= '0;
    else if (enable_i && write_i) root_q[branch] <= 1'b1;
  end

  for (genvar l = 0; l < Levels; l++) begin : g_level
    localparam int RowBits  = AddressBits - (l + 1) * DigitBits;
    localparam int WordBits = 2 ** DigitBits;

    logic [WordBits-1:0]  words[2**RowBits];
    logic [WordBits-1:0]  word, kept;
    logic [RowBits-1:0]   row;
    logic [DigitBits-1:0] digit;

    assign {row, digit} = address_q[AddressBits-1:l*DigitBits];
    assign word         = words[row];
    assign marks[l]     = word[digit];
    assign kept         = &marks[Levels:l+1] ? word : '0;

    always_ff @(posedge clk_i) if (enable_i && write_i) words[row] <= kept | WordBits'(1) << digit;
  end
endmodule

`default_nettype wire
