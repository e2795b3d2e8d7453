// For the modules that turn noise_i and knobs_i into legal inputs. What they
// put out is on the unit's pins in the next cycle.
`ifndef HWSIM_SOAK_SVH
`define HWSIM_SOAK_SVH
`include "masks.svh"

// Fields, for use as knobs_i[`HWSIM_LOAD].
`define HWSIM_KNOB_BITS 10
`define HWSIM_LOAD    1:0  // a source is willing once in 2**load cycles
`define HWSIM_HOT     2    // all traffic goes one way
`define HWSIM_JITTER  3    // credits come back at random times
`define HWSIM_STALL   4    // some credits do not come back,
`define HWSIM_BY_LANE 5    // of some lanes rather than some ports:
`define HWSIM_STALLED 6    // those whose bit is set among these four, counting round

// Up to 64 bits, rotated right.
`define HWSIM_TURN(value, amount) 64'({2{64'(value)}} >> (amount) % 64)

// The noise, turned by an amount that differs for each n up to 63.
`define HWSIM_DRAW(n) `HWSIM_TURN(noise_i, 19 * (n))

// A bit for each source.
`define HWSIM_WILLING \
  ((knobs_i[`HWSIM_LOAD] < 1 ? '1 : `HWSIM_DRAW(61)) \
   & (knobs_i[`HWSIM_LOAD] < 2 ? '1 : `HWSIM_DRAW(62)) \
   & (knobs_i[`HWSIM_LOAD] < 3 ? '1 : `HWSIM_DRAW(63)))

// Brings the low bits of a value below a count.
`define HWSIM_BELOW(value, count) \
  (32'(value) % 2**`HWSIM_BITS(count) \
   - (32'(value) % 2**`HWSIM_BITS(count) >= (count) ? (count) : 0))

`endif
