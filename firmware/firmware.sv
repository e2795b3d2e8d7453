// All that surrounds a unit on an FPGA, but for what depends on its pins.
// docs/firmware.md gives the protocol.
//
//   rx -> uart_rx -> frame_rx -> responder -> frame_tx -> uart_tx -> tx
//                                    |
//                         soak <-> player <-> unit
`include "soak.svh"
`default_nettype none

module firmware #(
  parameter int                      Clocks      = 4,  // see uart_rx
  parameter int                      Bits        = 1,
  parameter int                      Slots       = 4,  // see responder
  parameter int                      SlotBytes   = 256,
  parameter int                      HelloBytes  = 1,
  parameter logic [8*HelloBytes-1:0] Hello       = "?",
  parameter int                      InputBytes  = 1,  // see player
  parameter int                      OutputBytes = 1,
  parameter int                      Plays       = 1,
  parameter int                      Soaks       = 1,
  parameter int                      SpellBits   = 6,  // see soak
  parameter int                      BeatBits    = 24  // a heartbeat is 2**BeatBits cycles
) (
  input  wire        clk_i,
  input  wire        button_i,  // asynchronous; resets
  input  wire        rx_i,
  output logic       tx_o,
  output logic [2:0] leds_o,    // from bit 0: a frame was lost lately, heartbeat, working
  // The unit.
  output logic                     step_o,
  output logic [8*InputBytes-1:0]  inputs_o,
  input  wire  [8*OutputBytes-1:0] outputs_i,
  // Its soak test.
  output logic [8*OutputBytes-1:0]    sampled_o,
  input  wire  [63:0]                 folded_i,
  output logic [63:0]                 noise_o,
  output logic [`HWSIM_KNOB_BITS-1:0] knobs_o,
  input  wire  [8*InputBytes-1:0]     stimulus_i
);
  // Reset lasts 128 cycles from power-up, since an iCE40's RAMs wake later than its logic.
  logic [7:0] awake_q;
  logic [1:0] button_q;
  logic       rst;

  initial {awake_q, button_q} = '0;
  assign rst = !awake_q[7];

  always @(posedge clk_i) begin
    button_q <= {button_q[0], button_i};
    awake_q  <= button_q[1] ? '0 : awake_q + 8'(rst);
  end

  logic [7:0] received, request, result, signature, reply, sending;
  logic       arrives, lost, pending, header_next, body_next, discard;
  logic       execute, done, result_valid, reply_valid, reply_ready, close, line_ready;
  logic       seeding, folding, signing;

  uart_rx #(.Clocks(Clocks), .Bits(Bits)) u_uart_rx (
    .clk_i, .rst_i(rst), .line_i(rx_i), .valid_o(arrives), .data_o(received)
  );

  frame_rx #(.Slots(Slots), .SlotBytes(SlotBytes)) u_frame_rx (
    .clk_i, .rst_i(rst), .valid_i(arrives), .data_i(received), .lost_o(lost),
    .pending_o(pending), .data_o(request), .next_i(header_next || body_next), .discard_i(discard)
  );

  responder #(
    .Slots(Slots), .SlotBytes(SlotBytes), .HelloBytes(HelloBytes), .Hello(Hello)
  ) u_responder (
    .clk_i, .rst_i(rst), .pending_i(pending), .request_i(request),
    .next_o(header_next), .discard_o(discard),
    .valid_o(reply_valid), .close_o(close), .reply_o(reply), .ready_i(reply_ready),
    .execute_o(execute), .result_valid_i(result_valid), .result_i(result), .done_i(done)
  );

  player #(
    .InputBytes(InputBytes), .OutputBytes(OutputBytes), .Plays(Plays), .Soaks(Soaks)
  ) u_player (
    .clk_i, .rst_i(rst), .execute_i(execute), .done_o(done),
    .request_i(request), .next_o(body_next),
    .result_valid_o(result_valid), .result_o(result),
    .result_ready_i(reply_ready), .step_o, .inputs_o, .outputs_i,
    .seeding_o(seeding), .stimulus_i, .folding_o(folding),
    .sampled_o, .signature_i(signature), .signing_o(signing)
  );

  soak #(.SpellBits(SpellBits)) u_soak (
    .clk_i, .seeding_i(seeding), .seed_i(request),
    .step_i(step_o && !inputs_o[0]), .noise_o, .knobs_o,
    .folding_i(folding), .folded_i, .signing_i(signing), .signature_o(signature)
  );

  frame_tx u_frame_tx (
    .clk_i, .rst_i(rst), .valid_i(reply_valid), .close_i(close), .data_i(reply),
    .ready_o(reply_ready), .data_o(sending), .ready_i(line_ready)
  );

  uart_tx #(.Clocks(Clocks), .Bits(Bits)) u_uart_tx (
    .clk_i, .rst_i(rst), .valid_i(reply_valid),
    .data_i(sending), .ready_o(line_ready), .line_o(tx_o)
  );

  logic [BeatBits-1:0] beat_q;
  logic [1:0]          lost_q;  // shines until the end of the next heartbeat

  assign leds_o = {execute, beat_q[BeatBits-1], lost_q[0]};

  always_ff @(posedge clk_i) begin
    beat_q <= rst ? '0 : beat_q + 1'b1;
    if (rst || lost) lost_q <= {2{!rst}};
    else if (&beat_q) lost_q <= lost_q >> 1;
  end
endmodule

`default_nettype wire
