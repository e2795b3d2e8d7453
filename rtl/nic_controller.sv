// The controller of the protocol that a NIC is built with. A new protocol is a module
// with the ports of nic_controller_ports.svh, and a branch here. Go twin: hwmodel.Twinned.
`include "checks.svh"
`include "link.svh"
`include "tag.svh"
`default_nettype none

module nic_controller #(
  `include "nic_parameters.svh"
) (
  `include "nic_controller_ports.svh"
);
  if (Protocol == 64'("srp")) begin : g_srp
    nic_srp #(`HWSIM_NIC_PARAMETERS) u_srp (.*);
  end else if (Protocol == 64'("ecn")) begin : g_ecn
    nic_ecn #(`HWSIM_NIC_PARAMETERS) u_ecn (.*);
  end else if (Protocol == 64'("dcqcn")) begin : g_dcqcn
    nic_dcqcn #(`HWSIM_NIC_PARAMETERS) u_dcqcn (.*);
  end else if (Protocol == 64'("nscc")) begin : g_nscc
    nic_nscc #(`HWSIM_NIC_PARAMETERS) u_nscc (.*);
  end else begin : g_plain
    `HWSIM_CHECK_RANGE(Protocol, 64'("none"), 64'("none"))

    nic_plain #(`HWSIM_NIC_PARAMETERS) u_plain (.*);
  end
endmodule

`default_nettype wire
