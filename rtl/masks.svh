// Bit-mask idioms. They are macros so that they work at any width.
`ifndef HWSIM_MASKS_SVH
`define HWSIM_MASKS_SVH

// The lowest set bit of a mask.
`define HWSIM_LOWEST(mask) ((mask) & -(mask))

// Every bit above a one-hot mask's bit.
`define HWSIM_ABOVE(onehot) (-(onehot) << 1)

// Round robin: the lowest request among those ahead of the pointer, else the
// lowest of all. A pointer is kept as that mask, so it wraps at any size.
`define HWSIM_ROUND_ROBIN(request, ahead) \
  (|((request) & (ahead)) ? `HWSIM_LOWEST((request) & (ahead)) : `HWSIM_LOWEST(request))

// The 6-bit index of a one-hot mask of up to 64 bits.
`define HWSIM_INDEX(onehot) { \
  |(64'(onehot) & 64'hffffffff00000000), |(64'(onehot) & 64'hffff0000ffff0000), \
  |(64'(onehot) & 64'hff00ff00ff00ff00), |(64'(onehot) & 64'hf0f0f0f0f0f0f0f0), \
  |(64'(onehot) & 64'hcccccccccccccccc), |(64'(onehot) & 64'haaaaaaaaaaaaaaaa)}

// The bits needed to hold 0 to count - 1, and at least one.
`define HWSIM_BITS(count) ((count) > 1 ? $clog2(count) : 1)

`endif
