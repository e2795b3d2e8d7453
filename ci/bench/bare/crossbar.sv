// About the least that a stream switch can be: no queues, and at each output a round-robin
// arbiter and a register. It shows the cost of the check where the design costs little.
module crossbar #(
  parameter  int Ports    = 4,
  localparam int AddrBits = $clog2(Ports)
) (
  input  logic                           aclk, aresetn,
  input  logic [Ports-1:0]               s_axis_tvalid, s_axis_tlast,
  output logic [Ports-1:0]               s_axis_tready,
  input  logic [Ports-1:0][31:0]         s_axis_tdata,
  input  logic [Ports-1:0][AddrBits-1:0] s_axis_tdest,
  output logic [Ports-1:0]               m_axis_tvalid, m_axis_tlast,
  input  logic [Ports-1:0]               m_axis_tready,
  output logic [Ports-1:0][31:0]         m_axis_tdata
);
  logic [Ports-1:0] takes[Ports];

  for (genvar o = 0; o < Ports; o++) begin : g_output
    logic                locked_q;
    logic [AddrBits-1:0] owner_q, owner;
    logic [Ports-1:0]    wants;

    always_comb begin
      for (int i = 0; i < Ports; i++) wants[i] = s_axis_tvalid[i] && s_axis_tdest[i] == o;
      owner = owner_q;
      for (int step = Ports - 1; step > 0; step--)
        if (!locked_q && wants[owner_q+AddrBits'(step)]) owner = owner_q + AddrBits'(step);
    end

    wire room = !m_axis_tvalid[o] || m_axis_tready[o];
    wire take = wants[owner] && room;

    assign takes[o] = Ports'(take) << owner;

    always_ff @(posedge aclk) begin
      if (room) m_axis_tvalid[o] <= take;
      if (take) {m_axis_tdata[o], m_axis_tlast[o]} <= {s_axis_tdata[owner], s_axis_tlast[owner]};
      if (take) {owner_q, locked_q} <= {owner, !s_axis_tlast[owner]};
      if (!aresetn) {m_axis_tvalid[o], owner_q, locked_q} <= '0;
    end
  end

  always_comb begin
    s_axis_tready = '0;
    for (int o = 0; o < Ports; o++) s_axis_tready |= takes[o];
  end
endmodule
