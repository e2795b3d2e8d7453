// The controller of a NIC without congestion control. It has no state. A protocol
// instantiates it, and drives only the outputs that differ. Go twin: hwmodel.Plain.
`include "link.svh"
`include "tag.svh"
`default_nettype none

module nic_plain #(
  /* verilator lint_off UNUSEDPARAM */
  `include "nic_parameters.svh"
  /* verilator lint_on UNUSEDPARAM */
) (
  `include "nic_controller_ports.svh"
);
  // Admissible: a queue pair's messages go one at a time.
  for (genvar q = 0; q < QueuePairs; q++) begin : g_pair
    assign admissible_o[q] = same_pair_i[q*Slots+:Slots] == '0;
  end

  assign counts_o = '0;

  // OnSend: a message's packets go in order, on its own lane.
  assign ready_o       = active_i;
  assign send_lanes_o  = lanes_i;
  assign send_header_o = send_header_i;
  assign send_tag_o    = send_tag_i;
  assign advance_o     = send_i;
  assign retire_o      = send_i & ends_i;

  for (genvar s = 0; s < Slots; s++) begin : g_slot
    assign indexes_o[s*`HWSIM_INDEX_BITS+:`HWSIM_INDEX_BITS] = '0;
    assign strides_o[s*FlitBits+:FlitBits]                   = FlitBits'(MaxPacket);
  end

  // Refuses and OnArrival: the NIC's own reply stands.
  assign refuses_o    = 1'b0;
  assign reply_kind_o = reply_kind_i;
  assign reply_mark_o = 1'b0;
  assign reply_via_o  = '0;
  assign reply_tag_o  = heard_tag_i;

  // OnReply: the only reply to a slot is done, which frees it.
  assign release_o = replied_i;
endmodule

`default_nettype wire
