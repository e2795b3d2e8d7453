`include "fault.svh"

// A buffer on a link with three lanes, whose flits and credits each come with a lane's number.
module three_lanes (
  input  logic        clk, rst,
  input  logic        rx_valid, tx_credit,
  output logic        tx_valid, rx_credit,
  input  logic [1:0]  rx_lane, tx_credit_lane,
  output logic [1:0]  tx_lane, rx_credit_lane,
  input  logic [15:0] rx_flit,
  output logic [15:0] tx_flit
);
  `FAULT(flit_for_no_lane)      // corruption duplication credits: when idle, it sends on lane 3
  `FAULT(credit_for_no_lane)    // credits: when idle, it returns credits of lane 3
  `FAULT(lane_is_valid)         // corruption duplication credits: lane 2 takes flits without valid
  `FAULT(credit_lane_is_valid)  // credits: it counts credits without their signal
  `FAULT(low_lanes_go_first)    // starvation: lane 2 waits while the others have flits

  logic [15:0] queue_q[3][4];
  logic [2:0]  write_q[3], read_q[3], credits_q[3];
  logic [1:0]  next_q;
  logic        sends;

  always_comb begin
    {sends, tx_lane} = {1'b0, 2'd3};
    for (int n = 2; n >= 0; n--) begin
      logic [1:0] lane;
      lane = 2'((n + (low_lanes_go_first ? 0 : int'(next_q))) % 3);
      if (write_q[lane] != read_q[lane] && credits_q[lane] != 0) {sends, tx_lane} = {1'b1, lane};
    end
  end

  assign tx_valid = sends || flit_for_no_lane && next_q == 1;
  assign tx_flit = queue_q[tx_lane][read_q[tx_lane][1:0]];
  assign rx_credit = sends || credit_for_no_lane && next_q == 1;
  assign rx_credit_lane = tx_lane;

  always_ff @(posedge clk) begin
    for (int lane = 0; lane < 3; lane++) begin
      automatic logic push = rx_lane == 2'(lane) && (rx_valid || lane_is_valid && lane == 2);
      automatic logic pop = tx_lane == 2'(lane);
      automatic logic credit = tx_credit || credit_lane_is_valid && lane == 2;
      if (push) queue_q[lane][write_q[lane][1:0]] <= rx_flit;
      write_q[lane]   <= write_q[lane] + 3'(push);
      read_q[lane]    <= read_q[lane] + 3'(pop);
      credits_q[lane] <= credits_q[lane] - 3'(pop) + 3'(credit && tx_credit_lane == 2'(lane));
      if (rst) {write_q[lane], read_q[lane], credits_q[lane]} <= 9'd4;
    end
    if (sends) next_q <= tx_lane + 1;
    if (rst) next_q <= 0;
  end
endmodule
