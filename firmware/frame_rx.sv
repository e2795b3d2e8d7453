// Queues the frames that arrive whole, and shows the oldest a byte at a time. A
// frame that is damaged, too long, or finds no free slot leaves no trace.
`default_nettype none

module frame_rx #(
  parameter int Slots     = 4,   // a power of two
  parameter int SlotBytes = 256  // likewise
) (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire        valid_i,
  input  wire  [7:0] data_i,
  output logic       lost_o,     // for one cycle
  output logic       pending_o,
  output logic [7:0] data_o,     // from the cycle after pending_o is seen
  input  wire        next_i,     // show the next byte in the next cycle
  input  wire        discard_i   // the frame is done with
);
  `include "frame.svh"

  localparam int          SlotBits   = $clog2(Slots);
  localparam int          OffsetBits = $clog2(SlotBytes);
  localparam logic [31:0] Residue    = 32'hdebb20e3;  // of any bytes and their CRC

  (* no_rw_check *) logic [7:0] ram[Slots*SlotBytes];

  logic [SlotBits:0]     write_q, read_q;
  logic [OffsetBits:0]   length_q;
  logic [OffsetBits-1:0] offset, offset_q;
  logic [31:0]           crc_q;
  logic [7:0]            octet;
  logic                  escaped_q, spoiled_q, ends, adds, room, whole;

  assign octet     = escaped_q ? data_i ^ Flip : data_i;
  assign ends      = valid_i && data_i == Flag;
  assign adds      = valid_i && data_i != Flag && data_i != Escape;
  assign room      = write_q != (read_q ^ (SlotBits + 1)'(Slots)) && !length_q[OffsetBits];
  assign whole     = !spoiled_q && crc_q == Residue && length_q > 4;
  assign lost_o    = ends && !whole && length_q != '0;
  assign pending_o = write_q != read_q;
  assign offset    = discard_i ? '0 : offset_q + OffsetBits'(next_i);

  always_ff @(posedge clk_i) begin
    if (adds && room) ram[{write_q[SlotBits-1:0], length_q[OffsetBits-1:0]}] <= octet;
    data_o <= ram[{read_q[SlotBits-1:0], offset}];

    if (rst_i || ends) begin
      {length_q, escaped_q, spoiled_q} <= '0;
      crc_q <= '1;
    end else if (valid_i) begin
      escaped_q <= !adds;
      if (adds) crc_q <= crc_after(crc_q, octet);
      if (adds && room) length_q <= length_q + 1'b1;
      if (adds && !room) spoiled_q <= 1'b1;
    end

    if (rst_i) begin
      {write_q, read_q, offset_q} <= '0;
    end else begin
      if (ends && whole) write_q <= write_q + 1'b1;
      if (discard_i) read_q <= read_q + 1'b1;
      offset_q <= offset;
    end
  end
endmodule

`default_nettype wire
