// The widths that the controllers of DCQCN and NSCC share with their arithmetic.
`ifndef HWSIM_TRANSPORTS_SVH
`define HWSIM_TRANSPORTS_SVH

// DCQCN: a flit in every cycle, and the bits of a rate.
`define HWSIM_LINE_RATE 21'h100000
`define HWSIM_RATE_BITS 21

// The cycles from one packet to the next. It reads the parameter MaxPacket.
`define HWSIM_GAP_BITS(least_rate) \
  ($clog2(MaxPacket + 1) + `HWSIM_RATE_BITS - $clog2((least_rate) + 1))

// A clock that wraps after 4,096 periods or more, or after 32 bits.
`define HWSIM_CLOCK_BITS(period) ((period) < 1 << 20 ? $clog2((period) + 1) + 12 : 32)

// NSCC, in flits. These read the parameters MaxPacket, AckFlits, RoundTrip and TickShift.
`define HWSIM_TRIP  (RoundTrip << TickShift)
`define HWSIM_SLACK (AckFlits + 2 * MaxPacket)
`define HWSIM_LARGEST_WINDOW \
  (`HWSIM_TRIP + (`HWSIM_TRIP / 2 > `HWSIM_SLACK ? `HWSIM_TRIP / 2 : `HWSIM_SLACK))
`define HWSIM_WINDOW_BITS $clog2(`HWSIM_LARGEST_WINDOW + 1)
`define HWSIM_ACK_BITS    $clog2(AckFlits + MaxPacket)

`endif
