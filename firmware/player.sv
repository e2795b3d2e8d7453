// Executes commands, stepping the unit by its clock enable. A command is a byte
// and a count of three. Numbers and pins go from their lowest byte.
//
//   Play   that many times: read the inputs, step, and send the outputs
//   Seed   (count 1) read the soak engine's seed; the next cycle resets the unit
//   Run    step that many cycles on the soak engine's inputs, and send the signature
//   Trace  the same, but send each cycle's outputs
`default_nettype none

module player #(
  parameter int InputBytes  = 1,  // bit 0 is the unit's reset, and bit 1 its enable
  parameter int OutputBytes = 1,
  parameter int Plays       = 1,  // 0 leaves out Play
  parameter int Soaks       = 1   // 0 leaves out the others
) (
  input  wire                      clk_i,
  input  wire                      rst_i,
  input  wire                      execute_i,  // until done_o
  output logic                     done_o,
  input  wire  [7:0]               request_i,
  output logic                     next_o,
  output logic                     result_valid_o,
  output logic [7:0]               result_o,
  input  wire                      result_ready_i,
  // The unit.
  output logic                     step_o,
  output logic [8*InputBytes-1:0]  inputs_o,
  input  wire  [8*OutputBytes-1:0] outputs_i,
  // The soak engine.
  output logic                     seeding_o,   // request_i is a byte of the seed
  input  wire  [8*InputBytes-1:0]  stimulus_i,  // for the cycle after this step
  output logic                     folding_o,   // sampled_o is new
  output logic [8*OutputBytes-1:0] sampled_o,
  input  wire  [7:0]               signature_i,
  output logic                     signing_o    // that byte has gone
);
  localparam logic [2:0] Play = 1, Seed = 2, Run = 3;
  localparam logic [2:0] Idle = 0, Count = 1, Next = 2, Load = 3, Step = 4, Send = 5, Done = 6;
  localparam int LeftBits = $clog2(InputBytes + OutputBytes + 8);

  logic [23:0]         count_q;
  logic [LeftBits-1:0] left_q;  // bytes after this one
  logic [2:0]          state_q, command_q;
  logic                playing, seeding, running, more, last, sent;

  assign playing = Plays != 0 && (Soaks == 0 || command_q == Play);
  assign seeding = Soaks != 0 && command_q == Seed;
  assign running = Soaks != 0 && command_q == Run;
  assign more    = count_q != '0;
  assign last    = left_q == '0;
  assign sent    = result_valid_o && result_ready_i;

  assign done_o         = state_q == Done;
  assign next_o         = state_q == Idle && execute_i || state_q == Count || state_q == Load;
  assign result_valid_o = state_q == Send;
  assign result_o       = running ? signature_i : sampled_o[7:0];
  assign seeding_o      = seeding && state_q == Load;
  assign signing_o      = running && sent;

  always_ff @(posedge clk_i) begin
    if (next_o || sent) left_q <= left_q - 1'b1;
    case (state_q)
      Idle: if (execute_i) {state_q, command_q, left_q} <= {Count, request_i[2:0], LeftBits'(2)};
      Count: begin
        count_q <= {request_i, count_q[23:8]};
        if (last) state_q <= Next;
      end
      Next: begin
        count_q <= count_q - 1'b1;
        left_q  <= LeftBits'(playing ? InputBytes - 1 : 7);
        if (!more) state_q <= running ? Step : Done;
        else if (!running) state_q <= playing || seeding ? Load : Step;
      end
      Load:    if (last) state_q <= playing ? Step : Next;
      Step:    {state_q, left_q} <= {Send, LeftBits'(running ? 7 : OutputBytes - 1)};
      Send:    if (sent && last) state_q <= running ? Done : Next;
      default: state_q <= Idle;
    endcase
    if (rst_i) state_q <= Idle;

    step_o    <= playing ? state_q == Load && last : !seeding && state_q == Next && more;
    folding_o <= step_o && running;
    if (step_o || sent) sampled_o <= step_o ? outputs_i : sampled_o >> 8;

    if (playing) begin
      if (state_q == Load) inputs_o <= (8 * InputBytes)'({request_i, inputs_o} >> 8);
    end else if (seeding || step_o) begin
      inputs_o <= seeding || inputs_o[0] ? (8 * InputBytes)'({!seeding, seeding}) : stimulus_i;
    end
  end
endmodule

`default_nettype wire
