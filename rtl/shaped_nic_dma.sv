// shaped_nic.sv with nic_dma.sv for its NIC: host memory may answer late, and push back.
// Revision: 1
`include "link.svh"
`include "tag.svh"
`default_nettype none

module shaped_nic_dma #(
  `include "shaper_parameters.svh"
  `include "dma_parameters.svh"
  `include "nic_parameters.svh"
) (
  input  wire  read_answer_i,  // read_data_i answers the oldest read
  input  wire  write_ready_i,  // takes the write that is on the pins, if any

  `include "shaper_ports.svh"

  `include "nic_ports.svh"
);
  logic [QueuePairs-1:0]          open;
  logic [QueuePairs*FlitBits-1:0] pieces;

  nic_shaper #(`HWSIM_SHAPER_PARAMETERS) u_shaper (
    .open_o(open), .pieces_o(pieces), .taken_i(post_taken_o), .*
  );

  nic_dma #(.ReadBuffer(ReadBuffer), .WriteBuffer(WriteBuffer), `HWSIM_NIC_PARAMETERS) u_nic (
    .post_valid_i(open), .post_flits_i(pieces), .*
  );
endmodule

`default_nettype wire
