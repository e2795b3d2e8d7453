// A complete small network: a NIC on every port of one switch, with node n at
// address n. The ports are those that nic.sv has towards its host, with node 0's in
// the low bits; the parameters are those of switch.sv and nic.sv. The switch's
// registers stay as after reset.
// Revision: 1
`include "link.svh"
`include "tag.svh"
`default_nettype none

module system #(
  `include "system_parameters.svh"
  `include "nic_parameters.svh"
) (
  `include "system_ports.svh"
);
  system_dma #(
    .ReadBuffer(0), .WriteBuffer(0), `HWSIM_SYSTEM_PARAMETERS, `HWSIM_NIC_PARAMETERS
  ) u_system (
    .read_answer_i({Ports{1'b0}}), .write_ready_i({Ports{1'b1}}), .*
  );
endmodule

`default_nettype wire
