// Included in a module that makes or takes frames. A frame is its bytes, their
// CRC-32 (that of Ethernet) and a Flag. A Flag or Escape inside it is sent as an
// Escape and the byte with Flip inverted.
localparam logic [7:0] Flag = 8'h7e, Escape = 8'h7d, Flip = 8'h20;

function automatic logic [31:0] crc_after(input logic [31:0] crc, input logic [7:0] octet);
  crc_after = crc ^ 32'(octet);
  for (int b = 0; b < 8; b++) crc_after = crc_after >> 1 ^ (crc_after[0] ? 32'hedb88320 : '0);
endfunction
