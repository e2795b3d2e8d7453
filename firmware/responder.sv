// Answers every request once and in order, but executes each sequence number only
// once: a unit cannot step back, so a repeated request gets the stored reply.
//
//   request  tag, sequence, command, ...
//   reply    tag, sequence, status, ...
//
// Command 0 is the hello. It starts the sequence at 0, and is answered with Hello.
`default_nettype none

module responder #(
  parameter int                      Slots      = 4,    // replies that are stored; a power of two
  parameter int                      SlotBytes  = 256,  // likewise, and more than any reply has
  parameter int                      HelloBytes = 1,
  parameter logic [8*HelloBytes-1:0] Hello      = "?"   // the first byte is the highest
) (
  input  wire        clk_i,
  input  wire        rst_i,
  // Requests, from frame_rx.
  input  wire        pending_i,
  input  wire  [7:0] request_i,
  output logic       next_o,
  output logic       discard_o,
  // Replies, to frame_tx.
  output logic       valid_o,
  output logic       close_o,
  output logic [7:0] reply_o,
  input  wire        ready_i,    // never in two cycles running
  // The player, which reads the request from its command on.
  output logic       execute_o,
  input  wire        result_valid_i,
  input  wire  [7:0] result_i,
  input  wire        done_i
);
  localparam logic [2:0] Idle = 0, Tag = 1, Sequence = 2, Status = 3, Greet = 4,
                         Execute = 5, Repeat = 6, Close = 7;
  localparam logic [7:0] Greeted = 8'h80, Done = 8'h81, Early = 8'h82, Ungreeted = 8'h83;
  localparam int SlotBits   = $clog2(Slots);
  localparam int OffsetBits = $clog2(SlotBytes);
  localparam int HelloBits  = $clog2(HelloBytes + 1);
  localparam int AtBits     = HelloBits > OffsetBits ? HelloBits : OffsetBits;

  (* no_rw_check *) logic [7:0] replies[Slots*SlotBytes];

  logic [7:0]            hello[2**HelloBits];
  logic [OffsetBits-1:0] lengths_q[Slots];
  logic [AtBits-1:0]     at_q;
  logic [SlotBits-1:0]   slot_q;
  logic [7:0]            expected_q, ahead_q, stored_q, greeting_q, status;
  logic [2:0]            state_q;
  logic                  greeted_q, ended, sent;

  initial for (int i = 0; i < HelloBytes; i++) hello[i] = Hello[8*(HelloBytes-1-i)+:8];

  assign status =
    request_i == '0 ? Greeted : !greeted_q ? Ungreeted : ahead_q == '0 || ahead_q[7] ? Done : Early;
  assign ended     = state_q == Greet && 32'(at_q) == HelloBytes
                  || state_q == Repeat && at_q[OffsetBits-1:0] == lengths_q[slot_q];
  assign execute_o = state_q == Execute;
  assign close_o   = state_q == Close;
  assign valid_o   = execute_o ? result_valid_i : state_q != Idle && !ended;
  assign sent      = valid_o && ready_i;
  assign next_o    = sent && (state_q == Tag || state_q == Sequence);
  assign discard_o = sent && close_o;

  always @* begin
    case (state_q)
      Status:  reply_o = status;
      Greet:   reply_o = greeting_q;
      Execute: reply_o = result_i;
      Repeat:  reply_o = stored_q;
      default: reply_o = request_i;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (execute_o && sent) replies[{slot_q, at_q[OffsetBits-1:0]}] <= result_i;
    if (execute_o) lengths_q[slot_q] <= at_q[OffsetBits-1:0];
    stored_q   <= replies[{slot_q, at_q[OffsetBits-1:0]}];
    greeting_q <= hello[at_q[HelloBits-1:0]];
    at_q       <= state_q < Greet ? '0 : at_q + AtBits'(sent);
    if (state_q == Sequence) {slot_q, ahead_q} <= {request_i[SlotBits-1:0], request_i - expected_q};
    if (state_q == Greet) {greeted_q, expected_q} <= {1'b1, 8'd0};
    if (execute_o && done_i) expected_q <= expected_q + 1'b1;

    case (state_q)
      Idle:          if (pending_i) state_q <= Tag;
      Tag, Sequence: if (sent) state_q <= state_q + 1'b1;
      Status:        if (sent) state_q <= status == Greeted ? Greet
                                        : status != Done    ? Close
                                        : ahead_q == '0     ? Execute : Repeat;
      Close:         if (sent) state_q <= Idle;
      default:       if (ended || execute_o && done_i) state_q <= Close;
    endcase
    if (rst_i) {state_q, greeted_q} <= {Idle, 1'b0};
  end
endmodule

`default_nettype wire
