// For the modules that turn noise_i and weather_i into lawful inputs. What they
// put out is on the unit's pins in the next cycle.
`ifndef HWSIM_SOAK_SVH
`define HWSIM_SOAK_SVH
`include "masks.svh"

// Fields, for use as weather_i[`LOAD].
`define WEATHER_BITS 10
`define LOAD    1:0  // a source is willing once in 2**load cycles
`define HOT     2    // all traffic goes one way
`define JITTER  3    // credits come back at random times
`define STALL   4    // some credits do not come back,
`define BY_LANE 5    // of some lanes rather than some ports:
`define STALLED 6    // those whose bit is set among these four, counting round

// Up to 64 bits, rotated right.
`define TURN(value, amount) 64'({2{64'(value)}} >> (amount) % 64)

// The noise, turned by an amount that differs for each n up to 63.
`define DRAW(n) `TURN(noise_i, 19 * (n))

// A bit for each source.
`define WILLING \
  ((weather_i[`LOAD] < 1 ? '1 : `DRAW(61)) & (weather_i[`LOAD] < 2 ? '1 : `DRAW(62)) & (weather_i[`LOAD] < 3 ? '1 : `DRAW(63)))

// Brings the low bits of a value below a count.
`define BELOW(value, count) (32'(value) % 2**`BITS(count) - (32'(value) % 2**`BITS(count) >= (count) ? (count) : 0))

`endif
