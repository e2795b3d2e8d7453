// Checks that simulators run and synthesis leaves out.
`ifndef HWSIM_CHECKS_SVH
`define HWSIM_CHECKS_SVH

`ifdef SYNTHESIS
`define HWSIM_CHECK_RANGE(value, low, high)
`define HWSIM_CHECK(holds, promise)
`else

// A parameter's range.
`define HWSIM_CHECK_RANGE(value, low, high) \
  initial if (value < low || value > high) \
    $fatal(1, "%m: %s is %0d, want %0d to %0d", `"value`", value, low, high);

// A promise that holds on every enabled clock edge outside reset. The message
// leaves out the instance, so that Verilator can share one copy of a module's code.
`define HWSIM_CHECK(holds, promise) \
  always @(posedge clk_i) if (enable_i && !rst_i) assert (holds) else begin \
    $display("%%Error: %s:%0d: expected that %s", `__FILE__, `__LINE__, promise); \
    $stop; \
  end

`endif
`endif
