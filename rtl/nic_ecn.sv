// The controller for explicit congestion notification. The numbered steps are those of
// docs/nic.md. Go twin: hwmodel.ECN.
`include "link.svh"
`include "tag.svh"
`default_nettype none

module nic_ecn #(
  /* verilator lint_off UNUSEDPARAM */
  `include "nic_parameters.svh"
  /* verilator lint_on UNUSEDPARAM */
) (
  `include "nic_controller_ports.svh"
);
  logic [Slots-1:0] ready, held;
  logic             marked;

  /* verilator lint_off PINCONNECTEMPTY */
  nic_plain #(`HWSIM_NIC_PARAMETERS) u_plain (
    .admissible_o(), .ready_o(ready), .reply_kind_o(), .reply_mark_o(), .*
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // Admissible: a queue pair's next message passes those for other destinations.
  for (genvar q = 0; q < QueuePairs; q++) begin : g_pair
    assign admissible_o[q] =
      (same_pair_i[q*Slots+:Slots] & same_destination_i[q*Slots+:Slots]) == '0;
  end

  // OnArrival is step 2: the destination reports a mark, if need be with a notice.
  assign marked       = heard_header_i[`HWSIM_MARK];
  assign reply_mark_o = marked;
  assign reply_kind_o =
    marked && reply_kind_i == `HWSIM_NO_REPLY ? `HWSIM_KIND_NOTICE : reply_kind_i;

  // OnReply, OnSend and OnTimer are steps 3 to 5.
  nic_throttle #(
    .Slots(Slots), .AddrBits(AddrBits), .LengthBits(`HWSIM_LENGTH_BITS), .Step(EcnStep),
    .Cap(EcnCap), .Period(EcnPeriod), .Idle(EcnIdle), .Exponential(EcnExponential)
  ) u_throttle (
    .clk_i, .rst_i, .enable_i, .destinations_i, .held_o(held),
    .sent_i(|send_i), .sent_to_i(send_header_i[`HWSIM_DESTINATION]),
    .length_i(send_header_i[`HWSIM_LENGTH]),
    .notice_i(reply_i && marked), .notice_from_i(heard_header_i[`HWSIM_SOURCE])
  );

  assign ready_o = ready & ~held;
endmodule

`default_nettype wire
