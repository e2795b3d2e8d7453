// A wormhole router with credits, and a FIFO of four flits for each lane of each input.
// A packet keeps its lane, and holds that lane of its output from head to tail.
module my_router #(
  parameter  int Ports    = 4,
  parameter  int Lanes    = 2,
  localparam int PortBits = $clog2(Ports),
  localparam int LaneBits = Lanes > 1 ? $clog2(Lanes) : 1
) (
  input  logic                           clk, rst,
  input  logic [Ports-1:0]               rx_valid, rx_tail,
  input  logic [Ports-1:0][LaneBits-1:0] rx_lane,
  input  logic [Ports-1:0][PortBits-1:0] rx_port,
  input  logic [Ports-1:0][15:0]         rx_flit,
  output logic [Ports-1:0][Lanes-1:0]    rx_credit,
  output logic [Ports-1:0]               tx_valid, tx_tail,
  output logic [Ports-1:0][LaneBits-1:0] tx_lane,
  output logic [Ports-1:0][15:0]         tx_flit,
  input  logic [Ports-1:0][Lanes-1:0]    tx_credit
);
  typedef struct packed {
    logic [PortBits-1:0] port;
    logic                tail;
    logic [15:0]         flit;
  } entry_t;

  entry_t [Ports-1:0][Lanes-1:0]               front;
  logic   [Ports-1:0][Lanes-1:0]               waiting;
  logic   [Ports-1:0][Lanes-1:0][PortBits-1:0] from;  // the input that each output lane serves
  logic   [Ports-1:0][Lanes-1:0]               asks, sends;

  for (genvar p = 0; p < Ports; p++) begin : g_port
    for (genvar l = 0; l < Lanes; l++) begin : g_lane
      entry_t              queue_q[4];
      logic [2:0]          write_q, read_q, credits_q;
      logic [PortBits-1:0] owner_q;
      logic                held_q;

      wire [PortBits-1:0] to = front[p][l].port;
      assign front[p][l]     = queue_q[read_q[1:0]];
      assign waiting[p][l]   = write_q != read_q;
      assign rx_credit[p][l] = waiting[p][l] && sends[to][l] && from[to][l] == p;

      // Between packets, the inputs take turns.
      always_comb begin
        from[p][l] = owner_q;
        for (int n = Ports; n > 0; n--) begin
          automatic int i = (int'(owner_q) + n) % Ports;
          if (!held_q && waiting[i][l] && front[i][l].port == p) from[p][l] = PortBits'(i);
        end
        asks[p][l] = credits_q != 0 && waiting[from[p][l]][l] && front[from[p][l]][l].port == p;
      end

      always_ff @(posedge clk) begin
        if (rx_valid[p] && rx_lane[p] == l) begin
          queue_q[write_q[1:0]] <= {rx_port[p], rx_tail[p], rx_flit[p]};
          write_q <= write_q + 1;
        end
        read_q    <= read_q + 3'(rx_credit[p][l]);
        credits_q <= credits_q + 3'(tx_credit[p][l]) - 3'(sends[p][l]);
        if (sends[p][l]) {owner_q, held_q} <= {from[p][l], !tx_tail[p]};
        if (rst) {write_q, read_q, owner_q, held_q, credits_q} <= (PortBits + 10)'(4);
      end
    end

    // The lanes take turns on the link, flit by flit.
    logic [LaneBits-1:0] last_q;

    always_comb begin
      tx_lane[p] = last_q;
      for (int n = Lanes; n > 0; n--) begin
        automatic int l = (int'(last_q) + n) % Lanes;
        if (asks[p][l]) tx_lane[p] = LaneBits'(l);
      end
    end

    assign tx_valid[p] = !rst && |asks[p];
    assign sends[p]    = Lanes'(tx_valid[p]) << tx_lane[p];
    assign tx_tail[p]  = front[from[p][tx_lane[p]]][tx_lane[p]].tail;
    assign tx_flit[p]  = front[from[p][tx_lane[p]]][tx_lane[p]].flit;

    always_ff @(posedge clk) last_q <= rst ? '0 : tx_lane[p];
  end
endmodule
