// Network interface. It takes work requests from queue pairs, reads their payload
// from host memory, cuts it into packets, and writes what it receives to host
// memory, in any order. Its congestion control is the Protocol's controller. A work
// request that is taken in one cycle can have its head on the link three cycles
// later. docs/nic.md describes the pins. Go twin: hwmodel.NIC.
// Revision: 1
`include "link.svh"
`include "tag.svh"
`default_nettype none

module nic #(
  `include "nic_parameters.svh"
) (
  `include "nic_ports.svh"
);
  /* verilator lint_off PINCONNECTEMPTY */
  nic_core #(`HWSIM_NIC_PARAMETERS) u_core (
    .hold_i(1'b0), .ends_o(), .fetched_i({Slots{1'b0}}), .*
  );
  /* verilator lint_on PINCONNECTEMPTY */
endmodule

`default_nettype wire
