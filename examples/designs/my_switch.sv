// A small AXI4-Stream switch with one set of ports for each of its two inputs and
// two outputs. An output stays with an input until the frame ends, and then gives
// the other its turn.
module my_switch (
  input  logic        clk, rst,
  input  logic        s0_tvalid, s1_tvalid, s0_tlast, s1_tlast, s0_tdest, s1_tdest,
  output logic        s0_tready, s1_tready,
  input  logic [31:0] s0_tdata, s1_tdata,
  output logic        m0_tvalid, m1_tvalid, m0_tlast, m1_tlast,
  input  logic        m0_tready, m1_tready,
  output logic [31:0] m0_tdata, m1_tdata
);
  wire [1:0] ready = {m1_tready, m0_tready};

  for (genvar o = 0; o < 2; o++) begin : g_output
    logic        valid_q, last_q, owner_q, locked_q;
    logic [31:0] data_q;

    wire [1:0]  wants = {s1_tvalid && s1_tdest == o, s0_tvalid && s0_tdest == o};
    wire        owner = !locked_q && wants[!owner_q] ? !owner_q : owner_q;
    wire        last  = owner ? s1_tlast : s0_tlast;
    wire [31:0] data  = owner ? s1_tdata : s0_tdata;
    wire        room  = !valid_q || ready[o];
    wire        take  = wants[owner] && room;

    always @(posedge clk) begin
      if (room) valid_q <= take;
      if (take) {data_q, last_q, owner_q, locked_q} <= {data, last, owner, !last};
      if (rst) {valid_q, owner_q, locked_q} <= '0;
    end
  end

  assign s0_tready = g_output[0].take && !g_output[0].owner || g_output[1].take && !g_output[1].owner;
  assign s1_tready = g_output[0].take && g_output[0].owner || g_output[1].take && g_output[1].owner;
  assign {m0_tvalid, m0_tlast, m0_tdata} = {g_output[0].valid_q, g_output[0].last_q, g_output[0].data_q};
  assign {m1_tvalid, m1_tlast, m1_tdata} = {g_output[1].valid_q, g_output[1].last_q, g_output[1].data_q};
endmodule
