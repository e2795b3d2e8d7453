package icarus_test

import (
	"context"
	"fmt"
	"log"

	"hwsim/cosim"
	"hwsim/cosim/icarus"
	"hwsim/cosim/verilator"
	"hwsim/rtl"
	"hwsim/scenario"
)

// This needs Icarus Verilog.
func Example() {
	ctx := context.Background()
	s, err := scenario.Parse("arbiter", "unit = 'rr_arbiter'\nswitch.ports = 5\nwarmup = 0\ncycles = 1000")
	if err != nil {
		log.Fatal(err)
	}
	sources, err := verilator.ReadSources("the built-in copy", rtl.Files)
	if err != nil {
		log.Fatal(err)
	}
	simulator, err := icarus.New(ctx, sources)
	if err != nil {
		log.Fatal(err)
	}
	result, err := cosim.Checker{Target: simulator}.Scenario(ctx, s)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Spec.Unit, "agrees for", result.Cycles, "cycles")
	// Output: rr_arbiter agrees for 1000 cycles
}
