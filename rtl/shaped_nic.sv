// A NIC behind nic_shaper.sv, which cuts its work requests into pieces and holds them back.
// To the NIC each piece is a message, with the label that is on the pins when it is taken.
// The pins of nic.sv keep their meaning, but a request stays until its last piece is taken.
// Revision: 1
`include "link.svh"
`include "tag.svh"
`default_nettype none

module shaped_nic #(
  `include "shaper_parameters.svh"
  `include "nic_parameters.svh"
) (
  `include "shaper_ports.svh"

  `include "nic_ports.svh"
);
  logic [QueuePairs-1:0]          open;
  logic [QueuePairs*FlitBits-1:0] pieces;

  nic_shaper #(`HWSIM_SHAPER_PARAMETERS) u_shaper (
    .open_o(open), .pieces_o(pieces), .taken_i(post_taken_o), .*
  );

  nic #(`HWSIM_NIC_PARAMETERS) u_nic (.post_valid_i(open), .post_flits_i(pieces), .*);
endmodule

`default_nettype wire
